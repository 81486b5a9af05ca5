package hooks

import (
	"github.com/lagmon/lagmon/internal/latency"
	"github.com/lagmon/lagmon/internal/latency/probe"
	"github.com/lagmon/lagmon/internal/report"
)

// wovenSampler is the latency.Sampler inside package runtime.
type wovenSampler struct{ pcs [probe.MaxDepth]uintptr }

func (*wovenSampler) Begin(now int64) { probe.Begin(now) }
func (*wovenSampler) End() bool       { return probe.End() }
func (*wovenSampler) Episode() int64  { return probe.Episode() }

func (*wovenSampler) Func(pc uintptr) (name, file string) { return probe.Func(pc) }

func (*wovenSampler) Frames(pc uintptr, visit func(function, file string, line int, inlined bool)) {
	probe.Frames(pc, visit)
}

func (s *wovenSampler) Next() (latency.RawSample, bool) {
	at, weight, ticks, state, reason, shared, depth := probe.Next(&s.pcs)
	if depth < 0 {
		return latency.RawSample{}, false
	}
	return latency.RawSample{
		At: at, Weight: weight, Ticks: int(ticks), State: report.State(state), Reason: reason,
		PCs: s.pcs[:depth], Shared: shared, Truncated: depth == probe.MaxDepth,
	}, true
}
