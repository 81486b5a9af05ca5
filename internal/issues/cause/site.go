package cause

import (
	"strings"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues/symbol"
	"github.com/lagmon/lagmon/internal/report"
)

// site is the line of a stack that a developer would open, and what it called.
type site struct {
	frame  report.Frame
	callee string
}

// siteOf finds the app's innermost line. The app's frames that only started the
// event loop do not count, and without any it is the innermost line of a widget,
// or else of the toolkit, or else outside the runtime.
func siteOf(stack *report.Stack) site {
	for _, qualifies := range sitePreferences {
		var callee *report.Frame
		for s := stack; s != nil && !startsLoop(s); s = s.Caller {
			if !qualifies(s.Frame) {
				callee = s.Frame
			} else if call, stub := symbol.Cgo(s.Frame.Function); !stub {
				return site{lineOf(s.Frame), nameOf(callee)}
			} else if call != "" {
				callee = &report.Frame{Function: call}
			}
		}
	}
	return site{}
}

var sitePreferences = []func(*report.Frame) bool{
	func(f *report.Frame) bool { return f.Origin == report.App },
	symbol.IsWidgetMethod,
	func(f *report.Frame) bool { return f.Origin == report.Toolkit },
	func(f *report.Frame) bool { return !cct.IsRuntime(f) },
}

// nameOf is empty for the runtime, which nobody calls by name.
func nameOf(callee *report.Frame) string {
	if callee == nil || cct.IsRuntime(callee) {
		return ""
	}
	return callee.Function
}

// startsLoop reports whether the innermost call is the toolkit's Run.
func startsLoop(stack *report.Stack) bool {
	return stack.Frame.Origin == report.Toolkit && strings.HasSuffix(stack.Frame.Function, "Run") &&
		stack.Caller != nil && stack.Caller.Frame.Origin == report.App
}

// lineOf drops what depends on how a line was compiled.
func lineOf(frame *report.Frame) report.Frame {
	line := *frame
	line.Inlined = false
	return line
}

// framesOf lists a stack innermost first.
func framesOf(stack *report.Stack) []report.Frame {
	frames := []report.Frame{}
	for ; stack != nil; stack = stack.Caller {
		frames = append(frames, *stack.Frame)
	}
	return frames
}
