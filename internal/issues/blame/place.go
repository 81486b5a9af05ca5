package blame

import "strings"

// Place is where on a path the blame falls.
type Place struct {
	// Depth is the culprit's position in the path.
	Depth int
	// Family is the name that the id rests on, as far as that lasts from
	// build to build. It is the culprit's, or that of its private helper.
	Family string
	// Closure is the numbered name if Family is that of a closure, and Callee the
	// step after it, by which it is known again in another build.
	Closure, Callee string
	// Exit is what took nearly all of that function's time, if it is outside the app.
	Exit string
}

// Place picks the culprit, given a verdict for each link and a reputation for
// each step but the exit.
func (p Path) Place(verdicts []Verdict, reputations []Reputation) Place {
	innermost := len(p) - 2
	depth := innermost
	if !p.rooted() {
		depth = aboveUtilities(p.descent(verdicts), reputations)
	}

	place := Place{Depth: depth}
	place.Family, place.Closure, _ = strings.Cut(p[depth], closureMark)
	if p[0] == floodRoot {
		place.Family = floodRoot + place.Family
	}
	next := p.Function(depth + 1)
	if place.Closure != "" {
		place.Callee = next
	}
	if depth == innermost && next != ownCode && verdicts[depth].sole {
		place.Exit = next
	}

	// A helper that is nobody else's is part of its caller's work, up to where
	// slow episodes part from fast ones. The id stays with the helper, since the
	// lags are the same either way.
	if !p.rooted() && depth == innermost && reputations[0].fast && !verdicts[depth].oneWait {
		for place.Depth >= 2 && reputations[place.Depth].private && !reputations[place.Depth-1].fast {
			place.Depth--
		}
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

// aboveUtilities passes from a utility, or from its private helpers, to its caller.
func aboveUtilities(depth int, reputations []Reputation) int {
	for at := depth; at > 0 && (reputations[at].utility || reputations[at].private); at-- {
		if reputations[at].utility {
			depth = at - 1
		}
	}
	return depth
}
