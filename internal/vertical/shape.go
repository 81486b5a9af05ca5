package vertical

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Stretch is a listener's latency over one part of a run.
type Stretch struct {
	Start, End time.Duration
	Latency    time.Duration
}

// Course is how one run went. Both lists are in time order.
type Course struct {
	Stretches []Stretch
	Timeline  []report.Point
}

// Likeness is the outcome of Shapes.
type Likeness struct {
	// Links are the significant metrics, the closest first.
	Links []Link
	// Runs and Stretches count what was compared.
	Runs, Stretches int
}

const (
	// FewestStretches is the shortest course that has a shape.
	FewestStretches = 8
	// MostStretches are used of a course, the latest, or of a series, evenly spaced.
	MostStretches = 120
	shuffles      = 399
	// leads are the alignments tried: together, and the metric a stretch ahead.
	leads = 2
)

// Shapes finds the metrics that rise and fall with latency over the runs, by
// normalised cross-correlation. Chance is what the closest metric reaches when
// each run's latency is shifted round in time, forwards or reversed. That keeps
// every series' own rhythm, and allows for the number of metrics.
func Shapes(courses []Course) Likeness {
	var runs []outline
	var l Likeness
	for _, c := range courses {
		if o, found := outlineOf(c); found {
			runs = append(runs, o)
			l.Runs, l.Stretches = l.Runs+1, l.Stretches+len(o.latency)
		}
	}
	tracks := map[report.Metric][]track{}
	for i, run := range runs {
		// A metric must be known in every stretch, and so in the first.
		for _, m := range metricsIn(run.during[0], func(p report.Point) report.Vitals { return p.Vitals }) {
			if t, found := run.track(m); found {
				t.run = i
				tracks[m] = append(tracks[m], t)
			}
		}
	}
	chance := closestByChance(runs, tracks)
	for m, each := range tracks {
		score, correlation := likeness(each, make([]shift, len(runs)))
		asClose := 1
		for _, other := range chance {
			if other >= score-1e-9 {
				asClose++
			}
		}
		link := Link{Metric: m, Correlation: correlation, P: float64(asClose) / (shuffles + 1)}
		link.Fast, link.Slow = median(pick(each, func(t track) float64 { return t.fast })), median(pick(each, func(t track) float64 { return t.slow }))
		if link.P <= Level && link.matters() {
			l.Links = append(l.Links, link)
		}
	}
	slices.SortFunc(l.Links, func(a, b Link) int { return int(a.Metric) - int(b.Metric) })
	sortLinks(l.Links)
	return l
}

// shift moves a run's latency against its metrics.
type shift struct {
	steps    int
	reversed bool
}

func closestByChance(runs []outline, tracks map[report.Metric][]track) []float64 {
	random := rand.New(rand.NewPCG(1, 2))
	closest, shifts := make([]float64, shuffles), make([]shift, len(runs))
	for i := range closest {
		for r, run := range runs {
			shifts[r] = shift{random.IntN(len(run.changes)), random.IntN(2) == 1}
		}
		for _, each := range tracks {
			score, _ := likeness(each, shifts)
			closest[i] = max(closest[i], score)
		}
	}
	return closest
}

// likeness returns a metric's correlation over all runs at its best lead, and
// that as a score by which metrics known for more or less time compare.
func likeness(tracks []track, shifts []shift) (score, correlation float64) {
	for lead := range leads {
		var total, steps float64
		for _, t := range tracks {
			s, table := shifts[t.run], t.forwards
			if s.reversed {
				table = t.reversed
			}
			total += table[(s.steps+lead)%len(table)] * float64(len(table))
			steps += float64(len(table))
		}
		if z := math.Abs(total) / math.Sqrt(steps); z > score {
			score, correlation = z, total/steps
		}
	}
	return score, correlation
}
