package appgen

import (
	"math"
	"slices"
	"time"

	"github.com/lagmon/lagmon/bench/grouping/appgen/rig"
)

// NoCause is the cause of an episode that is meant to be fast.
const NoCause = -1

// Episode is a cue, with what the app is not told: why it is slow.
type Episode struct {
	rig.Cue
	// Cause is a position in App.Causes, or NoCause.
	Cause int
	// Slots are the loops of Cause, and Usual is the budget of all the loops
	// that are no slower than in a fast episode.
	Slots  []rig.Slot    `json:",omitempty"`
	Usual  time.Duration `json:",omitempty"`
	Traits []Trait       `json:",omitempty"`
}

// leastFast is the fewest fast episodes that a handler has in a release, if it has any.
const leastFast = 8

// Script returns the episodes of one release in random order: at least the
// given number of lags, and fast episodes of the same handlers.
func (a *App) Script(release, lags int) []Episode {
	d := newDice(a.seed, uint64(1+release))
	active := slices.DeleteFunc(slices.Clone(a.causes), func(c *cause) bool { return release < c.first || release > c.last })
	var weights float64
	for _, c := range active {
		weights += c.weight
	}

	var script []Episode
	lagsOf := map[*handler]int{}
	for _, c := range active {
		for i := range max(len(c.handlers), int(math.Ceil(float64(lags)*c.weight/weights))) {
			h := c.handlers[(i+release)%len(c.handlers)]
			rivals := slices.DeleteFunc(slices.Clone(h.causes), func(r *cause) bool { return r == c || !slices.Contains(active, r) })
			script = append(script, slowEpisode(d, h, c, rivals))
			lagsOf[h]++
		}
	}
	for _, h := range a.handlers {
		if h.has(AlwaysSlow) {
			continue
		}
		for range max(leastFast, lagsOf[h]) {
			script = append(script, fastEpisode(d, h))
		}
	}
	return shuffled(d, script)
}

func fastEpisode(d dice, h *handler) Episode {
	cue := rig.Cue{Trigger: h.trigger, Depth: 1 + d.IntN(12), Budgets: map[rig.Slot]time.Duration{}}
	for _, l := range h.steady {
		cue.Budgets[l.slot] = scaled(l.cost, d.between(0.85, 1.15))
	}
	for _, c := range h.causes {
		if c.usual > 0 {
			spread(d, cue, c, scaled(c.usual, d.between(0.5, 1.5)))
		}
	}
	return Episode{Cue: cue, Cause: NoCause}
}

// slowEpisode makes c slow, and now and then one of its rivals too, but less so.
func slowEpisode(d dice, h *handler, c *cause, rivals []*cause) Episode {
	e := fastEpisode(d, h)
	e.Cause, e.Traits = c.number, slices.DeleteFunc(slices.Clone(h.traits), c.has)
	for _, p := range c.parts {
		e.Slots = append(e.Slots, p.slot)
		delete(e.Budgets, p.slot)
	}
	for _, budget := range e.Budgets {
		e.Usual += budget
	}
	// Most lags are just over the threshold, where they have fewest samples.
	latency := scaled(time.Millisecond, 108+22*d.ExpFloat64())
	extra := max(latency-e.Usual, 45*time.Millisecond)
	if len(rivals) > 0 && !h.has(HeavySteady) && d.chance(0.2) {
		minor := scaled(extra, d.between(0.18, 0.33))
		spread(d, e.Cue, pick(d, rivals), minor)
		extra -= minor
		e.Traits = append(e.Traits, Mixed)
	}
	spread(d, e.Cue, c, extra)
	return e
}

// spread adds time to a cause's loops, in shares that vary with the episode.
func spread(d dice, cue rig.Cue, c *cause, total time.Duration) {
	shares, sum := make([]float64, len(c.parts)), 0.0
	for i, p := range c.parts {
		shares[i] = p.share * d.between(0.75, 1.25)
		sum += shares[i]
	}
	for i, p := range c.parts {
		cue.Budgets[p.slot] += scaled(total, shares[i]/sum)
	}
}

func scaled(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }
