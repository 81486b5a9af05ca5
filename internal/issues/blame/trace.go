package blame

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/issues/cause"
	"github.com/lagmon/lagmon/internal/report"
)

// Trace is what one lag shows.
type Trace struct {
	// Source is the lag's own, unless paints held up the queue.
	Source report.Source
	Path   Path
	// Lines has, for each step of Path, its function and the line with most
	// time. For the exit that is the function called. A frame may be empty.
	Lines []report.Frame
	// Evidence has an entry for each of the path's links.
	Evidence []Evidence
	// Contested says that another Usual could give another Trace.
	Contested bool
	Causes    cause.Times
	// Other is the line of the goroutine that held the UI up, if one is known.
	Other report.Frame
}

// Trace follows a lag's time, given what is usual for its source.
func (t *Tracer) Trace(lag *report.Lag, setting cause.Setting, usual Usual) Trace {
	account := cause.Explain(lag, setting)
	trace := Trace{Source: lag.Source, Causes: account.Times, Other: account.Other()}
	if lag.Backlog != nil && !account.Flood {
		// The posts were victims, and say nothing of what is usual for a paint.
		trace.Source, usual = report.Source{Kind: report.Paint, Event: "paint"}, nil
	}
	if root, culprit := outsider(lag, account, trace.Other); culprit != nil {
		trace.Path, trace.Lines = Path{root}, []report.Frame{{}}
		t.blame(&trace, culprit)
		return trace
	}
	distinct, bySample := t.trails(lag.Source, lag.Samples)
	distinct = slices.DeleteFunc(distinct, func(tr *trail) bool {
		return len(tr.steps) == 0 || lag.Backlog != nil && tr.steps[0].frame != nil && tr.steps[0].frame.Function == lag.Source.Listener
	})
	if len(distinct) == 0 {
		t.blame(&trace, listenerFrame(lag, trace.Source))
		return trace
	}
	trace.descend(distinct, usual)
	if lag.Source.Kind == report.Startup && strings.HasPrefix(trace.Path[1], widgetMark) {
		// Building a widget is other work than using it, and would drown that out.
		trace.Path[1] += " at start-up"
	}
	trace.countReturns(lag.Samples, bySample)
	trace.noteUnbrokenWait(bySample)
	return trace
}

// outsider returns the culprit of a lag that is no fault of the code which the
// UI goroutine was in, and the root of its path.
func outsider(lag *report.Lag, account *cause.Account, other report.Frame) (root string, culprit *report.Frame) {
	switch {
	case account.Machine:
		return machineRoot, &report.Frame{Function: Machine}
	case account.Flood:
		return floodRoot, cmp.Or(poster(lag.PostedFrom), listenerFrame(lag, lag.Source))
	case account.Crowded():
		return rivalRoot, new(cmp.Or(other, report.Frame{Function: Threads, Origin: report.App}))
	}
	return "", nil
}

// poster returns the app's call that posted. Where the toolkit or a library
// posts by itself, it is their outermost call.
func poster(from *report.Stack) (outermost *report.Frame) {
	for s := from; s != nil; s = s.Caller {
		if s.Frame.Origin == report.App {
			return s.Frame
		}
		if s.Frame.Origin != report.Std {
			outermost = s.Frame
		}
	}
	return outermost
}

// listenerFrame stands in where no stack shows a culprit.
func listenerFrame(lag *report.Lag, source report.Source) *report.Frame {
	if source.Listener == "" {
		return &report.Frame{Function: Unknown, Origin: report.Toolkit}
	}
	frame := &report.Frame{Function: source.Listener, Origin: report.Toolkit}
	if strings.HasPrefix(source.Listener, "main.") || slices.ContainsFunc(lag.Landmarks, func(m report.Landmark) bool {
		return m.Role == report.RoleListener && m.Name == source.Listener
	}) {
		frame.Origin = report.App
	}
	return frame
}

// blame ends a trace in one function, with no evidence about it.
func (t *Tracer) blame(trace *Trace, culprit *report.Frame) {
	trace.Path = append(trace.Path, t.function(culprit).step, ownCode)
	trace.Lines = append(trace.Lines, report.Frame{Function: culprit.Function, File: culprit.File, Line: culprit.Line, Origin: culprit.Origin}, report.Frame{})
	trace.Evidence = make([]Evidence, len(trace.Path)-1)
}

// countReturns looks for signs that a callee was called over and over: samples
// elsewhere in its caller, between two of its own.
func (trace *Trace) countReturns(samples []report.Sample, bySample []*trail) {
	type watch struct{ entered, left, leftForCaller bool }
	watches := make([]watch, len(trace.Evidence))
	for i, tr := range bySample {
		for link := range min(tr.shared, len(watches)) {
			w, e := &watches[link], &trace.Evidence[link]
			if link+1 == tr.shared {
				w.left = w.entered
				w.leftForCaller = w.leftForCaller || w.entered && tr.steps[len(tr.steps)-1].name == ownCode && len(tr.steps) == tr.shared+1
				break
			}
			e.Samples += int64(samples[i].Count)
			if w.left {
				e.Returns++
			}
			if w.leftForCaller {
				e.OwnReturns++
			}
			*w = watch{entered: true}
		}
	}
}

// noteUnbrokenWait checks whether every sample at the end of the path, but for
// the way in and the way out, is the same wait.
func (trace *Trace) noteUnbrokenWait(bySample []*trail) {
	var run, longest, all int
	for i, tr := range bySample {
		if tr.shared < len(trace.Path) {
			continue
		}
		if all++; i == 0 || tr != bySample[i-1] {
			run = 0
		}
		if run++; tr.state == report.Waiting || tr.state == report.Syscall {
			longest = max(longest, run)
		}
	}
	if longest > 0 && longest >= all-2 {
		trace.Evidence[len(trace.Evidence)-1].Unbroken = 1
	}
}
