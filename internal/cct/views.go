package cct

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Row is a function or a line, over all its contexts.
type Row struct {
	Frame report.Frame
	Self  Cost
	// Inclusive counts a sample once, however often the frame is on its stack.
	Inclusive Cost
}

// Flat returns a row for each function, the most own time first. A row's frame
// is the function's line with the most own time, else the most time.
func (t *Tree) Flat() []Row {
	lines := map[string]report.Frame{}
	for _, row := range slices.Backward(t.Lines()) {
		lines[row.Frame.Function] = row.Frame
	}
	return t.rows(func(f report.Frame) report.Frame { return lines[withoutTypeArguments(f.Function)] })
}

// Lines returns a row for each line, the most own time first.
func (t *Tree) Lines() []Row {
	return t.rows(func(f report.Frame) report.Frame {
		f.Function, f.Inlined = withoutTypeArguments(f.Function), false
		return f
	})
}

func (t *Tree) rows(key func(report.Frame) report.Frame) []Row {
	keys, rowOf := New(), make([]FrameID, len(t.frames))
	for id, f := range t.frames {
		rowOf[id] = keys.Intern(key(f))
	}
	rows, onStack := make([]Row, len(keys.frames)), make([]int, len(keys.frames))
	totals, family := t.Totals(), familyOf(t)
	var visit func(Node)
	visit = func(n Node) {
		id := rowOf[t.FrameID(n)]
		row := &rows[id]
		row.Frame, row.Self = keys.frames[id], row.Self.Plus(t.self[n])
		if onStack[id]++; onStack[id] == 1 {
			row.Inclusive = row.Inclusive.Plus(totals[n])
		}
		for _, child := range family.Children(n) {
			visit(child)
		}
		onStack[id]--
	}
	for _, top := range family.Children(Root) {
		visit(top)
	}
	rows = slices.DeleteFunc(rows, func(r Row) bool { return r.Inclusive == Cost{} })
	slices.SortFunc(rows, func(a, b Row) int {
		return cmp.Or(cmp.Compare(b.Self.Time, a.Self.Time), cmp.Compare(b.Inclusive.Time, a.Inclusive.Time), compareFrames(&a.Frame, &b.Frame))
	})
	return rows
}

// BottomUp returns the tree turned over, by function: below the root are the
// functions where time was spent, and below each are its callers. Callers are
// followed only while they bring at least the given time, as a whole inverted
// tree is as large as all its stacks written out.
func (t *Tree) BottomUp(least time.Duration) *Tree {
	up := New()
	up.Episodes = t.Episodes
	var leaves []climber
	for n, self := range t.self {
		if self != (Cost{}) {
			leaves = append(leaves, climber{Node(n), self})
		}
	}
	t.climb(up, Root, leaves, least)
	return up
}

// climber is a cost on its way from where it was spent to the root.
type climber struct {
	at   Node
	cost Cost
}

func (t *Tree) climb(up *Tree, to Node, climbers []climber, least time.Duration) {
	groups := map[string][]climber{}
	for _, c := range climbers {
		name := withoutTypeArguments(t.Frame(c.at).Function)
		groups[name] = append(groups[name], c)
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		group, lines := groups[name], tally[FrameID]{}
		var sum Cost
		for i, c := range group {
			sum = sum.Plus(c.cost)
			lines[t.FrameID(c.at)] += c.cost.Time
			group[i].at = t.Parent(c.at)
		}
		if name == "" || sum.Time < max(least, 1) {
			up.Charge(to, sum)
			continue
		}
		line := t.frames[lines.largest(cmp.Less)]
		t.climb(up, up.Child(to, up.Intern(line)), group, least)
	}
}
