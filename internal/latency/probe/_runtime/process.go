package runtime

import _ "unsafe" // for go:linkname

var lagmonExitHook func(panicked bool)

//go:linkname lagmonOnExit
func lagmonOnExit(hook func(panicked bool)) { lagmonExitHook = hook }

// lagmonExit runs when main returns, in os.Exit, and when a panic turns out
// to be fatal. Ordinary Go code may still run at all three.
func lagmonExit(panicked bool) {
	if lagmonExitHook != nil {
		lagmonExitHook(panicked)
	}
}

//go:linkname lagmonPanicking
//go:nosplit
func lagmonPanicking() bool { return getg()._panic != nil && getg()._panic.arg != nil }

//go:linkname lagmonGetenv
func lagmonGetenv(key string) string { return gogetenv(key) }
