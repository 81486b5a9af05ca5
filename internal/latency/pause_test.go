package latency

import (
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

func TestNoFalseLags(t *testing.T) {
	clickAround := func(r *rig, work time.Duration, middle func()) {
		r.within(clickSite, "", func() { r.spend(work/2, "main.a"); middle(); r.spend(work/2, "main.a") })
	}
	for name, c := range map[string]struct {
		script func(r *rig)
		want   []summary
	}{
		"a pause in a fast episode": {func(r *rig) { clickAround(r, 10*ms, func() { r.oversleep(time.Hour, 0) }) }, nil},
		"a short pause":             {func(r *rig) { clickAround(r, 10*ms, func() { r.oversleep(120*ms, 0) }) }, nil},
		"a pause in a lag": {
			func(r *rig) { clickAround(r, 200*ms, func() { r.oversleep(time.Minute, 0) }) },
			[]summary{{kind: report.Input, listener: "kit.click", handling: 200 * ms}},
		},
		"a busy machine is no pause": {
			func(r *rig) { clickAround(r, 10*ms, func() { r.oversleep(200*ms, 195*ms) }) },
			[]summary{{kind: report.Input, listener: "kit.click", handling: 210 * ms}},
		},
		"a post across a pause between episodes": {
			func(r *rig) { p := r.post("main.job"); r.idle(time.Minute); r.paint(1, ms); r.run(p, "main.show", ms) }, nil,
		},
		"a hidden window's wait for the display": {
			func(r *rig) {
				token := r.BeginPaint(r.tick(), paintSite, 1)
				r.Unseen(r.tick())
				p := r.post("main.job")
				r.spend(5*time.Second, "kit.swap")
				r.End(r.tick(), token)
				r.run(p, "main.show", ms)
			}, nil,
		},
		"a real stall while the OS holds the poll": {
			func(r *rig) {
				r.PollBegins(r.tick())
				r.idle(3 * time.Second)
				r.click("main.resized", 150*ms)
				r.idle(3 * time.Second)
				r.PollEnds(r.tick())
			},
			[]summary{{kind: report.Input, listener: "main.resized", handling: 150 * ms}},
		},
		"work after the loop has ended": {func(r *rig) { r.LoopEnds(r.tick()); r.spend(time.Minute, "main.export") }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := runningRig(t)
			c.script(r)
			r.expect(c.want...)
		})
	}
}

func TestProbesAreOnForOneListenerAndOffAgain(t *testing.T) {
	r := runningRig(t)
	probesOf := func(listener string, d time.Duration) report.Probes {
		r.click(listener, d)
		r.idle(time.Second)
		return r.probes
	}
	if got := probesOf("main.a", 200*ms); got != 0 || !r.counting {
		t.Errorf("the first lag had probes %b; counting since: %t", got, r.counting)
	}
	if got := probesOf("main.b", ms); got != 0 {
		t.Errorf("another listener has probes %b", got)
	}
	for range armedLags {
		if got := probesOf("main.a", 200*ms); got != report.ProbeCounters {
			t.Errorf("a later lag has probes %b", got)
		}
	}
	if got := probesOf("main.a", 200*ms) | probesOf("main.a", 300*ms); got != 0 || r.counting {
		t.Errorf("probes %b are still on; counting: %t", got, r.counting)
	}
	r.idle(time.Duration(restFor))
	probesOf("main.a", 200*ms)
	if r.idle(time.Duration(armedFor)); probesOf("main.a", ms) != 0 {
		t.Error("probes outlast their time")
	}
}

func TestMultiplexedCountersAreScaled(t *testing.T) {
	a := Reading{ReadAt: 0, ReadLocked: 1, ReadCountersEnabled: 100, ReadCountersRunning: 100, ReadCycles: 500, ReadCacheMisses: -1}
	b := Reading{ReadAt: 1000, ReadLocked: 1, ReadCountersEnabled: 1100, ReadCountersRunning: 300, ReadCycles: 900, ReadCacheMisses: -1}
	v := vitalsBetween(&a, &b, 1000)
	if _, counted := v[report.CacheMisses]; counted || v[report.Cycles] != 2000 || v[report.CounterCoverage] != 200 {
		t.Errorf("%v", v)
	}
}
