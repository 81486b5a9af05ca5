package runtime

import (
	"internal/abi"
	"internal/goarch"
	"unsafe"
)

// lagmonFrames visits the calls at pc, innermost first, without the wrappers
// that the compiler made.
//
//go:linkname lagmonFrames
func lagmonFrames(pc uintptr, visit func(function, file string, line int, inlined bool)) {
	f := findfunc(pc)
	if !f.valid() {
		return
	}
	for u, frame := newInlineUnwinder(f, pc); frame.valid(); frame = u.next(frame) {
		if source := u.srcFunc(frame); source.funcID != abi.FuncIDWrapper {
			file, line := u.fileLine(frame)
			visit(funcNameForPrint(source.name()), file, line, u.isInlined(frame))
		}
	}
}

// lagmonFunc names the function whose code starts at pc, without allocating.
//
//go:linkname lagmonFunc
func lagmonFunc(pc uintptr) (name, file string) {
	f := findfunc(pc)
	if !f.valid() {
		return "", ""
	}
	// The first instruction may belong to an inlined call.
	u, frame := newInlineUnwinder(f, pc)
	for u.isInlined(frame) {
		frame = u.next(frame)
	}
	file, _ = u.fileLine(frame)
	return funcname(f), file
}

// lagmonCallers fills pcs with the calls above its caller, innermost first.
// Frame pointers make that ten times cheaper than Callers.
//
//go:linkname lagmonCallers
//go:noinline
func lagmonCallers(pcs []uintptr) {
	if !framepointer_enabled {
		for i := range callers(2, pcs) {
			pcs[i]--
		}
		return
	}
	stack := getg().stack
	fp := *(*uintptr)(unsafe.Pointer(getfp()))
	for i := 0; i < len(pcs) && fp >= stack.lo && fp+2*goarch.PtrSize <= stack.hi; i++ {
		pcs[i] = *(*uintptr)(unsafe.Pointer(fp + goarch.PtrSize)) - 1
		fp = *(*uintptr)(unsafe.Pointer(fp))
	}
}
