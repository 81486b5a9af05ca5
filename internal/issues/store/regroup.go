package store

import (
	"context"

	"github.com/lagmon/lagmon/internal/issues/blame"
)

// Regroup groups every lag anew from its samples. Decisions follow the lags
// that they were about. Open does this when the rules have changed.
func (db *DB) Regroup(ctx context.Context) error {
	_, err := write(ctx, db, func(t *tx) bool {
		before := map[int64]string{}
		var site int64
		var issue string
		for range t.rows(into{&site, &issue}, `SELECT id, issue FROM sites`) {
			before[site] = issue
		}
		t.exec(`DELETE FROM sites; DELETE FROM links; DELETE FROM function_sites; DELETE FROM fast_calls; DELETE FROM activity_totals`)

		b := newBatch(t, new(blame.Tracer))
		b.sumActivity()
		for _, id := range column[int64](t, `SELECT id FROM lags`) {
			b.traceStored(id, func(old *lagRow) string { return before[old.site] })
		}
		for _, issue := range before {
			b.recounts[issue] = true
		}
		b.group()
		t.exec(`UPDATE grouping SET version = ?`, blame.Version)
		return true
	})
	return err
}

// sumActivity fills an empty activity_totals.
func (b *batch) sumActivity() {
	all := b.loadReleases()
	var key sourceInRelease
	var timings, trees []byte
	for range b.rows(into{&key.release, &key.source, &timings, &trees}, `SELECT release, source, timings, trees FROM activity`) {
		b.addToTotal(all.of(key.release).app, key, timings, b.unpack(trees).fastTrees())
	}
	b.saveTotals()
}
