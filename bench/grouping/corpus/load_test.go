package corpus

import (
	"testing"
	"time"

	"github.com/lagmon/lagmon/bench/grouping/appgen"
	"github.com/lagmon/lagmon/bench/grouping/appgen/rig"
	"github.com/lagmon/lagmon/internal/report"
	"github.com/lagmon/lagmon/internal/weave/weavetest"
)

func TestLabelsFollowTheClocks(t *testing.T) {
	const ms = time.Millisecond
	started := time.Unix(1e9, 0)
	episode := func(cause int, from, to, usual, own time.Duration) played {
		return played{
			appgen.Episode{Cause: cause, Slots: []rig.Slot{7}, Usual: usual},
			rig.Outcome{Start: started.Add(from), End: started.Add(to), Spent: map[rig.Slot]time.Duration{7: own}},
		}
	}
	log := []played{
		episode(appgen.NoCause, 1000*ms, 1010*ms, 0, 0),
		episode(1, 1010*ms, 1130*ms, 70*ms, 48*ms), // mostly steady work
		episode(appgen.NoCause, 1130*ms, 1280*ms, 0, 0),
		episode(0, 1280*ms, 1580*ms, 10*ms, 110*ms), // stalled elsewhere
		episode(0, 1580*ms, 1700*ms, 10*ms, 110*ms), // in no report
	}
	recorded := &weavetest.Report{Run: report.Run{Started: started}, Lags: []*report.Lag{
		{ID: 1, Handling: 1000 * ms},                  // start-up
		{ID: 2, Start: 1007 * ms, Handling: 120 * ms}, // by a clock that is 3 ms off
		{ID: 3, Start: 1130 * ms, Handling: 150 * ms},
		{ID: 4, Start: 1280 * ms, Handling: 300 * ms},
	}}
	causes := []*Cause{{}, {}}

	var c Corpus
	c.label(recorded, log, report.ID{}, 0, causes)
	if len(c.Lags) != 1 || c.Lags[0].Ref.ID != 2 || c.Lags[0].Cause != causes[1] {
		t.Errorf("labelled %+v, want only lag 2, with the second cause", c.Lags)
	}
	if want := (Tally{Fast: 1, Accidental: 2, Drowned: 1, Missed: 1, Runs: 1, CutShort: 1}); c.Tally != want {
		t.Errorf("got %+v, want %+v", c.Tally, want)
	}
}

func TestIsCulprit(t *testing.T) {
	named := &Cause{Cause: appgen.Cause{Culprit: [...]string{"main.Load", "main.Load", "main.Load", "main.Load"}}}
	closure := &Cause{Cause: appgen.Cause{Culprit: [...]string{"main.F.func1", "main.F.func2", "main.F.func2", "main.F.func3"}}}
	for _, c := range []struct {
		cause    *Cause
		function string
		want     bool
	}{
		{named, "main.Load", true},
		{named, "main.Load.func1", true},
		{named, "main.Load.(*T).Inlined.func2", true},
		{named, "main.LoadAll", false},
		{named, "", false},
		{closure, "main.F.func3", true},
		{closure, "main.F.func1.1", true},
		{closure, "main.F.func11", false},
		{closure, "main.F", false},
	} {
		if got := c.cause.IsCulprit(c.function); got != c.want {
			t.Errorf("%q for %s: got %v", c.function, c.cause.Culprit[0], got)
		}
	}
}
