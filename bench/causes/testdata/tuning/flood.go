package main

import (
	"strings"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	rig.Add(tailLog, rig.Label{Name: "tail-log", Cause: "flood", Poster: rig.Func((*logView).follow)})
	rig.Add(copyProgress, rig.Label{Name: "copy-progress", Cause: "flood", Poster: rig.Func(reportProgress)})
}

type logView struct {
	text  string
	words int
}

func (v *logView) rewrap() {
	for work := rig.Work(200 * time.Microsecond); work.Left(); {
		v.words = strings.Count(v.text, "e ")
	}
}

func (v *logView) follow() {
	for range 2000 {
		tinyloop.Post(v.rewrap)
	}
}

func tailLog() { rig.Bursts((&logView{text: rig.Text(1000)}).follow) }

func reportProgress(bar []byte, percent int) {
	tinyloop.Post(func() {
		for work := rig.Work(3 * time.Millisecond); work.Left(); {
			for i := range bar[:len(bar)*percent/100] {
				bar[i]++
			}
		}
	})
}

func copyProgress() {
	bar := make([]byte, 50_000)
	rig.Bursts(func() {
		for percent := range 100 {
			reportProgress(bar, percent+1)
		}
	})
}
