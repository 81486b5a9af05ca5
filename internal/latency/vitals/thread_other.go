//go:build !linux

package vitals

import "github.com/lagmon/lagmon/internal/latency"

// OpenThread returns nil: only Linux's figures for a thread are read.
func OpenThread() func(r *latency.Reading, onSampler, counters bool) { return nil }

func count(bool) {}
