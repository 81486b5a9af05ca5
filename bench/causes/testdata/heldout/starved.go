package main

import (
	"hash/fnv"
	"math"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(renderFarm, rig.Label{Name: "render-farm", Cause: "starved", Rival: rig.Func(traceRays)})
	rig.Add(politeListener, rig.Label{Name: "polite-listener", Cause: "starved", Rival: rig.Func(findDuplicates)})
	rig.Add(spinningWatchers, rig.Label{Name: "spinning-watchers", Cause: "starved", Rival: rig.Func(watchFlag)})
	rig.Add(compileNextDoor, rig.Label{Name: "compile-next-door", Cause: "starved", Machine: true})
	rig.Add(lowPriority, rig.Label{Name: "low-priority", Cause: "starved", Machine: true})
	rig.Add(oneCoreLaptop, rig.Label{Name: "one-core-laptop", Cause: "starved", Machine: true})
}

var curve [2000]float64

func plot(cost time.Duration) {
	for work := rig.Work(cost); work.Left(); {
		for x := range curve {
			curve[x] = math.Sin(float64(x))
		}
	}
}

// plotChart would always be in time if it were left to run.
func plotChart() { plot(40 * time.Millisecond) }

func workers(n int, work func()) func() {
	return func() {
		for range n {
			go work()
		}
	}
}

func traceRays() {
	for ray := 1.0; rig.Slow(); {
		for range 10_000 {
			ray = math.Cbrt(ray + 2)
		}
	}
}

func renderFarm() {
	runtime.GOMAXPROCS(2)
	rig.Paints(plotChart, workers(20, traceRays))
}

func findDuplicates() {
	for sum, block := fnv.New64a(), make([]byte, 1<<15); rig.Slow(); {
		sum.Write(block)
	}
}

// politeListener yields between steps, and goes to the back of the line each time.
func politeListener() {
	runtime.GOMAXPROCS(1)
	rig.Clicks(func() {
		for range 5 {
			plot(time.Millisecond)
			runtime.Gosched()
		}
	}, workers(3, findDuplicates))
}

var changed atomic.Bool

func watchFlag() {
	for !changed.Load() && rig.Slow() {
	}
}

func spinningWatchers() {
	runtime.GOMAXPROCS(1)
	rig.Ticks(plotChart, workers(8, watchFlag))
}

func compileNextDoor() {
	rig.PinThread()
	rig.Paints(plotChart, rig.Hogs(8))
}

// lowPriority has a UI thread that gives way to one ordinary process.
func lowPriority() {
	hogs, ask := rig.Hogs(1), make(chan struct{})
	go func() {
		// A child takes its core and its priority from the thread that starts it.
		runtime.LockOSThread()
		rig.PinThread()
		for range ask {
			hogs()
		}
	}()
	time.Sleep(20 * time.Millisecond)
	rig.PinThread()
	rig.Check(syscall.Setpriority(syscall.PRIO_PROCESS, syscall.Gettid(), min(19, niceness()+9)))
	rig.Clicks(plotChart, func() { ask <- struct{}{} })
}

// niceness undoes the kernel's offset.
func niceness() int { return 20 - rig.Must(syscall.Getpriority(syscall.PRIO_PROCESS, 0)) }

func oneCoreLaptop() {
	rig.PinProcess()
	rig.Clicks(plotChart, rig.Hogs(5))
}
