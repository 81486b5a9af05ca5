package triage

import (
	"cmp"
	"slices"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/vertical"
)

func sightingIn(history issues.History) Sighting {
	return Sighting{App: history.App, Release: history.Release, Run: history.Run}
}

func slowdownsIn(histories []issues.History) []Slowdown {
	var candidates []Slowdown
	var series [][]vertical.Stretch
	own := map[report.Source]bool{}
	for _, history := range histories {
		index := map[report.Source]int{}
		for _, s := range history.Stretches {
			for _, l := range s.Listeners {
				if _, known := index[l.Source]; !known {
					index[l.Source], own[l.Source] = len(series), l.Own
					candidates, series = append(candidates, Slowdown{Source: l.Source, Sighting: sightingIn(history)}), append(series, nil)
				}
				series[index[l.Source]] = append(series[index[l.Source]], vertical.Stretch{Start: s.Start, End: s.End, Latency: l.P50})
			}
		}
	}
	var found []Slowdown
	for _, trend := range vertical.Slowdowns(series) {
		s := candidates[trend.Series]
		s.From, s.To, s.Over, s.P = issues.MillisOf(trend.From), issues.MillisOf(trend.To), issues.MillisOf(trend.Over), trend.P
		found = append(found, s)
	}
	// A toolkit's handler gets slower with the listener that it calls.
	echoes := func(outer Slowdown) bool {
		return !own[outer.Source] && slices.ContainsFunc(found, func(s Slowdown) bool {
			return own[s.Source] && s.Run == outer.Run && s.Kind == outer.Kind && s.Event == outer.Event
		})
	}
	return steepest(slices.DeleteFunc(slices.Clone(found), echoes),
		func(s Slowdown) float64 { return float64(s.To - s.From) },
		func(s *Slowdown) (report.Source, *Sighting) { return s.Source, &s.Sighting })
}

func growthsIn(histories []issues.History) []Growth {
	var candidates []Growth
	var holdings []vertical.Holding
	for _, history := range histories {
		index := map[report.Frame]int{}
		for _, snapshot := range history.Heap {
			// A site that has left the list of the largest counts as let go.
			for _, i := range index {
				holdings[i].Sizes = append(holdings[i].Sizes, vertical.Size{At: snapshot.At})
			}
			for _, a := range snapshot.Sites {
				if a.Site.Function == "" { // the runtime's own, with no line to open
					continue
				}
				if _, known := index[a.Site]; !known {
					index[a.Site] = len(holdings)
					candidates = append(candidates, Growth{Site: a.Site, Callee: a.Callee, Stack: a.Stack, Sighting: sightingIn(history)})
					holdings = append(holdings, vertical.Holding{Sizes: []vertical.Size{{At: snapshot.At}}, End: history.Length})
				}
				sizes := holdings[index[a.Site]].Sizes
				sizes[len(sizes)-1].Bytes += a.Bytes
			}
		}
	}
	var found []Growth
	for _, trend := range vertical.Growths(holdings) {
		g := candidates[trend.Series]
		g.From, g.To, g.Over, g.P = trend.From, trend.To, issues.MillisOf(trend.Over), trend.P
		found = append(found, g)
	}
	// Lines move between releases, so the function stands for the site.
	return steepest(found,
		func(g Growth) float64 { return float64(g.To - g.From) },
		func(g *Growth) ([2]string, *Sighting) { return [2]string{g.Site.Function, g.Callee}, &g.Sighting })
}

// steepest keeps the largest rise of each subject in each app, and counts its runs.
func steepest[T any, K comparable](found []T, rise func(T) float64, about func(*T) (K, *Sighting)) []T {
	type subject struct {
		app string
		key K
	}
	slices.SortStableFunc(found, func(a, b T) int { return cmp.Compare(rise(b), rise(a)) })
	kept, runs := []T{}, map[subject]map[string]bool{}
	for i := range found {
		key, sighting := about(&found[i])
		s := subject{sighting.App, key}
		if runs[s] == nil {
			kept, runs[s] = append(kept, found[i]), map[string]bool{}
		}
		runs[s][sighting.Run] = true
	}
	for i := range kept {
		key, sighting := about(&kept[i])
		sighting.Runs = len(runs[subject{sighting.App, key}])
	}
	return kept
}
