// Package follow tells which closures of two builds are the same. The compiler
// numbers a function's closures in source order, so one more renames the rest.
package follow

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lagmon/lagmon/internal/issues/symbol"
)

// Closure is what one build's reports show of a listener that is a closure.
type Closure struct {
	// Triggers are the events and widgets that called it.
	Triggers []string
	// Own are the app's functions that it called, and Foreign all others.
	Own, Foreign []string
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

func callers(b Build, calls func(*Closure) []string) map[call][]string {
	found := map[call][]string{}
	for name, c := range b {
		family := parse(name).family
		for _, callee := range calls(c) {
			found[call{family, callee}] = append(found[call{family, callee}], name)
		}
	}
	return found
}

// byCalls pairs closures that alone call some function in either build.
func (m *matcher) byCalls(calls func(*Closure) []string) {
	pairs, forward, backward := map[[2]string]bool{}, map[string]int{}, map[string]int{}
	before := callers(m.base, calls)
	for c, names := range callers(m.next, calls) {
		if olds := before[c]; len(olds) == 1 && len(names) == 1 && !pairs[[2]string{olds[0], names[0]}] {
			pairs[[2]string{olds[0], names[0]}] = true
			forward[olds[0]]++
			backward[names[0]]++
		}
	}
	for p := range pairs {
		if forward[p[0]] == 1 && backward[p[1]] == 1 {
			m.pair(p[0], p[1])
		}
	}
}

// byNumber pairs the closures between two matches that moved by the same
// number. The function's start is one such and, with toEnd, so is its last closure.
func (m *matcher) byNumber(toEnd bool) {
	before := families(m.base)
	for family, places := range families(m.next) {
		olds := before[family]
		if len(olds) == 0 {
			continue
		}
		shift, from := 0, 0
		settle := func(to, nextShift int) {
			for _, p := range places[from:to] {
				if nextShift == shift {
					m.pair(p.renumbered(-shift), p.renumbered(0))
				}
			}
			shift, from = nextShift, to
		}
		for i, p := range places {
			if old := m.matches[p.renumbered(0)]; old != "" {
				settle(i, p.number-parse(old).number)
			}
		}
		if toEnd {
			settle(len(places), places[len(places)-1].number-olds[len(olds)-1].number)
		}
	}
}

// place is a closure's name in parts, such as "main.run.func", 3 and ".1".
type place struct {
	family string
	number int
	inner  string
}

var digits = regexp.MustCompile(`[0-9]+`)

func parse(name string) place {
	suffix := symbol.Number(name)
	at := digits.FindStringIndex(suffix)
	if at == nil {
		return place{family: name}
	}
	number, _ := strconv.Atoi(suffix[at[0]:at[1]])
	return place{strings.TrimSuffix(name, suffix[at[0]:]), number, suffix[at[1]:]}
}

func (p place) renumbered(by int) string { return p.family + strconv.Itoa(p.number+by) + p.inner }

// families lists the closures of each function in source order.
func families(b Build) map[string][]place {
	found := map[string][]place{}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		p := parse(name)
		found[p.family] = append(found[p.family], p)
	}
	for _, places := range found {
		slices.SortStableFunc(places, func(a, b place) int { return a.number - b.number })
	}
	return found
}
