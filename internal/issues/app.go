package issues

import (
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// App is one monitored program.
type App struct {
	Name string `json:"name"`
	// Releases are listed oldest first.
	Releases []Release `json:"releases"`
}

// Release is one version of an app, and how much it was used.
type Release struct {
	Name  string       `json:"name"`
	Build report.Build `json:"build"`
	Runs  int64        `json:"runs"`
	Hours float64      `json:"hours"`
}

// ListenerProfile is the latency of everything that an app's UI ran.
type ListenerProfile struct {
	App string `json:"app"`
	// Hours is the time in active use.
	Hours float64 `json:"hours"`
	// Listeners are ordered by their total inclusive time, largest first.
	Listeners []Listener `json:"listeners"`
	// Episodes is the distribution of all episodes, fatal lags included.
	Episodes report.Histogram `json:"episodes"`
	// Longer has LongerThan for some round latencies, shortest first.
	Longer []Rate `json:"longer"`
	// Dropped counts the lags that the monitor had no room to record.
	Dropped int64 `json:"dropped"`
}

// Listener is the latency of all calls of one listener, slow and fast.
type Listener struct {
	report.Source
	// Own is true for the app's callbacks, and false for the toolkit's handlers.
	Own bool `json:"own"`
	// File and Line are where the app's callback is declared, if that is known.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Release is set for a closure that was not followed into the newest release
	// in scope. Its name and line are those of this release.
	Release string `json:"release,omitempty"`

	Count     int64     `json:"count"`
	Inclusive Quantiles `json:"inclusive"`
	Exclusive Quantiles `json:"exclusive"`
}

// Quantiles summarise a distribution. All but Max are within 6%.
type Quantiles struct {
	P50   Millis `json:"p50_ms"`
	P95   Millis `json:"p95_ms"`
	Max   Millis `json:"max_ms"`
	Total Millis `json:"total_ms"`
}

// QuantilesOf summarises a histogram.
func QuantilesOf(h report.Histogram) Quantiles {
	return Quantiles{MillisOf(h.Quantile(0.5)), MillisOf(h.Quantile(0.95)), MillisOf(h.Max), MillisOf(TotalOf(h))}
}

// TotalOf estimates the sum of a histogram's times.
func TotalOf(h report.Histogram) (total time.Duration) {
	for bucket, n := range h.Counts {
		total += time.Duration(n) * min(report.BucketMiddle(bucket), h.Max)
	}
	return total
}

// Rate is how often episodes took longer than some latency.
type Rate struct {
	Than Millis `json:"than_ms"`
	// Episodes were surely longer. AtMost adds those too close to Than to tell.
	Episodes int64 `json:"episodes"`
	AtMost   int64 `json:"at_most"`
	// PerHour is Episodes per hour of use, or 0 if none is recorded.
	PerHour float64 `json:"per_hour"`
}

// LongerThan counts the episodes over a latency.
func (p *ListenerProfile) LongerThan(d time.Duration) Rate {
	rate := Rate{Than: MillisOf(d)}
	if p.Episodes.Max <= d {
		return rate
	}
	edge := report.BucketOf(d)
	for bucket, n := range p.Episodes.Counts {
		if bucket > edge {
			rate.Episodes += n
		}
	}
	rate.AtMost = rate.Episodes + p.Episodes.Counts[edge]
	rate.Episodes = max(rate.Episodes, 1) // the longest is known exactly
	rate.PerHour = PerHour(rate.Episodes, p.Hours)
	return rate
}

// PerHour divides a count by hours of use, and is 0 if there are none.
func PerHour(count int64, hours float64) float64 {
	if hours <= 0 {
		return 0
	}
	return float64(count) / hours
}
