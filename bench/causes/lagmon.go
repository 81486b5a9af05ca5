package main

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/store"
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
	all, err := db.Issues(ctx, issues.IssueQuery{})
	if err != nil {
		return r, err
	}
	var found finding
	if len(all) > 0 {
		if r.worst, err = db.Issue(ctx, all[0].ID, issues.Scope{}); err != nil {
			return r, err
		}
		found = findingOf(r.worst)
	}
	found.issues, found.appIssues = len(all), len(all)
	r.issues, r.checks = len(all), judge(t.Label, found)
	return r, nil
}

func findingOf(d *issues.Detail) finding {
	return finding{cause: string(d.Cause), culprit: d.Culprit, fatal: d.Fatal > 0}
}
