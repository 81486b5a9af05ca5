// This folder is compiled into package runtime. Every change to it costs each
// user a cold build, so it holds only what cannot be done from outside.
//
// The sampler is a thread without a P, like sysmon, so it runs on time
// whatever the app's goroutines do. It must not allocate or use write barriers.

package runtime

import (
	"internal/goarch"
	"internal/runtime/atomic"
	"unsafe"
)

const (
	lagmonPeriod    = 2e6   // ns between samples
	lagmonThinAfter = 1e9   // from this age on, the period grows with the episode
	lagmonMaxPeriod = 128e6 // ns
	lagmonLinger    = 2     // idle ticks before parking, as waking costs the UI a system call
)

var lagmon struct {
	ui guintptr
	// episode is the start of the open episode, or minus that of the last one.
	episode atomic.Int64
	// parked is set while the sampler wants to hear of the next episode.
	// Whoever clears it, other than the sampler, must wake it.
	parked atomic.Uint32
	wake   note
	off    atomic.Bool
}

// lagmonWatch makes the caller the UI goroutine, starts the sampler, and opens
// the first episode at the start of the process.
//
//go:linkname lagmonWatch
func lagmonWatch() (started int64) {
	lagmon.ui.set(getg())
	lagmon.episode.Store(runtimeInitTime)
	systemstack(func() { newm(lagmonSampler, nil, -1) })
	return runtimeInitTime
}

//go:linkname lagmonStop
func lagmonStop() { lagmon.off.Store(true) }

//go:linkname lagmonOnUI
//go:nosplit
func lagmonOnUI() bool { return getg() == lagmon.ui.ptr() }

//go:linkname lagmonBegin
func lagmonBegin(now int64) {
	lagmon.episode.Store(now)
	if lagmon.parked.Load() != 0 && !lagmon.off.Load() && lagmon.parked.CompareAndSwap(1, 0) {
		notewakeup(&lagmon.wake)
	}
}

// lagmonEnd closes the episode and reports whether it was sampled. Samples are
// taken on the UI goroutine's thread or while it cannot run, so none comes late.
//
//go:linkname lagmonEnd
//go:nosplit
func lagmonEnd() bool {
	start := lagmon.episode.Load()
	if goarch.PtrSize == 8 {
		// Nothing waits on this store, so it can do without a fence.
		*(*int64)(unsafe.Pointer(&lagmon.episode)) = -start
	} else {
		lagmon.episode.Store(-start)
	}
	return lagmonRing.lastAt.Load() >= start
}

//go:linkname lagmonEpisode
func lagmonEpisode() int64 { return lagmon.episode.Load() }

//go:nowritebarrierrec
func lagmonSampler() {
	// Deadlock detection must not take this thread for a running goroutine.
	lock(&sched.lock)
	sched.nmsys++
	checkdead()
	unlock(&sched.lock)

	next, seen, idle := nanotime(), int64(0), 0
	for {
		if early := next - nanotime(); early > 0 {
			usleep(uint32(early / 1000))
		}
		lagmonLetGo()
		episode := lagmon.episode.Load()
		if idle++; episode > 0 || episode != seen {
			seen, idle = episode, 0
		}

		nap := int64(0)
		if idle >= lagmonLinger || lagmon.off.Load() {
			nap = -1
		} else if episode > 0 {
			lagmonLook(lagmon.ui.ptr())
			if age := nanotime() - episode; age > lagmonThinAfter {
				nap = min(age/(lagmonThinAfter/lagmonPeriod), lagmonMaxPeriod)
			}
		}
		if nap == 0 {
			// The jitter keeps the ticks out of step with any rhythm of the app's.
			next += lagmonPeriod*3/4 + int64(cheaprandn(lagmonPeriod/2))
			next = max(next, nanotime()+lagmonPeriod/8)
			continue
		}
		if nap > 0 {
			usleep(lagmonPeriod / 1000)
			lagmonLetGo()
			nap = max(nap-lagmonPeriod, 1)
		}
		next, idle = nanotime(), 0
		if lagmonPark(episode, nap) {
			// A random phase gives each instant of an episode the same chance.
			start := lagmon.episode.Load()
			next = max(start, -start) + int64(cheaprandn(lagmonPeriod))
		}
	}
}

// lagmonPark sleeps for ns, or for ever if ns is negative, unless an episode
// after the given one begins. It reports whether one did.
//
//go:nowritebarrierrec
func lagmonPark(episode, ns int64) bool {
	noteclear(&lagmon.wake)
	lagmon.parked.Store(1)
	current := lagmon.episode.Load()
	begun := current != episode && current != -episode
	if !begun {
		if ns < 0 {
			notesleep(&lagmon.wake)
			return true
		}
		if notetsleep(&lagmon.wake, ns) {
			return true
		}
	}
	if !lagmon.parked.CompareAndSwap(1, 0) {
		notesleep(&lagmon.wake) // take the wake-up that is on its way
		return true
	}
	return begun
}
