package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// fleet has one issue in two releases and on two systems, fixed in a third, and
// a smaller one of another app. It returns the first issue and its last run.
func fleet(t *testing.T) (r *rig, id string, lastRun []string) {
	r = newRig(t)
	quick := fast(busy(4, "main.onKey main.search"))
	r.play(session{user: "ann"}, quick, slow(busy(200, "main.onKey main.search:10 regexp.Match:5 runtime.memmove")))
	r.play(session{user: "bo", os: "windows"}, slow(busy(400, "main.onPaste main.search:10 regexp.Match:5")))
	worst := slow(busy(500, "main.onKey main.search:20 regexp.Match:5"), busy(100, "fyne.io/glfw.repaint"))
	worst.Wait, worst.Handling, worst.Presentation = 12*ms, 500*ms, 100*ms
	lastRun = r.play(session{user: "ann", release: "v1.1.0", day: 1}, quick, worst).Runs
	r.play(session{user: "ann", release: "v1.2.0", day: 2}, fast(busy(8, "main.onKey main.search")))
	r.play(session{app: "mail"}, slow(busy(150, "main.onSend")))
	return r, r.all()[0].ID, lastRun
}

func TestListing(t *testing.T) {
	r, id, lastRun := fleet(t)
	day := session{}.run().Started
	equal(t, "worst issue", r.all()[0], issues.Issue{
		ID: id, App: "notes", Title: "A click on widget.Button lags because main.search keeps the CPU busy in regexp.Match",
		Status: issues.Open, Kind: report.Input, Cause: issues.CPU,
		Culprit: "main.search", Origin: report.App, File: "main/source.go", Line: 20, Listeners: []string{"main.onKey", "main.onPaste"},
		Lags: 3, Lost: 1212, P50: issues.MillisOf(report.BucketMiddle(report.BucketOf(400 * ms))), P95: 612, Max: 612,
		Users: 2, Runs: 3, Releases: []string{"v1.0.0", "v1.1.0"},
		FirstSeen: day.Add(time.Second), LastSeen: day.Add(24*time.Hour + 2*time.Second), LagsPerHour: 90,
	})
	notLinux := []issues.Setting{{Dimension: issues.OS, Value: "linux", Not: true}}
	for want, scope := range map[string]issues.Scope{
		"main.onSend=1 main.search=3": {}, "main.onSend=1": {App: "mail"}, "main.search=2": {App: "notes", Release: "v1.0.0"},
		"main.search=1": {Runs: lastRun}, "": {Release: "v1.1.0", Settings: notLinux},
	} {
		equal(t, "issues in "+asJSON(t, scope), culprits(r.list(scope)), want)
	}
	equal(t, "slowest away from Linux", r.list(issues.Scope{Settings: notLinux})[0].Max, 400)
	for _, scope := range []issues.Scope{{App: "none"}, {Release: "' OR 1 --"}} {
		if _, err := r.Issues(t.Context(), issues.IssueQuery{Scope: scope}); !errors.Is(err, issues.ErrNotFound) {
			t.Errorf("%+v: error %v", scope, err)
		}
	}
}

func TestAppsListTheirReleasesInOrder(t *testing.T) {
	r := newRig(t)
	for day, release := range []string{"v1.10.0", "nightly", "v1.9.0", "v1.9.0"} {
		r.play(session{release: release, day: day}, fast(busy(4, "main.onKey")))
	}
	r.play(session{app: "mail"})
	apps, err := r.Apps(t.Context())
	check(t, err)
	var got []string
	for _, app := range apps {
		for _, release := range app.Releases {
			got = append(got, fmt.Sprintf("%s %s %d runs %.0f min", app.Name, release.Build.Release, release.Runs, 60*release.Hours))
		}
	}
	equal(t, "releases", got, []string{
		"mail v1.0.0 1 runs 0 min", "notes v1.9.0 2 runs 2 min", "notes nightly 1 runs 1 min", "notes v1.10.0 1 runs 1 min",
	})
}

func TestDetail(t *testing.T) {
	r, id, _ := fleet(t)
	d := r.detail(id[:5])
	equal(t, "mean", d.Mean, issues.Split{Wait: 4, Handling: 366.667, Presentation: 33.333})
	equal(t, "sources", d.Sources, []issues.SourceShare{
		{Source: click("main.onKey"), Frequency: issues.Frequency{Lags: 2, Episodes: 22, Share: 2.0 / 22, Pattern: issues.Sometimes}},
		{Source: click("main.onPaste"), Frequency: issues.Frequency{Lags: 1, Episodes: 1, Share: 1, Pattern: issues.Once}},
	})
	equal(t, "releases", d.ByRelease, []issues.ReleaseShare{
		{Release: "v1.0.0", Lags: 2, Hours: 1.0 / 60, LagsPerHour: 120}, {Release: "v1.1.0", Lags: 1, Hours: 1.0 / 60, LagsPerHour: 60}, {Release: "v1.2.0", Hours: 1.0 / 60},
	})
	equal(t, "hot spot", d.HotSpot.Function, "regexp.Match")
	equal(t, "time in the newest release", d.Profile.Tree.Total().Time, 600*ms)
	equal(t, "last sample of the worst lag", d.Worst.Tree.Frame(d.Worst.Timeline[299].Node).Function, "fyne.io/glfw.repaint")

	first, err := r.Issue(t.Context(), id, issues.Scope{Release: "v1.0.0"})
	check(t, err)
	equal(t, "lags and line in the first release", []int{int(first.Lags), first.Line}, []int{2, 10})

	lags, err := r.Lags(t.Context(), issues.LagQuery{Issue: id, Limit: 2})
	check(t, err)
	equal(t, "slowest lags", []issues.Millis{lags[0].Latency, lags[len(lags)-1].Latency}, []issues.Millis{612, 400})
	worst, err := r.Lag(t.Context(), lags[0].LagRef)
	check(t, err)
	equal(t, "worst lag", worst, d.Worst)

	text := asJSON(t, d)
	var decoded *issues.Detail
	check(t, json.Unmarshal([]byte(text), &decoded))
	equal(t, "detail through JSON", decoded, d)
	if strings.Contains(text, "null") {
		t.Errorf("a null in %s", text)
	}
}

