//go:build !amd64

package probe

// Cycles returns 0 where lagmon reads no cycle counter.
func Cycles() uint64 { return 0 }
