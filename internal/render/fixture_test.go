package render

import (
	"strings"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/triage"
)

const ms = time.Millisecond

var testBuilds = []report.Build{{Release: "v1.2.0", Module: "example.com/notes", Toolkit: report.Module{Path: "kit.io/ui/v2"}}}

// testTree gives the milliseconds of each stack, in one episode of ten. A frame's
// line is the length of its name.
func testTree(stacks map[string]time.Duration) *cct.Tree {
	t := cct.New()
	t.Episodes = 10
	for stack, each := range stacks {
		var frames []*report.Frame
		for name := range strings.FieldsSeq("main.main ui.Run ui.loop ui.tick " + stack) {
			f := &report.Frame{Function: name, File: cct.PackageOf(name) + "/code.go", Line: len(name), Origin: report.Std}
			switch pkg, rest, _ := strings.Cut(name, "."); pkg {
			case "main":
				f.File, f.Origin = "example.com/notes/main.go", report.App
			case "ui":
				f.Function, f.File, f.Origin = "kit.io/ui/v2."+rest, "kit.io/ui/v2/ui.go", report.Toolkit
			}
			frames = append(frames, f)
		}
		t.Add(frames, cct.Cost{Time: 10 * each * ms, Samples: int64(5 * each)})
	}
	return t
}

const typing = "ui.poll ui.route ui.focus ui.(*Entry).TypedRune main.search "

func testStory() *triage.Story {
	tree := testTree(map[string]time.Duration{
		typing + "main.nearMatches main.distance":                   260,
		typing + "main.nearMatches strings.ToLower":                 40,
		typing + "main.exactMatches":                                2,
		"ui.paint ui.walk ui.visit ui.draw ui.glyphs image.NewRGBA": 60,
	})
	when := time.Date(2026, 3, 1, 9, 30, 0, 0, time.Local)
	source := report.Source{Kind: report.Input, Event: "key", Listener: "main.search", Widget: "*ui.Entry"}
	detail := &issues.Detail{
		Issue: issues.Issue{
			ID: "3fa2c1d07be4", App: "notes", Title: "A key press on ui.Entry lags because main.nearMatches keeps the CPU busy", Status: issues.Regressed,
			Cause: issues.CPU, Culprit: "main.nearMatches", Origin: report.App, File: "example.com/notes/main.go", Line: 16,
			Lags: 10, Fatal: 1, Lost: 3700, P50: 350, P95: 510, Max: 540, Users: 4, Runs: 6, FirstSeen: when, LastSeen: when.AddDate(0, 0, 9),
		},
		Mean:      issues.Split{Wait: 8, Handling: 302, Presentation: 60},
		Causes:    []issues.CauseShare{share(issues.CPU, "", 0.9), share(issues.GC, issues.Allocator, 0.1)},
		Sources:   []issues.SourceShare{{Source: source, Frequency: issues.FrequencyOf(10, 1190)}},
		ByRelease: []issues.ReleaseShare{{Release: "v1.1.0"}, {Release: "v1.2.0", Lags: 10, Hours: 3}},
		Profile:   &issues.Profile{Tree: tree, Builds: testBuilds},
		Notes:     []issues.Note{{At: when, Text: "ask @dev about\n<b>[this](https://example.com)</b>"}},
	}
	lag := &issues.LagDetail{Lag: issues.Lag{Latency: 540}, Landmarks: []report.Landmark{
		{Role: report.RoleEpisode, Name: "key", Calls: 1, Inclusive: 470 * ms, Exclusive: ms},
		{Depth: 1, Role: report.RoleListener, Name: "main.search", Widget: "*ui.Entry", Calls: 1, Inclusive: 469 * ms, Exclusive: 467 * ms},
		{Depth: 2, Role: report.RoleRefresh, Name: "refresh", Widget: "*ui.List", Calls: 3, Inclusive: 2 * ms, Exclusive: 2 * ms},
		{Role: report.RoleEpisode, Name: "paint", Calls: 1, Inclusive: 62 * ms, Exclusive: 62 * ms},
	}}
	return &triage.Story{Detail: detail, Tree: tree, Answer: tree.Explain(detail.Culprit), Lag: lag}
}

// testComparison has an edit of every kind, and a difference that is noise.
func testComparison() *triage.Comparison {
	base := testTree(map[string]time.Duration{
		"main.save main.encode fmt.Fprint": 40, "main.save main.sync os.Sync": 30, "main.save main.log": 12, "main.save os.Write": 25, "ui.paint": 50,
	})
	next := testTree(map[string]time.Duration{
		"main.save main.marshal fmt.Fprint": 40, "main.save os.Sync": 30, "main.save main.index sort.Sort": 90, "main.save main.retry os.Write": 25, "ui.paint": 58,
	})
	diff := cct.Compare(base, next, cct.DifferentCode)
	return &triage.Comparison{
		Axis: triage.ByRelease, Measure: cct.WallTime, Diff: diff, Answer: diff.Answer(""),
		Base: triage.Side{Name: "v1.1.0", Tree: base}, New: triage.Side{Name: "v1.2.0", Tree: next, Builds: testBuilds},
	}
}
