package store

// countLags tallies the lags of an issue that meet a condition.
func (t *tx) countLags(root string, sites *siteIndex, c condition) *tally {
	y := newTally()
	var l lagRow
	c = c.and("l.site"+inList, list(sites.under(root)))
	for range t.rows(l.columns(), "SELECT "+lagColumns+lagsWithRuns+c.where(), c.args...) {
		y.add(t, root, &l, sites.of(l.site))
	}
	y.settle()
	return y
}

// recount renews the tallies that depend on some issues, and returns whose.
func (t *tx) recount(changed map[string]bool, sites *siteIndex, all *releases) map[string]bool {
	roots := map[string]bool{}
	for id := range changed {
		root := sites.root(id)
		if root != id {
			t.saveTally(id, newTally(), all)
		}
		roots[root] = true
	}
	for root := range roots {
		t.saveTally(root, t.countLags(root, sites, condition{}), all)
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
	for root, lags := range byRoot {
		y := b.loadTally(root)
		for _, l := range lags {
			y.add(b.tx, root, l, sites.of(l.site))
		}
		y.settle()
		b.saveTally(root, y, all)
	}
}

func (t *tx) saveTally(issue string, y *tally, all *releases) {
	if y.lags == 0 {
		t.exec(`DELETE FROM tallies WHERE issue = ?`, issue)
		t.exec(`DELETE FROM summaries WHERE issue = ?`, issue)
		return
	}
	s := t.summarise(issue, y, all)
	t.exec(`INSERT INTO tallies (issue, tally) VALUES (?, ?) ON CONFLICT DO UPDATE SET tally = excluded.tally`, issue, y.pack())
	t.exec(`INSERT INTO summaries (issue, app, summary) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET summary = excluded.summary`, issue, s.App, s.pack())
}
