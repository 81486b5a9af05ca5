package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

// The app's planted lags take this long. A slow machine may add shorter ones.
const slow = 400 * time.Millisecond

func TestEveryKindOfLagInAShippedBinary(t *testing.T) {
	s := newSession(t)
	_, woven := binaries()
	s.start(woven, "CANARYARGUMENT")

	click := func(cell int) func() { return func() { s.click(cell) } }
	input := func(event, listener, widget string) report.Source {
		return report.Source{Kind: report.Input, Event: event, Listener: listener, Widget: widget}
	}
	steps := []struct {
		says string
		act  func()
		want report.Source
	}{
		{"shortcut", func() { s.do("key", "ctrl+k") }, input("key", "main.main.func3", "*fyne.ShortcutHandler")},
		{"search", func() { s.click(searchBox); s.do("type", "CANARYTYPEDx") }, input("key", "main.search", "*widget.Entry")},
		{"count", click(countButton), input("click", "main.(*store).syncAndCount", "*widget.Button")},
		{"tap", click(board), input("click", "main.(*board).Tapped", "*main.board")},
		{"secondary", func() { s.at(board, "click", "3") }, input("click", "main.(*board).TappedSecondary", "*main.board")},
		{"scroll", func() { s.at(board, "click", "5") }, input("scroll", "main.(*board).Scrolled", "*main.board")},
		{"drag", func() {
			s.at(board, "mousedown", "1", "sleep", "0.1", "mousemove_relative", "9", "9", "sleep", "0.1", "mouseup", "1")
		}, input("click", "main.(*board).DragEnd", "*main.board")},
		{"fancy", click(fancyButton), input("click", "main.fancy", "*main.fancyButton")},
		{"paint", click(nextButton), input("click", "main.main.func4", "*widget.Button")},
		{"layout", click(arrangeButton), input("click", "main.main.func5", "*widget.Button")},
		{"post", click(fetchButton), report.Source{Kind: report.Posted, Event: "post", Listener: "main.showResult"}},
		{"flood", click(importButton), report.Source{Kind: report.Posted, Event: "post", Listener: "main.showRow"}},
		{"animate", click(animateButton), report.Source{Kind: report.Animation, Event: "animation", Listener: "main.step", Widget: "*fyne.Animation"}},
		{"binding", click(bindButton), report.Source{Kind: report.Posted, Event: "post", Listener: "main.main.func2", Widget: "*binding.listener"}},
		{"second", func() {
			s.click(windowButton)
			s.await("window")
			s.do("mousemove", "--window", must(s.display.Window(s.ctx, "second")), "30", "30", "sleep", "0.05", "click", "1")
		}, input("click", "main.inSecond", "*widget.Button")},
	}
	for _, step := range steps {
		step.act()
		s.await(step.says)
	}
	s.click(quitButton)
	if output, status := s.wait(); status != 0 {
		t.Fatalf("status %d:\n%s", status, output)
	}

	r := must(weavetest.ReadSpool(s.spool))
	lags := map[string]*report.Lag{}
	for _, step := range steps {
		found := slices.DeleteFunc(slices.Clone(r.Lags), func(l *report.Lag) bool { return l.Source != step.want || l.Latency() < slow })
		if len(found) != 1 || found[0].Fatal || len(found[0].Samples) == 0 {
			for _, lag := range r.Lags {
				t.Log(lag.Source, lag.Latency())
			}
			t.Fatalf("%s: %d lags of %+v", step.says, len(found), step.want)
		}
		lags[step.says] = found[0]
	}
	if paint := lags["paint"]; paint.Presentation < slow || paint.Handling >= slow {
		t.Errorf("the slow paint's click: %v handling, %v presentation", paint.Handling, paint.Presentation)
	}
	if !slices.ContainsFunc(lags["layout"].Landmarks, func(m report.Landmark) bool { return m.Widget == "*main.tiles" && m.Exclusive >= slow }) {
		t.Errorf("the slow layout's landmarks: %+v", lags["layout"].Landmarks)
	}
	for step, poster := range map[string]string{"post": "main.fetch", "flood": "main.importRows"} {
		if !slices.ContainsFunc(lags[step].PostedFrom.Frames(), func(f *report.Frame) bool { return f.Function == poster }) {
			t.Errorf("%s was not posted from %s", step, poster)
		}
	}
	if b, system := r.Run.Build, r.Run.System; b.App != "grid" || b.Release != "1.0" || !strings.HasPrefix(b.Toolkit.Version, "v2.") || system.Display != "x11" || system.Scale != 1 {
		t.Errorf("%+v", r.Run)
	}
	checkPrivate(t, r)

	s.cli("import", s.spool)
	s.cli("import", s.spool)
	issues := s.issues()
	for culprit, want := range map[string][2]string{
		"main.nearMatches": {"input", "cpu"}, "main.(*store).count": {"input", "lock"}, "main.importRows": {"posted", "flood"},
	} {
		if got := issues[culprit]; got.Kind != want[0] || got.Cause != want[1] || got.Lags != 1 || got.App != "grid" {
			t.Errorf("%s: %+v\n%s", culprit, got, s.cli("issues"))
		}
	}
}

