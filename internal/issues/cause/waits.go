package cause

import (
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// nameWaits tells what a wait was really for by who ended it: a timer, or a
// library's goroutine that did I/O on the caller's behalf.
func (a *Account) nameWaits() {
	var waited, byGoroutines time.Duration
	for _, s := range a.stays {
		if s.factor == wait && s.onChannel() {
			waited += s.Weight
		}
	}
	if waited == 0 {
		return
	}
	var proxied pile[Factor, struct{}]
	for _, g := range a.lag.Goroutines {
		if g.Relation != report.Waker || isTimer(g) || inSync(g.Woke) {
			continue
		}
		byGoroutines += g.Time
		if f := proxiedIO(g); f != cpu {
			proxied.add(f, int64(g.Time), struct{}{})
		}
	}
	io := proxied.top()
	timed := 2*byGoroutines < waited && a.wakersWereSeen(waited)
	for i := range a.stays {
		switch s := &a.stays[i]; {
		case s.factor != wait || !s.onChannel():
		case timed:
			s.factor = sleep
		case 2*time.Duration(io.weight) >= waited && s.inLibrary():
			s.factor = io.key
		}
	}
}

// onChannel reports whether a timer could end the wait.
func (s *stay) onChannel() bool { return s.Reason == "chan receive" || s.Reason == "select" }

func (s *stay) inLibrary() bool {
	caller := firstOutsideStd(s.Stack)
	return caller != nil && caller.Origin == report.Library
}

// firstOutsideStd returns the innermost frame that is not the standard library's.
func firstOutsideStd(stack *report.Stack) *report.Frame {
	for ; stack != nil; stack = stack.Caller {
		if stack.Frame.Origin != report.Std {
			return stack.Frame
		}
	}
	return nil
}

// shortestNamedWait is, with a margin, the shortest whose waker is recorded.
const shortestNamedWait = 3 * time.Millisecond

// wakersWereSeen reports whether a waker would be on record, had there been one.
// A lag without vitals has no wakers either, nor do many short waits, each of
// which takes the thread off its core.
func (a *Account) wakersWereSeen(waited time.Duration) bool {
	v := a.lag.Vitals
	return len(v) > 0 && v[report.ThreadSwitches] <= int64(max(waited, a.lag.Handling+a.lag.Presentation)/shortestNamedWait)
}

// isTimer reports whether a waker is the function of a timer, as a context's
// deadline is, and was not seen at work during the wait.
func isTimer(g report.Goroutine) bool {
	return g.Created != nil && g.Created.Frame.Function == "time.goFunc" && len(g.Samples) == 0
}

// inSync reports whether a waker ended a wait in package sync, and so not one on a channel.
func inSync(woke *report.Stack) bool {
	for ; woke != nil && woke.Frame.Origin == report.Std; woke = woke.Caller {
		if name := woke.Frame.Function; strings.HasPrefix(name, "runtime.") {
			if strings.Contains(name, "chan") || strings.Contains(name, "select") {
				return false
			}
		} else {
			return hasAnyPrefix(name, "sync.", "internal/sync.")
		}
	}
	return false
}

// proxiedIO returns the I/O of a waker that runs none of the app's code, or cpu.
func proxiedIO(g report.Goroutine) Factor {
	if hasAppCode(g) {
		return cpu
	}
	var seen pile[Factor, struct{}]
	for _, s := range g.Samples {
		seen.add(ioIn(s.Stack), int64(s.Weight), struct{}{})
	}
	return seen.top().key
}

func hasAppCode(g report.Goroutine) bool {
	found := siteOf(g.Woke).frame.Origin == report.App
	for _, s := range g.Samples {
		found = found || siteOf(s.Stack).frame.Origin == report.App
	}
	return found
}
