package cause

import (
	"cmp"
	"slices"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// AllocationSites merges allocations by their line, most bytes first.
func AllocationSites(allocations []report.Allocation) []issues.Allocation {
	var bytes pile[report.Frame, *report.Stack]
	objects := map[report.Frame]int64{}
	for _, a := range allocations {
		line := siteOf(a.Stack).frame
		bytes.add(line, a.Bytes, a.Stack)
		objects[line] += a.Objects
	}
	sites := []issues.Allocation{}
	for _, e := range bytes.ranked() {
		sites = append(sites, issues.Allocation{
			Site: e.key, Callee: siteOf(e.example).callee, Bytes: e.weight, Objects: objects[e.key], Stack: framesOf(e.example),
		})
	}
	return sites
}

// largestSites keeps the first few sites, and the few with most objects.
func largestSites(byBytes []issues.Allocation) []issues.Allocation {
	const mostBytes, mostObjects = 5, 3
	if len(byBytes) <= mostBytes {
		return byBytes
	}
	byObjects := slices.SortedStableFunc(slices.Values(byBytes), func(a, b issues.Allocation) int { return cmp.Compare(b.Objects, a.Objects) })
	kept := slices.Clone(byBytes[:mostBytes])
	for _, a := range byObjects[:mostObjects] {
		if !slices.ContainsFunc(kept, func(k issues.Allocation) bool { return k.Site == a.Site }) {
			kept = append(kept, a)
		}
	}
	return kept
}
