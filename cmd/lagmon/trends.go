package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/render"
	"github.com/lagmon/lagmon/internal/triage"
)

func trendsCommand(g *globals) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trends",
		Short: "List what gets slower, and whose memory grows, as the app runs",
		Long: `Trends reads the longest runs, and lists the listeners whose latency keeps
rising within a run and the lines whose live memory keeps growing. A cache that
fills and levels off is not listed, nor memory that is let go now and then.`,
		Example: `  lagmon trends
  lagmon trends --release v1.4.0 --runs 200 --json`,
		Args: needs(0, 0, "no arguments"),
	}
	runs := triage.TrendRuns
	scope, asJSON := g.addScopeFlags(cmd), addJSONFlag(cmd)
	cmd.Flags().Var(single(&runs, positive), "runs", "read the longest `n` runs")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return g.query(cmd, func(ctx context.Context, q issues.Querier) error {
			trends, err := triage.FindTrends(ctx, q, scope(), runs)
			if err != nil {
				return err
			}
			if *asJSON {
				return render.JSON(cmd.OutOrStdout(), trends)
			}
			apps, err := q.Apps(ctx)
			if err != nil {
				return err
			}
			t := g.terminal(cmd)
			render.Trends(t, trends, apps)
			return t.Err()
		})
	}
	return cmd
}

// noticeTrends mentions each app's trends, with the flags that list them.
func noticeTrends(ctx context.Context, t *render.Terminal, q issues.Querier, scope issues.Scope, apps []issues.App) error {
	for _, current := range triage.Current(scope, apps) {
		trends, err := triage.Glance(ctx, q, current)
		if err != nil {
			return err
		}
		var flags string
		if len(apps) > 1 {
			flags = " --app " + shellWord(current.App)
		}
		if current.Release != "" && (len(apps) > 1 || len(apps[0].Releases) > 1) {
			flags += " --release " + shellWord(current.Release)
		}
		render.TrendNotice(t, trends, flags)
	}
	return nil
}
