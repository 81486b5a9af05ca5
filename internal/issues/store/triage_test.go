package store

import (
	"errors"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
)

func TestOnlyALaterReleaseRegresses(t *testing.T) {
	const farFuture = 200 * 365
	for name, c := range map[string]struct {
		first, fixedIn string
		then           session
		want           issues.Status
	}{
		"the same release":              {"v1.2.0", "", session{release: "v1.2.0", day: 20}, issues.Resolved},
		"an old version built late":     {"v1.2.0", "", session{release: "v1.1.9", day: 20}, issues.Resolved},
		"a later version":               {"v1.2.0", "", session{release: "v1.10.0", day: 1}, issues.Regressed},
		"versions without a v":          {"1.9", "", session{release: "1.10", day: 1}, issues.Regressed},
		"an earlier commit":             {"1234567", "", session{release: "7654321", day: 1}, issues.Resolved},
		"a later commit":                {"7654321", "", session{release: "1234567", day: 20}, issues.Regressed},
		"before the release named":      {"v1.2.0", "v2.0.0", session{release: "v1.3.0", day: 20}, issues.Resolved},
		"the release named":             {"v1.2.0", "v2.0.0", session{release: "v2.0.0", day: 20}, issues.Regressed},
		"after one that never reported": {"v1.2.0", "v2.0.0", session{release: "v2.1.0", day: 20}, issues.Regressed},
		"named though it has the issue": {"v1.2.0", "v1.2.0", session{release: "v1.2.0", day: 20}, issues.Resolved},
		"built before the decision":     {"alpha", "gamma", session{release: "beta", day: -400}, issues.Resolved},
		"built after the decision":      {"alpha", "gamma", session{release: "delta", day: farFuture}, issues.Regressed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, lag := newRig(t), slow(busy(200, "main.onSave"))
			r.play(session{release: c.first, day: 10}, lag)
			resolved := r.decide(issues.Decision{Action: issues.Resolve, Issues: []string{r.only().ID}, Release: c.fixedIn})
			equal(t, "status at once", resolved[0].Status, issues.Resolved)
			r.play(c.then, lag)
			equal(t, "status", r.only().Status, c.want)
			equal(t, "status within the first release", r.list(issues.Scope{Release: c.first})[0].Status, c.want)
			equal(t, "status resolved again", r.act(issues.Resolve, r.only().ID)[0].Status, issues.Resolved)
		})
	}
}

func TestIgnoreAndReopen(t *testing.T) {
	r, lag := newRig(t), slow(busy(200, "main.onSave"))
	r.play(session{}, lag, slow(busy(200, "main.onOpen")))
	id := r.blaming("main.onSave").ID
	r.act(issues.Ignore, strings.ToUpper(id[:6]))
	r.play(session{release: "v2.0.0", day: 1}, lag)
	ignored, err := r.Issues(t.Context(), issues.IssueQuery{Statuses: []issues.Status{issues.Ignored}})
	check(t, err)
	equal(t, "ignored", culprits(ignored), "main.onSave=2")
	equal(t, "reopened", r.act(issues.Reopen, id)[0].Status, issues.Open)
}

func TestMergeAndItsUndo(t *testing.T) {
	r := newRig(t)
	lags := bodies{slow(busy(200, "main.onA")), slow(busy(400, "main.onB")), slow(busy(600, "main.onC"))}
	r.play(session{}, lags...)
	a, b, c := r.blaming("main.onA").ID, r.blaming("main.onB").ID, r.blaming("main.onC").ID
	r.decide(issues.Decision{Action: issues.Ignore, Issues: []string{c}, Note: "about C"})
	r.act(issues.Merge, b, c)
	r.act(issues.Merge, a, c)
	r.play(session{day: 1}, lags...)

	d := r.detail(c)
	if d.ID != a || d.Culprit != "main.onA" || d.Lags != 6 || d.Runs != 2 || d.Users != 1 || len(d.Merged) != 2 || len(d.Notes) != 1 || d.Status != issues.Open {
		t.Errorf("%s of %v with %v", asJSON(t, d.Issue), d.Merged, d.Notes)
	}
	equal(t, "listed", r.only(), d.Issue)
	equal(t, "after undoing the second merge", culprits(r.act(issues.Unmerge, a)), "main.onA=2 main.onB=4")
	r.act(issues.Unmerge, c)
	equal(t, "after undoing the first", culprits(r.all()), "main.onA=2 main.onB=2 main.onC=2")
	equal(t, "status kept", r.detail(c).Status, issues.Ignored)
}

