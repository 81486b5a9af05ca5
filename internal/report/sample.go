package report

import (
	"slices"
	"time"
)

// State is what the UI goroutine was doing when it was sampled.
type State uint8

// The values are stored, so they never change.
const (
	Running  State = iota
	Runnable       // ready, but not given a thread
	Waiting        // parked by the Go runtime; see Sample.Reason
	Syscall
	Native // in C code
)

// Sample is one look at the UI goroutine, or several alike merged into one.
type Sample struct {
	// At counts from the lag's Start, and is zero in a fast tree. At and
	// Weight are stored to the microsecond.
	At     time.Duration
	Weight time.Duration
	// Count is how many looks were merged.
	Count int
	State State
	// Reason is the runtime's own word for a wait, such as "sync.Mutex.Lock".
	Reason string
	Stack  *Stack
}

// Origin says whose code a frame is.
type Origin string

// The origins of a frame.
const (
	App     Origin = "app"
	Toolkit Origin = "toolkit"
	Library Origin = "library"
	Std     Origin = "std"
)

// Frame is a line in a function. Inlined calls have frames of their own.
type Frame struct {
	Function string `json:"function"`
	// File is the module's path followed by the path within the module, as in
	// "fyne.io/fyne/v2/widget/button.go" or "sync/mutex.go".
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Inlined bool   `json:"inlined,omitempty"`
	Origin  Origin `json:"origin"`
}

// Truncated is the outermost frame of a stack whose root was too far to reach.
var Truncated = &Frame{Function: "(truncated)", Origin: Std}

// MaxDepth is the most frames that a stack may have.
const MaxDepth = 4096

// Stack is a call stack, innermost frame first. Stacks share their callers,
// and within one file equal frames are mostly the same pointer.
type Stack struct {
	Frame  *Frame
	Caller *Stack
}

// NewStack links frames, given outermost first.
func NewStack(frames ...*Frame) *Stack {
	var s *Stack
	for _, f := range frames {
		s = &Stack{Frame: f, Caller: s}
	}
	return s
}

// Frames lists the stack outermost first. A nil stack has no frames.
func (s *Stack) Frames() []*Frame {
	var frames []*Frame
	for ; s != nil; s = s.Caller {
		frames = append(frames, s.Frame)
	}
	slices.Reverse(frames)
	return frames
}
