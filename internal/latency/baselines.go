package latency

import (
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// A source that is busy all the time, such as the paint of an animation, would
// crowd lags out of the spool. So each record has at most this many different
// samples for a source and octave, and twice as many are held meanwhile.
const maxTreeSamples = 96

// baselines merges the samples of fast stretches until they are written.
type baselines struct {
	trees  map[markID]map[int]timeline // by name and octave
	vitals map[markID][]report.Vitals
	cost   int
}

func (b *baselines) add(s *stretch, samples timeline) {
	if b.trees == nil {
		b.trees = map[markID]map[int]timeline{}
	}
	if b.trees[s.name] == nil {
		b.trees[s.name] = map[int]timeline{}
	}
	octave := report.OctaveOf(report.BucketOf(time.Duration(s.to - s.from)))
	tree := b.trees[s.name][octave]
	for i, sample := range samples {
		at := slices.IndexFunc(tree, func(held report.Sample) bool {
			return held.Stack == sample.Stack && held.State == sample.State && held.Reason == sample.Reason
		})
		if at >= 0 {
			tree[at].Weight += sample.Weight
			tree[at].Count += sample.Count
			continue
		}
		sample.At = 0
		tree = append(tree, sample)
		b.cost += cost(samples[i : i+1])
	}
	if len(tree) > 2*maxTreeSamples {
		b.cost -= cost(tree)
		tree = tree.thinned(maxTreeSamples)
		b.cost += cost(tree)
	}
	b.trees[s.name][octave] = tree
}

func (b *baselines) addVitals(m *measured, around report.Vitals) {
	if b.vitals == nil {
		b.vitals = map[markID][]report.Vitals{}
	}
	if len(b.vitals[m.name]) < maxBaselineVitals {
		vitals := vitalsBetween(&m.begin, &m.end, m.end[ReadAt]-m.begin[ReadAt])
		vitals[report.Latency] = m.latency
		addLevels(vitals, around)
		b.vitals[m.name] = append(b.vitals[m.name], vitals)
	}
}
