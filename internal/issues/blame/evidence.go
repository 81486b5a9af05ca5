package blame

// Evidence is what lags showed about a link. It adds up over all lags whose
// paths have the link, so it does not depend on the order of import.
type Evidence struct {
	Lags int64
	// Percent sums, over Lags, the callee's share of its caller's unusual time.
	Percent int64
	// Samples were taken in the callee.
	Samples int64
	// Returns counts the times that the callee was seen, then another part of
	// its caller, then the callee again. In OwnReturns that other part was the
	// caller's own code.
	Returns, OwnReturns int64
	// Unbroken counts the lags that sat in the callee in one wait.
	Unbroken int64
}

// Plus adds other's evidence, or with a sign of -1 takes it away.
func (e Evidence) Plus(other Evidence, sign int64) Evidence {
	return Evidence{
		e.Lags + sign*other.Lags, e.Percent + sign*other.Percent, e.Samples + sign*other.Samples,
		e.Returns + sign*other.Returns, e.OwnReturns + sign*other.OwnReturns, e.Unbroken + sign*other.Unbroken,
	}
}

// Verdict is all that Place takes from Evidence. It seldom changes.
type Verdict struct {
	// blamesCaller says that the callee is only a part of the caller's work.
	blamesCaller bool
	// blamesListener is the same for the first link. It takes more: what two
	// listeners spend in one helper is one issue, even if they call it in loops.
	blamesListener bool
	// sole says that the callee takes nearly all of the time when it takes most.
	sole bool
	// oneWait says that the caller made one long wait, and not many short ones.
	oneWait bool
}

// Verdict weighs the evidence.
func (e Evidence) Verdict() Verdict {
	if e.Lags == 0 {
		return Verdict{}
	}
	share := e.Percent / e.Lags
	// A sample hardly ever lands in the few instructions between two calls
	// unless the calls are very short. Other work between them proves less.
	looped := e.OwnReturns > 0 && 500*e.OwnReturns >= e.Samples || e.Returns > 0 && 12*e.Returns >= e.Samples
	return Verdict{
		blamesCaller:   looped || share < 60,
		blamesListener: looped && share < 75 || share < 40,
		sole:           share >= 85,
		oneWait:        10*e.Unbroken >= 9*e.Lags,
	}
}

// Call is a caller of some function, as lags or one release's fast episodes
// showed it. Callers and releases may be numbered in any way.
type Call struct {
	// Caller is 0 for the toolkit, and FastIn is 0 for a call that lags showed.
	Caller, FastIn int64
}

// Reputation is what a function's callers say of it.
type Reputation struct {
	// fast says that fast episodes run the function.
	fast bool
	// private says that it has one caller only.
	private bool
	// utility says that several callers use it and never lag in it.
	utility bool
}

// innocentCallers make a function a utility. They count within one release, so
// that a caller is not counted under each name it has had.
const innocentCallers = 3

// ReputationOf weighs all calls of a function, each listed once.
func ReputationOf(calls []Call) Reputation {
	callers, lagged := map[int64]bool{}, map[int64]bool{}
	for _, c := range calls {
		callers[c.Caller] = true
		lagged[c.Caller] = lagged[c.Caller] || c.FastIn == 0
	}
	r := Reputation{private: len(callers) == 1}
	innocent := map[int64]int{}
	for _, c := range calls {
		r.fast = r.fast || c.FastIn != 0
		if c.Caller != 0 && !lagged[c.Caller] {
			innocent[c.FastIn]++
			r.utility = r.utility || innocent[c.FastIn] >= innocentCallers
		}
	}
	return r
}
