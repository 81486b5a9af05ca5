package blame

import (
	"slices"
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// CauseTimes holds a time for each cause, in the order of issues.Causes.
type CauseTimes [len(issues.Causes)]time.Duration

func (c *CauseTimes) add(cause issues.Cause, d time.Duration) {
	c[slices.Index(issues.Causes[:], cause)] += d
}

// Largest returns the cause with most time.
func (c *CauseTimes) Largest() issues.Cause {
	return issues.Causes[slices.Index(c[:], slices.Max(c[:]))]
}

// CauseOf says what held the UI goroutine up in one sample.
func CauseOf(s report.Sample) issues.Cause {
	switch s.State {
	case report.Native:
		return issues.Native
	case report.Syscall:
		return issues.IO
	case report.Runnable:
		return issues.Starved
	}
	if inCollector(s.Stack) {
		return issues.GC
	}
	if s.State == report.Waiting {
		return causeOfWait(s)
	}
	if s.Stack != nil && s.Stack.Frame.Function == "runtime.cgocall" {
		return issues.Native
	}
	return issues.CPU
}

// collectorCalls start the names of the allocator's and the collector's entries.
var collectorCalls = []string{"runtime.malloc", "runtime.gc", "runtime.GC", "runtime.wbBuf", "runtime.bulkBarrier"}

func inCollector(stack *report.Stack) bool {
	for ; stack != nil && stack.Frame.Origin == report.Std; stack = stack.Caller {
		if name := stack.Frame.Function; slices.ContainsFunc(collectorCalls, func(call string) bool { return strings.HasPrefix(name, call) }) {
			return true
		}
	}
	return false
}

// ioPackages wait on a channel while another goroutine does their I/O.
var ioPackages = []string{"net", "net/http", "net/rpc", "crypto/tls", "database/sql", "os", "os/exec"}

func causeOfWait(s report.Sample) issues.Cause {
	switch reason := s.Reason; {
	case reason == "sleep":
		return issues.Sleep
	case reason == "IO wait":
		return issues.IO
	case reason == "preempted":
		return issues.Starved
	case strings.Contains(reason, "GC"), strings.HasPrefix(reason, "garbage collection"):
		return issues.GC
	case strings.Contains(reason, "Mutex"), reason == "semacquire":
		return issues.Lock
	}
	for stack := s.Stack; stack != nil && stack.Frame.Origin != report.App; stack = stack.Caller {
		if slices.Contains(ioPackages, cct.PackageOf(stack.Frame.Function)) {
			return issues.IO
		}
	}
	return issues.Wait
}

// causesOf shares out a lag's sampled time. The wait in which a fatal lag was
// last seen never ended, which makes it a deadlock.
func causesOf(lag *report.Lag, distinct, bySample []*trail) CauseTimes {
	var times CauseTimes
	if len(bySample) == 0 {
		// The sampler misses a whole lag only if the machine does not run it.
		times.add(issues.Starved, lag.Latency())
		return times
	}
	last := bySample[len(bySample)-1]
	for _, tr := range distinct {
		if lag.Fatal && tr == last && (tr.cause == issues.Lock || tr.cause == issues.Wait) {
			times.add(issues.Deadlock, tr.weight)
		} else {
			times.add(tr.cause, tr.weight)
		}
	}
	return times
}
