package render

import (
	"github.com/lagmon/lagmon/internal/triage"
	"github.com/lagmon/lagmon/internal/vertical"
)

type vitalsJSON struct {
	Lags      int `json:"lags"`
	Fast      int `json:"fast_episodes"`
	Metrics   int `json:"metrics"`
	MoreLags  int `json:"more_lags_needed"`
	Untrusted int `json:"untrusted_counters"`
	ShapeRuns int `json:"shape_runs"`

	Differ  []metricJSON `json:"differ"`
	ByRank  []metricJSON `json:"by_rank"`
	ByShape []metricJSON `json:"by_shape"`
}

type metricJSON struct {
	Metric      string  `json:"metric"`
	Unit        string  `json:"unit"`
	Fast        float64 `json:"fast"`
	Slow        float64 `json:"slow"`
	Correlation float64 `json:"correlation,omitempty"`
	P           float64 `json:"p,omitempty"`
}

func newVitalsJSON(v triage.Vitals) vitalsJSON {
	var differ []vertical.Link
	for _, c := range v.Contrasts {
		differ = append(differ, vertical.Link{Metric: c.Metric, Fast: c.Fast, Slow: c.Slow})
	}
	r := v.Ranking
	return vitalsJSON{r.Lags, r.Fast, r.Metrics, r.MoreLags, v.Untrusted, v.Likeness.Runs, metricsJSON(differ), metricsJSON(r.Links), metricsJSON(v.Likeness.Links)}
}

func metricsJSON(links []vertical.Link) []metricJSON {
	out := []metricJSON{}
	for _, l := range links {
		info := l.Metric.Info()
		unit := string(info.Unit)
		if info.Total {
			unit += "/s"
		}
		out = append(out, metricJSON{info.Name, unit, l.Fast, l.Slow, l.Correlation, l.P})
	}
	return out
}
