package latency

import (
	"sync/atomic"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Counters is the room for a Tracker's histograms. It is large, mostly
// untouched and free of pointers, so as a global variable it costs the app's
// garbage collector nothing.
type Counters [maxCounted]counts

type counts struct {
	probing
	inclusive, exclusive histogram
	// fast is the latency of the fast episodes that the mark named.
	fast histogram
}

// histogram has one writer, the UI goroutine, and its buckets only ever grow.
// They are not atomic, which would add a quarter to an episode's cost: Go's
// memory model promises that a racing read of a word sees an earlier write,
// and what one read misses the next one finds.
type histogram struct {
	max     atomic.Int64
	buckets [report.Buckets]uint32
}

func (h *histogram) add(bucket int, d int64) {
	h.buckets[bucket]++
	if d > h.max.Load() {
		h.max.Store(d)
	}
}

//go:norace
func (h *histogram) load(bucket int) uint32 { return h.buckets[bucket] }

// takenCounts is how much of each bucket the Recorder has written.
type takenCounts map[*uint32]uint32

// take returns what has been added to h since the last call.
func (taken takenCounts) take(h *histogram) report.Histogram {
	var added report.Histogram
	var least time.Duration
	for i := range h.buckets {
		if count := h.load(i); count != 0 && count != taken[&h.buckets[i]] {
			added.AddBucket(i, int64(count-taken[&h.buckets[i]]))
			taken[&h.buckets[i]], least = count, report.BucketFloor(i)
		}
	}
	if added.Counts != nil {
		// The maximum may have gone with the last take, ahead of its count.
		added.Max = max(time.Duration(h.max.Swap(0)), least)
	}
	return added
}
