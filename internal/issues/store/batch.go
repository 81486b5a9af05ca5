package store

import (
	"github.com/lagmon/lagmon/internal/issues/blame"
	"github.com/lagmon/lagmon/internal/report"
)

// batch is one transaction's worth of records. It writes lags as they come, and
// leaves to finish all that lags share, so that each such row is written once.
type batch struct {
	*tx
	tracer *blame.Tracer
	packer samplePacker

	runs      map[report.Header]*run
	totals    map[sourceInRelease]*total
	sites     map[siteKey]*site
	links     map[linkKey]*link
	fastCalls map[fastCall]bool

	closureCalls map[closureCall]bool
	declarations map[declaration]bool

	// added holds the lags that no tally counts yet, by id.
	added map[int64]*lagRow
	// shrunk holds the sites that lost a lag.
	shrunk map[int64]bool
	// recounts holds the issues whose tallies no longer hold.
	recounts map[string]bool
	// origins holds, for each lag that was traced anew, the issue it was in.
	origins map[int64]string

	// size measures the work left to finish, and gained the change in lags.
	size, gained int
}

func newBatch(t *tx, tracer *blame.Tracer) *batch {
	return &batch{
		tracer:    tracer,
		tx:        t,
		runs:      map[report.Header]*run{},
		totals:    map[sourceInRelease]*total{},
		sites:     map[siteKey]*site{},
		links:     map[linkKey]*link{},
		fastCalls: map[fastCall]bool{},
		added:     map[int64]*lagRow{},
		shrunk:    map[int64]bool{},
		recounts:  map[string]bool{},
		origins:   map[int64]string{},

		closureCalls: map[closureCall]bool{},
		declarations: map[declaration]bool{},
	}
}

// add takes in a record, and reports false if the database already has it.
func (b *batch) add(header report.Header, record report.Record) bool {
	r := b.run(header, record)
	if !r.see(record.Seq) {
		return false
	}
	b.size++
	switch body := record.Body.(type) {
	case *report.Run:
		b.describe(r, record.Seq, body)
	case *report.Lag:
		b.addLag(r, record.Seq, body)
	case *report.Usage:
		b.addUsage(r, body)
	case *report.Exit:
		b.addExit(r, body)
	}
	return true
}

// finish brings everything that follows from the records up to date. What it
// leaves depends on which records the database has, not on their order.
func (b *batch) finish() {
	b.saveRuns()
	b.saveCalls()
	b.saveDeclarations()
	for _, id := range b.saveTotals() {
		b.traceStored(id, b.untrace)
	}
	b.group()
}
