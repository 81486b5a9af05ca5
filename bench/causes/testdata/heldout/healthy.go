package main

import (
	"os"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	rig.Add(backgroundGarbage, rig.Label{Name: "background-garbage"})
	rig.Add(unrelatedLock, rig.Label{Name: "unrelated-lock"})
	rig.Add(pacedProgress, rig.Label{Name: "paced-progress"})
	rig.Add(idleWindow, rig.Label{Name: "idle-window"})
}

func backgroundGarbage() {
	go func() {
		for {
			openLibrary(20_000)
		}
	}()
	rig.Calm(func() { plot(time.Millisecond) })
}

func unrelatedLock() {
	var disk sync.Mutex
	for range 3 {
		go func() {
			for {
				disk.Lock()
				rig.Check(os.WriteFile("cache", make([]byte, 4096), 0o666))
				time.Sleep(200 * time.Millisecond)
				disk.Unlock()
			}
		}()
	}
	rig.Calm(new(drawing).addShape)
}

func pacedProgress() {
	t := newTable()
	go func() {
		for range time.Tick(2 * time.Millisecond) {
			tinyloop.Post(func() { t.refresh(50 * time.Microsecond) })
		}
	}()
	rig.Calm(func() {})
}

// idleWindow waits long between episodes, and never in one.
func idleWindow() {
	for range 3 {
		tinyloop.Click(func() { plot(5 * time.Millisecond) })
		tinyloop.Frame()
		time.Sleep(500 * time.Millisecond)
	}
}
