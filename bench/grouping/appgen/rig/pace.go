package rig

import "time"

var (
	cue   Cue
	spent map[Slot]time.Duration
	// Timed loops never nest, so one is current.
	current struct {
		slot       Slot
		start, end time.Time
	}
)

// Due reports whether this episode takes the branch that holds a loop.
func Due(slot Slot) bool { return cue.Budgets[slot] > 0 }

// Depth is how far to recurse in this episode.
func Depth() int { return cue.Depth }

// Start begins a loop that runs for its whole budget.
func Start(slot Slot) { start(slot, cue.Budgets[slot]) }

// StartLevel begins a loop that runs at every level of a recursion.
func StartLevel(slot Slot) { start(slot, cue.Budgets[slot]/time.Duration(cue.Depth+1)) }

func start(slot Slot, budget time.Duration) {
	now := time.Now()
	current.slot, current.start, current.end = slot, now, now.Add(budget)
}

// More reports whether the current loop goes on.
func More() bool {
	now := time.Now()
	if now.Before(current.end) {
		return true
	}
	spent[current.slot] += now.Sub(current.start)
	return false
}

// Left is the rest of the current loop's budget.
func Left() time.Duration { return time.Until(current.end) }

// Brief is the length of one wait among many.
func Brief() time.Duration { return min(Left(), 2*time.Millisecond) }
