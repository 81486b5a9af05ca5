package triage

import (
	"context"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/vertical"
)

// Vitals is what the runtime, the process and the machine did during an
// issue's lags.
type Vitals struct {
	Contrasts []vertical.Contrast
	Ranking   vertical.Ranking
	Likeness  vertical.Likeness
	// Untrusted counts the episodes whose perf counters were left out.
	Untrusted int
}

// shapeRuns is how many of the longest runs with an issue are compared by shape.
const shapeRuns = 4

func vitalsOf(ctx context.Context, h issues.Historian, id string, scope issues.Scope) (Vitals, error) {
	var v Vitals
	readings, err := h.Vitals(ctx, id, scope)
	if err != nil {
		return v, err
	}
	episodes := make([]vertical.Episode, len(readings))
	for i, r := range readings {
		episodes[i] = vertical.Episode(r)
		if vertical.Untrusted(r.Vitals) {
			v.Untrusted++
		}
	}
	v.Contrasts, v.Ranking = vertical.Contrasts(episodes), vertical.Rank(episodes)

	histories, err := h.Histories(ctx, issues.HistoryQuery{
		Scope: scope, Issue: id, Limit: shapeRuns, Latest: vertical.MostStretches, Timeline: true, Listeners: true,
	})
	var courses []vertical.Course
	for _, history := range histories {
		courses = append(courses, courseOf(history))
	}
	v.Likeness = vertical.Shapes(courses)
	return v, err
}

// courseOf takes the mean over the listeners' calls, which a few lags move
// where they would not move the median.
func courseOf(history issues.History) vertical.Course {
	course := vertical.Course{Timeline: history.Timeline}
	for _, s := range history.Stretches {
		var total, calls float64
		for _, l := range s.Listeners {
			total, calls = total+float64(l.Mean)*float64(l.Calls), calls+float64(l.Calls)
		}
		if calls > 0 {
			course.Stretches = append(course.Stretches, vertical.Stretch{Start: s.Start, End: s.End, Latency: time.Duration(total / calls)})
		}
	}
	return course
}
