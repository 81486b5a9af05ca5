package main

import (
	"container/list"
	"runtime"
	"runtime/debug"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(tokenise, rig.Label{Name: "tokenise", Cause: "gc", Allocator: rig.Func(newToken)})
	rig.Add(freshFrames, rig.Label{Name: "fresh-frames", Cause: "gc", Allocator: rig.Func(newFrameBuffer)})
	rig.Add(trimMemory, rig.Label{Name: "trim-memory", Cause: "gc"})
	rig.Add(boxCells, rig.Label{Name: "box-cells", Cause: "gc", Allocator: rig.Func((*sheet).recalculate)})
	rig.Add(nearTheLimit, rig.Label{Name: "near-the-limit", Cause: "gc", Allocator: rig.Func(newRow)})
	rig.Add(memoryMeter, rig.Label{Name: "memory-meter", Cause: "gc"})
}

type token struct {
	text  string
	style *[2]string
	next  *token
}

func newToken(text string, next *token) *token {
	return &token{text: text, style: new([2]string), next: next}
}

var tokens *token

func tokenise() {
	words := rig.Words(5000)
	rig.Clicks(func() {
		for rig.More() {
			tokens = nil
			for _, word := range words {
				tokens = newToken(word, tokens)
			}
		}
	})
}

func newFrameBuffer() []uint32 { return make([]uint32, 1280*720) }

var frameBuffer []uint32

func freshFrames() {
	rig.Paints(func() {
		for rig.More() {
			frameBuffer = newFrameBuffer()
		}
	})
}

// openLibrary makes a heap that takes long to mark.
func openLibrary(books int) *list.List {
	library := list.New()
	for i := range books {
		library.PushBack(&token{text: "title"[:i%5]})
	}
	return library
}

func trimMemory() {
	library := openLibrary(400_000)
	rig.Clicks(func() {
		for rig.Slow() && rig.More() {
			debug.FreeOSMemory()
		}
	})
	runtime.KeepAlive(library)
}

type sheet struct{ cells [4096]any }

func (s *sheet) recalculate() {
	for i := range s.cells {
		s.cells[i] = [6]float64{float64(i)}
	}
}

func boxCells() {
	s := new(sheet)
	rig.Posts(func() {
		for rig.More() {
			s.recalculate()
		}
	})
}

func newRow() []string { return make([]string, 100) }

// nearTheLimit lives just under its memory limit, so the collector never rests.
func nearTheLimit() {
	library, visible := openLibrary(300_000), make([][]string, 100)
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	debug.SetMemoryLimit(int64(stats.Sys-stats.HeapReleased) + 2<<20)
	rig.Clicks(func() {
		for rig.Slow() && rig.More() {
			for i := range visible {
				visible[i] = newRow()
			}
		}
	})
	runtime.KeepAlive(library)
}

// memoryMeter collects before each reading, to show the live heap.
func memoryMeter() {
	library := openLibrary(500_000)
	var stats runtime.MemStats
	rig.Ticks(func() {
		for rig.Slow() && rig.More() {
			runtime.GC()
			runtime.ReadMemStats(&stats)
		}
	})
	runtime.KeepAlive(library)
}
