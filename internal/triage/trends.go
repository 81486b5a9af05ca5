package triage

import (
	"context"
	"slices"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/vertical"
)

// Trends is what got worse as runs went on. Scripts rely on its JSON names.
type Trends struct {
	// Runs were read, and LongEnough of them could have shown a trend.
	Runs       int `json:"runs"`
	LongEnough int `json:"long_enough"`
	// Both lists have the largest rise first.
	Slowdowns []Slowdown `json:"slowdowns"`
	Growths   []Growth   `json:"growths"`
}

// Sighting is the run in which a trend was steepest.
type Sighting struct {
	App     string        `json:"app"`
	Release string        `json:"release"`
	Run     string        `json:"run"`
	Over    issues.Millis `json:"over_ms"`
	P       float64       `json:"p"`
	// Runs counts all the runs that had the trend.
	Runs int `json:"runs"`
}

// Slowdown is a listener that gets slower.
type Slowdown struct {
	report.Source
	From issues.Millis `json:"from_ms"`
	To   issues.Millis `json:"to_ms"`
	Sighting
}

// Growth is a line whose allocations stay alive and keep adding up.
type Growth struct {
	Site   report.Frame `json:"site"`
	Callee string       `json:"callee,omitempty"`
	// Stack is innermost first.
	Stack []report.Frame `json:"stack"`
	From  int64          `json:"from_bytes"`
	To    int64          `json:"to_bytes"`
	Sighting
}

// How many of the longest runs FindTrends usually reads, and Glance does, and how
// many stretches of each.
const (
	TrendRuns, trendStretches   = 50, 240
	glanceRuns, glanceStretches = 3, 48
)

// FindTrends reads the longest runs in scope.
func FindTrends(ctx context.Context, h issues.Historian, scope issues.Scope, runs int) (*Trends, error) {
	return trendsIn(ctx, h, scope, runs, trendStretches)
}

func trendsIn(ctx context.Context, h issues.Historian, scope issues.Scope, runs, stretches int) (*Trends, error) {
	histories, err := h.Histories(ctx, issues.HistoryQuery{Scope: scope, Limit: runs, Spread: stretches, Heap: true, Listeners: true})
	if err != nil {
		return nil, err
	}
	t := &Trends{Runs: len(histories), Slowdowns: slowdownsIn(histories), Growths: growthsIn(histories)}
	for _, history := range histories {
		if len(history.Stretches) >= vertical.FewestStretches {
			t.LongEnough++
		}
	}
	return t, nil
}

// Glance is a FindTrends that is quick enough to run unasked.
func Glance(ctx context.Context, h issues.Historian, scope issues.Scope) (*Trends, error) {
	t, err := trendsIn(ctx, h, scope, glanceRuns, glanceStretches)
	if err != nil || t.Runs < glanceRuns {
		return t, err
	}
	// The full listing allows for more runs, and should confirm what is said here.
	const level = vertical.TrendLevel * glanceRuns / TrendRuns
	t.Slowdowns = slices.DeleteFunc(t.Slowdowns, func(s Slowdown) bool { return s.P > level })
	t.Growths = slices.DeleteFunc(t.Growths, func(g Growth) bool { return g.P > level })
	return t, nil
}

// Current splits a scope by app. Unless it names runs or a release, each part is
// the app's newest release, so that a trend is no longer news once it is fixed.
func Current(scope issues.Scope, apps []issues.App) []issues.Scope {
	var scopes []issues.Scope
	for _, app := range apps {
		inScope := func(r issues.Release) bool { return scope.Release == "" || r.Name == scope.Release }
		if scope.App != "" && scope.App != app.Name || !slices.ContainsFunc(app.Releases, inScope) {
			continue
		}
		part := scope
		part.App = app.Name
		if scope.Release == "" && len(scope.Runs) == 0 {
			part.Release = app.Releases[len(app.Releases)-1].Name
		}
		scopes = append(scopes, part)
	}
	return scopes
}
