package store

import (
	"context"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
)

// Concentrations implements issues.Querier.
func (db *DB) Concentrations(ctx context.Context, id string) ([]issues.Concentration, error) {
	return read(ctx, db, func(t *tx) []issues.Concentration {
		issue := t.find(id)
		type seat struct{ settings, install int64 }
		var key seat
		lags := map[seat]int64{}
		var n int64
		for range t.rows(into{&key.settings, &key.install, &n}, `
			SELECT r.settings, r.install, count(*) FROM lags l CROSS JOIN runs r ON r.id = l.run
			WHERE l.site`+inList+` GROUP BY 1, 2`, list(t.siteIndex().under(issue.id))) {
			lags[key] = n
		}

		// Releases without the issue say nothing about where it happens.
		var environments []issues.Environment
		var active time.Duration
		previous := int64(-1)
		for range t.rows(into{&key.settings, &key.install, &active}, `
			SELECT settings, install, sum(active) FROM runs WHERE +release`+inList+` GROUP BY 1, 2 ORDER BY 1, 2`, list(t.reportedIn(issue.id))) {
			if key.settings != previous {
				environments, previous = append(environments, issues.Environment{Settings: document[[]issues.Setting](t, key.settings)}), key.settings
			}
			e := &environments[len(environments)-1]
			e.Users = append(e.Users, issues.User{ID: key.install, Hours: active.Hours(), Lags: lags[key]})
		}
		return issues.Concentrate(environments)
	})
}
