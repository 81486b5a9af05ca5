package main

import (
	"runtime"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(rebuildOutline, rig.Label{Name: "rebuild-outline", Cause: "gc", Allocator: rig.Func(newOutline)})
	rig.Add(closeTab, rig.Label{Name: "close-tab", Cause: "gc"})
	rig.Add(undoSnapshots, rig.Label{Name: "undo-snapshots", Cause: "gc", Allocator: rig.Func(blankPage)})
}

type heading struct{ first, second *heading }

func newOutline(depth int) *heading {
	if depth == 0 {
		return nil
	}
	return &heading{newOutline(depth - 1), newOutline(depth - 1)}
}

var outline *heading

func rebuildOutline() {
	rig.Clicks(func() {
		for rig.More() {
			outline = newOutline(13)
		}
	})
}

// closeTab collects by hand after each tab, with a large document still open.
func closeTab() {
	outline = newOutline(20)
	rig.Clicks(func() {
		for rig.Slow() && rig.More() {
			runtime.GC()
		}
	})
}

func blankPage() []*heading { return make([]*heading, 2000) }

// undoSnapshots allocates beside a large live heap, and so has to assist.
func undoSnapshots() {
	outline = newOutline(19)
	history := make([][]*heading, 64)
	rig.Clicks(func() {
		for rig.More() {
			for i := range history {
				history[i] = blankPage()
			}
		}
	})
}
