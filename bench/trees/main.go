//go:build unix

// Command trees measures the tree analyses against their targets: lagmon diff
// beside go tool pprof, and the component summary. Run it within the module.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

func main() {
	nodes := flag.Int("nodes", 1_000_000, "nodes in each profile of the diff, or 0 to skip it")
	calls := flag.Int("calls", 35_000_000, "calls in the tree to summarise, or 0 to skip it")
	runs := flag.Int("runs", 3, "runs of each measurement, of which the median is shown")
	writeTo := flag.String("write", "", "only write the two profiles, into this folder")
	flag.Parse()
	log.SetFlags(0)

	if *writeTo != "" {
		if err := writeProfiles(*writeTo, *nodes); err != nil {
			log.Fatal(err)
		}
		return
	}
	fmt.Printf("%s %s/%s, %d cores, median of %d\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), *runs)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if *nodes > 0 {
		if err := measureDiff(table, *nodes, max(*runs, 1)); err != nil {
			log.Fatal(err)
		}
	}
	if *calls > 0 {
		measureSummary(table, *calls, max(*runs, 1))
	}
	if err := table.Flush(); err != nil {
		log.Fatal(err)
	}
}

func median[T int64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "MISSED"
}
