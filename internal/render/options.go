package render

import (
	"cmp"
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

// View is a way to look at a tree.
type View string

// The views of a tree.
const (
	TopDown    View = "top-down"
	BottomUp   View = "bottom-up"
	Flat       View = "flat"
	Lines      View = "lines"
	Components View = "components"
)

// Views lists every view, the default first.
var Views = []View{TopDown, BottomUp, Flat, Lines, Components}

// Options say how much of a tree to show.
type Options struct {
	View View
	// MinShare is the share of the whole below which a row is left out.
	MinShare float64
	// Top is the most rows in a list, or 0 for as many as suit the list.
	Top int
	// FitTrees raises MinShare for a tree that has more than about Top rows.
	FitTrees bool
	// Unfolded shows the frames that only pass time on.
	Unfolded bool
	// Rules name components.
	Rules []cct.Rule

	// Source returns a line of the version that ran. If it is nil, NoSource
	// says why.
	Source   func(file string, line int) (text string, found bool)
	NoSource error
}

// usualRows is the length of a list or a tree that fits a screen.
const usualRows = cct.DefaultEntries

func (o Options) top(usual int) int { return cmp.Or(o.Top, usual) }

func (o Options) least(whole time.Duration) time.Duration {
	return time.Duration(o.MinShare * float64(whole.Abs()))
}

func (o Options) sourceLine(file string, line int) (string, bool) {
	if o.Source == nil {
		return "", false
	}
	content, found := o.Source(file, line)
	return strings.ReplaceAll(content, "\t", "    "), found
}

// excerpt writes a line among its neighbours, if the source is at hand.
func (o Options) excerpt(p Page, f report.Frame) {
	const around = 2
	if _, found := o.sourceLine(f.File, f.Line); !found {
		return
	}
	t := table{columns: []column{{"", number}, {"", shrinks}}}
	for line := f.Line - around; line <= f.Line+around; line++ {
		if content, found := o.sourceLine(f.File, line); line == f.Line {
			t.add(plainf("> %d", line).in(worse), strong.of(content))
		} else if found {
			t.add(plainf("%d", line).in(faint), plain(content))
		}
	}
	p.table(t)
}
