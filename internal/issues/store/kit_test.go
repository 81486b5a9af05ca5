package store

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

const (
	ms = time.Millisecond
	// loop is how every episode's stack starts.
	loop = "runtime.main main.main fyne.io/app.Run fyne.io/glfw.runGL runtime.cgocall fyne.io/glfw.dispatch "
)

// stackOf reads functions, outermost first, each with an optional ":line".
func stackOf(calls string) *report.Stack {
	var frames []*report.Frame
	for _, call := range strings.Fields(calls) {
		name, line, _ := strings.Cut(call, ":")
		frame := &report.Frame{Function: name, File: cct.PackageOf(name) + "/source.go", Origin: report.Std}
		frame.Line, _ = strconv.Atoi(line)
		switch {
		case strings.HasPrefix(name, "main."):
			frame.Origin = report.App
		case strings.HasPrefix(name, "fyne.io/"):
			frame.Origin = report.Toolkit
		case strings.HasPrefix(name, "lib.io/"):
			frame.Origin = report.Library
		}
		frames = append(frames, frame)
	}
	return report.NewStack(frames...)
}

// span is a stretch of an episode, sampled every 2 ms.
type span struct {
	millis int
	calls  string
	// reason makes it a wait.
	reason string
}

func busy(millis int, calls string) span { return span{millis: millis, calls: loop + calls} }

func waiting(millis int, reason, calls string) span {
	return span{millis, loop + calls + " runtime.gopark", reason}
}

func samplesOf(spans []span) (samples []report.Sample, total time.Duration) {
	for _, s := range spans {
		sample := report.Sample{Weight: 2 * ms, Count: 1, Stack: stackOf(s.calls), Reason: s.reason}
		if s.reason != "" {
			sample.State = report.Waiting
		}
		for range s.millis / 2 {
			sample.At, total = total, total+sample.Weight
			samples = append(samples, sample)
		}
	}
	return samples, total
}

func click(listener string) report.Source {
	return report.Source{Kind: report.Input, Event: "click", Listener: listener, Widget: "*widget.Button"}
}

func lagOf(source report.Source, spans ...span) *report.Lag {
	lag := &report.Lag{Source: source}
	lag.Samples, lag.Handling = samplesOf(spans)
	return lag
}

// slow is a click whose listener is the first function of the first span.
func slow(spans ...span) *report.Lag { return lagOf(click(listenerOf(spans[0])), spans...) }

func listenerOf(s span) string {
	name, _, _ := strings.Cut(strings.Fields(strings.TrimPrefix(s.calls, loop))[0], ":")
	return name
}

// fast is a minute of use with ten such clicks.
func fast(spans ...span) *report.Usage {
	const episodes = 10
	samples, latency := samplesOf(spans)
	baseline := report.Baseline{Source: click(listenerOf(spans[0]))}
	for i := range samples {
		samples[i].At, samples[i].Weight, samples[i].Count = 0, episodes*samples[i].Weight, episodes
	}
	for range episodes {
		baseline.Latency.Add(latency)
	}
	baseline.Trees = []report.FastTree{{Octave: report.OctaveOf(report.BucketOf(latency)), Samples: samples}}
	timing := report.Timing{Source: baseline.Source, Own: true, Episode: true, Inclusive: baseline.Latency, Exclusive: baseline.Latency}
	return &report.Usage{Active: time.Minute, Baselines: []report.Baseline{baseline}, Timings: []report.Timing{timing}}
}

// session describes a run. What is left out gets a default.
type session struct {
	name, user, app, release, os string
	// day is when the release was built and the run started.
	day int
}

func idOf(name string) report.ID {
	sum := sha256.Sum256([]byte(name))
	return report.ID(sum[:len(report.ID{})])
}

func (s session) header() report.Header {
	return report.Header{Install: idOf(s.user), Run: idOf(fmt.Sprint(s))}
}

func (s session) run() *report.Run {
	at := time.Date(2026, 1, 1+s.day, 0, 0, 0, 0, time.UTC)
	return &report.Run{
		Started: at, System: report.System{OS: cmp.Or(s.os, "linux"), Cores: 4},
		Build: report.Build{App: cmp.Or(s.app, "notes"), Release: cmp.Or(s.release, "v1.0.0"), Time: at, Threshold: 100 * ms},
	}
}

