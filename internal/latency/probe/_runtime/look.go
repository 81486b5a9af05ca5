package runtime

import "internal/runtime/atomic"

// A running goroutine is read by the handler of the preemption signal, on its
// own thread, as the CPU profiler does. lagmonRequest is the handshake.
var (
	lagmonRequest atomic.Uint32
	lagmonTicks   atomic.Uint32 // ticks that the request has stood for
	lagmonIgnored atomic.Uint32 // requests in a row that the thread ran past
)

// After this many ignored requests, C code must have blocked the signal or
// taken it over, and asking again would only hold the UI up.
const lagmonMaxIgnored = 8

const (
	lagmonNone = iota
	// lagmonHeld comes with the goroutine's scan bit, which keeps it from
	// entering a system call or C code, where the signal would show as EINTR.
	// Whoever moves the request on releases the bit.
	lagmonHeld
	// lagmonLate is a request whose thread the OS has not run for a whole tick.
	lagmonLate
	lagmonAnswering
)

// lagmonLook samples gp, or asks its thread to.
//
//go:nowritebarrierrec
func lagmonLook(gp *g) {
	// States in passing, such as a stack being copied, last microseconds.
	for range 4 {
		status := readgstatus(gp)
		switch status {
		case _Grunning:
			if lagmonRequest.Load() != lagmonNone {
				lagmonTicks.Add(1)
				return
			}
			// Under the C thread sanitizer, signals come late with stale registers.
			if *cgo_yield != nil || lagmonIgnored.Load() >= lagmonMaxIgnored || lagmonAsk(gp) {
				return
			}
		case _Grunnable, _Gwaiting, _Gsyscall:
			// A late request is stale by now, and only one may write the ring.
			if lagmonRequest.CompareAndSwap(lagmonLate, lagmonNone) {
				lagmonIgnored.Add(1)
			}
			if lagmonRequest.Load() != lagmonNone {
				return
			}
			if castogscanstatus(gp, status, status|_Gscan) {
				var u unwinder
				u.init(gp, unwindSilentErrors)
				lagmonRecord(&u, gp, status, 1)
				casfrom_Gscanstatus(gp, status|_Gscan, status)
				return
			}
		}
		usleep(20)
	}
}

// lagmonAsk signals gp's thread, and reports whether gp was still running.
//
//go:nowritebarrierrec
func lagmonAsk(gp *g) bool {
	if GOOS == "darwin" { // a signal during exec kills the process; see preemptM
		execLock.rlock()
	}
	running := gp.atomicstatus.CompareAndSwap(_Grunning, _Gscanrunning)
	if running {
		mp := gp.m
		lagmonTicks.Store(1)
		lagmonRequest.Store(lagmonHeld)
		signalM(mp, sigPreempt)
	}
	if GOOS == "darwin" {
		execLock.runlock()
	}
	return running
}

// lagmonLetGo releases the scan bit of an unanswered request, so that a thread
// that blocks the signal is held up for one tick at most.
//
//go:nowritebarrierrec
func lagmonLetGo() {
	if lagmonRequest.CompareAndSwap(lagmonHeld, lagmonLate) {
		lagmon.ui.ptr().atomicstatus.Store(_Grunning)
	}
}

// lagmonSignal runs first in the signal handler. gp is the goroutine that was
// interrupted, which may be the thread's g0. It reports whether the signal
// was the sampler's alone, and so none of the app's business.
//
//go:nowritebarrierrec
func lagmonSignal(sig uint32, c *sigctxt, gp *g) bool {
	mp, ui := getg().m, lagmon.ui.ptr()
	if sig != sigPreempt || ui == nil || mp == nil || mp.curg != ui {
		return false
	}
	held := lagmonRequest.CompareAndSwap(lagmonHeld, lagmonAnswering)
	if !held && !lagmonRequest.CompareAndSwap(lagmonLate, lagmonAnswering) {
		return false
	}
	if readgstatus(ui)&^_Gscan == _Grunning {
		const flags = unwindSilentErrors | unwindJumpStack
		var u unwinder
		switch {
		case ui.syscallsp != 0: // on the way into or out of a system call
			u.initAt(ui.syscallpc, ui.syscallsp, 0, ui, unwindSilentErrors)
		case usesLibcall() && mp.libcallg != 0 && mp.libcallpc != 0 && mp.libcallsp != 0:
			u.initAt(mp.libcallpc, mp.libcallsp, 0, mp.libcallg.ptr(), flags)
		case mp.vdsoSP != 0:
			u.initAt(mp.vdsoPC, mp.vdsoSP, 0, gp, flags)
		default:
			u.initAt(c.sigpc(), c.sigsp(), c.siglr(), gp, flags|unwindTrap)
		}
		ticks := lagmonTicks.Load()
		if !lagmonRecord(&u, ui, _Grunning, ticks) && gp == mp.g0 && ui.sched.sp != 0 {
			// The system stack led nowhere, so take the place where it was entered.
			u.init(ui, unwindSilentErrors)
			lagmonRecord(&u, ui, _Grunning, ticks)
		}
	}
	if held {
		ui.atomicstatus.Store(_Grunning)
	}
	lagmonIgnored.Store(0)
	lagmonRequest.Store(lagmonNone)
	return mp.signalPending.Load() == 0
}
