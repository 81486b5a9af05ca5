package report

import "time"

// Relation is what another goroutine had to do with a lag.
type Relation string

// The relations of a goroutine.
const (
	// Waker ended a wait of the UI goroutine: it released the lock, or sent
	// on the channel.
	Waker Relation = "waker"
	// Rival was running while the UI goroutine was ready and had no thread.
	Rival Relation = "rival"
	// Witness was alive during a wait that has not ended. It may have nothing
	// to do with it; see Goroutine.Shares.
	Witness Relation = "witness"
)

// Goroutine is another goroutine of the app, as seen during a lag.
type Goroutine struct {
	// ID is the runtime's, and means something only within a run. A waker or a
	// rival stands for all the goroutines from its go statement.
	ID       uint64   `json:"id"`
	Relation Relation `json:"relation"`
	// Time is how much of the UI's waiting a waker ended, or a rival's share of
	// the time that the UI was ready.
	Time time.Duration `json:"time,omitempty"`
	// Shares says that its stack points to the lock or channel that the UI was
	// waiting on, or to the object that holds it.
	Shares bool `json:"shares,omitempty"`

	// Created is the go statement that started it, if known.
	Created *Stack `json:"-"`
	// Woke is where a waker ended its longest wait.
	Woke *Stack `json:"-"`
	// Samples show what it was doing, weighted by time. A waker's cover the
	// waits that it ended, and may be missing if those were short. A witness has
	// its latest.
	Samples []Sample `json:"-"`
}

// Allocation is memory allocated at one stack, whose innermost frames are the
// runtime's. The figures are estimates from sampling.
type Allocation struct {
	Stack   *Stack `json:"-"`
	Bytes   int64  `json:"bytes"`
	Objects int64  `json:"objects"`
}

// Probes is a set of the costlier measurements, which are on only for a
// listener that has lagged in a way that they would explain.
type Probes uint8

// The values are stored, so they never change.
const (
	// ProbeAllocations samples allocation sites from the start of the listener,
	// not just once the episode is already slow.
	ProbeAllocations Probes = 1 << iota
	// ProbeFollow samples the goroutines that have ended the listener's waits.
	ProbeFollow
	// ProbeCounters reads the thread's perf counters.
	ProbeCounters
)

// Cost is the monitor's own account of a stretch of a run.
type Cost struct {
	// Busy is the UI goroutine's time in episodes.
	Busy time.Duration `json:"busy,omitempty"`
	// HookTime is Hooks, the episodes and landmarks timed, at the price that
	// was calibrated against empty ones at start-up.
	Hooks    int64         `json:"hooks,omitempty"`
	HookTime time.Duration `json:"hook_time,omitempty"`
	// Samples were taken in Sampled, the time at the full rate.
	Samples int64         `json:"samples,omitempty"`
	Sampled time.Duration `json:"sampled,omitempty"`
	// SampleTime and ProbeTime were taken from the UI's thread by the sampler,
	// and by the allocation probe and readings of vitals.
	SampleTime time.Duration `json:"sample_time,omitempty"`
	ProbeTime  time.Duration `json:"probe_time,omitempty"`
}

// Add sums two stretches.
func (c *Cost) Add(other Cost) {
	c.Busy += other.Busy
	c.Hooks += other.Hooks
	c.HookTime += other.HookTime
	c.Samples += other.Samples
	c.Sampled += other.Sampled
	c.SampleTime += other.SampleTime
	c.ProbeTime += other.ProbeTime
}

// Taken is all the time that the monitor took from the UI.
func (c Cost) Taken() time.Duration { return c.HookTime + c.SampleTime + c.ProbeTime }

// Rate is the samples per second that the sampler achieved at its full rate.
func (c Cost) Rate() float64 { return float64(c.Samples) / max(c.Sampled.Seconds(), 1e-9) }
