package blame

import (
	"flag"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/issues/cause"
	"github.com/lagmon/lagmon/internal/report"
)

// A report can hold any names, even those that paths use as marks.
func TestAnyLagHasAWellFormedTrace(t *testing.T) {
	names := rapid.SampledFrom([]string{
		"main.main", "main.f", "main.f.func1", "main.g[...].func2.1", "main._Cfunc_x", "runtime.gopark", "kit/widget.(*A).Run",
		"", ">", ">os", "(toolkit)", "(flood)", "(truncated)", "a#b", "]", ".1",
	})
	origins := rapid.SampledFrom([]report.Origin{report.App, report.Toolkit, report.Library, report.Std, ""})
	stacks := rapid.Custom(func(t *rapid.T) (stack *report.Stack) {
		for range rapid.IntRange(0, 2*maxSteps).Draw(t, "depth") {
			stack = &report.Stack{Caller: stack, Frame: &report.Frame{Function: names.Draw(t, "name"), Origin: origins.Draw(t, "origin")}}
		}
		return stack
	})
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	var tracer Tracer
	rapid.Check(t, func(t *rapid.T) {
		lag := &report.Lag{Source: report.Source{Listener: names.Draw(t, "listener")}, PostedFrom: stacks.Draw(t, "posted from")}
		for _, stack := range rapid.SliceOfN(stacks, 0, 8).Draw(t, "stacks") {
			weight := time.Duration(rapid.IntRange(0, 5).Draw(t, "weight"))
			lag.Samples, lag.Handling = append(lag.Samples, report.Sample{Stack: stack, Weight: weight, Count: 1}), lag.Handling+weight
		}
		if rapid.Bool().Draw(t, "backlog") {
			lag.Backlog = &report.Backlog{Span: 10, Busy: time.Duration(rapid.IntRange(0, 10).Draw(t, "busy"))}
		}
		trace := tracer.Trace(lag, cause.Setting{}, nil)
		links := len(trace.Path) - 1
		if links < 1 || len(trace.Lines) != links+1 || len(trace.Evidence) != links {
			t.Fatalf("%+v", trace)
		}
		var shared time.Duration
		for _, d := range trace.Causes {
			shared += d
		}
		if shared != lag.Latency() {
			t.Fatalf("causes share out %v of %v", shared, lag.Latency())
		}
		verdicts := make([]Verdict, links)
		for i, e := range trace.Evidence {
			verdicts[i] = e.Verdict()
		}
		if place := trace.Path.Place(verdicts, make([]Reputation, links)); place.Depth < 0 || place.Depth >= links {
			t.Fatalf("%+v on %q", place, trace.Path)
		}
	})
}

func TestPoster(t *testing.T) {
	root, do := &report.Frame{Function: "runtime.main", Origin: report.Std}, &report.Frame{Function: "ui.Do", Origin: report.Toolkit}
	own, watcher := &report.Frame{Function: "main.load", Origin: report.App}, &report.Frame{Function: "ui.watchTheme", Origin: report.Toolkit}
	if got := poster(report.NewStack(root, watcher, own, do)); got != own {
		t.Errorf("the app posts, and %v is blamed", got)
	}
	if got := poster(report.NewStack(root, watcher, do)); got != watcher {
		t.Errorf("the toolkit posts, and %v is blamed", got)
	}
}
