package vertical

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// BenchmarkIssue analyses the most that is loaded for one issue.
func BenchmarkIssue(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	everyMetric := func(Episode) report.Vitals {
		v := report.Vitals{}
		for m := report.Elapsed; m.Info().Name != ""; m++ {
			v[m] = amount(random.NormFloat64())
		}
		return v
	}
	episodes, courses := split(random, 300, 300, everyMetric), make([]Course, 4)
	for i := range courses {
		courses[i].Stretches = stretchesOf(around(20, wander(random, MostStretches, 0.5), 1))
		for at := time.Duration(0); at < MostStretches*time.Minute; at += 10 * time.Second {
			courses[i].Timeline = append(courses[i].Timeline, report.Point{At: at, Vitals: everyMetric(Episode{})})
		}
	}
	for name, analyse := range map[string]func(){
		"contrasts": func() { Contrasts(episodes) }, "rank": func() { Rank(episodes) }, "shapes": func() { Shapes(courses) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				analyse()
			}
		})
	}
}
