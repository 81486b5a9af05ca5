package vertical

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

// curve gives a value for each moment of a run, which goes from 0 to 1.
type curve func(at float64) float64

func (c curve) times(noise []float64) []float64 {
	for i := range noise {
		noise[i] *= c(float64(i) / float64(len(noise)-1))
	}
	return noise
}

func steady(float64) float64 { return 1 }

// slowdownsAmong puts a curve first among listeners that hold steady.
func slowdownsAmong(random *rand.Rand, c curve, minutes int, memory, swing float64) []Slowdown {
	var series [][]Stretch
	for _, c := range []curve{c, steady, steady, steady, steady} {
		series = append(series, stretchesOf(c.times(around(10, wander(random, minutes, memory), swing))))
	}
	return Slowdowns(series)
}

func TestSlowdownsAreFound(t *testing.T) {
	for name, c := range map[string]curve{
		"linear":    func(at float64) float64 { return 1 + 3*at },
		"quadratic": func(at float64) float64 { return 1 + 10*at*at },
	} {
		for minutes, swing := range map[int]float64{10: 0.03, 30: 0.1, 120: 0.2} {
			checkFound(t, name, func(random *rand.Rand) bool {
				found := slowdownsAmong(random, c, minutes, 0.3, swing)
				return len(found) == 1 && found[0].Series == 0 && found[0].To > 2*found[0].From && found[0].Over == time.Duration(minutes)*time.Minute
			})
		}
	}
}

func TestSlowdownsAreQuietOnNoise(t *testing.T) {
	for _, c := range []struct {
		name          string
		curve         curve
		memory, swing float64
	}{
		{"jitter", steady, 0, 1},
		{"spells of load", steady, 0.8, 0.7},
		{"one step", func(at float64) float64 { return 1 + 4*math.Round(at) }, 0, 0.1},
		{"warming up", func(at float64) float64 { return 5 - 4*at }, 0, 0.1},
		{"too slight", func(at float64) float64 { return 1 + at/4 }, 0, 0.01},
		{"too quick to feel", func(at float64) float64 { return 0.01 + at/10 }, 0, 0.01},
	} {
		for _, minutes := range []int{12, 60} {
			checkQuiet(t, c.name, TrendLevel, 500, func(random *rand.Rand) bool {
				return len(slowdownsAmong(random, c.curve, minutes, c.memory, c.swing)) > 0
			})
		}
	}
}

// A random walk has no level to return to, so one that went up did get slower.
// It is held to the laxer level.
func TestSlowdownsAreRareInRandomWalks(t *testing.T) {
	for _, minutes := range []int{12, 60} {
		checkQuiet(t, "a random walk", Level, 500, func(random *rand.Rand) bool {
			return len(slowdownsAmong(random, steady, minutes, 1, 1)) > 0
		})
	}
}

// holdingOf takes megabytes. Like the monitor, it skips what has hardly changed.
func holdingOf(megabytes []float64) Holding {
	h := Holding{End: time.Duration(len(megabytes)-1) * time.Minute}
	last := math.Inf(-1)
	for i, size := range megabytes {
		if math.Abs(size-last) > size/20 {
			h.Sizes, last = append(h.Sizes, Size{time.Duration(i) * time.Minute, int64(size * (1 << 20))}), size
		}
	}
	return h
}

func grows(random *rand.Rand, c curve, memory, swing float64) []Growth {
	return Growths([]Holding{holdingOf(c.times(around(100, wander(random, 60, memory), swing))), {}})
}

func TestGrowthIsFound(t *testing.T) {
	for name, c := range map[string]curve{
		"linear":            func(at float64) float64 { return 0.05 + at },
		"on a large base":   func(at float64) float64 { return 1 + at },
		"a slice regrowing": func(at float64) float64 { return math.Pow(1.25, math.Ceil(math.Log(0.02+at)/math.Log(1.25))) },
	} {
		checkFound(t, name, func(random *rand.Rand) bool {
			found := grows(random, c, 0, 0.01)
			return len(found) == 1 && found[0].Series == 0 && found[0].To > found[0].From+80<<20
		})
	}
}

// Live memory is known only after a collection, and a quiet app has few.
func TestGrowthIsFoundFromFewCollections(t *testing.T) {
	for length, want := range map[time.Duration]int{shortestGrowth / 2: 0, 2 * shortestGrowth: 1} {
		h := Holding{End: length}
		for i, percent := range []int64{3, 8, 18, 30, 52, 74, 96} {
			h.Sizes = append(h.Sizes, Size{length / 100 * time.Duration(percent), (percent + int64(i%2)) << 20})
		}
		if got := Growths([]Holding{h}); len(got) != want {
			t.Errorf("in %v: %v, want %d", length, got, want)
		}
	}
}

func TestGrowthIsQuietOnWhatIsBounded(t *testing.T) {
	sawtooth := func(teeth float64) curve { return func(at float64) float64 { return 0.05 + math.Mod(at*teeth, 1) } }
	for name, c := range map[string]curve{
		"a cache that fills":       func(at float64) float64 { return 0.01 + min(at, 0.7) },
		"a cache that fills early": func(at float64) float64 { return 0.01 + min(at, 0.2) },
		"a cache that saturates":   func(at float64) float64 { return 1.01 - math.Exp(-3*at) },
		"a sawtooth":               sawtooth(4.9),
		"two teeth":                sawtooth(1.95),
		"a tooth and a bit":        sawtooth(1.2),
		"too little":               func(at float64) float64 { return 0.001 + at/20 },
	} {
		checkQuiet(t, name, TrendLevel, 100, func(random *rand.Rand) bool { return len(grows(random, c, 0, 0.01)) > 0 })
	}
	for name, memory := range map[string]float64{"jitter": 0, "a random walk": 1} {
		checkQuiet(t, name, TrendLevel, 1000, func(random *rand.Rand) bool { return len(grows(random, steady, memory, 0.5)) > 0 })
	}
}

func TestModestGrowthGetsTimeToLevelOff(t *testing.T) {
	for length, want := range map[time.Duration]int{fillingTime / 2: 0, 2 * fillingTime: 1} {
		h := Holding{End: length}
		for step := range int64(10) {
			h.Sizes = append(h.Sizes, Size{length / 10 * time.Duration(step), (2*step + 1) << 20})
		}
		if got := Growths([]Holding{h}); len(got) != want {
			t.Errorf("in %v: %v, want %d", length, got, want)
		}
	}
}
