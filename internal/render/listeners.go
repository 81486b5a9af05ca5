package render

import (
	"strconv"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
)

// Listeners writes each app's latency profile.
func Listeners(t *Terminal, profiles []issues.ListenerProfile) {
	if len(profiles) == 0 {
		t.paragraph(plain("No run has reported in that selection. " + howToReport))
	}
	for _, p := range profiles {
		t.heading(plainf("%s: %s in %s of use", p.App, count(p.Episodes.Count(), "episode"), hours(p.Hours)))
		rows := table{columns: []column{
			{"CALLS", number}, {"P50", number}, {"P95", number}, {"MAX", number},
			{"SELF P50", number}, {"P95", number}, {"MAX", number}, {"LISTENER (TIMES IN MS)", wraps},
		}}
		for _, l := range p.Listeners {
			name := sourceOf(l.Source)
			if !l.Own {
				name = name.in(normal)
			}
			rows.add(plain(thousands(l.Count)), latency(l.Inclusive.P50), latency(l.Inclusive.P95), latency(l.Inclusive.Max),
				latency(l.Exclusive.P50), latency(l.Exclusive.P95), latency(l.Exclusive.Max), name)
		}
		t.table(rows)
		t.table(rateTable(p))
		if p.Dropped > 0 {
			t.paragraph(plainf("The monitor had no room to record %s.", count(p.Dropped, "lag")))
		}
	}
}

// latency marks what a user would notice.
func latency(m issues.Millis) text {
	digits := figure(float64(m))
	if m < 1 {
		digits = strconv.FormatFloat(float64(m), 'f', 2, 64)
	}
	if m >= 100 {
		return worse.of(digits)
	}
	return plain(digits)
}

func hours(h float64) string { return duration(time.Duration(h * float64(time.Hour))) }

func rateTable(p issues.ListenerProfile) table {
	t := table{columns: []column{{"LONGER THAN", number}, {"EPISODES", number}, {"PER HOUR OF USE", number}}}
	for _, rate := range p.Longer {
		perHour := "-"
		if p.Hours > 0 {
			perHour = figure(rate.PerHour)
		}
		t.add(millis(rate.Than), plain(thousands(rate.Episodes)), plain(perHour))
	}
	return t
}
