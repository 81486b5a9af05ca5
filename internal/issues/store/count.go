package store

import (
	"iter"
	"maps"
	"slices"
)

// eachLag yields the lags of an issue that meet a condition, all in one lagRow.
func (t *tx) eachLag(root string, sites *siteIndex, c condition) iter.Seq[*lagRow] {
	return func(yield func(*lagRow) bool) {
		var l lagRow
		c = c.and("l.site"+inList, list(sites.under(root)))
		for range t.rows(l.columns(), "SELECT "+lagColumns+lagsWithRuns+c.where(), c.args...) {
			if !yield(&l) {
				return
			}
		}
	}
}

// recount renews the tallies that depend on some issues, and returns whose.
func (t *tx) recount(changed map[string]bool, sites *siteIndex, all *releases) map[string]bool {
	roots := map[string]bool{}
	for id := range changed {
		root := sites.root(id)
		if root != id {
			t.dropTallies(id)
		}
		roots[root] = true
	}
	for root := range roots {
		t.dropTallies(root)
		t.addToTallies(root, t.eachLag(root, sites, condition{}), sites, all)
	}
	return roots
}

// count brings the tallies up to date with the batch.
func (b *batch) count(sites *siteIndex, all *releases) {
	recounted := b.recount(b.recounts, sites, all)
	byRoot := map[string][]*lagRow{}
	for _, l := range b.added {
		if root := sites.root(sites.of(l.site).issue); !recounted[root] {
			byRoot[root] = append(byRoot[root], l)
		}
	}
	// In order, the rows fall on pages that are already at hand.
	for _, root := range slices.Sorted(maps.Keys(byRoot)) {
		b.addToTallies(root, slices.Values(byRoot[root]), sites, all)
	}
}

func (t *tx) addToTallies(root string, lags iter.Seq[*lagRow], sites *siteIndex, all *releases) {
	tallies := map[int64]*tally{}
	for l := range lags {
		for _, release := range [...]int64{allReleases, l.release} {
			if tallies[release] == nil {
				tallies[release] = t.loadTallyIn(root, release)
			}
			tallies[release].add(t, root, l, sites.of(l.site))
		}
	}
	for release, y := range tallies {
		y.settle()
		s := t.summarise(root, y, all)
		t.exec(`INSERT INTO tallies (issue, release, tally) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET tally = excluded.tally`, root, release, y.pack())
		t.exec(`INSERT OR REPLACE INTO summaries VALUES (?, ?, ?)`, release, root, s.pack())
	}
}

func (t *tx) dropTallies(issue string) {
	t.exec(`DELETE FROM summaries WHERE issue = ?1 AND release IN (SELECT release FROM tallies WHERE issue = ?1)`, issue)
	t.exec(`DELETE FROM tallies WHERE issue = ?`, issue)
}
