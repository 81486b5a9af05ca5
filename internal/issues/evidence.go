package issues

import "github.com/lagmon/lagmon/internal/report"

// Reason narrows a Cause down. Most causes have none.
type Reason string

// The reasons, by cause.
const (
	// IO.
	File     Reason = "file"
	Network  Reason = "network"
	Database Reason = "database"
	Process  Reason = "process"

	// Native. Other C code has no reason.
	GLDriver   Reason = "gl-driver"
	ForDisplay Reason = "display"

	// GC.
	Allocator Reason = "allocator"
	Assist    Reason = "assist"
	Pause     Reason = "pause"

	// Starved by the app.
	OwnGoroutines Reason = "goroutines"
	OwnThreads    Reason = "threads"
	// Unsampled is a lag without samples, on a machine not known to be busy.
	Unsampled Reason = "unsampled"

	// Starved by the machine.
	Load     Reason = "load"
	Steal    Reason = "steal"
	Swapping Reason = "swapping"
)

// Machine reports whether the reason lies outside the app.
func (r Reason) Machine() bool { return r == Load || r == Steal || r == Swapping }

// CauseShare is one cause's part of an issue's time, from 0 to 1.
type CauseShare struct {
	Cause Cause   `json:"cause"`
	Share float64 `json:"share"`
	// Mean is its time in the mean lag. The means add up to the mean latency.
	Mean Millis `json:"mean_ms"`
	// Reasons has the parts of it that have a reason, largest first.
	Reasons []ReasonShare `json:"reasons"`
}

// ReasonShare is one reason's part of an issue's whole time.
type ReasonShare struct {
	Reason Reason  `json:"reason"`
	Share  float64 `json:"share"`
	Mean   Millis  `json:"mean_ms"`
}

// Evidence bears an issue's causes out. It comes from the lags of
// Detail.Profile. Times and sizes are means per lag, and stacks are listed
// innermost first.
type Evidence struct {
	// Lags is how many were read.
	Lags int64 `json:"lags"`
	// Calls are where the UI goroutine spent the time, largest first.
	Calls []Call `json:"calls"`
	// Goroutines are those on the other side, largest first. Bystanders are left
	// out, so a wait without any means that none is known.
	Goroutines []Goroutine `json:"goroutines"`
	// Collector and Flood are nil where they had no part.
	Collector *Collector `json:"collector,omitempty"`
	Flood     *Backlogs  `json:"flood,omitempty"`
	// Probes were on for at least one of the lags.
	Probes report.Probes `json:"probes"`
}

// Call is the time of one cause at one line.
type Call struct {
	Cause  Cause  `json:"cause"`
	Reason Reason `json:"reason,omitempty"`
	Mean   Millis `json:"mean_ms"`
	// Site is the app's innermost line or, without one, the toolkit's.
	Site report.Frame `json:"site"`
	// Callee is the function that Site called, such as net/http.Get. It is empty
	// for the site's own code and for an operation on a channel.
	Callee string `json:"callee,omitempty"`
	// Wait is the runtime's word for a wait, such as "chan receive".
	Wait string `json:"wait,omitempty"`
	// Stack is the one with most of the time.
	Stack []report.Frame `json:"stack"`
}

// Goroutine is the goroutines of one function that held the UI up.
type Goroutine struct {
	Relation report.Relation `json:"relation"`
	// Site is the app's line at which a waker ended the wait, a rival ran or a
	// witness stood. Without the app's code it is a library's.
	Site report.Frame `json:"site"`
	// Mean is the UI's time that it accounts for, in Lags of those read.
	Mean Millis `json:"mean_ms"`
	Lags int64  `json:"lags"`
	// Tie is why a witness is named.
	Tie Tie `json:"tie,omitempty"`
	// Stack holds Site.
	Stack []report.Frame `json:"stack"`
	// Created is the go statement that started it, if known.
	Created *report.Frame `json:"created,omitempty"`
	// Doing is what it did meanwhile, largest first, if it was sampled.
	Doing []Call `json:"doing"`
}

// Tie is what links a witness with a wait that never ended.
type Tie string

// The ties of a witness, firmest first.
const (
	// Shares has a stack that points to the awaited lock or channel.
	Shares Tie = "shares"
	// AwaitsUI waits for the UI goroutine to run a function for it.
	AwaitsUI Tie = "awaits-ui"
	// Stuck waits on a lock or a channel in the app's code. It is only a suspect.
	Stuck Tie = "stuck"
)

// Collector is the garbage collector's part in the mean lag.
type Collector struct {
	// Allocator, Assist and Pause add up to the share of GC.
	Allocator Millis `json:"allocator_ms"`
	Assist    Millis `json:"assist_ms"`
	Pause     Millis `json:"pause_ms"`
	// Cycles is how many collections ended, and Bytes what the UI allocated.
	Cycles float64 `json:"cycles"`
	Bytes  int64   `json:"bytes"`
	// Sites are the largest by bytes, and then any that is among the largest by objects.
	Sites []Allocation `json:"sites"`
}

// Allocation is the memory allocated at one line. The figures are estimates.
type Allocation struct {
	// Site and Callee are as in Call.
	Site    report.Frame   `json:"site"`
	Callee  string         `json:"callee,omitempty"`
	Bytes   int64          `json:"bytes"`
	Objects int64          `json:"objects"`
	Stack   []report.Frame `json:"stack"`
}

// Backlogs describes the floods of an issue by the worst of each figure.
type Backlogs struct {
	Posts       int    `json:"posts"`
	LongestWait Millis `json:"longest_wait_ms"`
	// Span is how long the queue stayed behind.
	Span Millis `json:"span_ms"`
	// Posted is the function that was posted, and PostedFrom the calls that did it.
	Posted     string         `json:"posted"`
	PostedFrom []report.Frame `json:"posted_from"`
}
