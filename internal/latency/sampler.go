package latency

import "github.com/lagmon/lagmon/internal/report"

// Sampler takes the UI goroutine's stack while an episode is open, and knows
// the program's symbols.
type Sampler interface {
	// Begin and End are called on the UI goroutine. The start-up episode is
	// open from the first.
	Begin(now int64)
	End() (sampled bool)
	// Episode returns the start of the open episode, or a negative number.
	Episode() int64
	// Next takes the oldest sample that has not been taken yet.
	Next() (RawSample, bool)

	// Func names the function whose code starts at pc, without allocating.
	Func(pc uintptr) (name, file string)
	// Frames visits the calls at pc, innermost first.
	Frames(pc uintptr, visit func(function, file string, line int, inlined bool))
}

// RawSample is a sample before it is symbolised.
type RawSample struct {
	At, Weight int64
	// Ticks is above 1 when the OS kept the UI's thread from answering, so
	// that one stack stands for several looks.
	Ticks  int
	State  report.State
	Reason string
	// PCs is the stack, outermost first. It is valid until the next sample,
	// and its first Shared entries are as in the previous one.
	PCs       []uintptr
	Shared    int
	Truncated bool
}
