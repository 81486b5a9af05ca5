package main

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/store"
	"github.com/lagmon/lagmon/internal/report"
)

// score imports a trial's reports into a database of their own.
func (s *suite) score(ctx context.Context, t trial) (result, error) {
	r := result{trial: t}
	db, err := store.Create(ctx, filepath.Join(s.work, t.Name+".db"))
	if err != nil {
		return r, err
	}
	defer db.Close()
	imported, err := db.Import(ctx, []string{s.reports(t.Name)}, nil)
	if err != nil {
		return r, err
	}
	if err := errors.Join(imported.Failed...); err != nil {
		return r, err
	}
	all, err := db.Issues(ctx, issues.IssueQuery{Machine: true})
	if err != nil {
		return r, err
	}
	var found finding
	if len(all) > 0 {
		// The list has the machine's issue last, however large it is.
		worst := slices.MaxFunc(all, func(a, b issues.Issue) int { return cmp.Compare(a.Lost, b.Lost) })
		if r.worst, err = db.Issue(ctx, worst.ID, issues.Scope{}); err != nil {
			return r, err
		}
		found = findingOf(r.worst)
	}
	for _, issue := range all {
		if found.issues++; !issue.Machine {
			found.appIssues++
		}
	}
	r.issues, r.checks = len(all), judge(t.Label, found)
	return r, nil
}

func findingOf(d *issues.Detail) finding {
	found := finding{cause: string(d.Cause), io: string(d.Reason), culprit: d.Culprit, fatal: d.Fatal > 0, machine: d.Machine}
	if gc := d.Evidence.Collector; gc != nil && len(gc.Sites) > 0 {
		found.allocator = gc.Sites[0].Site.Function
	}
	for _, g := range d.Evidence.Goroutines {
		found.goroutines = append(found.goroutines, appFunctions(g))
	}
	return found
}

// appFunctions lists those on any stack that is shown for a goroutine.
func appFunctions(g issues.Goroutine) (names []string) {
	frames := slices.Clone(g.Stack)
	for _, call := range g.Doing {
		frames = append(frames, call.Stack...)
	}
	for _, frame := range frames {
		if frame.Origin == report.App && !slices.Contains(names, frame.Function) {
			names = append(names, frame.Function)
		}
	}
	return names
}
