package cause

import (
	"cmp"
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
	var widget, toolkit, other site
	callee := ""
	for ; stack != nil && !startsLoop(stack); stack = stack.Caller {
		frame := stack.Frame
		if cct.IsRuntime(frame) {
			continue
		}
		if name, stub := symbol.Cgo(frame.Function); stub {
			if name != "" {
				callee = name
			}
			continue
		}
		here := site{lineOf(frame), callee}
		switch {
		case frame.Origin == report.App:
			return here
		case widget == site{} && symbol.IsWidgetMethod(frame):
			widget = here
		case frame.Origin == report.Toolkit && toolkit == site{}:
			toolkit = here
		case other == site{}:
			other = here
		}
		callee = frame.Function
	}
	return cmp.Or(widget, toolkit, other)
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
