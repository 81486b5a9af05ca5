package triage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// Axis is the respect in which the two sides of a comparison differ.
type Axis string

// The axes of a comparison.
const (
	BySpeed       Axis = "speed"
	ByRelease     Axis = "release"
	ByEnvironment Axis = "environment"
	ByFile        Axis = "file"
)

// Side is one of two trees that are compared.
type Side struct {
	// Name is "slow" or "fast", a release, some settings or a file.
	Name   string
	Tree   *cct.Tree
	Builds []report.Build
}

// Comparison is a diff with what it was made of.
type Comparison struct {
	Axis      Axis
	Base, New Side
	// Measure is wall time, unless files measure something else.
	cct.Measure
	// Diff is nil if there is no baseline, and Answer is then of New alone.
	Diff   *cct.Diff
	Answer cct.Answer

	// Issue is nil for a listener and for files.
	Issue          *issues.Detail
	Concentrations []issues.Concentration
}

// Slower returns the side whose lines the Answer names.
func (c *Comparison) Slower() Side {
	if c.Answer.Gap.Delta() < 0 {
		return c.Base
	}
	return c.New
}

// Question says what to compare. With neither BaseRelease nor BaseSettings, it
// is slow against fast.
type Question struct {
	// Exactly one of Issue and Listener is set.
	Issue, Listener string
	// Scope selects the new side. The base differs from it as the next two say.
	Scope        issues.Scope
	BaseRelease  string
	BaseSettings []issues.Setting
	// Speed selects the episodes on both sides, by default all. It has no place
	// in slow against fast.
	Speed issues.Speed
}

// Axis returns the respect in which the question's sides differ.
func (q Question) Axis() Axis {
	switch {
	case q.BaseRelease != "":
		return ByRelease
	case len(q.BaseSettings) > 0:
		return ByEnvironment
	}
	return BySpeed
}

// Compare answers a question from the database.
func Compare(ctx context.Context, q issues.Querier, question Question) (*Comparison, error) {
	c := &Comparison{Axis: question.Axis(), Measure: cct.WallTime}
	suspect := ""
	if question.Issue != "" {
		var err error
		// The issue may have no lag on the new side: that is what a fix looks like.
		scope := issues.Scope{App: question.Scope.App}
		if c.Axis == BySpeed {
			scope = question.Scope
		}
		if c.Issue, err = q.Issue(ctx, question.Issue, scope); err != nil {
			return nil, err
		}
		if c.Concentrations, err = q.Concentrations(ctx, c.Issue.ID); err != nil {
			return nil, err
		}
		question.Scope.App, suspect = c.Issue.App, c.Issue.Culprit
	}
	if err := c.fetch(ctx, q, question); err != nil {
		return nil, err
	}
	c.Base.Tree, c.New.Tree = c.Base.Tree.Tidy(), c.New.Tree.Tidy()
	if c.Base.Tree.Episodes == 0 {
		c.Answer = c.New.Tree.Explain(suspect)
		return c, nil
	}
	code := cct.DifferentCode
	if len(c.Base.Builds) == 1 && len(c.New.Builds) == 1 && c.Base.Builds[0].Release == c.New.Builds[0].Release {
		code = cct.SameCode
	}
	c.Diff = cct.Compare(c.Base.Tree, c.New.Tree, code)
	c.Answer = c.Diff.Answer(suspect)
	return c, nil
}

// fetch keeps to one release where it can, so that lines are those of one
// version: the newest that has episodes on both sides.
func (c *Comparison) fetch(ctx context.Context, q issues.Querier, question Question) error {
	releases := []string{question.Scope.Release}
	if question.Scope.Release == "" {
		var err error
		if releases, err = c.candidateReleases(ctx, q, question); err != nil {
			return err
		}
	}
	for _, release := range releases {
		question.Scope.Release = release
		base, next := question.sides()
		var err error
		if c.New, err = question.fetchSide(ctx, q, next); err != nil {
			return err
		}
		if c.Base, err = question.fetchSide(ctx, q, base); err != nil {
			return err
		}
		if c.New.Tree.Episodes > 0 && c.Base.Tree.Episodes > 0 {
			break
		}
	}
	if c.New.Tree.Episodes == 0 {
		return fmt.Errorf("%w: no episodes of %s for %q", issues.ErrNotFound, cmp.Or(question.Issue, question.Listener), c.New.Name)
	}
	return nil
}

// candidateReleases lists the releases to try for the new side, newest first.
// The empty name is all of them together.
func (c *Comparison) candidateReleases(ctx context.Context, q issues.Querier, question Question) ([]string, error) {
	var releases []string
	if c.Issue != nil && c.Axis != ByRelease {
		releases = slices.Clone(c.Issue.Releases)
	} else {
		app, err := oneApp(ctx, q, question.Scope.App)
		if err != nil {
			return nil, err
		}
		for _, release := range app.Releases {
			releases = append(releases, release.Name)
		}
	}
	slices.Reverse(releases)
	if c.Axis != ByRelease {
		return append(releases, ""), nil
	}
	if len(releases) == 0 || releases[0] == question.BaseRelease {
		return nil, fmt.Errorf("%w: %s is the newest release, so name the one to compare with it", issues.ErrInvalid, question.BaseRelease)
	}
	return releases[:1], nil
}

func oneApp(ctx context.Context, q issues.Querier, name string) (issues.App, error) {
	apps, err := q.Apps(ctx)
	if err != nil {
		return issues.App{}, err
	}
	apps = slices.DeleteFunc(apps, func(app issues.App) bool { return name != "" && app.Name != name })
	switch len(apps) {
	case 0:
		return issues.App{}, fmt.Errorf("%w: app %q", issues.ErrNotFound, name)
	case 1:
		return apps[0], nil
	}
	return issues.App{}, fmt.Errorf("%w: there are %d apps, so name one", issues.ErrAmbiguous, len(apps))
}

func (q Question) sides() (base, next issues.ProfileQuery) {
	next = issues.ProfileQuery{Issue: q.Issue, Listener: q.Listener, Scope: q.Scope, Speed: cmp.Or(q.Speed, issues.SlowAndFast)}
	base = next
	base.Scope.Release = cmp.Or(q.BaseRelease, q.Scope.Release)
	if len(q.BaseSettings) > 0 {
		base.Scope.Settings = q.BaseSettings
	}
	if q.Axis() == BySpeed {
		base.Speed, next.Speed = issues.Fast, issues.Slow
	}
	return base, next
}

func (q Question) fetchSide(ctx context.Context, querier issues.Querier, query issues.ProfileQuery) (Side, error) {
	profile, err := querier.Profile(ctx, query)
	if err != nil {
		return Side{}, err
	}
	var words []string
	if q.Axis() == BySpeed {
		words = append(words, string(query.Speed))
	}
	if q.BaseRelease != "" {
		words = append(words, query.Scope.Release)
	}
	if len(q.BaseSettings) > 0 {
		for _, setting := range query.Scope.Settings {
			words = append(words, setting.String())
		}
	}
	return Side{Name: strings.Join(words, ","), Tree: profile.Tree, Builds: profile.Builds}, nil
}
