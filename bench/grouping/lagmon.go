package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/lagmon/lagmon/bench/grouping/corpus"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/store"
)

// stability counts the labelled lags whose issue had the same id as when all
// reports are imported at once.
type stability struct {
	lags int
	// shuffled is after importing the files one by one in a random order.
	shuffled int
	// early is right after the lag's own release, with no later one imported.
	// Of the rest, redirected have an id that leads to the right issue in the end.
	early, redirected int
}

// placement gives the issue of each lag.
type placement map[issues.LagRef]*issues.Issue

func groupWithLagmon(ctx context.Context, c *corpus.Corpus) (grouping, stability, error) {
	g, s := grouping{name: "lagmon"}, stability{lags: len(c.Lags)}
	files := slices.Concat(c.Files[:]...)

	var final placement
	err := withDatabase(ctx, func(db *store.DB) (err error) {
		final, err = importAndPlace(ctx, db, files)
		return err
	})
	if err != nil {
		return g, s, err
	}
	for _, lag := range c.Lags {
		issue := final[lag.Ref]
		if issue == nil {
			return g, s, fmt.Errorf("lag %d of run %s is in no issue", lag.Ref.ID, lag.Ref.Run)
		}
		g.add(lag, issue.ID, issue.Culprit)
	}
	err = errors.Join(
		withDatabase(ctx, func(db *store.DB) error { return s.countShuffled(ctx, db, c, final) }),
		withDatabase(ctx, func(db *store.DB) error { return s.countByRelease(ctx, db, c, final) }),
	)
	return g, s, err
}

func (p placement) idOf(lag corpus.Lag) string {
	if issue := p[lag.Ref]; issue != nil {
		return issue.ID
	}
	return ""
}

func (s *stability) countShuffled(ctx context.Context, db *store.DB, c *corpus.Corpus, final placement) error {
	files := slices.Concat(c.Files[:]...)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	placed, err := importAndPlace(ctx, db, slices.Collect(slices.Chunk(files, 1))...)
	for _, lag := range c.Lags {
		if placed.idOf(lag) == final.idOf(lag) {
			s.shuffled++
		}
	}
	return err
}

func (s *stability) countByRelease(ctx context.Context, db *store.DB, c *corpus.Corpus, final placement) error {
	type change struct{ from, to string }
	changed := map[change]int{}
	for release, files := range c.Files {
		placed, err := importAndPlace(ctx, db, files)
		if err != nil {
			return err
		}
		for _, lag := range c.Lags {
			switch {
			case lag.Release != release:
			case placed.idOf(lag) == final.idOf(lag):
				s.early++
			default:
				changed[change{placed.idOf(lag), final.idOf(lag)}]++
			}
		}
	}
	for ids, lags := range changed {
		issue, err := db.Issue(ctx, ids.from, issues.Scope{})
		if err != nil && !errors.Is(err, issues.ErrNotFound) {
			return err
		}
		if err == nil && issue.ID == ids.to {
			s.redirected += lags
		}
	}
	return nil
}

func withDatabase(ctx context.Context, use func(*store.DB) error) error {
	dir, err := os.MkdirTemp("", "lagmon-grouping-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	db, err := store.Create(ctx, filepath.Join(dir, "lagmon.db"))
	if err != nil {
		return err
	}
	return errors.Join(use(db), db.Close())
}

// importAndPlace imports each batch of files in turn, then asks where every lag is.
func importAndPlace(ctx context.Context, db *store.DB, batches ...[]string) (placement, error) {
	for _, files := range batches {
		imported, err := db.Import(ctx, files, nil)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(imported.Failed...); err != nil {
			return nil, err
		}
	}
	all, err := db.Issues(ctx, issues.IssueQuery{Machine: true})
	if err != nil {
		return nil, err
	}
	placed := placement{}
	for i, issue := range all {
		lags, err := db.Lags(ctx, issues.LagQuery{Issue: issue.ID})
		if err != nil {
			return nil, err
		}
		for _, lag := range lags {
			placed[lag.LagRef] = &all[i]
		}
	}
	return placed, nil
}
