package store

import (
	"time"

	"github.com/lagmon/lagmon/internal/issues/cause"
	"github.com/lagmon/lagmon/internal/report"
)

// lagRow is a row of lags, with its run's install.
type lagRow struct {
	id, run, install, release, at int64
	wait, handling, presentation  time.Duration
	fatal, panicked               bool

	source, site int64
	contested    bool
	// findings packs a trace's causes and other goroutine, then its lines, then its evidence.
	findings []byte
}

const (
	lagColumns = "l.id, l.run, r.install, l.release, l.at, l.wait, l.handling, l.presentation, l.fatal, l.panicked, l.source, l.site, l.findings"
	// CROSS JOIN makes SQLite start from the table on the left.
	lagsWithRuns = " FROM lags l CROSS JOIN runs r ON r.id = l.run"
)

func (l *lagRow) columns() into {
	return into{
		&l.id, &l.run, &l.install, &l.release, &l.at, (*int64)(&l.wait), (*int64)(&l.handling), (*int64)(&l.presentation),
		&l.fatal, &l.panicked, &l.source, &l.site, &l.findings,
	}
}

func (l *lagRow) latency() time.Duration { return l.wait + l.handling + l.presentation }

// loadLag returns a lag as it was reported, less its ID and its Start.
func (t *tx) loadLag(id int64) (*lagRow, *report.Lag) {
	row := new(lagRow)
	var vitals, body []byte
	t.row(append(row.columns(), &vitals, &body), "SELECT "+lagColumns+", vitals, body"+lagsWithRuns+" JOIN lag_bodies ON lag = l.id WHERE l.id = ?", id)
	return row, t.lagOf(row, vitals, body)
}

func (t *tx) lagOf(row *lagRow, vitals, body []byte) *report.Lag {
	lag := &report.Lag{Wait: row.wait, Handling: row.handling, Presentation: row.presentation, Fatal: row.fatal, Panicked: row.panicked}
	for v := range t.unpack(vitals).allVitals {
		lag.Vitals = v
	}
	t.unpack(body).lagBody(lag)
	return lag
}

// addLag stores a lag in place of any earlier record of it.
func (b *batch) addLag(r *run, seq uint32, lag *report.Lag) {
	number := int64(lag.ID)
	r.length = max(r.length, lag.Start+lag.Handling+lag.Presentation)
	var earlier, earlierSeq int64
	// Most lags are of a run that is new, and have a higher number than any before.
	if !r.isNew || lag.ID <= r.highestLag {
		b.row(into{&earlier, &earlierSeq}, `
			SELECT id, seq FROM lags WHERE run = ?1 AND number = ?2
			UNION ALL SELECT 0, seq FROM withdrawals WHERE run = ?1 AND number = ?2 ORDER BY seq DESC`, r.id, number)
	}
	if r.highestLag = max(r.highestLag, lag.ID); earlierSeq > int64(seq) {
		return
	}
	origin := ""
	if earlier != 0 {
		old, _ := b.loadLag(earlier)
		origin = b.untrace(old)
		b.exec(`DELETE FROM lags WHERE id = ?`, earlier)
		b.exec(`DELETE FROM lag_bodies WHERE lag = ?`, earlier)
		b.gained--
	}
	if lag.Withdrawn {
		b.exec(`INSERT OR REPLACE INTO withdrawals VALUES (?, ?, ?)`, r.id, number, seq)
		return
	}

	row := &lagRow{
		run: r.id, install: r.install, release: r.release, at: r.started + int64(lag.Start),
		wait: lag.Wait, handling: lag.Handling, presentation: lag.Presentation, fatal: lag.Fatal, panicked: lag.Fatal && lag.Panicked,
	}
	body := b.packer.lagBody(b.tx, lag)
	b.noteCalls(r.release, lag.Source, lag.Samples)
	b.trace(r, row, lag)
	row.id = b.exec(`
		INSERT INTO lags (run, number, seq, release, at, wait, handling, presentation, fatal, panicked, source, site, contested, findings)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		row.run, number, int64(seq), row.release, row.at, int64(row.wait), int64(row.handling), int64(row.presentation), row.fatal,
		row.panicked, row.source, row.site, row.contested, row.findings)
	b.exec(`INSERT INTO lag_bodies VALUES (?, ?, ?)`, row.id, packVitals(lag.Vitals), body)
	b.await(row, origin)
	b.gained++
}

// await leaves a lag for finish to count.
func (b *batch) await(row *lagRow, origin string) {
	if b.added[row.id] = row; origin != "" {
		b.origins[row.id] = origin
	}
}

// trace fills in what a lag shows, and pools its evidence.
func (b *batch) trace(r *run, row *lagRow, lag *report.Lag) {
	trace := b.tracer.Trace(lag, r.bounds, b.total(r.release, b.sources.id(b.tx, lag.Source)).usual)
	s := b.site(r, trace.Path, row.at)
	row.source, row.site, row.contested = b.sources.id(b.tx, trace.Source), s.id, trace.Contested

	findings := make(packer, 0, 64)
	findings.causes(&trace.Causes)
	findings.int(b.frames.id(b.tx, trace.Other))
	findings.len(len(trace.Lines))
	for _, line := range trace.Lines {
		findings.int(b.frames.id(b.tx, line))
	}
	for i, e := range trace.Evidence {
		findings.evidence(e)
		b.link(s, i).add(e, 1)
	}
	row.findings = findings
}

// findings is what a trace found, with frames as ids.
type findings struct {
	causes cause.Times
	other  int64
	lines  []int64
}

// read leaves the trace's evidence in u.
func (f *findings) read(u *unpacker) {
	f.causes, f.other, f.lines = u.causes(), u.int(), f.lines[:0]
	for range u.len() {
		f.lines = append(f.lines, u.int())
	}
}

// untrace takes back what trace did, and returns the issue that the lag was in
// before this batch, if any.
func (b *batch) untrace(row *lagRow) string {
	s := b.loadSite(row.site)
	u := b.unpack(row.findings)
	new(findings).read(u)
	for depth := range s.links {
		b.link(s, depth).add(u.evidence(), -1)
	}
	origin := b.origins[row.id]
	if b.added[row.id] == nil {
		origin = s.issue
		b.recounts[s.issue] = true
	}
	delete(b.added, row.id)
	delete(b.origins, row.id)
	b.shrunk[row.site] = true
	return origin
}

// traceStored traces a stored lag again. detach lets go of the old trace, and
// returns the issue that the lag was in.
func (b *batch) traceStored(id int64, detach func(*lagRow) string) {
	row, lag := b.loadLag(id)
	r := b.loadRun("r.id = ?", row.run)
	if r == nil {
		b.corrupt("a run is missing")
		return
	}
	origin := detach(row)
	b.trace(r, row, lag)
	b.exec(`UPDATE lags SET source = ?, site = ?, contested = ?, findings = ? WHERE id = ?`, row.source, row.site, row.contested, row.findings, row.id)
	b.await(row, origin)
}
