package store

import (
	"cmp"
	"database/sql"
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
	heap := []byte{}
	if len(usage.Heap) > 0 {
		heap = b.packer.pack(func(p *packer) { b.packer.allocations(b.tx, p, usage.Heap) })
	}
	return b.exec(`INSERT INTO stretches (run, ui, began, ended, active, dropped, cost, timeline, heap) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.id, usage.UI, usage.Start, usage.End, usage.Active, usage.Dropped, cost.blob(), timeline.blob(), heap)
}

// pickStretches returns the stretches of a run that a query keeps, and those
// with the heap that held at the end of each.
func (t *tx) pickStretches(run int64, q issues.HistoryQuery) (stretches, heaps []int64) {
	type stretch struct{ id, heap int64 }
	var all []stretch
	var s stretch
	var hasHeap bool
	for range t.rows(into{&s.id, &hasHeap}, `SELECT id, length(heap) > 0 FROM stretches WHERE run = ? ORDER BY began`, run) {
		if hasHeap {
			s.heap = s.id
		}
		all = append(all, s)
	}
	if q.Latest > 0 {
		all = all[max(0, len(all)-q.Latest):]
	}
	kept := min(len(all), cmp.Or(q.Spread, len(all)))
	for i := range kept {
		s := all[(i+1)*len(all)/kept-1]
		stretches, heaps = append(stretches, s.id), append(heaps, s.heap)
	}
	return stretches, heaps
}

func (t *tx) timelineOf(stretches []int64) []report.Point {
	points := []report.Point{}
	var blob sql.RawBytes
	for range t.rows(into{&blob}, "SELECT timeline FROM stretches WHERE id"+inList, list(stretches)) {
		u := t.unpack(blob)
		for range u.len() {
			points = append(points, report.Point{At: u.time(), Vitals: u.vitals()})
		}
	}
	slices.SortStableFunc(points, func(a, b report.Point) int { return cmp.Compare(a.At, b.At) })
	return points
}

func (t *tx) heapsOf(stretches []int64) []issues.HeapSnapshot {
	snapshots := []issues.HeapSnapshot{}
	var end time.Duration
	var blob sql.RawBytes
	for range t.rows(into{&end, &blob}, "SELECT ended, heap FROM stretches WHERE id"+inList+" ORDER BY ended", list(stretches)) {
		u := t.unpack(blob)
		snapshots = append(snapshots, issues.HeapSnapshot{At: end, Sites: cause.AllocationSites(u.allocations(u.stacks()))})
	}
	return snapshots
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

func (t *tx) pacedStretches(ids []int64, paces map[int64][]issues.ListenerPace) []issues.Stretch {
	stretches := []issues.Stretch{}
	var id int64
	var s issues.Stretch
	for range t.rows(into{&id, &s.Start, &s.End}, "SELECT id, began, ended FROM stretches WHERE id"+inList+" ORDER BY began", list(ids)) {
		s.Listeners = append([]issues.ListenerPace{}, paces[id]...)
		slices.SortFunc(s.Listeners, func(a, b issues.ListenerPace) int { return compareSources(a.Source, b.Source) })
		stretches = append(stretches, s)
	}
	return stretches
}
