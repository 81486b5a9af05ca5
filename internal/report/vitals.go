package report

import (
	"errors"
	"maps"
	"math"
	"slices"
)

// Metric is something measured beside an episode.
type Metric uint16

// The values are stored, so they never change and new ones go at the end.
// Totals are over the episode, or since the previous point of a timeline.
const (
	Latency Metric = iota // of a fast episode, without its paint
	Elapsed               // the time that the totals cover

	// The UI's thread.
	ThreadCPU
	ThreadDelay // ready in the OS's run queue
	ThreadSwitches
	ThreadMinorFaults
	ThreadMajorFaults

	// Its perf counters, in user mode, scaled up if they were multiplexed.
	// CounterCoverage is the least share of the time that any one was counting;
	// below MinCounterCoverage they are not to be trusted.
	Cycles
	Instructions
	CacheMisses
	TaskClock
	PageFaults
	CounterCoverage

	// The Go runtime.
	Allocated // by the UI goroutine
	GCCycles
	GCPause
	Heap
	Goroutines
	SchedulerLatency // the 99th percentile over all goroutines

	// The process.
	ProcessCPU
	ProcessMemory
	ProcessIO

	// The machine, as shares of all its cores' time and as rates, over the
	// second or so around an episode.
	SystemBusy
	OthersBusy // by other processes
	SystemIOWait
	SystemInterrupts
	SystemSteal
	SystemLoad
	SystemMemoryFree
	SystemSwapping
	SystemIO

	metrics
)

// MinCounterCoverage is in thousandths.
const MinCounterCoverage = 250

// Unit is what a metric's numbers count.
type Unit string

// The units of metrics.
const (
	Nanoseconds    Unit = "ns"
	Bytes          Unit = "bytes"
	BytesPerSecond Unit = "bytes/s"
	Number         Unit = "count"
	Thousandths    Unit = "1/1000"
)

// MetricInfo describes a metric.
type MetricInfo struct {
	Name string
	Unit Unit
	// Total marks a metric that adds up over time, and so grows with any
	// latency, whatever its cause. The others are levels.
	Total bool
}

var metricInfo = [metrics]MetricInfo{
	Latency:           {"latency", Nanoseconds, true},
	Elapsed:           {"elapsed", Nanoseconds, true},
	ThreadCPU:         {"UI thread CPU time", Nanoseconds, true},
	ThreadDelay:       {"UI thread run-queue delay", Nanoseconds, true},
	ThreadSwitches:    {"UI thread context switches", Number, true},
	ThreadMinorFaults: {"UI thread minor faults", Number, true},
	ThreadMajorFaults: {"UI thread major faults", Number, true},
	Cycles:            {"cycles", Number, true},
	Instructions:      {"instructions", Number, true},
	CacheMisses:       {"cache misses", Number, true},
	TaskClock:         {"task clock", Nanoseconds, true},
	PageFaults:        {"page faults", Number, true},
	CounterCoverage:   {"counter coverage", Thousandths, false},
	Allocated:         {"allocated by the UI", Bytes, true},
	GCCycles:          {"GC cycles", Number, true},
	GCPause:           {"GC pauses", Nanoseconds, true},
	Heap:              {"live heap", Bytes, false},
	Goroutines:        {"goroutines", Number, false},
	SchedulerLatency:  {"scheduler latency", Nanoseconds, false},
	ProcessCPU:        {"process CPU time", Nanoseconds, true},
	ProcessMemory:     {"process memory", Bytes, false},
	ProcessIO:         {"process disk I/O", BytesPerSecond, false},
	SystemBusy:        {"machine CPU use", Thousandths, false},
	OthersBusy:        {"other programs' CPU use", Thousandths, false},
	SystemIOWait:      {"machine I/O wait", Thousandths, false},
	SystemInterrupts:  {"machine interrupt time", Thousandths, false},
	SystemSteal:       {"CPU steal", Thousandths, false},
	SystemLoad:        {"load average", Thousandths, false},
	SystemMemoryFree:  {"machine free memory", Bytes, false},
	SystemSwapping:    {"swapping", BytesPerSecond, false},
	SystemIO:          {"machine disk I/O", BytesPerSecond, false},
}

// Info describes a metric. It is zero for one that is newer than this lagmon.
func (m Metric) Info() MetricInfo {
	if m >= metrics {
		return MetricInfo{}
	}
	return metricInfo[m]
}

// Vitals holds the metrics that could be measured. None is negative.
type Vitals map[Metric]int64

// MarshalText packs the vitals as pairs of metric and value.
func (v Vitals) MarshalText() ([]byte, error) {
	var pairs varints
	for _, metric := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, uint64(metric), uint64(max(0, v[metric])))
	}
	return pairs.MarshalText()
}

// UnmarshalText reads what MarshalText wrote.
func (v *Vitals) UnmarshalText(text []byte) error {
	var pairs varints
	if err := pairs.UnmarshalText(text); err != nil || len(pairs)%2 != 0 {
		return errors.Join(errors.New("malformed vitals"), err)
	}
	*v = make(Vitals, min(len(pairs)/2, int(metrics)))
	for pair := range slices.Chunk(pairs, 2) {
		if pair[0] > math.MaxUint16 || pair[1] > maxQuantity {
			return errImplausible
		}
		(*v)[Metric(pair[0])] = int64(pair[1])
	}
	return nil
}
