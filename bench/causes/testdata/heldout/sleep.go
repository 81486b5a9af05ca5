package main

import (
	"context"
	"errors"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(retryWithBackOff, rig.Label{Name: "retry-with-back-off", Cause: "sleep"})
	rig.Add(throttledBatch, rig.Label{Name: "throttled-batch", Cause: "sleep"})
	rig.Add(rateLimited, rig.Label{Name: "rate-limited", Cause: "sleep"})
	rig.Add(pollUntilReady, rig.Label{Name: "poll-until-ready", Cause: "sleep"})
	rig.Add(settleRelay, rig.Label{Name: "settle-relay", Cause: "sleep"})
}

func reserveSeat() error {
	if rig.Slow() && rig.More() {
		return errors.New("busy")
	}
	return nil
}

func retryWithBackOff() {
	rig.Clicks(func() {
		for backOff := 10 * time.Millisecond; reserveSeat() != nil; backOff *= 2 {
			time.Sleep(backOff)
		}
	})
}

func throttledBatch() {
	rig.Clicks(func() {
		throttle := time.NewTicker(25 * time.Millisecond)
		defer throttle.Stop()
		for rig.Slow() && rig.More() {
			<-throttle.C
		}
	})
}

type limiter struct{ next time.Time }

func (l *limiter) wait(ctx context.Context) error {
	timer := time.NewTimer(time.Until(l.next))
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func rateLimited() {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	l := new(limiter)
	rig.Clicks(func() { rig.Check(l.wait(ctx)) }, func() { l.next = time.Now().Add(rig.Delay()) })
}

func pollUntilReady() {
	var mounting atomic.Bool
	rig.Posts(func() {
		for mounting.Load() {
			time.Sleep(5 * time.Millisecond)
		}
	}, func() {
		mounting.Store(true)
		time.AfterFunc(rig.Delay(), func() { mounting.Store(false) })
	})
}

func settleRelay() {
	rig.Clicks(func() {
		left := syscall.NsecToTimespec(rig.Delay().Nanoseconds())
		for syscall.Nanosleep(&left, &left) == syscall.EINTR {
		}
	})
}