func checkPrivate(t *testing.T, r *weavetest.Report) {
	t.Helper()
	var text strings.Builder
	must(0, json.NewEncoder(&text).Encode(r))
	for _, lag := range r.Lags {
		for _, sample := range append(lag.Samples, report.Sample{Stack: lag.PostedFrom}) {
			for _, frame := range sample.Stack.Frames() {
				if fmt.Fprintln(&text, *frame); filepath.IsAbs(frame.File) || strings.Contains(frame.Function, ".lagmon") {
					t.Fatalf("a report holds %+v", *frame)
				}
			}
		}
	}
	for _, secret := range []string{"CANARY", must(os.UserHomeDir()) + "/", `"` + must(os.Hostname()) + `"`} {
		if strings.Contains(text.String(), secret) {
			t.Errorf("a report holds %s", secret)
		}
	}
}

func TestRunListsItsOwnIssues(t *testing.T) {
	s := newSession(t)
	s.start(s.lagmon, "run", "--db", s.db, "-tags", "migrated_fynedo", app, "--", "-open", "a b")
	if !strings.HasSuffix(s.startupLine, "[-open a b]") {
		t.Errorf("the app's arguments: %s", s.startupLine)
	}
	s.click(searchBox)
	s.do("type", "abx")
	s.await("search")
	s.click(exitButton)
	if output, status := s.wait(); status != 3 || !strings.Contains(output, "nearMatches") {
		t.Fatalf("status %d:\n%s", status, output)
	}

	id := s.issues()["main.nearMatches"].ID
	if shown := s.cli("show", id); !strings.Contains(shown, "main.search") || !strings.Contains(shown, "main.go:") {
		t.Errorf("show:\n%s", shown)
	}
	profile := filepath.Join(t.TempDir(), "issue.pprof")
	s.cli("export", id, "-o", profile)
	if top, err := exec.Command("go", "tool", "pprof", "-top", profile).CombinedOutput(); err != nil || !strings.Contains(string(top), "main.nearMatches") {
		t.Errorf("pprof: %v\n%s", err, top)
	}

	// The second run freezes for good, and is killed.
	s.start(s.lagmon, "run", "--db", s.db, "-tags", "migrated_fynedo", app)
	s.click(saveButton)
	s.await("hang")
	for !slices.ContainsFunc(must(weavetest.ReadSpool(s.spool)).Lags, func(l *report.Lag) bool { return l.Fatal && l.Source.Kind == report.Input }) {
		must(0, s.ctx.Err())
		time.Sleep(100 * time.Millisecond)
	}
	must(0, syscall.Kill(s.pid, syscall.SIGKILL))
	if output, status := s.wait(); status != 137 || !strings.Contains(output, "(*store).save") || strings.Contains(output, "nearMatches") {
		t.Errorf("status %d:\n%s", status, output)
	}
	if got := s.issues()["main.(*store).save"]; got.Fatal != 1 || got.Cause != "deadlock" {
		t.Errorf("%+v", got)
	}
}
