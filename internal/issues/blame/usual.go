package blame

import (
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Spent is the time that fast episodes spent at each step of their paths.
type Spent map[string]time.Duration

// Usual is the time that one fast episode spends at each step, so coarsely
// rounded that more episodes seldom change it.
type Usual map[string]time.Duration

const usualGrain = 8 * time.Millisecond

// Spend adds the samples of a baseline to spent, and tells of each call between
// the app's functions that they show.
func (t *Tracer) Spend(spent Spent, baseline report.Baseline, called func(Link)) {
	if listener := baseline.Source.Listener; listener != "" && baseline.Latency.Count() > 0 {
		called(Link{Callee: plainName(listener)})
	}
	for _, tree := range baseline.Trees {
		trails, _ := t.trails(baseline.Source, tree.Samples)
		for _, tr := range trails {
			for depth, s := range tr.steps {
				spent[tr.usualName(depth)] += tr.weight
				if depth > 0 && s.function != nil {
					called(Link{functionOf(tr.steps[depth-1].name), functionOf(s.name)})
				}
			}
		}
	}
}

// usualName names a step in Spent and Usual. An exit belongs to its function.
func (tr *trail) usualName(depth int) string {
	name := tr.steps[depth].name
	if depth > 0 && strings.HasPrefix(name, exitMark) {
		return tr.steps[depth-1].name + name
	}
	return name
}

// Usual divides the time among the episodes that spent it.
func (s Spent) Usual(episodes int64) Usual {
	usual := Usual{}
	for name, total := range s {
		if mean := (total / time.Duration(max(episodes, 1))).Round(usualGrain); mean > 0 {
			usual[name] = mean
		}
	}
	return usual
}
