package cct

import (
	"cmp"
	"slices"

	"github.com/lagmon/lagmon/internal/report"
)

// Outline is a tree laid out for reading from the top. It goes stale when the
// tree is added to.
type Outline struct {
	*Tree
	totals []Cost
	family
}

// Outline computes each node's total and orders its children.
func (t *Tree) Outline() *Outline {
	o := &Outline{Tree: t, totals: t.Totals(), family: familyOf(t)}
	for n := range Node(t.Len()) {
		slices.SortFunc(o.Children(n), func(a, b Node) int {
			if heavier := cmp.Compare(o.totals[b].Time, o.totals[a].Time); heavier != 0 {
				return heavier
			}
			return compareFrames(t.Frame(a), t.Frame(b))
		})
	}
	return o
}

func compareFrames(a, b *report.Frame) int {
	return cmp.Or(cmp.Compare(a.Function, b.Function), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}

// Inclusive returns the cost of n with all that it calls.
func (o *Outline) Inclusive(n Node) Cost { return o.totals[n] }

// family lists the children of every node in one slice.
type family struct {
	starts  []int32
	members []Node
}

func familyOf(t *Tree) family {
	f := family{starts: make([]int32, t.Len()+1), members: make([]Node, t.Len()-1)}
	for _, l := range t.links[1:] {
		f.starts[l.parent]++
	}
	for n := range t.Len() {
		f.starts[n+1] += f.starts[n]
	}
	for n := t.Len() - 1; n > 0; n-- {
		parent := t.links[n].parent
		f.starts[parent]--
		f.members[f.starts[parent]] = Node(n)
	}
	return f
}

// Children returns the nodes that n calls. In an Outline the heaviest is first.
func (f family) Children(n Node) []Node { return f.members[f.starts[n]:f.starts[n+1]] }

// Walk visits from and the nodes below it, each before its children. The depth
// of from is 0. Where visit returns false, the children are skipped.
func (f family) Walk(from Node, visit func(n Node, depth int) bool) {
	var walk func(Node, int)
	walk = func(n Node, depth int) {
		if visit(n, depth) {
			for _, child := range f.Children(n) {
				walk(child, depth+1)
			}
		}
	}
	walk(from, 0)
}
