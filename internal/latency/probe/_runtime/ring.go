package runtime

import (
	"internal/abi"
	"internal/runtime/atomic"
	_ "unsafe" // for go:linkname
)

const (
	lagmonMaxDepth  = 512 // as probe.MaxDepth
	lagmonRingWords = 1 << 16
	lagmonHeadWords = 4
)

// The states of a sample, as report.State numbers them.
const (
	lagmonRunning = iota
	lagmonRunnable
	lagmonWaiting
	lagmonSyscall
	lagmonNative
)

// lagmonRing carries samples to the monitor's goroutine. A sample is its time,
// its weight, a word of state, a word of depths, and then only those of its
// PCs, outermost first, that differ from the previous sample's.
var lagmonRing struct {
	written, read atomic.Uint32
	lastAt        atomic.Int64

	stack     [lagmonMaxDepth]uintptr // innermost first
	last      [lagmonMaxDepth]uintptr // outermost first
	lastDepth int

	words [lagmonRingWords]uint64
}

// lagmonRecord unwinds u into the ring. It returns false if the stack could
// not be followed to its root.
//
//go:nowritebarrierrec
func lagmonRecord(u *unwinder, gp *g, status, ticks uint32) bool {
	r := &lagmonRing
	start := lagmon.episode.Load()
	if start <= 0 {
		return true
	}
	now := nanotime()

	depth, rooted := 0, false
	for ; u.valid() && depth < lagmonMaxDepth; u.next() {
		r.stack[depth] = u.symPC()
		depth++
		rooted = u.frame.fn.funcID == abi.FuncID_goexit
	}
	if rooted {
		depth--
	} else if depth < lagmonMaxDepth {
		return false
	}
	shared := 0
	for shared < min(depth, r.lastDepth) && r.last[shared] == r.stack[depth-1-shared] {
		shared++
	}
	at := r.written.Load()
	if int(at-r.read.Load())+lagmonHeadWords+depth-shared > lagmonRingWords {
		return true // the next sample that fits takes over this one's weight
	}

	weight := now - r.lastAt.Load()
	if weight > now-start {
		weight = max(now-start, lagmonPeriod)
	}
	state, reason := uint64(lagmonRunning), waitReasonZero
	switch {
	case status == _Grunnable:
		state = lagmonRunnable
	case status == _Gwaiting:
		state, reason = lagmonWaiting, gp.waitreason
	case status == _Gsyscall:
		state = lagmonSyscall
		if mp := gp.m; mp != nil && mp.incgo {
			state = lagmonNative
		}
	}
	for _, word := range [lagmonHeadWords]uint64{
		uint64(now),
		uint64(weight),
		state | uint64(reason)<<8 | uint64(ticks)<<32,
		uint64(shared) | uint64(depth)<<32,
	} {
		r.words[at%lagmonRingWords] = word
		at++
	}
	for i := shared; i < depth; i++ {
		r.last[i] = r.stack[depth-1-i]
		r.words[at%lagmonRingWords] = uint64(r.last[i])
		at++
	}
	r.lastDepth = depth
	r.lastAt.Store(now)
	r.written.Store(at)
	return true
}

// lagmonNext takes the oldest sample from the ring, or returns depth -1. It
// writes pcs[shared:depth], and expects the rest as the previous call left it.
//
//go:linkname lagmonNext
func lagmonNext(pcs *[lagmonMaxDepth]uintptr) (at, weight int64, ticks uint32, state uint8, reason string, shared, depth int) {
	r := &lagmonRing
	next := r.read.Load()
	if next == r.written.Load() {
		return 0, 0, 0, 0, "", 0, -1
	}
	var head [lagmonHeadWords]uint64
	for i := range head {
		head[i] = r.words[next%lagmonRingWords]
		next++
	}
	shared, depth = int(uint32(head[3])), int(head[3]>>32)
	for i := shared; i < depth; i++ {
		pcs[i] = uintptr(r.words[next%lagmonRingWords])
		next++
	}
	r.read.Store(next)
	return int64(head[0]), int64(head[1]), uint32(head[2] >> 32), uint8(head[2]), waitReason(head[2] >> 8).String(), shared, depth
}
