// Package follow tells which closures of two builds are the same. The compiler
// numbers a function's closures in source order, so one more renames the rest.
package follow

import "slices"

// Closure is what one build's reports show of a listener that is a closure.
type Closure struct {
	// Triggers are the events and widgets that called it.
	Triggers []string
	// Own are the app's functions that it called, and Foreign all others.
	Own, Foreign []string
	// Line is where it is declared, or 0.
	Line int
}

// Build holds closures by name.
type Build map[string]*Closure

// Match maps names in next to names in base. It leaves out what it cannot tell.
func Match(base, next Build) map[string]string {
	m := matcher{base, next, map[string]string{}, map[string]bool{}}
	m.byCalls(func(c *Closure) []string { return c.Own })
	m.byNumber(false)
	m.byCalls(func(c *Closure) []string { return c.Foreign })
	m.byNumber(true)
	return m.matches
}

type matcher struct {
	base, next Build
	matches    map[string]string
	taken      map[string]bool
}

func shares(a, b []string) bool {
	return slices.ContainsFunc(a, func(s string) bool { return slices.Contains(b, s) })
}

// pair matches two closures, unless something speaks against it.
func (m *matcher) pair(old, name string) {
	a, b := m.base[old], m.next[name]
	if a == nil || m.taken[old] || m.matches[name] != "" || !shares(a.Triggers, b.Triggers) {
		return
	}
	if len(a.Own) == 0 || len(b.Own) == 0 || shares(a.Own, b.Own) {
		m.matches[name], m.taken[old] = old, true
	}
}

type call struct{ family, callee string }

// callers lists in source order.
func callers(b Build, calls func(*Closure) []string) map[call][]place {
	found := map[call][]place{}
	for family, places := range families(b) {
		for _, p := range places {
			for _, callee := range calls(b[p.name()]) {
				found[call{family, callee}] = append(found[call{family, callee}], p)
			}
		}
	}
	return found
}

// byCalls pairs the closures that call some function, if both builds have as
// many of them, equally far apart.
func (m *matcher) byCalls(calls func(*Closure) []string) {
	pairs, forward, backward := map[[2]string]bool{}, map[string]int{}, map[string]int{}
	before := callers(m.base, calls)
	for c, places := range callers(m.next, calls) {
		olds := before[c]
		if len(olds) != len(places) || !slices.EqualFunc(olds, places, func(a, b place) bool { return a.number-olds[0].number == b.number-places[0].number }) {
			continue
		}
		for i, p := range places {
			if pair := [2]string{olds[i].name(), p.name()}; !pairs[pair] {
				pairs[pair] = true
				forward[pair[0]]++
				backward[pair[1]]++
			}
		}
	}
	for p := range pairs {
		if forward[p[0]] == 1 && backward[p[1]] == 1 {
			m.pair(p[0], p[1])
		}
	}
}

// shift is how far a closure moved between builds.
type shift struct{ numbers, lines int }

// byNumber pairs the closures between two matches that moved by the same
// number. The function's start is one such and, with toEnd, so is its last closure.
func (m *matcher) byNumber(toEnd bool) {
	before := families(m.base)
	for family, places := range families(m.next) {
		olds := before[family]
		if len(olds) == 0 {
			continue
		}
		var moved shift
		from := 0
		for i, p := range places {
			old := m.matches[p.name()]
			if old == "" {
				continue
			}
			now := shift{p.number - parse(old).number, m.next[p.name()].Line - m.base[old].Line}
			if now.numbers == moved.numbers {
				m.pairAll(places[from:i], moved, false)
			}
			moved, from = now, i
		}
		// A build that ends early may only have been used less. Lines must bear that out.
		if end := places[len(places)-1].number - olds[len(olds)-1].number; toEnd && end <= moved.numbers {
			m.pairAll(places[from:], moved, end < moved.numbers)
		}
	}
}

func (m *matcher) pairAll(places []place, moved shift, checkLines bool) {
	for _, p := range places {
		name := p.name()
		p.number -= moved.numbers
		if a := m.base[p.name()]; a != nil && (!checkLines || a.Line > 0 && m.next[name].Line == a.Line+moved.lines) {
			m.pair(p.name(), name)
		}
	}
}
