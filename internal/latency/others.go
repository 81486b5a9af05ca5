package latency

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// A lag names at most this many goroutines of each relation, and sites.
const (
	maxWakers          = 4
	maxRivals          = 8
	maxWitnesses       = 24
	maxAllocationSites = 12

	maxGoroutineSamples = 24
	maxSightings        = 1024
)

// sighting is a sample of a stream other than the UI's own.
type sighting struct {
	report.Sample
	goroutine uint64
	created   uintptr
	sight     Sight
}

type sightings []sighting

func (all sightings) between(from, to int64) sightings {
	return slices.DeleteFunc(slices.Clone(all), func(s sighting) bool { return int64(s.At) < from || int64(s.At) > to })
}

// keepFrom forgets what is older than a moment. If too much is left, it keeps
// the newest half whole, and lets each of the rest stand for two.
func (all sightings) keepFrom(from int64) sightings {
	all = slices.DeleteFunc(all, func(s sighting) bool { return int64(s.At) < from })
	for len(all) > maxSightings {
		older := len(all) / 4 * 2
		for i := 0; i < older; i += 2 {
			kept := all[i+int(scatter(uint64(all[i].At))%2)]
			kept.Weight, kept.Count = 2*kept.Weight, 2*kept.Count
			all[i/2] = kept
		}
		all = slices.Delete(all, older/2, older)
	}
	return all
}

// byStatement takes the goroutines of one go statement, such as a pool of
// workers, for one.
func (all sightings) byStatement() []sightings {
	return all.grouped(func(s sighting) uint64 { return uint64(s.created) })
}

// grouped returns the heaviest group first.
func (all sightings) grouped(key func(sighting) uint64) []sightings {
	groups := map[uint64]sightings{}
	for _, s := range all {
		groups[key(s)] = append(groups[key(s)], s)
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b sightings) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a[0].goroutine, b[0].goroutine))
	})
}

func (all sightings) weight() (total time.Duration) {
	for _, s := range all {
		total += s.Weight
	}
	return total
}

func (all sightings) where(keep func(sighting) bool) sightings {
	return slices.DeleteFunc(slices.Clone(all), func(s sighting) bool { return !keep(s) })
}

// goroutine describes the one that all the sightings are of, with samples that
// add up to its time.
func (r *Recorder) goroutine(relation report.Relation, one sighting, seen sightings, from int64, total time.Duration) report.Goroutine {
	samples := make(timeline, len(seen))
	for i, s := range seen {
		samples[i] = s.Sample
	}
	g := report.Goroutine{ID: one.goroutine, Relation: relation, Time: total, Samples: samples.scaled(maxGoroutineSamples, from, total)}
	if one.created != 0 {
		g.Created = r.symbols.callStack([]uintptr{one.created - 1})
	}
	return g
}

// wakers returns who ended the waits of a stretch, and the go statement of the
// one that ended most.
func (r *Recorder) wakers(s *stretch) (wakers []report.Goroutine, created uintptr) {
	others := r.sightings[StreamOthers].between(s.from, s.to)
	groups := r.sightings[StreamWakers].between(s.from, s.to).byStatement()
	for _, wakes := range groups[:min(len(groups), maxWakers)] {
		meanwhile := others.where(func(other sighting) bool {
			return slices.ContainsFunc(wakes, func(wake sighting) bool {
				return other.goroutine == wake.goroutine && wake.At-wake.Weight <= other.At && other.At <= wake.At
			})
		})
		g := r.goroutine(report.Waker, wakes[0], meanwhile, s.from, wakes.weight())
		g.Woke = slices.MaxFunc(wakes, func(a, b sighting) int { return cmp.Compare(a.Weight, b.Weight) }).Stack
		wakers, created = append(wakers, g), cmp.Or(created, wakes[0].created)
	}
	return wakers, created
}

// rivals shares out the time that the UI was ready among the goroutines that
// ran meanwhile.
func (r *Recorder) rivals(s *stretch, ready time.Duration) (rivals []report.Goroutine) {
	seen := r.sightings[StreamOthers].between(s.from, s.to).where(func(s sighting) bool { return s.sight == SightRival })
	groups := seen.byStatement()
	for _, group := range groups[:min(len(groups), maxRivals)] {
		share := time.Duration(float64(ready) * float64(group.weight()) / float64(seen.weight()))
		rivals = append(rivals, r.goroutine(report.Rival, group[0], group, s.from, share))
	}
	return rivals
}

// witnesses returns the goroutines that were alive late in a freeze, those
// closest to what the UI is waiting on first.
func (r *Recorder) witnesses(s *stretch) (witnesses []report.Goroutine) {
	// Passes come at most half the wait apart, so the latest is within this.
	recent := r.sightings[StreamOthers].between(s.from+(s.to-s.from)/2, s.to).where(func(s sighting) bool { return s.sight != SightRival })
	var latest sightings
	for _, group := range recent.grouped(func(s sighting) uint64 { return s.goroutine }) {
		latest = append(latest, group[len(group)-1])
	}
	slices.SortStableFunc(latest, func(a, b sighting) int { return cmp.Compare(b.sight, a.sight) })
	for i, seen := range latest[:min(len(latest), maxWitnesses)] {
		g := r.goroutine(report.Witness, seen, latest[i:i+1], s.from, time.Duration(s.to-s.from))
		// The object may hold other locks too, so it counts only for want of better.
		g.Time, g.Shares = 0, seen.sight != SightNearby && seen.sight == latest[0].sight
		witnesses = append(witnesses, g)
	}
	return witnesses
}

func (r *Recorder) allocations(s *stretch) []report.Allocation {
	var sites []report.Allocation
	for _, seen := range r.sightings[StreamAllocations].between(s.from, s.to) {
		sites = append(sites, report.Allocation{Stack: seen.Stack, Bytes: int64(seen.Weight), Objects: int64(seen.Count)})
	}
	return largestSites(sites)
}

// largestSites merges allocations at the same stack, and keeps the largest.
func largestSites(sites []report.Allocation) []report.Allocation {
	var merged []report.Allocation
	position := map[*report.Stack]int{}
	for _, site := range sites {
		if i, ok := position[site.Stack]; ok {
			merged[i].Bytes += site.Bytes
			merged[i].Objects += site.Objects
		} else {
			position[site.Stack], merged = len(merged), append(merged, site)
		}
	}
	slices.SortStableFunc(merged, func(a, b report.Allocation) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return merged[:min(len(merged), maxAllocationSites)]
}
