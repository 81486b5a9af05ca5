package blame

import (
	"cmp"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// rivalShare is the part of a lag that a branch needs, both in all and beyond
// what is usual, before it can win over a heavier one.
const rivalShare = 0.15

// branch is the trails that take the same next step.
type branch struct {
	name           string
	trails         []*trail
	weight, excess time.Duration
}

// descend follows at each step the branch that took most time beyond the usual.
func (trace *Trace) descend(trails []*trail, usual Usual) {
	rival := time.Duration(rivalShare * float64(weightOf(trails)))
	var levels [][]*trail
	for depth := 0; depth < len(trails[0].steps); depth++ {
		branches := branchesAt(trails, depth)
		contested := len(branches) > 1 && branches[1].weight >= rival
		chosen, share := &branches[0], percent(branches[0].weight, weightOf(trails))
		if contested {
			trace.Contested = true
			if unusual, excess := mostUnusual(branches, depth, usual); unusual.excess >= rival {
				chosen, share = unusual, percent(unusual.excess, excess)
			}
		}
		if depth > 0 {
			trace.Evidence = append(trace.Evidence, Evidence{Lags: 1, Percent: share})
		}
		trace.Path = append(trace.Path, chosen.name)
		trace.Lines = append(trace.Lines, hottestLine(chosen.trails, depth))
		for _, tr := range chosen.trails {
			tr.shared++
		}
		trails, levels = chosen.trails, append(levels, chosen.trails)
	}
	trace.creditOtherRoutes(levels)
}

// creditOtherRoutes keeps a function that a caller reaches by several routes
// from looking like several causes.
func (trace *Trace) creditOtherRoutes(levels [][]*trail) {
	last := len(trace.Path) - 2
	for link := range max(last-1, 0) {
		var reaching time.Duration
		for _, tr := range levels[link] {
			if slices.ContainsFunc(tr.steps, func(s step) bool { return s.name == trace.Path[last] }) {
				reaching += tr.weight
			}
		}
		e := &trace.Evidence[link]
		e.Percent = max(e.Percent, percent(reaching, weightOf(levels[link])))
	}
}

func weightOf(trails []*trail) time.Duration {
	var sum time.Duration
	for _, tr := range trails {
		sum += tr.weight
	}
	return sum
}

func percent(part, whole time.Duration) int64 {
	return int64(100*float64(part)/float64(max(whole, 1)) + 0.5)
}

// branchesAt parts trails by one of their steps, heaviest first.
func branchesAt(trails []*trail, depth int) []branch {
	var branches []branch
	positions := map[string]int{}
	for _, tr := range trails {
		if depth >= len(tr.steps) {
			continue // only a function named like an exit can cause this
		}
		name := tr.steps[depth].name
		i, ok := positions[name]
		if !ok {
			i, positions[name] = len(branches), len(branches)
			branches = append(branches, branch{name: name})
		}
		branches[i].trails = append(branches[i].trails, tr)
		branches[i].weight += tr.weight
	}
	slices.SortFunc(branches, func(a, b branch) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.name, b.name)) })
	return branches
}

// mostUnusual returns the branch with most time beyond the usual, and the sum
// of such time over all branches.
func mostUnusual(branches []branch, depth int, usual Usual) (*branch, time.Duration) {
	best, sum := &branches[0], time.Duration(0)
	for i := range branches {
		b := &branches[i]
		b.excess = max(0, b.weight-usual[b.trails[0].usualName(depth)])
		if sum += b.excess; b.excess > best.excess {
			best = b
		}
	}
	return best, sum
}

// hottestLine returns the line of a step that the most time passed through.
func hottestLine(trails []*trail, depth int) report.Frame {
	type place struct {
		function string
		line     int
	}
	weights := map[place]time.Duration{}
	var hottest report.Frame
	most := time.Duration(-1)
	for _, tr := range trails {
		s := tr.steps[depth]
		if s.frame == nil {
			continue
		}
		at := place{s.frame.Function, s.line.Line}
		weight := weights[at] + tr.weight
		if weights[at] = weight; weight > most {
			hottest, most = report.Frame{Function: at.function, File: s.line.File, Line: at.line, Origin: s.frame.Origin}, weight
		}
	}
	return hottest
}
