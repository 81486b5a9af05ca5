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
	if p.rooted() {
		if innermost > 1 && strings.HasPrefix(p[1], widgetMark) {
			return Place{Depth: innermost, Family: p[1]}
		}
		return p.anchoredAt(innermost, innermost, verdicts)
	}
	depth := aboveUtilities(p.descent(verdicts), reputations)

	// Whether a helper that is nobody else's gets the blame turns on a few
	// samples. The lags are the same either way, so the id rests on the helper.
	anchor := depth
	for anchor < innermost && verdicts[anchor].sole && reputations[anchor+1].private {
		anchor++
	}
	// Such a helper is part of its caller's work, up to where slow episodes part
	// from fast ones. But one long wait is best opened where it waits.
	if depth == innermost && reputations[0].fast && !verdicts[depth].oneWait {
		for depth >= 2 && reputations[depth].private && !reputations[depth-1].fast {
			depth--
		}
	}
	return p.anchoredAt(anchor, depth, verdicts)
}

func (p Path) anchoredAt(anchor, depth int, verdicts []Verdict) Place {
	place := Place{Depth: depth}
	place.Family, place.Closure, _ = strings.Cut(p[anchor], closureMark)
	// A function that also lags on the UI goroutine has an issue for each.
	if p[0] == floodRoot || p[0] == rivalRoot {
		place.Family = p[0] + place.Family
	}
	next := p.Function(anchor + 1)
	if place.Closure != "" {
		place.Callee = next
	}
	if anchor == len(p)-2 && next != ownCode && verdicts[anchor].sole {
		place.Exit = next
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
