package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
)

// Issues implements issues.Querier.
func (db *DB) Issues(ctx context.Context, q issues.IssueQuery) ([]issues.Issue, error) {
	return read(ctx, db, func(t *tx) []issues.Issue {
		s := t.scope(q.Scope)
		decided := map[string]standing{}
		var row standing
		for range t.rows(row.columns(), "SELECT "+standingColumns+" FROM issues WHERE status != ?", issues.Open) {
			decided[row.id] = row
		}
		var own, machines []*issues.Issue
		for _, sum := range s.summaries() {
			s.complete(sum, cmp.Or(decided[sum.ID], newStanding(sum.ID, sum.App)))
			switch {
			case !allows(q.Statuses, sum.Status) || !allows(q.Causes, sum.Cause):
			case !sum.Machine:
				own = append(own, &sum.Issue)
			case q.Machine:
				machines = append(machines, &sum.Issue)
			}
		}
		return append(worstFirst(own, q.Limit), worstFirst(machines, 0)...)
	})
}

func worstFirst(wanted []*issues.Issue, limit int) []issues.Issue {
	slices.SortFunc(wanted, func(a, b *issues.Issue) int { return cmp.Or(cmp.Compare(b.Lost, a.Lost), cmp.Compare(a.ID, b.ID)) })
	if limit > 0 {
		wanted = wanted[:min(limit, len(wanted))]
	}
	listed := make([]issues.Issue, len(wanted), len(wanted)+1)
	for i, issue := range wanted {
		listed[i] = *issue
	}
	return listed
}

func allows[T comparable](filter []T, value T) bool {
	return len(filter) == 0 || slices.Contains(filter, value)
}

// summaries reads what is stored, unless the scope leaves out some runs of a release.
func (s *scope) summaries() []*summary {
	var summaries []*summary
	if s.wholeReleases() {
		releases := []int64{allReleases}
		if !s.whole {
			releases = s.releaseIDs()
		}
		var id string
		var blob sql.RawBytes
		for range s.rows(into{&id, &blob}, "SELECT issue, summary FROM summaries WHERE release"+inList, list(releases)) {
			if sum := s.unpack(blob).summary(id); s.app == "" || sum.App == s.app {
				summaries = append(summaries, &sum)
			}
		}
		return summaries
	}
	tallies := map[string]*tally{}
	var l lagRow
	c := s.onRuns()
	for range s.rows(l.columns(), "SELECT "+lagColumns+" FROM runs r CROSS JOIN lags l ON l.run = r.id"+c.where(), c.args...) {
		f := s.sites.of(l.site)
		root := s.sites.root(f.issue)
		if tallies[root] == nil {
			tallies[root] = newTally()
		}
		tallies[root].add(s.tx, root, &l, f)
	}
	for root, y := range tallies {
		y.settle()
		summaries = append(summaries, new(s.summarise(root, y, s.all)))
	}
	return summaries
}

// complete fills in what a summary leaves out. Status takes no heed of scope.
func (s *scope) complete(sum *summary, issue standing) {
	var active time.Duration
	sum.Releases = make([]string, 0, len(sum.releases))
	for _, id := range s.all.sort(sum.releases) {
		sum.Releases = append(sum.Releases, s.all.of(id).name)
		active += s.uses[id].active
	}
	sum.LagsPerHour = issues.PerHour(sum.Lags, active.Hours())
	reported := sum.releases
	if !s.whole && issue.status == issues.Resolved {
		reported = s.reportedIn(issue.id)
	}
	sum.Status = s.all.status(issue, reported)
}
