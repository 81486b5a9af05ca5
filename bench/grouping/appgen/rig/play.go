// Package rig is copied into every generated app. It plays the user, tells
// each loop of the app how long to run, and logs how long it really took. It
// is copied into the toolkit's module, so that none of it looks like app code.
package rig

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

// Slot numbers one timed loop of an app.
type Slot int

// Cue is one episode of a script.
type Cue struct {
	// Trigger is the number under which the listener was bound.
	Trigger int
	// Depth is how far recursive functions descend.
	Depth   int
	Budgets map[Slot]time.Duration
}

// Outcome is what became of a Cue.
type Outcome struct {
	Start, End time.Time
	Spent      map[Slot]time.Duration
}

// The functions that fill triggers are not inlined, or their closures would
// take the names of the app's functions.
var triggers = map[int]func(){}

// OnClick binds a listener for an input.
//
//go:noinline
func OnClick(trigger int, listener func()) { triggers[trigger] = func() { tinyloop.Click(listener) } }

// OnPost binds a function that comes through the queue.
//
//go:noinline
func OnPost(trigger int, posted func()) { triggers[trigger] = func() { tinyloop.Post(posted) } }

// OnPaint binds a paint that no input asked for.
//
//go:noinline
func OnPaint(trigger int, paint func()) { triggers[trigger] = func() { tinyloop.Invalidate(paint) } }

// OnTick binds an animation step.
//
//go:noinline
func OnTick(trigger int, step func()) { triggers[trigger] = func() { tinyloop.Tick(step) } }

// Play runs the cues on standard input, and prints their outcomes.
func Play() {
	var cues []Cue
	must(json.NewDecoder(os.Stdin).Decode(&cues))
	prepareFixtures()
	outcomes := make([]Outcome, len(cues))
	tinyloop.Run(func() {
		for i, next := range cues {
			cue, spent = next, map[Slot]time.Duration{}
			start := time.Now()
			triggers[cue.Trigger]()
			tinyloop.Drain()
			tinyloop.Frame()
			outcomes[i] = Outcome{Start: start, End: time.Now(), Spent: spent}
		}
	})
	must(json.NewEncoder(os.Stdout).Encode(outcomes))
	// The monitor has little time at exit, so let it write the last lags first.
	time.Sleep(400 * time.Millisecond)
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
