package runtime

import (
	"internal/abi"
	"internal/goarch"
	"unsafe"
)

type lagmonFrame struct {
	pc, symPC uintptr
	sp        uintptr // 0 on the system stack
}

// lagmonTrail remembers a ring's previous stack.
type lagmonTrail struct {
	last  [lagmonMaxDepth]lagmonFrame // outermost first
	depth int
	// top is the end of the stack that last was on, if it reached the root.
	top   uintptr
	fresh [lagmonMaxDepth]lagmonFrame // innermost first
}

// unwind makes last the stack of u, without goexit, and says how many of its
// outer frames have not changed. It fails if the stack leads nowhere.
//
// Looking up a frame's size is most of the cost of unwinding. So on reaching a
// frame that is where it was last time, it only checks that the return
// addresses above are too: each of those fixes the size of the next frame.
//
//go:nowritebarrierrec
func (t *lagmonTrail) unwind(u *unwinder, gp *g) (depth, shared int, ok bool) {
	known := -1 // the innermost frame of last that may yet be met
	if !usesLR && t.top == gp.stack.hi {
		known = t.depth - 1
	}
	fresh, kept, rooted := 0, 0, false
	for ; u.valid() && fresh < lagmonMaxDepth; u.next() {
		if rooted = u.frame.fn.funcID == abi.FuncID_goexit; rooted {
			break
		}
		frame := lagmonFrame{pc: u.frame.pc, symPC: u.symPC()}
		if u.frame.sp >= gp.stack.lo && u.frame.sp < gp.stack.hi {
			frame.sp = u.frame.sp
		}
		t.fresh[fresh] = frame
		fresh++

		for known >= 0 && t.last[known].sp < frame.sp {
			known--
		}
		if known >= 0 && frame.sp != 0 && t.last[known] == frame && known+fresh < lagmonMaxDepth {
			changed := known - 1
			for changed >= 0 && t.last[changed].sp != 0 && *(*uintptr)(unsafe.Pointer(t.last[changed].sp - goarch.PtrSize)) == t.last[changed].pc {
				changed--
			}
			if rooted = changed < 0; rooted {
				kept = known
				break
			}
			known = changed - 1
		}
	}
	if !rooted && fresh < lagmonMaxDepth {
		return 0, 0, false
	}

	depth, shared = kept+fresh, kept
	for i := kept; i < depth; i++ {
		frame := t.fresh[depth-1-i]
		if shared == i && i < t.depth && t.last[i].symPC == frame.symPC {
			shared++
		}
		t.last[i] = frame
	}
	if t.depth, t.top = depth, 0; rooted {
		t.top = gp.stack.hi
	}
	return depth, shared, true
}
