package render

import (
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/triage"
)

// noiseMark follows a difference that sampling could explain.
const noiseMark = "~"

// differ draws a comparison.
type differ struct {
	*triage.Comparison
	Options
	unit   unit
	builds []report.Build
	// marked says that a noise mark was drawn, and needs explaining.
	marked bool
}

func newDiffer(c *triage.Comparison, o Options) *differ {
	return &differ{Comparison: c, Options: o, unit: unit(c.Unit), builds: slices.Concat(c.Base.Builds, c.New.Builds)}
}

// Comparison writes a diff: the answer, the changes of shape, those of weight,
// and the tree.
func Comparison(p Page, c *triage.Comparison, o Options) {
	d := newDiffer(c, o)
	if c.Issue != nil {
		p.title(plain(c.Issue.Title))
		p.paragraph(join(" · ", plain(c.Issue.ID), plain(c.New.Name+" against "+c.Base.Name)).in(faint))
	}
	p.paragraph(d.sentence())
	if found := c.Answer.Culprit; found != nil {
		o.excerpt(p, found.Frame)
	}
	p.facts(append([]fact{{"New", d.describe(c.New)}, {"Base", d.describe(c.Base)}}, concentrations(c.Concentrations)...))
	if c.Diff == nil {
		if v := newViewer(c.New.Tree, d.builds, c.Answer, o); v.total > 0 {
			p.heading(plain("Where the time goes"))
			p.table(v.outline(c.New.Tree.ByFunction()))
		}
		return
	}
	d.edits(p)
	d.overlap(p)
	d.tree(p)
	if d.marked {
		p.paragraph(faint.of(noiseMark + " marks a difference that sampling noise could explain."))
	}
}

func (d *differ) describe(side triage.Side) text {
	total := side.Tree.Total()
	var episodes, samples, release text
	amount := d.unit.format(side.Tree.PerEpisode(total.Time))
	switch n := side.Tree.Episodes; {
	case n == 0 && d.Axis != triage.ByFile:
		return plain(side.Name + ": no episodes")
	case n > 0:
		episodes, amount = plain(count(n, "episode")), amount+" each"
	}
	if total.Samples > 0 || d.Axis != triage.ByFile {
		samples = plain(count(total.Samples, "sample"))
	}
	if len(side.Builds) == 1 && d.Axis != triage.ByRelease {
		release = plain("release " + side.Builds[0].Release)
	}
	return fill("{}: {}", plain(side.Name), join(", ", episodes, plain(amount), samples, release))
}

func (d *differ) delta(w cct.Weight) text {
	amount, s := d.unit.format(w.Delta()), better
	if w.Delta() > 0 {
		amount, s = "+"+amount, worse
	}
	if w.Noise {
		d.marked = true
		return faint.of(amount + noiseMark)
	}
	if w.Delta() == 0 {
		s = faint
	}
	return s.of(amount + " ")
}

// scale is what a difference is measured against. It is not the gap alone,
// which is nothing where time has only moved.
func (d *differ) scale() time.Duration {
	gap := d.Answer.Gap
	return max(gap.Delta().Abs(), gap.Base/10, gap.New/10)
}

// mostListed keeps the lists of a diff short enough to take in.
const mostListed = 8

// listed picks the differences worth a row, and counts the others.
func (d *differ) listed(all []cct.Difference, matters func(cct.Difference) bool) (rows []cct.Difference, others text) {
	for _, difference := range all {
		if len(rows) < min(d.Top, mostListed) && matters(difference) {
			rows = append(rows, difference)
		}
	}
	if more := int64(len(all) - len(rows)); more > 0 {
		others = faint.of("and " + thousands(more) + " smaller")
	}
	return rows, others
}

func (d *differ) edits(p Page) {
	all := d.Diff.Edits()
	if len(all) == 0 {
		p.paragraph(strong.of("Shape: the same on both sides"))
		return
	}
	rows, others := d.listed(all, func(e cct.Difference) bool { return max(e.Base, e.New) >= d.least(d.scale()) })
	if len(rows) == 0 {
		p.paragraph(strong.of("Shape: " + count(int64(len(all)), "edit") + ", none with " + percent(d.MinShare) + " of the difference"))
		return
	}
	t := table{columns: []column{{"CHANGE ", number}, {"EDIT", fixed}, {"CALL", wraps}}}
	for _, e := range rows {
		t.add(d.delta(e.Weight), plain(d.Diff.Change(e.Node).String()), d.edit(e.Node))
	}
	if others != nil {
		t.add(nil, nil, others)
	}
	p.heading(plain("Shape: " + count(int64(len(all)), "edit")))
	p.table(t)
}

