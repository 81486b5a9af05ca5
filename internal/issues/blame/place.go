package blame

import "strings"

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
}

// Plus adds other's evidence, or with a sign of -1 takes it away.
func (e Evidence) Plus(other Evidence, sign int64) Evidence {
	return Evidence{
		e.Lags + sign*other.Lags, e.Percent + sign*other.Percent, e.Samples + sign*other.Samples,
		e.Returns + sign*other.Returns, e.OwnReturns + sign*other.OwnReturns,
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
	}
}

// Place is where on a path the blame falls.
type Place struct {
	// Depth is the culprit's position in the path.
	Depth int
	// Family is the culprit's name, as far as that lasts from build to build.
	Family string
	// Closure is the culprit's numbered name, if it is a closure.
	Closure string
	// Exit is where the culprit spent nearly all of the time, if outside the app.
	Exit string
}

// Place picks the culprit: the innermost function that took the time in a few
// long calls, and took most of its caller's. It needs a verdict for each link.
func (p Path) Place(verdicts []Verdict) Place {
	last := len(p) - 2
	var place Place
	for ; place.Depth < last; place.Depth++ {
		v := verdicts[place.Depth]
		if !p.rooted() && (v.blamesListener || place.Depth > 0 && v.blamesCaller) {
			break
		}
	}
	place.Family, place.Closure, _ = strings.Cut(p[place.Depth], closureMark)
	if p[0] == floodRoot {
		place.Family = floodRoot + place.Family
	}
	if exit := p[last+1]; place.Depth == last && exit != ownCode && verdicts[last].sole {
		place.Exit = exit
	}
	return place
}
