package latency

import (
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// fullRateFor is how long into an episode the sampler keeps its full rate.
const fullRateFor = int64(time.Second)

// ownCost is running totals that only the UI goroutine writes.
type ownCost struct {
	hooks, sampled, vitalsTime int64
	// The prices are in nanoseconds, from Calibrate.
	hookPrice, readingPrice int64
}

var calibrationSite = Site{Role: report.RoleLayout, Name: "calibration"}

// Calibrate prices a landmark and a reading on this machine, against doing
// nothing. It runs during start-up, in a few tens of microseconds.
func (t *Tracker) Calibrate(now func() int64) {
	price := func(calls int64, call func()) int64 {
		var rounds [5]int64
		for i := range rounds {
			start := now()
			for range calls {
				call()
			}
			rounds[i] = (now() - start) / calls
		}
		return slices.Min(rounds[:])
	}
	empty := price(16, func() {})
	t.cost.hookPrice = price(16, func() {
		token := t.Begin(now(), &calibrationSite, 0, nil)
		t.End(now(), token)
	}) - empty
	t.cost.readingPrice = price(1, func() { t.sampler.Read(&t.measuring.begin) }) - empty
}

// spent is the UI goroutine's part of the cost so far. As with a histogram, a
// racing read can only be a little behind.
//
//go:norace
func (t *Tracker) spent() report.Cost {
	c := &t.cost
	return report.Cost{
		Busy: time.Duration(t.loop.busy), Hooks: c.hooks, HookTime: time.Duration(c.hooks * c.hookPrice),
		Sampled: time.Duration(c.sampled), ProbeTime: time.Duration(c.vitalsTime),
	}
}

// takeCost returns the cost since the last call.
func (r *Recorder) takeCost() report.Cost {
	before, now := r.spent, r.tracker.spent()
	r.spent = now
	cost := r.tracker.sampler.TakeCost()
	cost.Add(report.Cost{
		Busy: max(0, now.Busy-before.Busy), Hooks: max(0, now.Hooks-before.Hooks), HookTime: max(0, now.HookTime-before.HookTime),
		Sampled: max(0, now.Sampled-before.Sampled), ProbeTime: max(0, now.ProbeTime-before.ProbeTime),
	})
	return cost
}
