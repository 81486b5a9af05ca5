// Package label is what a program tells the scorer: its truth, and how a run
// of it went by its own clocks. It is compiled into both.
package label

import "time"

// ListArg makes a binary print its Labels in place of running a program.
const ListArg = "list"

// Label is the truth about one program. Functions have their full names, and
// empty evidence does not apply.
type Label struct {
	Name string
	// Cause is one of lagmon's, or empty for a healthy program.
	Cause string
	// Hangs says that the lag never ends, so that the program must be killed.
	Hangs bool

	// IO is "file", "network", "database" or "process".
	IO string
	// Waker ends the wait, and Other is on the other side of the deadlock. Decoy
	// is as busy or as stuck as they are, and has nothing to do with the lag.
	Waker, Other, Decoy string
	// Allocator makes the garbage, Poster floods the queue, and Rival takes the
	// UI's turn.
	Allocator, Poster, Rival string
	// Machine says that other processes are to blame.
	Machine bool
}

// Episode is one dispatch, or one wait in the queue, as the program timed it.
type Episode struct {
	// Planted says that it was meant to lag.
	Planted bool
	// Of Took, the UI thread ran for Ran, and waited for a core for Queued.
	Took, Ran, Queued time.Duration
}
