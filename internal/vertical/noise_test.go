package vertical

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

const ms = time.Millisecond

// levels are the metrics that noise is put in.
var levels = []report.Metric{
	report.Heap, report.Goroutines, report.ProcessMemory, report.SystemBusy, report.OthersBusy, report.SystemIOWait,
	report.SystemSteal, report.SystemLoad, report.SystemMemoryFree, report.SystemSwapping,
}

// wander is noise of variance 1 that keeps a share of its last value. With a
// memory of 1 it is a random walk.
func wander(random *rand.Rand, n int, memory float64) []float64 {
	step := max(math.Sqrt(1-memory*memory), 0.2)
	values, x := make([]float64, n), random.NormFloat64()
	for i := range values {
		x = memory*x + step*random.NormFloat64()
		values[i] = x
	}
	return values
}

// amount turns noise into a value that swings widely enough to matter.
func amount(noise float64) int64 { return int64(1e9 * math.Exp(noise)) }

// noisyVitals returns n readings of metrics that have nothing to do with anything.
func noisyVitals(random *rand.Rand, n int, memory float64) []report.Vitals {
	all := make([]report.Vitals, n)
	for i := range all {
		all[i] = report.Vitals{}
	}
	for _, m := range levels {
		for i, x := range wander(random, n, memory) {
			all[i][m] = amount(x)
		}
	}
	return all
}

// share runs seeded trials, and returns the share in which something was found.
func share(trials int, found func(*rand.Rand) bool) float64 {
	hits := 0
	for seed := range trials {
		if found(rand.New(rand.NewPCG(uint64(seed), 7))) {
			hits++
		}
	}
	return float64(hits) / float64(trials)
}

func checkQuiet(t *testing.T, name string, level float64, trials int, found func(*rand.Rand) bool) {
	t.Helper()
	got := share(trials, found)
	t.Logf("%s: false alarms in %.1f%% of %d trials", name, 100*got, trials)
	if got > level {
		t.Errorf("%s: false alarms in %.1f%% of trials, want at most %.0f%%", name, 100*got, 100*level)
	}
}

func checkFound(t *testing.T, name string, found func(*rand.Rand) bool) {
	t.Helper()
	got := share(50, found)
	t.Logf("%s: found in %.0f%% of trials", name, 100*got)
	if got < 0.8 {
		t.Errorf("%s: found in %.0f%% of trials, want 80%%", name, 100*got)
	}
}

func onlyLink(links []Link, m report.Metric, sign float64) bool {
	return len(links) > 0 && links[0].Metric == m && links[0].Correlation*sign > 0
}
