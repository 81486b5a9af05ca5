package render

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/triage"
)

// JSON writes a value indented. It escapes more than JSON needs, as the output
// may be going to a terminal.
func JSON[T any](w io.Writer, value T) error {
	out := bufio.NewWriterSize(w, 64<<10)
	if err := json.MarshalWrite(escaper{out}, value, indented); err != nil {
		return err
	}
	return cmp.Or(out.WriteByte('\n'), out.Flush())
}

// escaper takes JSON in whole tokens, so no character is split between writes.
type escaper struct{ out *bufio.Writer }

func (e escaper) Write(encoded []byte) (int, error) {
	var err error
	for rest := encoded; len(rest) > 0 && err == nil; {
		ascii := 0
		for ascii < len(rest) && rest[ascii] <= '~' {
			ascii++
		}
		r, size := utf8.DecodeRune(rest[ascii:])
		if size > 0 && isUnsafe(r) {
			_, err = fmt.Fprintf(e.out, `%s\u%04x`, rest[:ascii], r)
		} else {
			_, err = e.out.Write(rest[:ascii+size])
		}
		rest = rest[ascii+size:]
	}
	return len(encoded), err
}

// indented writes as encoding/json does, but indents in the same pass.
var indented = json.JoinOptions(jsonv1.DefaultOptionsV1(), jsontext.EscapeForHTML(false), jsontext.WithIndent("  "))

type storyJSON struct {
	*issues.Detail
	// These hide the fields of Detail that hold encoded trees.
	Profile *struct{} `json:"profile,omitempty"`
	Worst   *struct{} `json:"worst,omitempty"`

	Answer         string                 `json:"answer"`
	Concentrations []issues.Concentration `json:"concentrations"`
	Vitals         vitalsJSON             `json:"vitals"`
	Lag            *lagJSON               `json:"lag,omitempty"`
	View           View                   `json:"view"`
	Rows           []rowJSON              `json:"rows"`
	Components     []componentJSON        `json:"components,omitempty"`
}

type lagJSON struct {
	issues.Lag
	System     report.System  `json:"system"`
	Posts      int            `json:"backlog_posts,omitempty"`
	Landmarks  []landmarkJSON `json:"landmarks"`
	PostedFrom []report.Frame `json:"posted_from"`
}

type landmarkJSON struct {
	Depth  int           `json:"depth"`
	Role   report.Role   `json:"role"`
	Name   string        `json:"name"`
	Widget string        `json:"widget,omitempty"`
	Calls  int           `json:"calls"`
	Time   issues.Millis `json:"time_ms"`
	Self   issues.Millis `json:"self_ms"`
}

// rowJSON is a row of any view. Trees are listed parents first, with depths.
type rowJSON struct {
	Depth int `json:"depth,omitempty"`
	report.Frame
	Time    issues.Millis `json:"time_ms"`
	Self    issues.Millis `json:"self_ms"`
	Samples int64         `json:"samples"`
	Source  string        `json:"source,omitempty"`
	// Calls and Component are what the row's frame enters, in a summary.
	Calls     string `json:"calls,omitempty"`
	Component string `json:"component,omitempty"`
}

type componentJSON struct {
	Name string        `json:"name"`
	Self issues.Millis `json:"self_ms"`
}

// StoryJSON writes what Story does, with no frame folded.
func StoryJSON(w io.Writer, s *triage.Story, o Options) error {
	out := storyJSON{Detail: s.Detail, Answer: storyAnswer(s).String(), Concentrations: s.Concentrations, Vitals: newVitalsJSON(s.Vitals), View: o.View, Rows: []rowJSON{}}
	if s.Lag != nil {
		out.Lag = newLagJSON(s.Lag)
	}
	v := newViewer(s.Tree, s.Profile.Builds, s.Answer, o)
	switch o.View {
	case TopDown:
		out.Rows = v.outlineJSON(s.Tree.ByFunction())
	case BottomUp:
		out.Rows = v.outlineJSON(v.bottomUp())
	case Flat:
		out.Rows = v.rowsJSON(v.flatRows(s.Tree.Flat()))
	case Lines:
		out.Rows = v.rowsJSON(v.lineRows())
	case Components:
		summary := v.summary()
		for _, e := range summary.Entries {
			row := v.rowJSON(cct.Row{Frame: e.Caller, Self: e.Cost, Inclusive: e.Cost})
			row.Calls, row.Component = e.Callee, e.Component
			out.Rows = append(out.Rows, row)
		}
		for _, c := range summary.Components {
			out.Components = append(out.Components, componentJSON{c.Name, v.millis(c.Cost.Time)})
		}
	}
	return JSON(w, out)
}

func newLagJSON(lag *issues.LagDetail) *lagJSON {
	out := &lagJSON{Lag: lag.Lag, System: lag.System, Landmarks: []landmarkJSON{}, PostedFrom: lag.PostedFrom}
	if lag.Backlog != nil {
		out.Posts = lag.Backlog.Posts
	}
	for _, m := range lag.Landmarks {
		out.Landmarks = append(out.Landmarks, landmarkJSON{m.Depth, m.Role, m.Name, m.Widget, m.Calls, issues.MillisOf(m.Inclusive), issues.MillisOf(m.Exclusive)})
	}
	return out
}

func (v viewer) millis(d time.Duration) issues.Millis { return issues.MillisOf(v.tree.PerEpisode(d)) }

func (v viewer) rowJSON(r cct.Row) rowJSON {
	row := rowJSON{Frame: r.Frame, Time: v.millis(r.Inclusive.Time), Self: v.millis(r.Self.Time), Samples: r.Inclusive.Samples}
	if v.View == Lines {
		row.Source, _ = v.sourceLine(r.Frame.File, r.Frame.Line)
	}
	return row
}

func (v viewer) rowsJSON(rows []cct.Row) []rowJSON {
	out := []rowJSON{}
	for _, r := range rows {
		out = append(out, v.rowJSON(r))
	}
	return out
}

func (v viewer) outlineJSON(tree *cct.Tree) []rowJSON {
	o, out := tree.Outline(), []rowJSON{}
	o.Walk(cct.Root, func(n cct.Node, depth int) bool {
		if o.Inclusive(n).Time < v.least(v.total) {
			return false
		}
		if n != cct.Root {
			row := v.rowJSON(cct.Row{Frame: *o.Frame(n), Self: o.Self(n), Inclusive: o.Inclusive(n)})
			row.Depth = depth
			out = append(out, row)
		}
		return true
	})
	return out
}
