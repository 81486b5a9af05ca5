package latency

import (
	"maps"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// baselines merges the samples of fast stretches until they are written.
type baselines struct {
	trees map[markID]map[int][]report.Sample // by name and octave
	index map[baselineKey]int                // position in its tree
	cost  int
}

type baselineKey struct {
	name   markID
	octave int
	state  report.State
	reason string
	stack  *report.Stack
}

func (b *baselines) add(s *stretch, samples timeline) {
	if b.trees == nil {
		b.trees, b.index = map[markID]map[int][]report.Sample{}, map[baselineKey]int{}
	}
	if b.trees[s.name] == nil {
		b.trees[s.name] = map[int][]report.Sample{}
	}
	trees, octave := b.trees[s.name], report.OctaveOf(report.BucketOf(time.Duration(s.to-s.from)))
	for i, sample := range samples {
		key := baselineKey{s.name, octave, sample.State, sample.Reason, sample.Stack}
		if at, ok := b.index[key]; ok {
			trees[octave][at].Weight += sample.Weight
			trees[octave][at].Count += sample.Count
			continue
		}
		sample.At = 0
		b.index[key] = len(trees[octave])
		trees[octave] = append(trees[octave], sample)
		b.cost += cost(samples[i : i+1])
	}
}

// takeUsage empties the Tracker's counters and the baselines into a record.
func (t *Tracker) takeUsage(b *baselines) *report.Usage {
	usage := &report.Usage{Active: time.Duration(t.active.Swap(0)), Dropped: int(t.out.dropped.Swap(0))}
	for id := markID(1); uint32(id) <= t.marks.used.Load(); id++ {
		m := &t.marks.all[id]
		if m.counts == nil {
			continue
		}
		timing := report.Timing{
			Episode: m.site == m.root, Own: m.rank == rankListener,
			Inclusive: m.counts.inclusive.take(), Exclusive: m.counts.exclusive.take(),
		}
		if timing.Inclusive.Counts != nil || timing.Exclusive.Counts != nil {
			timing.Source = t.source(id)
			usage.Timings = append(usage.Timings, timing)
		}
		baseline := report.Baseline{Latency: m.counts.fast.take()}
		for _, octave := range slices.Sorted(maps.Keys(b.trees[id])) {
			baseline.Trees = append(baseline.Trees, report.FastTree{Octave: octave, Samples: b.trees[id][octave]})
		}
		if baseline.Latency.Counts != nil || baseline.Trees != nil {
			baseline.Source = t.source(id)
			usage.Baselines = append(usage.Baselines, baseline)
		}
	}
	*b = baselines{}
	return usage
}
