package vertical

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// stretchesOf makes each latency, in milliseconds, last a minute.
func stretchesOf(latencies []float64) []Stretch {
	stretches := make([]Stretch, len(latencies))
	for i, latency := range latencies {
		start := time.Duration(i) * time.Minute
		stretches[i] = Stretch{Start: start, End: start + time.Minute, Latency: time.Duration(latency * float64(ms))}
	}
	return stretches
}

func around(milliseconds float64, noise []float64, swing float64) []float64 {
	return pick(noise, func(x float64) float64 { return milliseconds * math.Exp(swing*x) })
}

func courseOf(noise []float64, vitals []report.Vitals) Course {
	c := Course{Stretches: stretchesOf(around(20, noise, 1))}
	for i, s := range c.Stretches {
		c.Timeline = append(c.Timeline, report.Point{At: s.End - time.Second, Vitals: vitals[i]})
	}
	return c
}

func TestShapesFindAPlantedMetric(t *testing.T) {
	for _, c := range []struct{ runs, minutes, lead int }{{1, 60, 0}, {1, 60, 1}, {4, 15, 0}} {
		checkFound(t, fmt.Sprintf("%+v", c), func(random *rand.Rand) bool {
			var courses []Course
			for range c.runs {
				noise, vitals := wander(random, c.minutes+1, 0.7), noisyVitals(random, c.minutes, 0.7)
				for i := range vitals {
					vitals[i][report.SystemIO] = amount(noise[i+c.lead] + 0.4*random.NormFloat64())
				}
				courses = append(courses, courseOf(noise[:c.minutes], vitals))
			}
			return onlyLink(Shapes(courses).Links, report.SystemIO, 1)
		})
	}
}

func TestShapesAreQuietOnNoise(t *testing.T) {
	for _, memory := range []float64{0, 0.9, 1} {
		for _, runs := range []int{1, 3} {
			checkQuiet(t, fmt.Sprint(runs, " runs, memory ", memory), Level, 200, func(random *rand.Rand) bool {
				var courses []Course
				for range runs {
					courses = append(courses, courseOf(wander(random, 40, memory), noisyVitals(random, 40, memory)))
				}
				return len(Shapes(courses).Links) > 0
			})
		}
	}
	checkQuiet(t, "both merely rise", Level, 200, func(random *rand.Rand) bool {
		noise, vitals := wander(random, 60, 0), noisyVitals(random, 60, 0)
		for i := range noise {
			noise[i] = float64(i)/20 + noise[i]/5
			vitals[i][report.Heap] = amount(float64(i)/20 + random.NormFloat64()/5)
		}
		return len(Shapes([]Course{courseOf(noise, vitals)}).Links) > 0
	})
}

func TestShortOrBareRunsHaveNoShape(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	short := courseOf(wander(random, FewestStretches-1, 0), noisyVitals(random, FewestStretches-1, 0))
	if got := Shapes([]Course{short, {Stretches: stretchesOf(make([]float64, 30))}, {}}); got.Runs != 0 || got.Links != nil {
		t.Errorf("got %+v", got)
	}
}
