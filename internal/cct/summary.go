package cct

import (
	"cmp"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Summary is a tree cut down to the calls between components that carry its
// cost. The entries' costs and Rest add up to Total, as do the components'.
type Summary struct {
	Total   Cost
	Entries []Entry
	// Rest is below none of the entries.
	Rest Cost
	// Components has the exact cost of each component's own code, most first.
	Components []Component
}

// Component is the cost of one component's own code.
type Component struct {
	Name string
	Cost Cost
}

// Entry is a call from one component into another, over all its contexts.
type Entry struct {
	// Component is the one entered, and From the caller's.
	Component, From string
	// Caller is the line that calls, empty for an outermost frame, and Callee
	// the function called.
	Caller report.Frame
	Callee string
	// Cost is the segmented cumulative cost: the call with all below it, less
	// the other entries below it.
	Cost Cost
}

// The defaults of a summary.
const (
	DefaultEntries   = 20
	DefaultThreshold = 0.01
)

// Summarise keeps the calls across component boundaries whose segmented cost is
// at least a share threshold of the whole. The cost of any other goes to the
// entry above it. The threshold rises until there are at most limit entries.
func (t *Tree) Summarise(components Components, threshold float64, limit int) Summary {
	cut := newCutter(t, components)
	totals := t.Totals()
	summary := Summary{Total: totals[Root]}
	summary.Components = cut.findCalls(totals)

	least := max(time.Duration(threshold*float64(summary.Total.Time)), 1)
	reduced := cut.reduce(least)
	order := cut.innermostFirst(reduced)
	for {
		summary.Entries, summary.Rest = cut.segment(reduced, order, least)
		if len(summary.Entries) <= max(limit, 0) {
			break
		}
		least += least/8 + 1
	}
	slices.SortStableFunc(summary.Entries, func(a, b Entry) int { return cmp.Compare(b.Cost.Time, a.Cost.Time) })
	return summary
}

// call is a line in one component calling a function in another. Call 0 is
// none, and stands for the root.
type call struct {
	caller, callee  FrameID
	from, component int32
	// cumulative counts nested calls again, so it is an upper bound.
	cumulative time.Duration
}

type cutter struct {
	*Tree
	names []string
	// These are by frame.
	component []int32
	inherits  []bool
	function  []FrameID

	calls  []call
	callAt []int32
}

func newCutter(t *Tree, components Components) *cutter {
	c := &cutter{Tree: t, names: []string{"(no stack)"}, component: []int32{0}, inherits: []bool{false}, function: []FrameID{0}}
	ids, functions := map[string]int32{}, map[string]FrameID{}
	for id := 1; id < len(t.frames); id++ {
		name, inherit := components.of(&t.frames[id])
		if ids[name] == 0 {
			ids[name], c.names = int32(len(c.names)), append(c.names, name)
		}
		function := withoutTypeArguments(t.frames[id].Function)
		functions[function] = cmp.Or(functions[function], FrameID(id))
		c.component, c.inherits, c.function = append(c.component, ids[name]), append(c.inherits, inherit), append(c.function, functions[function])
	}
	return c
}

// findCalls is the filter: it marks the nodes that cross a boundary. It returns
// the own cost of each component.
func (c *cutter) findCalls(totals []Cost) []Component {
	c.calls, c.callAt = []call{{}}, make([]int32, c.Len())
	owner, own := make([]int32, c.Len()), make([]Component, len(c.names))
	ids := map[[2]FrameID]int32{}
	for n, l := range c.links {
		from := owner[l.parent]
		if owner[n] = c.component[l.frame]; c.inherits[l.frame] && l.parent != Root {
			owner[n] = from
		}
		own[owner[n]].Cost = own[owner[n]].Cost.Plus(c.self[n])
		if owner[n] == from {
			continue
		}
		key := [2]FrameID{c.FrameID(l.parent), c.function[l.frame]}
		id, known := ids[key]
		if !known {
			id = int32(len(c.calls))
			ids[key], c.calls = id, append(c.calls, call{caller: key[0], callee: key[1], from: from, component: owner[n]})
		}
		c.callAt[n] = id
		c.calls[id].cumulative += totals[n].Time
	}
	for id := range own {
		own[id].Name = c.names[id]
	}
	own = slices.DeleteFunc(own, func(c Component) bool { return c.Cost == Cost{} })
	slices.SortFunc(own, func(a, b Component) int {
		return cmp.Or(cmp.Compare(b.Cost.Time, a.Cost.Time), cmp.Compare(a.Name, b.Name))
	})
	return own
}

// reduce returns the tree of only the calls that could reach the threshold. Its
// frame numbers are positions in calls.
func (c *cutter) reduce(least time.Duration) *Tree {
	reduced, nodes := New(), make([]Node, c.Len())
	for n, l := range c.links {
		nodes[n] = nodes[l.parent]
		if id := c.callAt[n]; id != 0 && c.calls[id].cumulative >= least {
			nodes[n] = reduced.Child(nodes[n], FrameID(id))
		}
		reduced.Charge(nodes[n], c.self[n])
	}
	return reduced
}

// innermostFirst lists each call's nodes, callees before their callers as far
// as that is the same in every context.
func (c *cutter) innermostFirst(reduced *Tree) [][]Node {
	nodes := map[FrameID][]Node{}
	for n := Node(1); int(n) < reduced.Len(); n++ {
		nodes[reduced.FrameID(n)] = append(nodes[reduced.FrameID(n)], n)
	}
	order := make([][]Node, 0, len(nodes))
	for _, list := range nodes {
		order = append(order, list)
	}
	slices.SortFunc(order, func(a, b []Node) int {
		return cmp.Or(cmp.Compare(c.calls[reduced.FrameID(a[0])].cumulative, c.calls[reduced.FrameID(b[0])].cumulative), cmp.Compare(b[0], a[0]))
	})
	return order
}

// segment folds each call that is too cheap into the calls above it, which may
// make those worth keeping.
func (c *cutter) segment(reduced *Tree, order [][]Node, least time.Duration) (entries []Entry, rest Cost) {
	costs, folded := slices.Clone(reduced.self), make([]bool, len(c.calls))
	sum := func(nodes []Node) (total Cost) {
		for _, n := range nodes {
			total = total.Plus(costs[n])
		}
		return total
	}
	for _, nodes := range order {
		if sum(nodes).Time >= least {
			continue
		}
		folded[reduced.FrameID(nodes[0])] = true
		for _, n := range nodes {
			above := n
			for folded[reduced.FrameID(above)] {
				above = reduced.Parent(above)
			}
			costs[above] = costs[above].Plus(costs[n])
		}
	}
	for _, nodes := range order {
		if id := reduced.FrameID(nodes[0]); !folded[id] {
			call := c.calls[id]
			entries = append(entries, Entry{
				Component: c.names[call.component], From: c.names[call.from],
				Caller: c.frames[call.caller], Callee: withoutTypeArguments(c.frames[call.callee].Function), Cost: sum(nodes),
			})
		}
	}
	return entries, costs[Root]
}
