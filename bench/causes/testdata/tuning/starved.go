package main

import (
	"crypto/sha1"
	"runtime"
	"strings"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(indexOnOneCore, rig.Label{Name: "index-on-one-core", Cause: "starved", Rival: rig.Func(indexFiles)})
	rig.Add(busyNeighbours, rig.Label{Name: "busy-neighbours", Cause: "starved", Machine: true})
}

var page = rig.Text(5000)

// measurePage is a listener that would always be in time if it were left to run.
func measurePage() {
	for work := rig.Work(45 * time.Millisecond); work.Left(); {
		strings.Count(page, "th")
	}
}

func indexFiles() {
	for file := make([]byte, 1<<16); rig.Slow(); {
		file[0] = sha1.Sum(file)[0]
	}
}

func indexOnOneCore() {
	runtime.GOMAXPROCS(1)
	rig.Clicks(measurePage, func() {
		for range 6 {
			go indexFiles()
		}
	})
}

func busyNeighbours() {
	rig.PinThread()
	rig.Clicks(measurePage, rig.Hogs(6))
}