// edit says which call changed, under whom, and what an added one leads to.
func (d *differ) edit(n cct.Node) text {
	call := d.call(n)
	if d.Diff.Change(n) == cct.Renamed {
		call = fill("{} to {}", function(d.Diff.OldName(n)), call)
	}
	if parent := d.Diff.Parent(n); parent != cct.Root {
		call = fill("{}, under {}", call, plain(cct.ShortName(d.Diff.Frame(parent).Function)))
	}
	return call
}

// call names a node. A whole subtree is known by its most telling function too.
func (d *differ) call(n cct.Node) text {
	focus := n
	if change := d.Diff.Change(n); change == cct.Added || change == cct.Deleted {
		focus = d.Diff.Focus(n)
	}
	if focus == n {
		return at(*d.Diff.Frame(n), d.builds)
	}
	return fill("{} › {}", function(d.Diff.Frame(n).Function), at(*d.Diff.Frame(focus), d.builds))
}

func (d *differ) overlap(p Page) {
	overlap := d.Diff.Overlap()
	heading := "Weight: the trees overlap by " + percent(overlap.Share)
	if len(overlap.Closing) == 0 {
		p.paragraph(strong.of(heading))
		return
	}
	p.heading(plainf("%s; %s would bring that to %s", heading, count(int64(len(overlap.Closing)), "node"), percent(cct.OverlapGoal)))
	t := table{columns: []column{{"CHANGE ", number}, {"BASE", number}, {"NEW", number}, {"NODE", wraps}}}
	rows, others := d.listed(overlap.Closing, func(cct.Difference) bool { return true })
	for _, row := range rows {
		name := faint.of("(no stack)")
		if row.Node != cct.Root {
			name = d.call(row.Node)
		}
		t.add(d.delta(row.Weight), plain(d.unit.format(row.Base)), plain(d.unit.format(row.New)), name)
	}
	if others != nil {
		t.add(nil, nil, nil, others)
	}
	p.table(t)
}

// sketch weighs a node by the largest difference at or below it, so that a gain
// and a loss that cancel out are both found.
func (d *differ) sketch() *sketch {
	largest := make([]time.Duration, d.Diff.Len())
	for n := cct.Node(d.Diff.Len() - 1); n > cct.Root; n-- {
		largest[n] = max(largest[n], d.Diff.Inclusive(n).Delta().Abs())
		parent := d.Diff.Parent(n)
		largest[parent] = max(largest[parent], largest[n])
	}
	return &sketch{
		drawable: d.Diff, least: d.least(d.scale()), unfolded: d.Unfolded,
		weight: func(n cct.Node) time.Duration { return largest[n] },
		keep:   func(n cct.Node) bool { return inAnswer(d.Answer, d.Diff.Frame(n)) || d.sign(n) != "" },
	}
}

// sign marks the node at which an edit is.
func (d *differ) sign(n cct.Node) string {
	if !d.Diff.IsEdit(n) {
		return ""
	}
	return map[cct.Change]string{cct.Added: "+", cct.Inserted: "+", cct.Deleted: "-", cct.Removed: "-", cct.Renamed: "="}[d.Diff.Change(n)]
}

func (d *differ) tree(p Page) {
	t := table{columns: []column{{"CHANGE ", number}, {"BASE", number}, {"", fixed}, {"FUNCTION", shrinks}, {"LINE", shrinks}}}
	for _, row := range d.sketch().draw() {
		w := d.Diff.Inclusive(row.node)
		name, line := row.cells(d.Diff, d.builds, func(n cct.Node) bool { return isFinding(d.Answer.Culprit, d.Diff.Frame(n)) })
		t.add(d.delta(w).in(normal), plain(d.unit.format(w.Base)), strong.of(d.sign(row.node)), name, line)
	}
	if len(t.rows) > 0 {
		p.heading(plain("Where the difference goes"))
		p.table(t)
	}
}
