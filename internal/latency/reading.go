package latency

import (
	"slices"
	"sort"

	"github.com/lagmon/lagmon/internal/report"
)

// Reading is running totals at one moment.
type Reading = [21]int64

// The slots of a Reading. The runtime fills those up to ReadLocked, and
// package vitals the rest, where the OS allows.
const (
	ReadAt = iota
	ReadOverslept
	ReadAllocated
	ReadGCCycles
	ReadGCPause
	ReadHeap
	ReadLocked // 1 if the UI goroutine has the main thread to itself

	ReadProcessCPU
	ReadSamplerDelay
	ReadThreadCPU
	ReadThreadDelay
	ReadThreadSwitches // 0 if the scheduler's figures cannot be read
	ReadMinorFaults
	ReadMajorFaults

	// These are in the order in which the kernel reads out a perf group.
	ReadCountersEnabled // 0 if the counters were not read
	ReadCountersRunning
	ReadTaskClock
	ReadPageFaults
	ReadCycles // negative, as the next, if the machine does not count it
	ReadInstructions
	ReadCacheMisses
)

// vitalsBetween returns what happened between two readings, scaled to a length.
func vitalsBetween(a, b *Reading, length int64) report.Vitals {
	v := report.Vitals{report.Elapsed: length, report.Heap: b[ReadHeap]}
	scale := float64(length) / float64(max(1, b[ReadAt]-a[ReadAt]))
	totals := func(slots map[report.Metric]int) {
		for metric, slot := range slots {
			if a[slot] >= 0 && b[slot] >= a[slot] {
				v[metric] = int64(float64(b[slot]-a[slot])*scale + 0.5)
			}
		}
	}
	totals(runtimeSlots)
	if a[ReadProcessCPU] > 0 {
		totals(processSlots)
	}
	if a[ReadLocked] == 0 || b[ReadLocked] == 0 {
		return v
	}
	if a[ReadThreadSwitches] > 0 {
		totals(threadSlots)
	}
	// With too few counters for all who want them, the kernel takes turns.
	enabled, running := b[ReadCountersEnabled]-a[ReadCountersEnabled], b[ReadCountersRunning]-a[ReadCountersRunning]
	if a[ReadCountersEnabled] > 0 && enabled > 0 {
		v[report.CounterCoverage] = min(1000, 1000*running/enabled)
		if running > 0 {
			scale *= float64(enabled) / float64(running)
			totals(counterSlots)
		}
	}
	return v
}

// addLevels fills in the state of the machine around an episode. Its totals are
// left out, as they are not the episode's.
func addLevels(vitals, around report.Vitals) {
	for metric, value := range around {
		if _, known := vitals[metric]; !known && !metric.Info().Total {
			vitals[metric] = value
		}
	}
}

var (
	runtimeSlots = map[report.Metric]int{report.Allocated: ReadAllocated, report.GCCycles: ReadGCCycles, report.GCPause: ReadGCPause}
	processSlots = map[report.Metric]int{report.ProcessCPU: ReadProcessCPU}
	threadSlots  = map[report.Metric]int{
		report.ThreadCPU: ReadThreadCPU, report.ThreadDelay: ReadThreadDelay, report.ThreadSwitches: ReadThreadSwitches,
		report.ThreadMinorFaults: ReadMinorFaults, report.ThreadMajorFaults: ReadMajorFaults,
	}
	counterSlots = map[report.Metric]int{
		report.TaskClock: ReadTaskClock, report.PageFaults: ReadPageFaults,
		report.Cycles: ReadCycles, report.Instructions: ReadInstructions, report.CacheMisses: ReadCacheMisses,
	}
)

// pause is a time in which the whole process stood still: it was stopped by a
// signal or a debugger, or frozen for a suspend.
type pause struct{ from, to int64 }

// readings are the sampler's, as far back as a stretch may still reach.
type readings struct {
	held   []Reading
	last   Reading
	pauses []pause
}

const maxReadings, maxPauses = 256, 1024

// add takes the next reading. The sampler oversleeps when the process stands
// still, but also on a busy machine. Then it is waiting in the run queue, or
// the UI's thread is, or that thread is running.
func (rs *readings) add(r Reading) {
	if late := r[ReadOverslept]; late > 0 {
		grew := func(slot int) int64 { return max(0, r[slot]-rs.last[slot]) }
		// Some of the UI's time since the last reading came before the gap.
		before := max(0, grew(ReadAt)-late)
		alive := max(grew(ReadSamplerDelay), grew(ReadThreadCPU)+grew(ReadThreadDelay)-before)
		if rs.last[ReadAt] == 0 {
			alive = r[ReadSamplerDelay]
		}
		if still := late - alive; still > late/2 && len(rs.pauses) < maxPauses {
			rs.pauses = append(rs.pauses, pause{r[ReadAt] - late, r[ReadAt] - alive})
		}
	}
	rs.held, rs.last = append(rs.held, r), r
}

// paused returns how much of a span the process stood still for.
func (rs *readings) paused(from, to int64) (total int64) {
	for _, p := range rs.pauses {
		total += max(0, min(to, p.to)-max(from, p.from))
	}
	return total
}

func (rs *readings) keepFrom(from int64) {
	rs.pauses = slices.DeleteFunc(rs.pauses, func(p pause) bool { return p.to < from })
	rs.held = slices.DeleteFunc(rs.held, func(r Reading) bool { return r[ReadAt] < from })
	if excess := len(rs.held) - maxReadings; excess > 0 { // a long lag needs only its ends
		rs.held = slices.Delete(rs.held, maxReadings/2, maxReadings/2+excess)
	}
}

// vitals returns those of a span, or none if the readings cover too little.
func (rs *readings) vitals(from, to int64) report.Vitals {
	index := func(at int64) int {
		return sort.Search(len(rs.held), func(i int) bool { return rs.held[i][ReadAt] >= at })
	}
	inside := rs.held[index(from):index(to+1)]
	if len(inside) < 2 || inside[len(inside)-1][ReadAt]-inside[0][ReadAt] < (to-from)/3 {
		return report.Vitals{}
	}
	first, last := &inside[0], &inside[len(inside)-1]
	v := vitalsBetween(first, last, to-from)
	v[report.Elapsed] -= rs.paused(from, to)
	return v
}
