package cct

import (
	"cmp"
	"slices"
	"time"
)

// Code says whether two trees can come from different source.
type Code bool

// Within one build no function is renamed, however alike two of them look.
const (
	SameCode      Code = true
	DifferentCode Code = false
)

// Compare matches two trees, after PerfDiff: first by name from the root down,
// then what is left over under each node by what it calls.
func Compare(base, next *Tree, code Code) *Diff {
	m := matcher{code: code}
	m.sides[baseSide] = newMatchSide(foldLines(base, nil), 0)
	m.sides[newSide] = newMatchSide(foldLines(next, m.sides[baseSide].frames), FrameID(len(base.frames)))
	m.describeFunctions(base, next)

	frames, size := slices.Concat(base.frames, next.frames), max(m.sides[0].Len(), m.sides[1].Len())
	size += size / 8
	m.links, m.changes, m.oldNames = make([]link, 0, size), make([]Change, 0, size), map[Node]string{}
	m.self = [2][]Cost{make([]Cost, 0, size), make([]Cost, 0, size)}
	m.pair(Root, Root, Root)

	d := &Diff{Base: base, New: next, changes: m.changes, oldNames: m.oldNames}
	d.base = measure(&Tree{Episodes: base.Episodes, frames: frames, links: m.links, self: m.self[baseSide]})
	d.next = measure(&Tree{Episodes: next.Episodes, frames: frames, links: m.links, self: m.self[newSide]})
	d.family = familyOf(d.next.Tree)
	return d
}

// which picks a side. Each rule is written once and applied both ways.
type which int

const (
	baseSide which = iota
	newSide
)

func (w which) other() which { return 1 - w }

// siblings holds, for each side, nodes in order of their function.
type siblings [2][]Node

type matchSide struct {
	byFunction
	family
	totals []Cost
	// frameOffset is where the side's frames start among the diff's.
	frameOffset FrameID
}

func newMatchSide(t byFunction, frameOffset FrameID) *matchSide {
	s := &matchSide{byFunction: t, family: familyOf(t.Tree), totals: t.Totals(), frameOffset: frameOffset}
	for n := range Node(t.Len()) {
		s.sortByFunction(s.Children(n))
	}
	return s
}

func (s *matchSide) sortByFunction(nodes []Node) {
	if len(nodes) > 1 {
		slices.SortFunc(nodes, func(a, b Node) int { return cmp.Compare(s.FrameID(a), s.FrameID(b)) })
	}
}

func (s *matchSide) time(n Node) time.Duration { return s.totals[n].Time.Abs() }

// function is what the matcher knows of a name.
type function struct {
	in      [2]bool
	file    string
	closure bool
	runtime bool
}

type matcher struct {
	code      Code
	sides     [2]*matchSide
	functions []function

	links    []link
	self     [2][]Cost
	changes  []Change
	oldNames map[Node]string
}

func (m *matcher) describeFunctions(base, next *Tree) {
	m.functions = make([]function, len(m.sides[newSide].frames))
	for w, original := range []*Tree{base, next} {
		s := m.sides[w]
		for n := 1; n < s.Len(); n++ {
			if f := &m.functions[s.links[n].frame]; !f.in[w] {
				frame := &original.frames[s.heaviest[n]]
				f.in[w], f.file, f.closure, f.runtime = true, frame.File, isClosure(frame.Function), IsRuntime(frame)
			}
		}
	}
}

func (m *matcher) function(w which, n Node) *function { return &m.functions[m.sides[w].FrameID(n)] }

// emit adds a node of the diff for node n of one side.
func (m *matcher) emit(parent Node, w which, n Node, change Change) Node {
	s := m.sides[w]
	m.links = append(m.links, link{parent, s.heaviest[n] + s.frameOffset})
	m.changes = append(m.changes, change)
	m.self[w], m.self[w.other()] = append(m.self[w], s.self[n]), append(m.self[w.other()], Cost{})
	return Node(len(m.links) - 1)
}

// pair matches two nodes, and then what they call.
func (m *matcher) pair(parent, old, n Node) {
	base, next := m.sides[baseSide], m.sides[newSide]
	both := m.emit(parent, newSide, n, Matched)
	m.self[baseSide][both] = base.self[old]
	if base.FrameID(old) != next.FrameID(n) {
		m.changes[both], m.oldNames[both] = Renamed, base.Frame(old).Function
	}
	m.match(both, siblings{base.Children(old), next.Children(n)})
}

func (m *matcher) match(parent Node, nodes siblings) {
	left := m.matchNames(parent, nodes, m.code == DifferentCode)
	if m.code == DifferentCode && len(left[baseSide]) > 0 && len(left[newSide]) > 0 {
		left = m.matchNames(parent, m.matchRenames(parent, left), false)
	}
	left = m.matchDetours(parent, left, newSide, Inserted)
	left = m.matchDetours(parent, left, baseSide, Removed)
	for _, n := range left[baseSide] {
		m.copySubtree(parent, baseSide, n, Deleted)
	}
	for _, n := range left[newSide] {
		m.copySubtree(parent, newSide, n, Added)
	}
}

// matchNames pairs the nodes of equal name and returns the rest. When wary, it
// leaves closures that do different things, as they may have swapped numbers.
func (m *matcher) matchNames(parent Node, nodes siblings, wary bool) (left siblings) {
	m.join(nodes, func(old, n Node) {
		if wary && m.function(baseSide, old).closure && m.likeness(old, n, 0) < alike {
			left[baseSide], left[newSide] = append(left[baseSide], old), append(left[newSide], n)
		} else {
			m.pair(parent, old, n)
		}
	}, func(w which, n Node) { left[w] = append(left[w], n) })
	return left
}

// join visits the nodes in order of function, those of one function together.
func (m *matcher) join(nodes siblings, both func(old, n Node), alone func(which, Node)) {
	olds, news := nodes[baseSide], nodes[newSide]
	for len(olds) > 0 || len(news) > 0 {
		order := cmp.Compare(len(news), len(olds))
		if len(olds) > 0 && len(news) > 0 {
			order = cmp.Compare(m.sides[baseSide].FrameID(olds[0]), m.sides[newSide].FrameID(news[0]))
		}
		switch {
		case order < 0:
			alone(baseSide, olds[0])
			olds = olds[1:]
		case order > 0:
			alone(newSide, news[0])
			news = news[1:]
		default:
			both(olds[0], news[0])
			olds, news = olds[1:], news[1:]
		}
	}
}

func (m *matcher) copySubtree(parent Node, w which, n Node, change Change) {
	copied := m.emit(parent, w, n, change)
	for _, child := range m.sides[w].Children(n) {
		m.copySubtree(copied, w, child, change)
	}
}
