package cct

import (
	"cmp"
	"slices"
	"time"
)

const (
	// alike is the likeness from which two functions are taken to be one.
	alike = 0.6
	// lookahead is the most frames in a row that can be inserted, removed or
	// renamed. With maxRenames, it keeps matching linear in the trees' size.
	lookahead = 3
	// maxRenames is how many of a node's callees, the costliest, are tried.
	maxRenames = 16
)

// matchRenames pairs nodes that do the same under different names, and returns
// the rest.
func (m *matcher) matchRenames(parent Node, left siblings) siblings {
	type candidate struct {
		old, n   Node
		likeness float64
	}
	var candidates []candidate
	news := m.renamable(newSide, left[newSide])
	for _, old := range m.renamable(baseSide, left[baseSide]) {
		for _, n := range news {
			if likeness := m.renameLikeness(old, n, lookahead-1); likeness >= alike {
				candidates = append(candidates, candidate{old, n, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		i, j := slices.Index(left[baseSide], c.old), slices.Index(left[newSide], c.n)
		if i >= 0 && j >= 0 {
			left = siblings{slices.Delete(left[baseSide], i, i+1), slices.Delete(left[newSide], j, j+1)}
			m.pair(parent, c.old, c.n)
		}
	}
	return left
}

// renamable returns the costliest nodes whose names could have changed: those
// of closures, and those that the other tree has nowhere.
func (m *matcher) renamable(w which, nodes []Node) []Node {
	var found []Node
	for _, n := range nodes {
		if f := m.function(w, n); f.closure || !f.in[w.other()] {
			found = append(found, n)
		}
	}
	s := m.sides[w]
	slices.SortStableFunc(found, func(a, b Node) int { return cmp.Compare(s.time(b), s.time(a)) })
	return found[:min(len(found), maxRenames)]
}

// renameLikeness is likeness, but 0 where it rests on nothing: any two
// functions that call only the runtime look the same, so they must also share
// a file and cost about as much.
func (m *matcher) renameLikeness(old, n Node, depth int) float64 {
	base, next := m.sides[baseSide], m.sides[newSide]
	callsOut := slices.ContainsFunc(base.Children(old), func(c Node) bool { return !m.function(baseSide, c).runtime })
	if !callsOut {
		before, after := base.PerEpisode(base.time(old)), next.PerEpisode(next.time(n))
		if m.function(baseSide, old).file != m.function(newSide, n).file || max(before, after) > 2*min(before, after) {
			return 0
		}
	}
	return m.likeness(old, n, depth)
}

// likeness is the share of their time that two nodes spend the same way: in
// themselves, or in the same callees. Up to depth levels down, the costliest
// callee may have been renamed too.
func (m *matcher) likeness(old, n Node, depth int) float64 {
	base, next := m.sides[baseSide], m.sides[newSide]
	if base.time(old) == 0 && next.time(n) == 0 {
		return 1
	}
	common := func(before, after time.Duration) float64 {
		return min(float64(before)/float64(max(base.time(old), 1)), float64(after)/float64(max(next.time(n), 1)))
	}
	likeness := common(base.self[old].Time.Abs(), next.self[n].Time.Abs())
	var left siblings
	m.join(siblings{base.Children(old), next.Children(n)},
		func(a, b Node) { likeness += common(base.time(a), next.time(b)) },
		func(w which, c Node) { left[w] = append(left[w], c) })
	if depth > 0 {
		olds, news := m.renamable(baseSide, left[baseSide]), m.renamable(newSide, left[newSide])
		if len(olds) > 0 && len(news) > 0 {
			likeness += common(base.time(olds[0]), next.time(news[0])) * m.renameLikeness(olds[0], news[0], depth-1)
		}
	}
	return likeness
}

// matchDetours finds the nodes of side w that pass most of their time on to
// functions which the other side calls directly, and returns the rest.
func (m *matcher) matchDetours(parent Node, left siblings, w which, change Change) siblings {
	if len(left[baseSide]) == 0 || len(left[newSide]) == 0 {
		return left
	}
	s, other := m.sides[w], m.sides[w.other()]
	direct := make(map[FrameID]Node, len(left[w.other()]))
	for _, n := range left[w.other()] {
		// Everything allocates, so meeting in the runtime proves nothing.
		if !m.function(w.other(), n).runtime {
			direct[other.FrameID(n)] = n
		}
	}
	var rest siblings
	taken := map[Node]bool{}
	for _, n := range left[w] {
		reached, passed := s.reach(n, direct)
		if len(reached) == 0 || 2*passed < s.time(n) {
			rest[w] = append(rest[w], n)
			continue
		}
		other.sortByFunction(reached)
		var below siblings
		below[w], below[w.other()] = s.Children(n), slices.Compact(reached)
		for _, r := range below[w.other()] {
			taken[r] = true
			delete(direct, other.FrameID(r))
		}
		m.match(m.emit(parent, w, n, change), below)
	}
	rest[w.other()] = slices.DeleteFunc(left[w.other()], func(n Node) bool { return taken[n] })
	return rest
}

// reach looks below from for calls of the wanted functions. It returns the
// nodes that wanted gives for them, and the time in those calls.
func (s *matchSide) reach(from Node, wanted map[FrameID]Node) (reached []Node, passed time.Duration) {
	s.Walk(from, func(n Node, depth int) bool {
		if target, ok := wanted[s.FrameID(n)]; ok && depth > 0 {
			reached, passed = append(reached, target), passed+s.time(n)
			return false
		}
		return depth < lookahead
	})
	return reached, passed
}
