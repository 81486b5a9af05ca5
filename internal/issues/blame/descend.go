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
	name, usualName string
	weight, excess  time.Duration
}

// descend follows at each step the branch that took most time beyond the usual.
func (trace *Trace) descend(all []*trail, usual Usual) {
	room := len(all[0].steps) + 2
	trace.Path, trace.Lines, trace.Evidence = make(Path, 0, room), make([]report.Frame, 0, room), make([]Evidence, 0, room)
	var rival time.Duration
	branches := make([]branch, 0, 8)
	for depth, trails := 0, slices.Clone(all); depth < len(trails[0].steps); depth++ {
		var weight time.Duration
		if branches, weight = branchesAt(branches[:0], trails, depth); depth == 0 {
			rival = time.Duration(rivalShare * float64(weight))
		}
		chosen, share := branches[0].name, percent(branches[0].weight, weight)
		if len(branches) > 1 && branches[1].weight >= rival {
			trace.Contested = true
			if unusual, excess := mostUnusual(branches, usual); unusual.excess >= rival {
				chosen, share = unusual.name, percent(unusual.excess, excess)
			}
		}
		trails = slices.DeleteFunc(trails, func(tr *trail) bool { return depth >= len(tr.steps) || tr.steps[depth].name != chosen })
		for _, tr := range trails {
			tr.shared++
		}
		if depth > 0 {
			trace.Evidence = append(trace.Evidence, Evidence{Lags: 1, Percent: share})
		}
		trace.Path, trace.Lines = append(trace.Path, chosen), append(trace.Lines, hottestLine(trails, depth))
	}
	trace.creditOtherRoutes(all)
}

// creditOtherRoutes keeps a function that a caller reaches by several routes
// from looking like several causes.
func (trace *Trace) creditOtherRoutes(trails []*trail) {
	last := len(trace.Path) - 2
	for link := range max(last-1, 0) {
		var reaching, whole time.Duration
		for _, tr := range trails {
			if tr.shared <= link {
				continue
			}
			whole += tr.weight
			if tr.shared > last || slices.ContainsFunc(tr.steps, func(s step) bool { return s.name == trace.Path[last] }) {
				reaching += tr.weight
			}
		}
		e := &trace.Evidence[link]
		e.Percent = max(e.Percent, percent(reaching, whole))
	}
}

func percent(part, whole time.Duration) int64 {
	return int64(100*float64(part)/float64(max(whole, 1)) + 0.5)
}

// branchesAt parts trails by one of their steps, heaviest first, and returns
// the weight of all.
func branchesAt(branches []branch, trails []*trail, depth int) ([]branch, time.Duration) {
	positions := map[string]int{}
	var at int
	var whole time.Duration
	for _, tr := range trails {
		if depth >= len(tr.steps) {
			continue // only a function named like an exit can cause this
		}
		if name := tr.steps[depth].name; len(branches) == 0 || branches[at].name != name {
			var known bool
			if at, known = positions[name]; !known {
				at, positions[name] = len(branches), len(branches)
				branches = append(branches, branch{name: name, usualName: tr.usualName(depth)})
			}
		}
		branches[at].weight += tr.weight
		whole += tr.weight
	}
	slices.SortFunc(branches, func(a, b branch) int { return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.name, b.name)) })
	return branches, whole
}

// mostUnusual returns the branch with most time beyond the usual, and the sum
// of such time over all branches.
func mostUnusual(branches []branch, usual Usual) (best branch, sum time.Duration) {
	best = branches[0]
	for _, b := range branches {
		b.excess = max(0, b.weight-usual[b.usualName])
		if sum += b.excess; b.excess > best.excess {
			best = b
		}
	}
	return best, sum
}

// hottestLine returns the line of a step that the most time passed through.
func hottestLine(trails []*trail, depth int) report.Frame {
	weights := map[*report.Frame]time.Duration{}
	var hottest *step
	most := time.Duration(-1)
	for _, tr := range trails {
		if s := &tr.steps[depth]; s.line != nil {
			weight := weights[s.line] + tr.weight
			if weights[s.line] = weight; weight > most {
				hottest, most = s, weight
			}
		}
	}
	if hottest == nil {
		return report.Frame{}
	}
	return report.Frame{Function: hottest.frame.Function, File: hottest.line.File, Line: hottest.line.Line, Origin: hottest.frame.Origin}
}
