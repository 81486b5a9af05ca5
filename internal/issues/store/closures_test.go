package store

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// button is ten fast clicks on a closure, which is declared on ten times its number.
func button(number, millis int, calls string) *report.Usage {
	usage := fast(busy(millis, fmt.Sprintf("main.ui.func%d %s", number, calls)))
	usage.Timings[0].File, usage.Timings[0].Line = "main/ui.go", 10*number
	return usage
}

func (r *rig) listeners() issues.ListenerProfile {
	profiles, err := r.Listeners(r.Context(), issues.Scope{})
	check(r, err)
	return profiles[0]
}

func (r *rig) listenerRows() (rows []string) {
	for _, l := range r.listeners().Listeners {
		rows = append(rows, fmt.Sprintf("%s %s:%d %d %s", l.Listener, l.File, l.Line, l.Count, l.Release))
	}
	slices.Sort(rows)
	return rows
}

func TestRenumberedListenersAreFollowed(t *testing.T) {
	r := newRig(t)
	r.play(session{}, button(1, 2, "main.save"), button(2, 4, ""), button(3, 6, "main.count"), slow(busy(400, "main.ui.func2 lib.io/zip.Pack")))
	r.play(session{release: "v1.1.0", day: 1}, button(1, 8, "main.about"), button(2, 2, "main.save"), button(3, 10, ""), button(4, 6, "main.count"))
	equal(t, "rows", r.listenerRows(), []string{
		"main.ui.func1 main/ui.go:10 10 ", "main.ui.func2 main/ui.go:20 20 ", "main.ui.func3 main/ui.go:30 20 ", "main.ui.func4 main/ui.go:40 20 ",
	})
	before, after := issues.Scope{Release: "v1.0.0"}, issues.Scope{Release: "v1.1.0"}
	for want, q := range map[time.Duration]issues.ProfileQuery{
		100 * ms: {Issue: r.only().ID, Scope: after},
		40 * ms:  {Listener: "main.ui.func3", Scope: before},
		60 * ms:  {Listener: "main.ui.func3", NamedIn: "v1.0.0", Scope: after},
	} {
		q.Speed = issues.Fast
		p, err := r.Profile(t.Context(), q)
		check(t, err)
		equal(t, asJSON(t, q), p.Tree.Total().Time, want)
	}
}

func TestListenersThatCannotBeFollowedStayApart(t *testing.T) {
	r := newRig(t)
	r.play(session{}, button(1, 2, ""))
	r.play(session{release: "v1.1.0", day: 1}, button(1, 2, ""), button(2, 2, ""))
	equal(t, "rows", r.listenerRows(), []string{"main.ui.func1 main/ui.go:10 10 ", "main.ui.func1 main/ui.go:10 10 v1.0.0", "main.ui.func2 main/ui.go:20 10 "})
}

func TestLongerThanCountsFreezesAndOwnsUpToRounding(t *testing.T) {
	r := newRig(t)
	freeze := slow(waiting(1200, "chan receive", "main.onSave"))
	freeze.Fatal = true
	r.play(session{}, fast(busy(502, "main.onSave")), freeze)
	equal(t, "longer", r.listeners().Longer[4:6], []issues.Rate{
		{Than: 500, Episodes: 1, AtMost: 11, PerHour: 60}, {Than: 1000, Episodes: 1, AtMost: 1, PerHour: 60},
	})
}
