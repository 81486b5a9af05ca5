package probe

// Cycles reads the processor's time-stamp counter, at a third of Now's cost.
func Cycles() uint64
