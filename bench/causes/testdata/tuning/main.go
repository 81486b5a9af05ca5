// Command tuning holds the programs on which the classifier may be tuned.
package main

import "github.com/lagmon/lagmon/bench/causes/testdata/rig"

func main() { rig.Main() }
