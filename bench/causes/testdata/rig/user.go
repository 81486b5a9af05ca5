package rig

import (
	"sync/atomic"
	"time"

	"github.com/lagmon/lagmon/bench/causes/label"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

const (
	rounds       = 3
	fastPerRound = 4
	fastTime     = 2 * time.Millisecond
	lagTime      = 300 * time.Millisecond
	// headStart lets what a program has set off take hold before the user acts.
	headStart = 25 * time.Millisecond
	pause     = 10 * time.Millisecond
)

var (
	began    = time.Now()
	deadline atomic.Int64
	slow     atomic.Bool
)

// Slow says whether this is the episode with the planted lag.
func Slow() bool { return slow.Load() }

// More stands for the size of the data: it holds until the episode has taken as
// long as planned, on a machine of any speed.
func More() bool { return int64(time.Since(began)) < deadline.Load() }

// Delay is how long the outside world takes to answer in this episode.
func Delay() time.Duration {
	if Slow() {
		return lagTime
	}
	return 0
}

// Await stands for a slow peer of a background goroutine.
func Await() { time.Sleep(Delay()) }

// Clicks plays rounds of fast clicks and a slow one, before which it calls provoke.
func Clicks(listener func(), provoke ...func()) { play(func() { tinyloop.Click(listener) }, provoke) }

// Ticks is Clicks for an animation.
func Ticks(step func(), provoke ...func()) { play(func() { tinyloop.Tick(step) }, provoke) }

// Paints is Clicks for a paint.
func Paints(paint func(), provoke ...func()) {
	play(func() { tinyloop.Invalidate(paint); tinyloop.Frame() }, provoke)
}

// Posts is Clicks for a posted function.
func Posts(posted func(), provoke ...func()) {
	play(func() { tinyloop.Post(posted); tinyloop.Drain() }, provoke)
}

func play(dispatch func(), provoke []func()) {
	for range rounds {
		for range fastPerRound {
			deadline.Store(int64(time.Since(began) + fastTime))
			timed(dispatch)
		}
		deadline.Store(int64(time.Since(began) + headStart + lagTime))
		slow.Store(true)
		for _, setOff := range provoke {
			setOff()
		}
		time.Sleep(headStart)
		timed(dispatch)
		slow.Store(false)
		time.Sleep(headStart)
	}
}

// timed logs an episode. The frame that follows it shows its effect.
func timed(dispatch func()) {
	ran, queued, start := threadTime(), queueTime(), time.Now()
	dispatch()
	e := label.Episode{Planted: Slow(), Took: time.Since(start), Ran: threadTime() - ran, Queued: queueTime() - queued}
	tinyloop.Frame()
	Check(output.Encode(e))
	time.Sleep(pause)
}

// Calm plays a second of clicks in which nothing is planted.
func Calm(listener func()) {
	for start := time.Now(); time.Since(start) < time.Second; {
		timed(func() { tinyloop.Click(listener); tinyloop.Drain() })
	}
}

// Bursts runs the loop while a goroutine posts, and logs how far behind the
// queue was when it had finished.
func Bursts(producer func()) {
	for range rounds {
		var behind time.Duration
		go func() {
			producer()
			finished := time.Now()
			tinyloop.Post(func() { behind = max(time.Since(finished), 1) })
		}()
		for behind == 0 {
			time.Sleep(pause)
			tinyloop.Drain()
			tinyloop.Frame()
		}
		tinyloop.Frame()
		Check(output.Encode(label.Episode{Planted: true, Took: behind}))
	}
}

// Go makes a provocation of a function that runs in the background.
func Go(background func()) func() { return func() { go background() } }

// PostAndWait returns once the UI has run f.
func PostAndWait(f func()) {
	done := make(chan struct{})
	tinyloop.Post(func() { f(); close(done) })
	<-done
}