// files returns a run's report. It starts a new file at each nil, and numbers
// the lags that have no ID.
func (s session) files(t testing.TB, bodies ...report.Body) [][]byte {
	outs := []*bytes.Buffer{new(bytes.Buffer)}
	w := report.NewWriter(outs[0], s.header())
	for i, body := range slices.Concat([]report.Body{s.run()}, bodies) {
		if body == nil {
			outs, body = append(outs, new(bytes.Buffer)), s.run()
			w.NextFile(outs[len(outs)-1])
		}
		if lag, ok := body.(*report.Lag); ok && lag.ID == 0 {
			numbered := *lag
			numbered.ID, numbered.Start, body = uint64(100+i), time.Duration(i)*time.Second, &numbered
		}
		check(t, w.Write(body))
	}
	files := make([][]byte, len(outs))
	for i, out := range outs {
		files[i] = out.Bytes()
	}
	return files
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// rig is a database, with shorthands that fail the test on an error.
type rig struct {
	*testing.T
	*DB
	sessions int
}

func newRig(t *testing.T) *rig {
	db, err := Create(t.Context(), filepath.Join(t.TempDir(), "lagmon.db"))
	check(t, err)
	t.Cleanup(func() { db.Close() })
	return &rig{T: t, DB: db}
}

func writeFile(t testing.TB, path string, content []byte) string {
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

// load imports files in one call.
func (r *rig) load(files ...[]byte) *Imported {
	r.Helper()
	dir := r.TempDir()
	for i, file := range files {
		writeFile(r, filepath.Join(dir, fmt.Sprintf("%03d%s", i, report.Ext)), file)
	}
	imported, err := r.Import(r.Context(), []string{dir}, nil)
	check(r, err)
	return imported
}

// play imports a new run.
func (r *rig) play(s session, bodies ...report.Body) *Imported {
	r.Helper()
	r.sessions++
	s.name = strconv.Itoa(r.sessions)
	imported := r.load(s.files(r, bodies...)...)
	if len(imported.Failed) > 0 {
		r.Fatal(imported.Failed)
	}
	return imported
}

func (r *rig) list(scope issues.Scope) []issues.Issue {
	r.Helper()
	listed, err := r.Issues(r.Context(), issues.IssueQuery{Scope: scope})
	check(r, err)
	return listed
}

func (r *rig) all() []issues.Issue { return r.list(issues.Scope{}) }

func (r *rig) only() issues.Issue {
	r.Helper()
	listed := r.all()
	if len(listed) != 1 {
		r.Fatalf("want one issue, have %v", culprits(listed))
	}
	return listed[0]
}

func (r *rig) blaming(culprit string) issues.Issue {
	r.Helper()
	listed := r.all()
	i := slices.IndexFunc(listed, func(issue issues.Issue) bool { return issue.Culprit == culprit })
	if i < 0 {
		r.Fatalf("no issue blames %s, among %v", culprit, culprits(listed))
	}
	return listed[i]
}

func (r *rig) detail(id string) *issues.Detail {
	r.Helper()
	d, err := r.Issue(r.Context(), id, issues.Scope{})
	check(r, err)
	return d
}

func (r *rig) decide(d issues.Decision) []issues.Issue {
	r.Helper()
	decided, err := r.Triage(r.Context(), d)
	check(r, err)
	return decided
}

func (r *rig) act(action issues.Action, ids ...string) []issues.Issue {
	r.Helper()
	return r.decide(issues.Decision{Action: action, Issues: ids})
}

// culprits lists each issue as its culprit and its number of lags, by name.
func culprits(listed []issues.Issue) string {
	var names []string
	for _, issue := range listed {
		names = append(names, fmt.Sprintf("%s=%d", issue.Culprit, issue.Lags))
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func asJSON[T any](t testing.TB, value T) string {
	text, err := json.MarshalIndent(value, "", " ")
	check(t, err)
	return string(text)
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if got, want := asJSON(t, got), asJSON(t, want); got != want {
		t.Errorf("%s = %s, want %s", what, got, want)
	}
}
