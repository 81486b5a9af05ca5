package store

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// minute is the nth of a run, in which a listener's fast episodes take n+1 samples.
func minute(n int, listener string) *report.Usage {
	usage := fast(busy(2*(n+1), listener))
	usage.Start, usage.End = time.Duration(n)*time.Minute, time.Duration(n+1)*time.Minute
	usage.Cost = report.Cost{Busy: time.Second, Hooks: 1, HookTime: 2, Samples: 3, Sampled: 4, SampleTime: 5, ProbeTime: 6}
	usage.Timeline = []report.Point{{At: usage.End, Vitals: report.Vitals{report.Heap: int64(n)}}}
	usage.Baselines[0].Vitals = []report.Vitals{{report.Latency: int64(3 * ms), report.Goroutines: int64(n)}}
	for _, calls := range []string{"main.remember:9 runtime.growslice", "main.remember:9 runtime.newobject"} {
		usage.Heap = append(usage.Heap, report.Allocation{Stack: stackOf(calls), Bytes: int64(100 * n), Objects: 1})
	}
	return usage
}

func TestHistories(t *testing.T) {
	r := newRig(t)
	r.play(session{}, minute(1, "main.onSave"), minute(0, "main.onOpen"), slow(busy(200, "main.onSave")), &report.Exit{At: 3 * time.Minute, Panicked: true})
	r.play(session{}, minute(9, "main.onOpen"))
	ask := func(q issues.HistoryQuery) []issues.History {
		histories, err := r.Histories(t.Context(), q)
		if check(t, err); len(histories) != 1 {
			t.Fatal(asJSON(t, histories))
		}
		return histories
	}

	longest := ask(issues.HistoryQuery{Limit: 1})[0]
	equal(t, "the longest, bare", fmt.Sprint(longest.Length, longest.Exit, longest.Timeline, longest.Heap, longest.Stretches), "10m0s <nil> [] [] []")

	h := ask(issues.HistoryQuery{Issue: r.only().ID, Timeline: true, Heap: true, Listeners: true})[0]
	equal(t, "exit", h.Exit, &report.Exit{At: 3 * time.Minute, Panicked: true})
	equal(t, "timeline", h.Timeline, append(minute(0, "main.f").Timeline, minute(1, "main.f").Timeline...))
	equal(t, "heap", fmt.Sprint(h.Heap[1].At, len(h.Heap[1].Sites), h.Heap[1].Sites[0].Bytes, h.Heap[1].Sites[0].Site.Line), "2m0s 1 200 9")
	equal(t, "listeners without the issue", len(h.Stretches[0].Listeners), 0)
	if pace := h.Stretches[1].Listeners[0]; pace.Listener != "main.onSave" || pace.Calls != 10 || (pace.Mean-4*ms).Abs() > ms/4 {
		t.Errorf("%+v", pace)
	}
	if _, err := r.Histories(t.Context(), issues.HistoryQuery{Limit: -1}); !errors.Is(err, issues.ErrInvalid) {
		t.Errorf("a negative limit gave %v", err)
	}
}

func TestVitalsAreABoundedSample(t *testing.T) {
	r := newRig(t)
	lags := slices.Repeat(bodies{delayed(slow(busy(200, "main.onSave")), 200, 0)}, 3*issues.MaxReadings)
	run := r.play(session{}, append(lags, minute(1, "main.onSave"), minute(2, "main.onOpen"))...).Runs[0]
	readings, err := r.Vitals(t.Context(), r.only().ID, issues.Scope{})
	if check(t, err); len(readings) < issues.MaxReadings*9/10 || len(readings) > issues.MaxReadings+1 {
		t.Fatalf("%d readings", len(readings))
	}
	last := len(readings) - 1
	if lag := readings[last-1]; !lag.Lag || lag.Latency != 200*ms || lag.At < 14*time.Minute || lag.Vitals[report.ThreadCPU] != 200e6 {
		t.Errorf("the last lag is %+v", lag)
	}
	equal(t, "the fast one", readings[last], issues.Reading{Run: run, At: 90 * time.Second, Latency: 3 * ms, Vitals: minute(1, "main.f").Baselines[0].Vitals[0]})
}

func TestCostsAddUpByRelease(t *testing.T) {
	r := newRig(t)
	r.play(session{release: "v2.0.0"})
	r.play(session{}, minute(0, "main.onSave"))
	r.play(session{}, minute(0, "main.onSave"), minute(1, "main.onSave"))
	costs, err := r.Costs(t.Context(), issues.Scope{})
	check(t, err)
	equal(t, "costs", costs, []issues.MonitorCost{
		{App: "notes", Release: "v1.0.0", Runs: 2, Cost: report.Cost{Busy: 3 * time.Second, Hooks: 3, HookTime: 6, Samples: 9, Sampled: 12, SampleTime: 15, ProbeTime: 18}},
		{App: "notes", Release: "v2.0.0", Runs: 1},
	})
}

func TestALongRunIsReadInPart(t *testing.T) {
	r := newRig(t)
	var minutes bodies
	for n := range 12 {
		usage := minute(n, "main.onSave")
		if n != 2 && n != 8 {
			usage.Heap = nil
		}
		minutes = append(minutes, usage)
	}
	r.play(session{}, minutes...)
	histories, err := r.Histories(t.Context(), issues.HistoryQuery{Latest: 6, Spread: 3, Heap: true, Listeners: true})
	check(t, err)
	var ends, heaps []float64
	for _, s := range histories[0].Stretches {
		ends = append(ends, s.End.Minutes())
	}
	for _, h := range histories[0].Heap {
		heaps = append(heaps, h.At.Minutes())
	}
	equal(t, "stretches", ends, []float64{8, 10, 12})
	equal(t, "the heaps that held then", heaps, []float64{3, 9})
}
