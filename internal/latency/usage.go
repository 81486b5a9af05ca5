package latency

import (
	"maps"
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
	trees map[markID]map[int]timeline // by name and octave
	cost  int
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

// takeUsage moves the baselines, and what the Tracker has counted since the last
// call, into a record.
func (t *Tracker) takeUsage(b *baselines, taken takenCounts) *report.Usage {
	usage := &report.Usage{Active: time.Duration(t.active.Swap(0)), Dropped: int(t.out.dropped.Swap(0))}
	for id := markID(1); uint32(id) <= t.marks.used.Load(); id++ {
		m := &t.marks.all[id]
		if m.counts == nil {
			continue
		}
		timing := report.Timing{
			Episode: m.site == m.root, Own: m.rank == rankListener,
			Inclusive: taken.take(&m.counts.inclusive), Exclusive: taken.take(&m.counts.exclusive),
		}
		if timing.Inclusive.Counts != nil || timing.Exclusive.Counts != nil {
			timing.Source = t.source(id)
			usage.Timings = append(usage.Timings, timing)
		}
		baseline := report.Baseline{Latency: taken.take(&m.counts.fast)}
		for _, octave := range slices.Sorted(maps.Keys(b.trees[id])) {
			baseline.Trees = append(baseline.Trees, report.FastTree{Octave: octave, Samples: b.trees[id][octave].thinned(maxTreeSamples)})
		}
		if baseline.Latency.Counts != nil || baseline.Trees != nil {
			baseline.Source = t.source(id)
			usage.Baselines = append(usage.Baselines, baseline)
		}
	}
	*b = baselines{}
	return usage
}
