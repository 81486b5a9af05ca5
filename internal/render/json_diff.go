package render

import (
	"io"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/triage"
)

// comparisonJSON has its amounts in Unit, per episode.
type comparisonJSON struct {
	Issue  string      `json:"issue,omitempty"`
	Answer string      `json:"answer"`
	Axis   triage.Axis `json:"axis"`
	Unit   string      `json:"unit"`
	Base   sideJSON    `json:"base"`
	New    sideJSON    `json:"new"`
	// HasBaseline is false if the base has no episodes. The lists are then empty.
	HasBaseline bool         `json:"has_baseline"`
	Gap         weightJSON   `json:"gap"`
	FewLags     bool         `json:"few_lags"`
	Culprit     *findingJSON `json:"culprit"`
	Hot         *findingJSON `json:"hot,omitempty"`

	EditCount      int                    `json:"edit_count"`
	Edits          []nodeJSON             `json:"edits"`
	Overlap        float64                `json:"overlap"`
	ClosingCount   int                    `json:"closing_count"`
	Closing        []nodeJSON             `json:"closing"`
	Tree           []nodeJSON             `json:"tree"`
	Concentrations []issues.Concentration `json:"concentrations"`
}

type sideJSON struct {
	Name     string `json:"name"`
	Episodes int64  `json:"episodes"`
	Samples  int64  `json:"samples"`
}

type weightJSON struct {
	Base  float64 `json:"base"`
	New   float64 `json:"new"`
	Delta float64 `json:"delta"`
	Noise bool    `json:"noise"`
}

type findingJSON struct {
	report.Frame
	Calls string `json:"calls,omitempty"`
	weightJSON
	Share float64 `json:"share"`
}

type nodeJSON struct {
	Depth int `json:"depth,omitempty"`
	report.Frame
	Change  string   `json:"change"`
	OldName string   `json:"old_name,omitempty"`
	Callers []string `json:"callers,omitempty"`
	weightJSON
}

// ComparisonJSON writes what Comparison does, with no frame folded.
func ComparisonJSON(w io.Writer, c *triage.Comparison, o Options) error {
	d := newDiffer(c, o)
	side := func(s triage.Side) sideJSON { return sideJSON{s.Name, s.Tree.Episodes, s.Tree.Total().Samples} }
	out := comparisonJSON{
		Answer: d.sentence().String(), Axis: c.Axis, Unit: c.Unit, Base: side(c.Base), New: side(c.New),
		HasBaseline: c.Diff != nil, FewLags: c.FewLags(),
		Gap: d.weightJSON(c.Answer.Gap), Culprit: d.findingJSON(c.Answer.Culprit), Hot: d.findingJSON(c.Answer.Hot),
		Edits: []nodeJSON{}, Closing: []nodeJSON{}, Tree: []nodeJSON{}, Concentrations: append([]issues.Concentration{}, c.Concentrations...),
	}
	if c.Unit == cct.Nanoseconds {
		out.Unit = "ms"
	}
	if c.Issue != nil {
		out.Issue = c.Issue.ID
	}
	if c.Diff != nil {
		edits, overlap := c.Diff.Edits(), c.Diff.Overlap()
		out.EditCount, out.Edits = len(edits), d.differencesJSON(edits)
		out.Overlap, out.ClosingCount, out.Closing = overlap.Share, len(overlap.Closing), d.differencesJSON(overlap.Closing)
		out.Tree = d.treeJSON()
	}
	return JSON(w, out)
}

func (d *differ) weightJSON(w cct.Weight) weightJSON {
	amount := func(a time.Duration) float64 {
		if d.unit == cct.Nanoseconds {
			return float64(issues.MillisOf(a))
		}
		return float64(a)
	}
	return weightJSON{amount(w.Base), amount(w.New), amount(w.Delta()), w.Noise}
}

func (d *differ) findingJSON(f *cct.Finding) *findingJSON {
	if f == nil {
		return nil
	}
	return &findingJSON{f.Frame, f.Calls, d.weightJSON(f.Weight), f.Share}
}

func (d *differ) nodeJSON(n cct.Node, w cct.Weight) nodeJSON {
	return nodeJSON{Frame: *d.Diff.Frame(n), Change: d.Diff.Change(n).String(), OldName: d.Diff.OldName(n), weightJSON: d.weightJSON(w)}
}

func (d *differ) differencesJSON(list []cct.Difference) []nodeJSON {
	out := []nodeJSON{}
	for _, difference := range list[:min(len(list), d.top(usualRows))] {
		node := d.nodeJSON(difference.Node, difference.Weight)
		for _, caller := range d.Diff.Path(d.Diff.Parent(difference.Node)) {
			node.Callers = append(node.Callers, caller.Function)
		}
		out = append(out, node)
	}
	return out
}

func (d *differ) treeJSON() []nodeJSON {
	s, out := d.sketch(), []nodeJSON{}
	var visit func(parent cct.Node, depth int)
	visit = func(parent cct.Node, depth int) {
		for _, n := range s.visible(parent) {
			node := d.nodeJSON(n, d.Diff.Inclusive(n))
			node.Depth = depth
			out = append(out, node)
			visit(n, depth+1)
		}
	}
	visit(cct.Root, 1)
	return out
}
