package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/store"
	"github.com/lagmon/lagmon/internal/triage"
)

const repeats = 7

type query struct {
	name string
	ask  func(issues.Querier) error
}

// measureQueries opens the database anew for each query, as the CLI does.
func measureQueries(ctx context.Context, path string) error {
	var all []issues.Issue
	list := query{"issues", func(q issues.Querier) (err error) {
		all, err = q.Issues(ctx, issues.IssueQuery{})
		return err
	}}
	if _, err := timeOnce(ctx, path, list); err != nil {
		return err
	}
	if len(all) == 0 {
		return errors.New("the database has no issues")
	}
	slices.SortStableFunc(all, func(a, b issues.Issue) int { return cmp.Compare(b.Lags, a.Lags) })
	largest, median := all[0], all[len(all)/2]
	queries := []query{list, show(ctx, "median", median), show(ctx, "largest", largest), diff(ctx, "median", median), diff(ctx, "largest", largest), {
		"listeners (no target)", func(q issues.Querier) error {
			_, err := q.Listeners(ctx, issues.Scope{})
			return err
		},
	}}

	fmt.Printf("Queries on %d issues, each from opening the database (target: 100 ms)\n\n", len(all))
	table := newTable()
	fmt.Fprintf(table, "query\tmedian of %d, ms\tslowest, ms\n", repeats)
	for _, q := range queries {
		times := make([]time.Duration, repeats)
		for i := range times {
			var err error
			if times[i], err = timeOnce(ctx, path, q); err != nil {
				return fmt.Errorf("%s: %w", q.name, err)
			}
		}
		slices.Sort(times)
		fmt.Fprintf(table, "%s\t%.1f\t%.1f\n", q.name, issues.MillisOf(times[repeats/2]), issues.MillisOf(times[repeats-1]))
	}
	return table.Flush()
}

func timeOnce(ctx context.Context, path string, q query) (time.Duration, error) {
	start := time.Now()
	db, err := store.Open(ctx, path)
	if err != nil {
		return 0, err
	}
	err = errors.Join(q.ask(db), db.Close())
	return time.Since(start), err
}

func show(ctx context.Context, which string, issue issues.Issue) query {
	return query{fmt.Sprintf("show, %s issue (%d lags)", which, issue.Lags), func(q issues.Querier) error {
		_, err := q.Issue(ctx, issue.ID, issues.Scope{})
		return err
	}}
}

// diff does all that lagmon diff does but print.
func diff(ctx context.Context, which string, issue issues.Issue) query {
	return query{fmt.Sprintf("diff, %s issue", which), func(q issues.Querier) error {
		_, err := triage.Compare(ctx, q, triage.Question{Issue: issue.ID})
		return err
	}}
}
