package main

import (
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

func std(function string) *report.Frame {
	return &report.Frame{Function: function, File: "std/code.go", Line: 1, Origin: report.Std}
}

func click(listener string) report.Source {
	return report.Source{Kind: report.Input, Event: "click", Listener: listener, Widget: "*ui.Button"}
}

// other is a goroutine that spent a whole lag in one stack.
func other(lag *report.Lag, relation report.Relation, state report.State, reason string, frames ...*report.Frame) report.Goroutine {
	return report.Goroutine{
		ID: uint64(frames[0].Line), Relation: relation, Time: lag.Handling, Created: report.NewStack(own("main.start", 2)),
		Samples: []report.Sample{{Weight: lag.Handling, Count: 1, State: state, Reason: reason, Stack: report.NewStack(frames...)}},
	}
}

// causeScenarios have the evidence that each cause needs.
func causeScenarios() map[string]scenario {
	const locking = "sync.Mutex.Lock"
	lock, park := std("sync.(*Mutex).Lock"), std("runtime.gopark")
	return map[string]scenario{
		"fetch": {
			source: click("main.fetch"), lags: 2, state: report.Waiting, reason: "select",
			slow: dispatched(own("main.fetch", 40), std("net/http.Get"), std("net/http.(*persistConn).roundTrip"), std("runtime.selectgo"), park),
		},
		"holder": {
			source: click("main.tally"), lags: 2, state: report.Waiting, reason: locking, slow: dispatched(own("main.tally", 50), lock, park),
			evidence: func(lag *report.Lag) {
				waker := other(lag, report.Waker, report.Running, "", own("main.reindex", 55), own("main.hash", 60))
				waker.Woke = report.NewStack(own("main.reindex", 56), std("sync.(*Mutex).Unlock"))
				lag.Goroutines = []report.Goroutine{waker}
			},
		},
		"deadlock": {
			source: click("main.save"), lags: 1, state: report.Waiting, reason: locking, slow: dispatched(own("main.save", 70), lock, park),
			evidence: func(lag *report.Lag) {
				holder := other(lag, report.Witness, report.Waiting, "chan send", own("main.sync", 75), std("runtime.chansend1"), park)
				holder.Shares = true
				lag.Fatal, lag.Goroutines = true, []report.Goroutine{other(lag, report.Witness, report.Running, "", own("main.bystander", 79)), holder}
			},
		},
		"garbage": {
			source: click("main.parse"), lags: 8, fastEpisodes: 40, fast: dispatched(own("main.parse", 80)),
			slow: dispatched(own("main.parse", 81), std("runtime.newobject"), std("runtime.mallocgc"), std("runtime.gcAssistAlloc")),
			evidence: func(lag *report.Lag) {
				lag.Vitals = report.Vitals{report.Elapsed: int64(lag.Handling), report.Allocated: int64(lag.Handling/ms) * int64(lag.Handling/ms) << 10}
				lag.Allocations = []report.Allocation{{Stack: dispatched(own("main.parse", 81), std("runtime.newobject")), Bytes: 64 << 20, Objects: 2_000_000}}
			},
			fastVitals: report.Vitals{report.Latency: int64(4 * ms), report.Elapsed: int64(4 * ms), report.Allocated: 0},
		},
		"rivals": {
			source: click("main.zoom"), lags: 2, state: report.Runnable, slow: dispatched(own("main.zoom", 90)),
			evidence: func(lag *report.Lag) {
				lag.Goroutines = []report.Goroutine{other(lag, report.Rival, report.Running, "", own("main.thumbnails", 95))}
			},
		},
		"machine": {
			source: click("main.innocent"), lags: 2, slow: dispatched(own("main.innocent", 99)),
			evidence: func(lag *report.Lag) {
				lag.Vitals = report.Vitals{
					report.Elapsed: int64(lag.Handling), report.ThreadCPU: int64(10 * ms), report.ProcessCPU: int64(10 * ms),
					report.ThreadDelay: int64(lag.Handling - 10*ms), report.SystemBusy: 1000, report.OthersBusy: 980,
				}
			},
		},
	}
}

// ageing is a run in which one listener slows down and one site leaks, beside a
// listener and a cache that do not.
func ageing(minutes int) (records []report.Body) {
	for minute := range minutes {
		start := time.Duration(minute) * time.Minute
		usage := &report.Usage{Start: start, End: start + time.Minute, Active: time.Minute}
		for listener, latency := range map[string]time.Duration{"main.edit": time.Duration(5+3*minute) * ms, "main.scroll": 20 * ms} {
			var h report.Histogram
			for range 3 {
				h.Add(latency)
			}
			usage.Timings = append(usage.Timings, report.Timing{Source: click(listener), Episode: true, Own: true, Inclusive: h, Exclusive: h})
		}
		for _, site := range []struct {
			frame     *report.Frame
			megabytes int
		}{{own("main.remember", 110), 4 * (1 + minute)}, {own("main.cache", 120), 10 * min(1+minute, minutes/2)}} {
			usage.Heap = append(usage.Heap, report.Allocation{Stack: report.NewStack(site.frame, std("runtime.makeslice")), Bytes: int64(site.megabytes) << 20, Objects: 1})
		}
		records = append(records, usage)
	}
	return records
}
