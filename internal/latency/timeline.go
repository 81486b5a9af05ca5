package latency

import (
	"slices"
	"sort"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

const (
	// maxLagSamples keeps a lag's record small however long the lag.
	maxLagSamples = 300
	// maxHeldCost bounds the memory of a set of samples; see cost.
	maxHeldCost = 1 << 15
)

// timeline is the samples that some stretch may still claim, in time order.
// At is the monotonic clock.
type timeline []report.Sample

// between returns the samples from the start of a stretch to its end.
func (t timeline) between(from, to int64) timeline {
	index := func(at int64) int {
		return sort.Search(len(t), func(i int) bool { return int64(t[i].At) >= at })
	}
	return t[index(from):index(to+1)]
}

// keepFrom forgets the samples before a moment, and thins the rest if need be.
func (t timeline) keepFrom(from int64) timeline {
	t = slices.DeleteFunc(t, func(s report.Sample) bool { return int64(s.At) < from })
	if total := cost(t); total > maxHeldCost {
		return t.thinned(len(t) * maxHeldCost / total * 2 / 3)
	}
	return t
}

// cost estimates memory, in stack nodes, as if no stacks were shared.
func cost(samples timeline) (total int) {
	for _, sample := range samples {
		total += 4
		for s := sample.Stack; s != nil; s = s.Caller {
			total++
		}
	}
	return total
}

func (t timeline) weight() (total time.Duration) {
	for _, s := range t {
		total += s.Weight
	}
	return total
}

// thinned returns a copy with at most n samples and the same total weight. It
// picks them at even steps of weight, which favours no part of the time.
func (t timeline) thinned(n int) timeline {
	if len(t) <= n {
		return slices.Clone(t)
	}
	total := t.weight()
	thin := make(timeline, 0, n)
	var passed time.Duration
	picks := 0
	for _, s := range t {
		passed += s.Weight
		if due := int(float64(passed)/float64(total)*float64(n) + 0.5); due > picks {
			s.Weight, s.Count = total/time.Duration(n)*time.Duration(due-picks), min(s.Count, due-picks)
			thin, picks = append(thin, s), due
		}
	}
	return thin
}

// scaled returns at most n samples, timed from a moment, whose weights add up
// to total.
func (t timeline) scaled(n int, from int64, total time.Duration) []report.Sample {
	samples := t.thinned(n)
	scale := float64(total) / float64(max(samples.weight(), 1))
	for i := range samples {
		samples[i].At -= time.Duration(from)
		samples[i].Weight = time.Duration(float64(samples[i].Weight) * scale)
	}
	return samples
}

// endsWaiting reports whether the last sample waits for another goroutine.
func (t timeline) endsWaiting() bool {
	if len(t) == 0 {
		return false
	}
	last := t[len(t)-1]
	return last.State == report.Waiting && last.Reason != "sleep" && last.Reason != "IO wait"
}
