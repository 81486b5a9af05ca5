package blame

import (
	"slices"
	"strings"
)

// Path is the way that a lag's time went: the app's functions from the listener
// inward, each once and without lines, and last an exit. The exit names the
// package in which the time left the app, or nothing if it did not.
//
// Where the app's code did not take the time, a path is a root that says so,
// the one function to blame, and an exit. A widget's method comes after a step
// for the widget.
type Path []string

// No function's name starts with a bracket or with exitMark, or holds closureMark.
const (
	toolkitRoot = "(toolkit)"
	floodRoot   = "(flood)"
	rivalRoot   = "(rival)"
	machineRoot = "(outside)"
	// Machine stands for the culprit of the lags that the machine caused, and
	// Threads for the app's threads where no goroutine was seen to take the cores.
	Machine = "(machine)"
	Threads = "(other threads)"
	// Unknown stands for the culprit of a lag with neither samples nor listener.
	Unknown = "(unknown)"

	widgetMark = "(widget)"
	exitMark   = ">"
	ownCode    = exitMark
	// waitExit is the exit of a channel operation, which calls no package.
	waitExit = exitMark + "runtime"
	// closureMark parts a closure's lasting name from its numbered one.
	closureMark = "#"
)

func (p Path) rooted() bool {
	return p[0] == toolkitRoot || p[0] == floodRoot || p[0] == rivalRoot || p[0] == machineRoot
}

// Numbered reports whether the culprit could be a closure. Such a path means
// something only within one build, since the next may number closures anew.
func (p Path) Numbered() bool {
	candidates := p[:len(p)-1]
	return slices.ContainsFunc(candidates, func(step string) bool { return strings.Contains(step, closureMark) })
}

// Function returns the name under which evidence about a step is pooled.
func (p Path) Function(depth int) string { return functionOf(p[depth]) }

func functionOf(step string) string { return step[strings.Index(step, closureMark)+1:] }

// Link is a call between two functions of the app, or from one to an exit.
// A link without a Caller stands for the toolkit calling a listener.
type Link struct{ Caller, Callee string }

// Link returns the link from the step at a depth to the next.
func (p Path) Link(depth int) Link { return Link{p.Function(depth), p.Function(depth + 1)} }
