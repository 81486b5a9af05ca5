package render

import (
	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/triage"
	"github.com/lagmon/lagmon/internal/vertical"
)

// share is a part of the 370 ms that testStory's mean lag takes.
func share(cause issues.Cause, reason issues.Reason, part float64) issues.CauseShare {
	c := issues.CauseShare{Cause: cause, Share: part, Mean: issues.Millis(370 * part)}
	if reason != "" {
		c.Reasons = []issues.ReasonShare{{Reason: reason, Share: part, Mean: c.Mean}}
	}
	return c
}

func own(function string) report.Frame {
	return report.Frame{Function: "main." + function, File: "example.com/notes/main.go", Line: len(function), Origin: report.App}
}

func std(function string) report.Frame {
	return report.Frame{Function: function, File: cct.PackageOf(function) + "/code.go", Line: 1, Origin: report.Std}
}

// causeStory has no tree and no landmarks, which are the same for every cause.
func causeStory(evidence issues.Evidence, causes ...issues.CauseShare) *triage.Story {
	s := testStory()
	s.Tree, s.Lag, s.Notes, s.Causes, s.Evidence = cct.New(), nil, nil, causes, evidence
	s.Title, s.Cause, s.Evidence.Lags = "An issue of "+string(causes[0].Cause), causes[0].Cause, s.Lags
	if len(causes[0].Reasons) > 0 {
		s.Reason = causes[0].Reasons[0].Reason
	}
	s.Machine = s.Reason.Machine()
	return s
}

func causeStories() map[string]*triage.Story {
	site, start := own("nearMatches"), own("start")
	locking := func(cause issues.Cause) issues.Call {
		stack := []report.Frame{std("runtime.gopark"), std("sync.(*Mutex).lockSlow"), std("sync.(*Mutex).Lock"), site, own("search")}
		return issues.Call{Cause: cause, Mean: 333, Site: site, Callee: "sync.(*Mutex).Lock", Stack: stack}
	}
	all := map[string]*triage.Story{
		"lock": causeStory(issues.Evidence{
			Calls: []issues.Call{locking(issues.Lock), {Cause: issues.IO, Reason: issues.File, Mean: 37, Site: own("log"), Callee: "os.WriteFile"}},
			Goroutines: []issues.Goroutine{{
				Relation: report.Waker, Site: own("reindex"), Mean: 320, Lags: 9, Created: &start, Stack: []report.Frame{std("sync.(*Mutex).Unlock"), own("reindex")},
				Doing: []issues.Call{{Cause: issues.IO, Reason: issues.Database, Mean: 240, Site: own("rows"), Callee: "database/sql.(*DB).Query"}, {Cause: issues.CPU, Mean: 80, Site: own("hash")}},
			}},
		}, share(issues.Lock, "", 0.9), share(issues.IO, issues.File, 0.1)),
		"deadlock": causeStory(issues.Evidence{
			Calls: []issues.Call{locking(issues.Deadlock)},
			Goroutines: []issues.Goroutine{{
				Relation: report.Witness, Tie: issues.AwaitsUI, Site: own("sync"), Created: &start, Stack: []report.Frame{std("ui.DoAndWait"), own("sync")},
			}},
		}, share(issues.Deadlock, "", 1)),
		"gc": causeStory(issues.Evidence{Collector: &issues.Collector{Assist: 259, Cycles: 2.5, Bytes: 300 << 20, Sites: []issues.Allocation{
			{Site: site, Callee: "strings.ToLower", Bytes: 290 << 20, Objects: 9000}, {Site: own("distance"), Bytes: 10 << 20, Objects: 600_000},
		}}}, share(issues.GC, issues.Assist, 0.7), share(issues.CPU, "", 0.25), share(issues.Native, issues.GLDriver, 0.03), share(issues.Sleep, "", 0.02)),
		"cpu": causeStory(issues.Evidence{Calls: []issues.Call{
			{Cause: issues.CPU, Mean: 200, Site: own("distance")}, {Cause: issues.CPU, Mean: 130, Site: own("fold")}, {Cause: issues.CPU, Mean: 40, Site: own("trim")},
		}}, share(issues.CPU, "", 1)),
		"starved": causeStory(issues.Evidence{Goroutines: []issues.Goroutine{{Relation: report.Rival, Site: own("thumbnail"), Mean: 350, Created: &start}}},
			share(issues.Starved, issues.OwnGoroutines, 1)),
		"machine": causeStory(issues.Evidence{}, share(issues.Starved, issues.Load, 0.875), share(issues.CPU, "", 0.125)),
	}
	all["lock"].Vitals = triage.Vitals{Ranking: vertical.Ranking{Metrics: 20, MoreLags: 3}, Contrasts: []vertical.Contrast{{Metric: report.ThreadCPU, Fast: 98e7, Slow: 1e7}}}
	all["gc"].Vitals = triage.Vitals{
		Contrasts: []vertical.Contrast{{Metric: report.GCCycles, Fast: 0.2, Slow: 7}, {Metric: report.Allocated, Fast: 12 << 20, Slow: 800 << 20}},
		Ranking:   vertical.Ranking{Lags: 10, Fast: 30, Metrics: 20, Links: []vertical.Link{{Metric: report.Allocated, Correlation: 0.74}}},
		Likeness:  vertical.Likeness{Links: []vertical.Link{{Metric: report.SystemLoad, Correlation: 0.6, Fast: 400, Slow: 2500}}},
		Untrusted: 2,
	}
	return all
}

func testTrends() *triage.Trends {
	seen := triage.Sighting{Release: "v1.2.0", Over: 42 * 60_000, Runs: 3}
	return &triage.Trends{
		Runs:      7,
		Slowdowns: []triage.Slowdown{{Source: testStory().Sources[0].Source, From: 9, To: 84, Sighting: seen}},
		Growths:   []triage.Growth{{Site: own("remember"), Callee: "strings.Clone", From: 2 << 20, To: 310 << 20, Sighting: seen}},
	}
}
