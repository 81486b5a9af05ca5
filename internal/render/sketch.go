package render

import (
	"cmp"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

// drawable is a tree or a diff.
type drawable interface {
	Children(cct.Node) []cct.Node
	Frame(cct.Node) *report.Frame
	Walk(from cct.Node, visit func(n cct.Node, depth int) bool)
}

// sketch cuts a tree down to the rows worth reading.
type sketch struct {
	drawable
	// weight orders siblings, and a node with less than least is left out.
	weight func(cct.Node) time.Duration
	least  time.Duration
	// keep protects a node from being folded, and unfolded protects all.
	keep     func(cct.Node) bool
	unfolded bool

	rows []sketchRow
}

// sketchRow is a node, or the first of a number of folded ones.
type sketchRow struct {
	node   cct.Node
	guide  string
	folded []cct.Node
}

// draw indents only where the tree branches, as stacks are far deeper than a
// terminal is wide. A row without a branch mark is called by the row above.
func (s *sketch) draw() []sketchRow {
	s.branch(s.visible(cct.Root), "", true)
	return s.rows
}

func (s *sketch) visible(n cct.Node) []cct.Node {
	children := slices.DeleteFunc(slices.Clone(s.Children(n)), func(c cct.Node) bool { return s.weight(c) < max(s.least, 1) })
	slices.SortStableFunc(children, func(a, b cct.Node) int { return cmp.Compare(s.weight(b), s.weight(a)) })
	return children
}

func (s *sketch) branch(nodes []cct.Node, indent string, top bool) {
	for i, n := range nodes {
		switch {
		case len(nodes) == 1:
			s.chain(n, indent, indent, top)
		case i < len(nodes)-1:
			s.chain(n, indent+"├ ", indent+"│ ", false)
		default:
			s.chain(n, indent+"└ ", indent+"  ", false)
		}
	}
}

// chain draws n and its line of only callees. Of each run of frames that merely
// pass the time on, the ends stay: what was called, and what called on.
func (s *sketch) chain(n cct.Node, guide, indent string, top bool) {
	line, below := []cct.Node{n}, s.visible(n)
	for ; len(below) == 1; below = s.visible(below[0]) {
		line = append(line, below[0])
	}
	for i := 0; i < len(line); i++ {
		row, end := sketchRow{node: line[i], guide: guide}, i
		if i > 0 && !s.standsOut(line[i-1]) || i == 0 && top {
			for end+1 < len(line) && s.passesOn(line[end], line[end+1]) && !s.standsOut(line[end+1]) {
				end++
			}
		}
		if end-i >= 2 {
			row.folded, i = line[i:end], end-1
		}
		s.rows, guide = append(s.rows, row), indent
	}
	s.branch(below, indent, false)
}

func (s *sketch) standsOut(n cct.Node) bool {
	f := s.Frame(n)
	return s.unfolded || f.Origin == report.App && f.Function != "main.main" || s.keep(n)
}

// passesOn reports whether n is of no interest, and nearly all its weight is callee's.
func (s *sketch) passesOn(n, callee cct.Node) bool {
	return !s.standsOut(n) && s.weight(n)-s.weight(callee) < max(2*s.least, 1)
}

// cells returns a row's function and line.
func (r sketchRow) cells(t drawable, builds []report.Build, emphasised func(cct.Node) bool) (name, line text) {
	frame := t.Frame(r.node)
	if len(r.folded) > 0 {
		return faint.of(r.guide + "… " + count(int64(len(r.folded)), "frame")), nil
	}
	name, line = frameName(frame), faint.of(place(*frame, builds))
	if emphasised(r.node) {
		name, line = name.in(worse), line.in(worse)
	}
	return append(faint.of(r.guide), name...), line
}
