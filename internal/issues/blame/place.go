package blame

import "strings"

// Place is where on a path the blame falls.
type Place struct {
	// Depth is the culprit's position in the path.
	Depth int
	// Family is the name that the id rests on, as far as that lasts from
	// build to build. It is the culprit's, or that of its private helper.
	Family string
	// Closure is the numbered name, if Family is that of a closure.
	Closure string
	// Exit is what took nearly all of that function's time, where that tells its
	// causes apart.
	Exit string
}

// Place picks the culprit, given a verdict for each link and a reputation for
// each step but the exit.
func (p Path) Place(verdicts []Verdict, reputations []Reputation) Place {
	innermost := len(p) - 2
	depth := innermost
	if !p.rooted() {
		depth = p.descent(verdicts)
		for depth > 0 && reputations[depth].utility {
			depth--
		}
	}

	place := Place{Depth: depth}
	place.Family, place.Closure, _ = strings.Cut(p[depth], closureMark)
	if p[0] == floodRoot {
		place.Family = floodRoot + place.Family
	}
	if next := p[depth+1]; next != ownCode && verdicts[depth].sole && (depth == innermost || place.Closure != "") {
		place.Exit = next
	}

	// Slow episodes part from fast ones at the caller, and the helper is nobody
	// else's. The id stays with the helper, since the lags are the same either way.
	if !p.rooted() && depth == innermost && depth >= 2 && reputations[0].fast && reputations[depth].private && !reputations[depth-1].fast {
		place.Depth--
	}
	return place
}

// descent finds the innermost function that took the time in a few long calls,
// and took most of its caller's.
func (p Path) descent(verdicts []Verdict) int {
	for depth, v := range verdicts[:len(p)-2] {
		if v.blamesListener || depth > 0 && v.blamesCaller {
			return depth
		}
	}
	return len(p) - 2
}
