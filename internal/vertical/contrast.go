package vertical

import "github.com/lagmon/lagmon/internal/report"

// Contrast is a metric's typical value in fast episodes and in lags. A total is
// given per second.
type Contrast struct {
	Metric     report.Metric
	Fast, Slow float64
}

// fewestFast is how many fast episodes it takes to know what is usual.
const fewestFast = 5

// Contrasts lists the metrics in which a typical lag lies outside nine in ten
// of the fast episodes. It describes, and so works for a single lag; Rank tests.
func Contrasts(episodes []Episode) []Contrast {
	lags, fastOnes := bySpeed(episodes)
	var found []Contrast
	for _, m := range metricsIn(lags, Episode.vitals) {
		fast, slow := readingsOf(m, fastOnes), readingsOf(m, lags)
		if len(fast) < fewestFast || len(slow) == 0 {
			continue
		}
		c := Contrast{m, typical(m, fast), typical(m, slow)}
		usual, middle := pick(fast, reading.value), median(pick(slow, reading.value))
		above := c.Slow > c.Fast && middle > quantile(usual, 0.95) && (!m.Info().Total || outpaces(m, fast, slow))
		// Of the rates that fall, only this one is news: the UI was not computing.
		below := c.Slow < c.Fast && middle < quantile(usual, 0.05) && (!m.Info().Total || m == report.ThreadCPU)
		if (above || below) && matters(m, c.Fast, c.Slow) {
			found = append(found, c)
		}
	}
	return found
}

func readingsOf(m report.Metric, episodes []Episode) []reading {
	var readings []reading
	for _, o := range observe(m, episodes) {
		readings = append(readings, o.reading)
	}
	return readings
}
