package vertical

import (
	"math"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Level is the chance that one test of an issue names any metric that in truth
// has nothing to do with its latency.
const Level = 0.05

// reading is one metric over an episode or a part of a run.
type reading struct {
	amount float64
	// seconds is the time over which a total added up, and 1 for a level.
	seconds float64
}

// value is a level, or a total's rate per second.
func (r reading) value() float64 { return r.amount / r.seconds }

func (r reading) plus(other reading) reading {
	return reading{r.amount + other.amount, r.seconds + other.seconds}
}

// Untrusted reports whether the perf counters ran for too little of the time.
func Untrusted(v report.Vitals) bool {
	coverage, known := v[report.CounterCoverage]
	return known && coverage < report.MinCounterCoverage
}

func isCounter(m report.Metric) bool { return m >= report.Cycles && m < report.CounterCoverage }

// read takes a metric that can be trusted. Without Elapsed, totals are taken to
// cover the given time.
func read(v report.Vitals, m report.Metric, covered time.Duration) (reading, bool) {
	amount, known := v[m]
	if !known || isCounter(m) && Untrusted(v) {
		return reading{}, false
	}
	if !m.Info().Total {
		return reading{float64(amount), 1}, true
	}
	if elapsed := v[report.Elapsed]; elapsed > 0 {
		covered = time.Duration(elapsed)
	}
	return reading{float64(amount), covered.Seconds()}, covered > 0
}

// metricsIn lists the metrics that could explain a latency, in order.
func metricsIn[T any](items []T, vitals func(T) report.Vitals) []report.Metric {
	var metrics []report.Metric
	for m := report.Elapsed + 1; m.Info().Name != ""; m++ {
		has := func(item T) bool {
			_, known := vitals(item)[m]
			return known
		}
		if m != report.CounterCoverage && slices.ContainsFunc(items, has) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// pooled is the rate of some totals over all their time.
func pooled(readings []reading) reading {
	var all reading
	for _, r := range readings {
		all = all.plus(r)
	}
	return all
}

// typical pools totals, since one short episode says little about a rate.
func typical(m report.Metric, readings []reading) float64 {
	if m.Info().Total {
		return pooled(readings).value()
	}
	return median(pick(readings, reading.value))
}

// leastRatio is how far apart two values of a metric must be to matter.
const leastRatio = 1.25

// matters reports whether two values, as reading.value gives them, are far
// enough apart to tell a developer anything.
func matters(m report.Metric, a, b float64) bool {
	return max(a, b) >= leastRatio*min(a, b) && math.Abs(a-b) >= leastDifference(m.Info())
}

func leastDifference(info report.MetricInfo) float64 {
	switch {
	case info.Unit == report.Nanoseconds && info.Total:
		return 0.05 * float64(time.Second)
	case info.Unit == report.Nanoseconds:
		return float64(time.Millisecond)
	case info.Unit == report.Thousandths:
		return 100
	case info.Unit == report.Number:
		return 2
	}
	return 4 << 20
}

// outpaces reports whether a total's higher rate in slow episodes is more than
// their length explains: long episodes catch the rare events that short ones
// miss. Time needs no such check, since a large share of it is the latency.
func outpaces(m report.Metric, fast, slow []reading) bool {
	if m.Info().Unit == report.Nanoseconds {
		return true
	}
	grain := 1.0
	if m.Info().Unit == report.Bytes {
		grain = allocationGrain
	}
	f, s := pooled(fast), pooled(slow)
	events, exposure := (f.amount+s.amount)/grain, s.seconds/(f.seconds+s.seconds)
	return s.amount/grain-events*exposure > 3*math.Sqrt(events*exposure*(1-exposure))
}

// allocationGrain is how many bytes the runtime allocates between two samples.
const allocationGrain = 512 << 10
