package latency

// Two reads of the monotonic clock would be most of what a landmark costs. So
// Clock reads it at most once in a short window, and within the window adds the
// cycles that have passed. However wrong the cycle counter is, after a suspend
// or on a machine whose cores disagree, it can spoil one window only.
const (
	windowCycles = 1 << 17 // about 50 µs
	// The rate is measured over this many nanoseconds or more, and is trusted
	// between a tenth of a nanosecond and two per cycle.
	calibration      = 1e6
	rateBits         = 24
	minRate, maxRate = 1 << rateBits / 10, 2 << rateBits
)

// Clock is a monotonic clock for one goroutine.
type Clock struct {
	// Exact reads the monotonic clock.
	Exact func() int64

	window, calibrated clockReading
	rate               uint64 // ns per cycle, in fixed point
	length             uint64 // of a window; 0 while the rate is not trusted
	last               int64
}

type clockReading struct {
	cycles uint64
	now    int64
}

// Expired reports whether Renew must come before Now. The three are apart so
// that the usual way through is inlined.
func (c *Clock) Expired(cycles uint64) bool { return cycles-c.window.cycles >= c.length }

// Now returns the time, given the cycle counter. It always rises, so a time
// can name the episode that starts at it.
func (c *Clock) Now(cycles uint64) int64 {
	c.last = max(c.last+1, c.window.now+int64((cycles-c.window.cycles)*c.rate>>rateBits))
	return c.last
}

// Renew reads the exact clock, and opens a window.
func (c *Clock) Renew(cycles uint64) {
	c.window = clockReading{cycles, c.Exact()}
	elapsed, passed := c.window.now-c.calibrated.now, cycles-c.calibrated.cycles
	if elapsed < calibration {
		return
	}
	c.calibrated, c.length = c.window, 0
	if rate := float64(elapsed) / float64(passed) * (1 << rateBits); rate >= minRate && rate <= maxRate {
		c.rate, c.length = uint64(rate), windowCycles
	}
}
