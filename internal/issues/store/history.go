package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/issues/cause"
	"github.com/lagmon/lagmon/internal/report"
)

// addStretch stores the parts of a usage record that belong to no source.
func (b *batch) addStretch(r *run, usage *report.Usage) (id int64) {
	r.length = max(r.length, usage.End)
	cost, timeline := make(packer, 0, 32), make(packer, 0, 96*len(usage.Timeline))
	cost.cost(usage.Cost)
	timeline.len(len(usage.Timeline))
	for _, point := range usage.Timeline {
		timeline.time(point.At)
		timeline.vitals(point.Vitals)
	}
	heap := b.packer.pack(func(p *packer) { b.packer.allocations(b.tx, p, usage.Heap) })
	return b.exec(`INSERT INTO stretches (run, ui, began, ended, active, dropped, cost, timeline, heap) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.id, usage.UI, usage.Start, usage.End, usage.Active, usage.Dropped, cost.blob(), timeline.blob(), heap)
}

// Histories implements issues.Historian.
func (db *DB) Histories(ctx context.Context, q issues.HistoryQuery) ([]issues.History, error) {
	if q.Limit < 0 {
		return nil, fmt.Errorf("%w: a limit of %d runs", issues.ErrInvalid, q.Limit)
	}
	return read(ctx, db, func(t *tx) []issues.History {
		s := t.scope(q.Scope)
		var y *tally
		var sources condition
		if q.Issue != "" {
			y = t.loadTally(s.find(q.Issue).id)
			sources = sources.and("+source"+inList, list(y.sourceIDs()))
		}
		histories := []issues.History{}
		for _, run := range s.longestRuns(y, q.Limit) {
			h := s.outline(run)
			var paces map[int64][]issues.ListenerPace
			if q.Listeners {
				paces = t.paces(sources.and("run = ?", run))
			}
			t.addStretches(&h, run, q, paces)
			histories = append(histories, h)
		}
		return histories
	})
}

// longestRuns lists runs in scope. With a tally, it lists only those in that.
func (s *scope) longestRuns(y *tally, limit int) (runs []int64) {
	// Beyond this it is quicker to meet an issue's runs on the way down the index.
	const fewRuns = 1000
	c := s.onRuns()
	if y != nil && len(y.runs) <= fewRuns {
		c = c.and("r.id"+inList, list(y.runIDs()))
	}
	var run int64
	for range s.rows(into{&run}, "SELECT id FROM runs r"+c.where()+" ORDER BY length DESC, release DESC, id DESC", c.args...) {
		if y != nil && !y.hasRun(run) {
			continue
		}
		if runs = append(runs, run); len(runs) == limit {
			break
		}
	}
	return runs
}

func (s *scope) outline(run int64) issues.History {
	h := issues.History{Timeline: []report.Point{}, Heap: []issues.HeapSnapshot{}, Stretches: []issues.Stretch{}}
	var release, started int64
	s.row(into{&h.Run, &release, &started, &h.Length}, `SELECT uid, release, started, length FROM runs WHERE id = ?`, run)
	h.App, h.Release, h.Started = s.all.of(release).app, s.all.of(release).name, timeAt(started)
	if exit := new(report.Exit); s.row(into{&exit.At, &exit.Panicked}, `SELECT at, panicked FROM exits WHERE run = ?`, run) {
		h.Exit = exit
	}
	return h
}

// paces reads rows of activity, by their stretch.
func (t *tx) paces(c condition) map[int64][]issues.ListenerPace {
	paces := map[int64][]issues.ListenerPace{}
	var stretch, source int64
	var blob []byte
	for range t.rows(into{&stretch, &source, &blob}, "SELECT stretch, source, timings FROM activity"+c.where(), c.args...) {
		var m timings
		m.addPacked(t, blob)
		calls, own := m.listener()
		if n := calls.inclusive.Count(); n > 0 {
			paces[stretch] = append(paces[stretch], issues.ListenerPace{
				Source: *t.sources.value(t, source), Own: own,
				Calls: n, P50: calls.inclusive.Quantile(0.5), Mean: issues.TotalOf(calls.inclusive) / time.Duration(n),
			})
		}
	}
	return paces
}

func (t *tx) addStretches(h *issues.History, run int64, q issues.HistoryQuery, paces map[int64][]issues.ListenerPace) {
	var id int64
	var start, end time.Duration
	var timeline, heap sql.RawBytes
	for range t.rows(into{&id, &start, &end, &timeline, &heap},
		`SELECT id, began, ended, iif(?, timeline, x''), iif(?, heap, x'') FROM stretches WHERE run = ? ORDER BY began`, q.Timeline, q.Heap, run) {
		if u := t.unpack(timeline); q.Timeline {
			for range u.len() {
				h.Timeline = append(h.Timeline, report.Point{At: u.time(), Vitals: u.vitals()})
			}
		}
		if u := t.unpack(heap); q.Heap {
			if sites := u.allocations(u.stacks()); len(sites) > 0 {
				h.Heap = append(h.Heap, issues.HeapSnapshot{At: end, Sites: cause.AllocationSites(sites)})
			}
		}
		if q.Listeners {
			listeners := append([]issues.ListenerPace{}, paces[id]...)
			slices.SortFunc(listeners, func(a, b issues.ListenerPace) int { return compareSources(a.Source, b.Source) })
			h.Stretches = append(h.Stretches, issues.Stretch{Start: start, End: end, Listeners: listeners})
		}
	}
	// Stretches of several UI goroutines overlap.
	slices.SortStableFunc(h.Timeline, func(a, b report.Point) int { return cmp.Compare(a.At, b.At) })
	slices.SortStableFunc(h.Heap, func(a, b issues.HeapSnapshot) int { return cmp.Compare(a.At, b.At) })
}
