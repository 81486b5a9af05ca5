// Command heldout holds the programs on which the classifier must not be tuned.
package main

import "github.com/lagmon/lagmon/bench/causes/testdata/rig"

func main() { rig.Main() }
