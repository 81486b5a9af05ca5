package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
)

// roundLatencies are those of ListenerProfile.Longer, in milliseconds.
var roundLatencies = []time.Duration{16, 50, 100, 250, 500, 1000, 5000}

// Listeners implements issues.Querier.
func (db *DB) Listeners(ctx context.Context, asked issues.Scope) ([]issues.ListenerProfile, error) {
	return read(ctx, db, func(t *tx) []issues.ListenerProfile {
		s := t.scope(asked)
		byApp := map[string][]int64{}
		for id := range s.uses {
			app := s.all.of(id).app
			byApp[app] = append(byApp[app], id)
		}
		profiles := []issues.ListenerProfile{}
		for _, app := range slices.Sorted(maps.Keys(byApp)) {
			profiles = append(profiles, s.listenerProfile(app, byApp[app]))
		}
		return profiles
	})
}

func (s *scope) listenerProfile(app string, releases []int64) issues.ListenerProfile {
	profile := issues.ListenerProfile{App: app, Listeners: []issues.Listener{}}
	var active time.Duration
	for _, id := range releases {
		active += s.uses[id].active
		profile.Dropped += s.uses[id].dropped
	}
	profile.Hours = active.Hours()

	bySource := map[int64]*timings{}
	var source int64
	var blob []byte
	c := s.on("a").and("a.release"+inList, list(releases))
	for range s.rows(into{&source, &blob}, "SELECT source, timings FROM "+s.timingsTable()+c.where(), c.args...) {
		if bySource[source] == nil {
			bySource[source] = new(timings)
		}
		bySource[source].addPacked(s.tx, blob)
	}
	for id, m := range bySource {
		profile.Episodes.Merge(m.episodes)
		calls, own := m.listener()
		listener := issues.Listener{Source: *s.sources.value(s.tx, id), Own: own}
		if listener.Count = calls.inclusive.Count(); listener.Count > 0 {
			listener.Inclusive, listener.Exclusive = issues.QuantilesOf(calls.inclusive), issues.QuantilesOf(calls.exclusive)
			profile.Listeners = append(profile.Listeners, listener)
		}
	}
	slices.SortFunc(profile.Listeners, func(a, b issues.Listener) int {
		return cmp.Or(cmp.Compare(b.Inclusive.Total, a.Inclusive.Total), compareSources(a.Source, b.Source))
	})
	for _, ms := range roundLatencies {
		profile.Longer = append(profile.Longer, profile.LongerThan(ms*time.Millisecond))
	}
	return profile
}