func TestBadDecisionsChangeNothing(t *testing.T) {
	r := newRig(t)
	var lags bodies
	for i := range 17 {
		lags = append(lags, slow(busy(100, "main.on"+string(rune('A'+i)))))
	}
	r.play(session{}, lags...)
	r.play(session{app: "mail"}, slow(busy(200, "main.onSend")))
	before, id, foreign := r.all(), r.blaming("main.onA").ID, r.blaming("main.onSend").ID
	// Of so many ids, two start with the same digit.
	ambiguous, seen := "", map[string]bool{}
	for _, issue := range before {
		if digit := issue.ID[:1]; seen[digit] {
			ambiguous = digit
		}
		seen[issue.ID[:1]] = true
	}
	for _, c := range []struct {
		issues.Decision
		want error
	}{
		{issues.Decision{Action: issues.Ignore, Issues: []string{id, "%"}}, issues.ErrNotFound},
		{issues.Decision{Action: issues.Ignore, Issues: []string{""}}, issues.ErrNotFound},
		{issues.Decision{Action: issues.Ignore, Issues: []string{ambiguous}}, issues.ErrAmbiguous},
		{issues.Decision{Action: "delete", Issues: []string{id}}, issues.ErrInvalid},
		{issues.Decision{Action: issues.Merge, Issues: []string{id, id}}, issues.ErrInvalid},
		{issues.Decision{Action: issues.Merge, Issues: []string{id, foreign}}, issues.ErrInvalid},
		{issues.Decision{Action: issues.Unmerge, Issues: []string{id}}, issues.ErrInvalid},
		{issues.Decision{Action: issues.Annotate, Issues: []string{id}, Note: strings.Repeat("x", maxNote+1)}, issues.ErrInvalid},
	} {
		if _, err := r.Triage(t.Context(), c.Decision); !errors.Is(err, c.want) {
			t.Errorf("%s %q: error %v, want %v", c.Action, c.Issues, err, c.want)
		}
	}
	equal(t, "issues", r.all(), before)
}

func TestDecisionsFollowLagsToANewIssue(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.onKey main.near main.distance")), slow(busy(200, "main.onOpen")))
	former, merged := r.blaming("main.distance").ID, r.blaming("main.onOpen").ID
	r.act(issues.Merge, former, merged)
	r.decide(issues.Decision{Action: issues.Resolve, Issues: []string{former}, Release: "v2.0.0", Note: "cached now"})

	// More samples show that distance is only a short helper, and that others call it too.
	r.play(session{}, slow(looping("main.onKey main.near", "main.distance")...), fast(busy(4, "main.onRank main.distance")))
	d := r.detail(former)
	if d.ID == former || d.Culprit != "main.near" || d.Lags != 3 || d.Status != issues.Resolved || d.ResolvedIn != "v2.0.0" || len(d.Notes) != 1 {
		t.Errorf("%s with %v", asJSON(t, d.Issue), d.Notes)
	}
	equal(t, "after undoing the merge", culprits(r.act(issues.Unmerge, d.ID)), "main.near=2 main.onOpen=1")
}

func TestASmallIgnoredIssueDoesNotSilenceALargeOne(t *testing.T) {
	r, spell := newRig(t), slow(busy(200, "main.onKey main.spell"))
	r.play(session{}, spell, spell, slow(busy(80, "main.onKey main.redraw"), busy(40, "main.onKey main.spell")))
	r.act(issues.Ignore, r.blaming("main.redraw").ID)
	r.play(session{}, fast(busy(80, "main.onKey main.redraw")))
	if d := r.detail(r.only().ID); d.Status != issues.Open || len(d.Notes) != 1 || !strings.Contains(d.Notes[0].Text, "ignored") {
		t.Errorf("%s with %v", d.Status, d.Notes)
	}
}

func TestTriageBetweenImportsLosesNoLagAndNoNote(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			r := newRig(t)
			notes := map[string]string{}
			for i, file := range randomFiles(t, random) {
				r.load(file)
				if listed := r.all(); len(listed) > 3 {
					picks := random.Perm(len(listed))
					id, note := listed[picks[0]].ID, "note "+strconv.Itoa(i)
					r.decide(issues.Decision{Action: issues.Merge, Issues: []string{id, listed[picks[1]].ID}, Note: note})
					notes[note] = id
				}
				var listed, stored int64
				for _, issue := range r.all() {
					listed += issue.Lags
				}
				check(t, r.pool.QueryRow(`SELECT count(*) FROM lags`).Scan(&stored))
				equal(t, "lags listed", listed, stored)
			}
			for note, id := range notes {
				// An issue has nothing to show if all its lags were withdrawn.
				d, err := r.Issue(t.Context(), id, issues.Scope{})
				if !errors.Is(err, issues.ErrNotFound) && (err != nil || !strings.Contains(asJSON(t, d.Notes), strconv.Quote(note))) {
					t.Errorf("%q is lost: %v", note, err)
				}
			}
		})
	}
}