func TestProfiles(t *testing.T) {
	r, id, lastRun := fleet(t)
	type outcome struct{ Episodes, Millis, Builds int64 }
	windows := []issues.Setting{{Dimension: issues.OS, Value: "windows"}}
	for name, c := range map[string]struct {
		issues.ProfileQuery
		want outcome
	}{
		"slow":            {issues.ProfileQuery{Issue: id}, outcome{3, 1200, 2}},
		"fast":            {issues.ProfileQuery{Issue: id, Speed: issues.Fast}, outcome{20, 80, 2}},
		"one run":         {issues.ProfileQuery{Issue: id, Speed: issues.SlowAndFast, Scope: issues.Scope{Runs: lastRun}}, outcome{11, 640, 1}},
		"one system":      {issues.ProfileQuery{Issue: id, Speed: issues.SlowAndFast, Scope: issues.Scope{Settings: windows}}, outcome{1, 400, 1}},
		"after the fix":   {issues.ProfileQuery{Issue: id, Speed: issues.SlowAndFast, Scope: issues.Scope{Release: "v1.2.0"}}, outcome{10, 80, 1}},
		"a listener":      {issues.ProfileQuery{Listener: "main.onKey", Speed: issues.SlowAndFast}, outcome{32, 960, 3}},
		"a latency range": {issues.ProfileQuery{Listener: "main.onKey", Speed: issues.SlowAndFast, AtLeast: 7 * ms, Below: 300 * ms}, outcome{11, 280, 2}},
	} {
		p, err := r.Profile(t.Context(), c.ProfileQuery)
		check(t, err)
		equal(t, name, outcome{p.Tree.Episodes, p.Tree.Total().Time.Milliseconds(), int64(len(p.Builds))}, c.want)
	}
}

func TestAProfileOfManyEpisodesIsAnEvenSample(t *testing.T) {
	r := newRig(t)
	pair := bodies{slow(busy(100, "main.onKey")), slow(busy(200, "main.onKey")), fast(busy(4, "main.onKey"))}
	r.play(session{}, slices.Repeat(pair, 2*maxMerged)...)
	for speed, want := range map[issues.Speed]time.Duration{issues.Slow: 150 * ms, issues.Fast: 4 * ms} {
		p, err := r.Profile(t.Context(), issues.ProfileQuery{Issue: r.only().ID, Speed: speed})
		check(t, err)
		if mean := p.Tree.PerEpisode(p.Tree.Total().Time); (mean-want).Abs() > want/50 || p.Sampled >= p.Tree.Episodes {
			t.Errorf("%s: %v per episode from %d of %d", speed, mean, p.Sampled, p.Tree.Episodes)
		}
	}
}

func TestListeners(t *testing.T) {
	r := newRig(t)
	r.play(session{}, fast(busy(4, "main.onKey")), fast(busy(60, "main.onSave")), &report.Usage{Dropped: 2})
	last := r.play(session{release: "v2.0.0"}, fast(busy(6, "main.onKey"))).Runs
	profiles, err := r.Listeners(t.Context(), issues.Scope{})
	check(t, err)
	p := profiles[0]
	if l := p.Listeners; len(l) != 2 || l[0].Listener != "main.onSave" || l[1].Count != 20 || l[1].Inclusive.Max != 6 || !l[1].Own || p.Dropped != 2 {
		t.Errorf("%s", asJSON(t, p))
	}
	equal(t, "longer", p.Longer[1:3], []issues.Rate{{Than: 50, Episodes: 10, AtMost: 10, PerHour: 200}, {Than: 100}})
	profiles, err = r.Listeners(t.Context(), issues.Scope{Runs: last})
	check(t, err)
	equal(t, "episodes of one run", profiles[0].Episodes.Count(), 10)
}

func TestConcentrations(t *testing.T) {
	r := newRig(t)
	var files [][]byte
	for user := range 12 {
		s, records := session{user: strconv.Itoa(user)}, bodies{fast(busy(4, "main.onKey")), slow(busy(100, "main.everywhere"))}
		if user%2 == 0 {
			s.os, records = "windows", append(records, slow(busy(200, "main.onWindows")))
		}
		files = append(files, s.files(t, records...)...)
	}
	r.load(files...)
	found, err := r.Concentrations(t.Context(), r.blaming("main.onWindows").ID)
	if check(t, err); len(found) != 1 || found[0].Setting.String() != "os=windows" || found[0].With.Affected != 6 || found[0].Without.Users != 6 {
		t.Errorf("%+v", found)
	}
	found, err = r.Concentrations(t.Context(), r.blaming("main.everywhere").ID)
	check(t, err)
	equal(t, "concentrations of an even issue", found, []issues.Concentration{})
}
