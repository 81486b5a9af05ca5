package store

import "github.com/lagmon/lagmon/internal/report"

const noBacklog = -1

// lagBody packs the parts of a lag that have no column.
func (s *samplePacker) lagBody(t *tx, lag *report.Lag) []byte {
	return s.pack(func(p *packer) {
		s.samples(t, p, lag.Samples)
		p.int(s.stack(t, lag.PostedFrom), t.sources.id(t, lag.Source), int64(lag.UI))
		p.len(len(lag.Landmarks))
		for _, m := range lag.Landmarks {
			p.int(int64(m.Depth), t.texts.id(t, string(m.Role)), t.texts.id(t, m.Name), t.texts.id(t, m.Widget), int64(m.Calls))
			p.time(m.First, m.Last-m.First, m.Last-m.First-m.Inclusive, m.Exclusive)
		}
		if b := lag.Backlog; b == nil {
			p.int(noBacklog)
		} else {
			p.int(int64(b.Posts))
			p.time(b.Span, b.Busy)
		}
		p.int(int64(lag.Paused), int64(lag.Probes))
		s.goroutines(t, p, lag.Goroutines)
		s.allocations(t, p, lag.Allocations)
	})
}

// lagBody fills in what samplePacker.lagBody packed.
func (u *unpacker) lagBody(lag *report.Lag) {
	stacks := u.stacks()
	lag.Samples = u.samples(stacks)
	lag.PostedFrom, lag.Source, lag.UI = u.stack(stacks), *u.t.sources.value(u.t, u.int()), int(u.int())
	lag.Landmarks = make([]report.Landmark, u.len())
	for i := range lag.Landmarks {
		m := report.Landmark{Depth: int(u.int()), Role: report.Role(u.text()), Name: u.text(), Widget: u.text(), Calls: int(u.int()), First: u.time()}
		m.Last = m.First + u.time()
		m.Inclusive, m.Exclusive = m.Last-m.First-u.time(), u.time()
		lag.Landmarks[i] = m
	}
	if posts := u.int(); posts != noBacklog {
		lag.Backlog = &report.Backlog{Posts: int(posts), Span: u.time(), Busy: u.time()}
	}
	lag.Paused, lag.Probes = u.time(), report.Probes(u.int())
	lag.Goroutines, lag.Allocations = u.goroutines(stacks), u.allocations(stacks)
}

func (u *unpacker) text() string { return *u.t.texts.value(u.t, u.int()) }

func (u *unpacker) stack(stacks []*report.Stack) *report.Stack {
	return stacks[u.index(u.int(), len(stacks))]
}

func (s *samplePacker) goroutines(t *tx, p *packer, goroutines []report.Goroutine) {
	p.len(len(goroutines))
	for _, g := range goroutines {
		var shares int64
		if g.Shares {
			shares = 1
		}
		p.int(int64(g.ID), t.texts.id(t, string(g.Relation)), int64(g.Time), shares, s.stack(t, g.Created), s.stack(t, g.Woke))
		s.samples(t, p, g.Samples)
	}
}

func (u *unpacker) goroutines(stacks []*report.Stack) []report.Goroutine {
	goroutines := make([]report.Goroutine, u.len())
	for i := range goroutines {
		goroutines[i] = report.Goroutine{
			ID: uint64(u.int()), Relation: report.Relation(u.text()), Time: u.time(), Shares: u.int() != 0,
			Created: u.stack(stacks), Woke: u.stack(stacks), Samples: u.samples(stacks),
		}
	}
	return goroutines
}

func (s *samplePacker) allocations(t *tx, p *packer, sites []report.Allocation) {
	p.len(len(sites))
	for _, site := range sites {
		p.int(s.stack(t, site.Stack), site.Bytes, site.Objects)
	}
}

func (u *unpacker) allocations(stacks []*report.Stack) []report.Allocation {
	sites := make([]report.Allocation, u.len())
	for i := range sites {
		sites[i] = report.Allocation{Stack: u.stack(stacks), Bytes: u.int(), Objects: u.int()}
	}
	return sites
}
