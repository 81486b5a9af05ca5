package vertical

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// episodesOf makes about a fifth of the episodes lags, where the noise is high.
func episodesOf(noise []float64, vitals []report.Vitals) []Episode {
	episodes := make([]Episode, len(noise))
	for i, x := range noise {
		latency := time.Duration(float64(30*ms) * math.Exp(1.5*x))
		episodes[i] = Episode{At: time.Duration(i) * time.Second, Latency: latency, Lag: latency >= 100*ms, Vitals: vitals[i]}
	}
	return episodes
}

// split returns lags spread among fast episodes, with vitals of their own.
func split(random *rand.Rand, lags, fast int, vitals func(e Episode) report.Vitals) []Episode {
	episodes := make([]Episode, lags+fast)
	for i, slot := range random.Perm(len(episodes)) {
		e := Episode{At: time.Duration(slot) * time.Second, Latency: time.Duration((2 + 6*random.Float64()) * float64(ms)), Lag: i < lags}
		if e.Lag {
			e.Latency *= 60
		}
		e.Vitals = vitals(e)
		episodes[i] = e
	}
	return episodes
}

func TestRankFindsAPlantedMetric(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		checkFound(t, fmt.Sprint("sign ", sign), func(random *rand.Rand) bool {
			noise, vitals := wander(random, 120, 0.5), noisyVitals(random, 120, 0.5)
			for i, x := range noise {
				vitals[i][report.SystemIO] = amount(sign*x + 0.7*random.NormFloat64())
			}
			return onlyLink(Rank(episodesOf(noise, vitals)).Links, report.SystemIO, sign)
		})
	}
}

func TestRankIsQuietOnNoise(t *testing.T) {
	for _, memory := range []float64{0, 0.9, 1} {
		checkQuiet(t, fmt.Sprint("memory ", memory), Level, 300, func(random *rand.Rand) bool {
			return len(Rank(episodesOf(wander(random, 100, memory), noisyVitals(random, 100, memory))).Links) > 0
		})
	}
	checkQuiet(t, "a few unlike machines", Level, 300, func(random *rand.Rand) bool {
		const runs, each = 6, 20
		var episodes []Episode
		for run, machine := range noisyVitals(random, runs, 0) {
			pace := random.NormFloat64()
			noise := pick(wander(random, each, 0), func(x float64) float64 { return pace + x/2 })
			for _, e := range episodesOf(noise, slices.Repeat([]report.Vitals{machine}, each)) {
				e.Run = strconv.Itoa(run)
				episodes = append(episodes, e)
			}
		}
		return len(Rank(episodes).Links) > 0
	})
}

func TestTotalsDoNotWinByAddingUp(t *testing.T) {
	checkQuiet(t, "steady rates", Level, 200, func(random *rand.Rand) bool {
		episodes := split(random, 30, 60, func(e Episode) report.Vitals {
			var cycles int64
			for at := random.ExpFloat64(); at < 8*e.Latency.Seconds(); at += random.ExpFloat64() {
				cycles++
			}
			return report.Vitals{
				report.Elapsed: int64(e.Latency), report.ThreadCPU: int64(float64(e.Latency) * (0.9 + random.Float64()/10)),
				report.GCCycles: cycles, report.GCPause: cycles * 80_000, report.ThreadSwitches: 3,
			}
		})
		return len(Rank(episodes).Links)+len(Contrasts(episodes)) > 0
	})
	checkFound(t, "a rate that rises", func(random *rand.Rand) bool {
		return onlyLink(Rank(split(random, 12, 60, func(e Episode) report.Vitals {
			rate := 20e6 * (1 + random.Float64())
			if e.Lag {
				rate *= 30
			}
			return report.Vitals{report.Allocated: int64(rate * e.Latency.Seconds()), report.ThreadCPU: int64(e.Latency)}
		})).Links, report.Allocated, 1)
	})
}

func TestThinCountersAreLeftOut(t *testing.T) {
	for coverage, want := range map[int64]int{report.MinCounterCoverage - 1: 0, report.MinCounterCoverage: 1} {
		episodes := split(rand.New(rand.NewPCG(1, 1)), 20, 40, func(e Episode) report.Vitals {
			return report.Vitals{report.CounterCoverage: coverage, report.CacheMisses: int64(math.Pow(float64(e.Latency/ms), 3))}
		})
		if links, contrasts := Rank(episodes).Links, Contrasts(episodes); len(links) != want || len(contrasts) != want {
			t.Errorf("coverage %d: %v and %v, want %d of each", coverage, links, contrasts, want)
		}
	}
}

func TestMoreLagsWouldBeEnough(t *testing.T) {
	rank := func(random *rand.Rand, lags, fast int) Ranking {
		return Rank(split(random, lags, fast, func(e Episode) report.Vitals {
			v := noisyVitals(random, 1, 0)[0]
			v[report.SystemIO] = int64(e.Latency) * 100
			if !e.Lag {
				v[report.SystemIO] = 0
			}
			return v
		}))
	}
	for _, fast := range []int{0, 100} {
		checkFound(t, fmt.Sprint(fast, " fast episodes"), func(random *rand.Rand) bool {
			few := rank(random, 1, fast)
			return len(few.Links) == 0 && few.MoreLags > 0 && onlyLink(rank(random, 1+few.MoreLags, fast).Links, report.SystemIO, 1)
		})
	}
}

func TestContrastsDescribeOneLag(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	got := Contrasts(split(random, 1, 20, func(e Episode) report.Vitals {
		v := report.Vitals{report.ThreadCPU: int64(e.Latency), report.OthersBusy: 50, report.Heap: 90<<20 + random.Int64N(1<<20), 9999: int64(e.Latency)}
		if e.Lag {
			v[report.ThreadCPU], v[report.OthersBusy], v[report.Heap] = 0, 900, 95<<20
		}
		return v
	}))
	if len(got) != 2 || got[0].Metric != report.ThreadCPU || got[0].Slow != 0 || got[1] != (Contrast{report.OthersBusy, 50, 900}) {
		t.Errorf("got %v", got)
	}
}
