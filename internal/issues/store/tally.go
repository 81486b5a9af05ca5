package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/issues/cause"
	"github.com/lagmon/lagmon/internal/report"
)

// tally sums up the lags of an issue. Lags can be added but not taken away: an
// issue that loses one is counted again.
type tally struct {
	lags, fatal, panicked        int64
	wait, handling, presentation time.Duration
	latency                      report.Histogram
	causes                       cause.Times
	first, last                  int64
	// worst is the id of the slowest lag, and worstAt its moment.
	worst, worstAt int64
	// users and runs are in order, each once, after settle.
	users []int64
	runs  []runShare

	sources map[sourceInRelease]share
	spots   map[spot]time.Duration
	// others has the lines of the goroutines that held the UI up, as ids of frames.
	others map[int64]time.Duration
}

type runShare struct{ run, lags int64 }

// share is the part that some lags have in an issue.
type share struct {
	lags int64
	lost time.Duration
}

// spot is a line of the culprit and what it called there, as ids of frames.
type spot struct {
	release, line, callee int64
	// merged is 1 for the culprit of an issue that was merged into this one.
	merged int64
}

func newTally() *tally {
	return &tally{sources: map[sourceInRelease]share{}, spots: map[spot]time.Duration{}, others: map[int64]time.Duration{}}
}

// add counts a lag for the issue that it is listed under.
func (y *tally) add(t *tx, root string, l *lagRow, f filing) {
	latency := l.latency()
	if y.lags == 0 || cmp.Or(cmp.Compare(latency, y.latency.Max), cmp.Compare(l.at, y.worstAt)) > 0 {
		y.worst, y.worstAt = l.id, l.at
	}
	if y.lags == 0 || l.at < y.first {
		y.first = l.at
	}
	if y.lags++; l.fatal {
		y.fatal++
	}
	if l.panicked {
		y.panicked++
	}
	y.last = max(y.last, l.at)
	y.wait, y.handling, y.presentation = y.wait+l.wait, y.handling+l.handling, y.presentation+l.presentation
	y.latency.Add(latency)
	y.users, y.runs = append(y.users, l.install), append(y.runs, runShare{l.run, 1})

	key := sourceInRelease{l.release, l.source}
	y.sources[key] = y.sources[key].plus(share{1, latency})

	var room [16]int64
	found := findings{lines: room[:0]}
	found.read(t.unpack(l.findings))
	y.causes.Add(&found.causes)
	if found.other != 0 {
		y.others[found.other] += latency
	}
	lines := found.lines
	if f.depth < 0 || f.depth+1 >= len(lines) {
		t.corrupt("a lag does not fit its path")
		return
	}
	s := spot{release: l.release, line: lines[f.depth], callee: lines[f.depth+1]}
	if f.issue != root {
		s.merged = 1
	}
	y.spots[s] += latency
}

func (s share) plus(other share) share { return share{s.lags + other.lags, s.lost + other.lost} }

func (y *tally) settle() {
	slices.Sort(y.users)
	y.users = slices.Compact(y.users)
	slices.SortFunc(y.runs, func(a, b runShare) int { return cmp.Compare(a.run, b.run) })
	distinct := y.runs[:0]
	for _, r := range y.runs {
		if last := len(distinct) - 1; last >= 0 && distinct[last].run == r.run {
			distinct[last].lags += r.lags
		} else {
			distinct = append(distinct, r)
		}
	}
	y.runs = distinct
}

func (y *tally) lost() time.Duration { return y.wait + y.handling + y.presentation }

// releases returns the releases with lags, oldest first.
func (y *tally) releases(all *releases) []int64 {
	ids := make([]int64, 0, len(y.sources))
	for key := range y.sources {
		ids = append(ids, key.release)
	}
	return all.sort(ids)
}

func (y *tally) sourceIDs() (ids []int64) {
	for key := range y.sources {
		ids = append(ids, key.source)
	}
	return ids
}

func (y *tally) runIDs() (ids []int64) {
	for _, r := range y.runs {
		ids = append(ids, r.run)
	}
	return ids
}

func (y *tally) hasRun(id int64) bool {
	_, found := slices.BinarySearchFunc(y.runs, id, func(r runShare, id int64) int { return cmp.Compare(r.run, id) })
	return found
}

func (y *tally) pack() []byte {
	p := make(packer, 0, 256+2*len(y.runs)+len(y.users))
	p.int(y.lags, y.fatal, y.panicked, y.first, y.last, y.worst, y.worstAt)
	p.time(y.wait, y.handling, y.presentation)
	p.histogram(y.latency)
	p.causes(&y.causes)
	p.steps(y.users)
	p.len(len(y.runs))
	var previous int64
	for _, r := range y.runs {
		p.int(r.run-previous, r.lags)
		previous = r.run
	}
	p.len(len(y.sources))
	for key, s := range y.sources {
		p.int(key.release, key.source, s.lags, int64(s.lost))
	}
	p.len(len(y.spots))
	for s, d := range y.spots {
		p.int(s.release, s.line, s.callee, s.merged, int64(d))
	}
	p.len(len(y.others))
	for frame, d := range y.others {
		p.int(frame, int64(d))
	}
	return p
}

// allReleases stands for a release in the tallies and summaries of whole issues.
const allReleases = 0

// loadTally returns an empty tally for an issue that has none.
func (t *tx) loadTally(issue string) *tally { return t.loadTallyIn(issue, allReleases) }

func (t *tx) loadTallyIn(issue string, release int64) *tally {
	y := newTally()
	var blob []byte
	if !t.row(into{&blob}, `SELECT tally FROM tallies WHERE issue = ? AND release = ?`, issue, release) {
		return y
	}
	u := t.unpack(blob)
	y.lags, y.fatal, y.panicked, y.first, y.last, y.worst, y.worstAt = u.int(), u.int(), u.int(), u.int(), u.int(), u.int(), u.int()
	y.wait, y.handling, y.presentation = u.time(), u.time(), u.time()
	u.histogram(&y.latency)
	y.causes, y.users, y.runs = u.causes(), u.steps(), make([]runShare, u.len())
	var run int64
	for i := range y.runs {
		run += u.int()
		y.runs[i] = runShare{run, u.int()}
	}
	for range u.len() {
		key := sourceInRelease{u.int(), u.int()}
		y.sources[key] = share{u.int(), u.time()}
	}
	for range u.len() {
		s := spot{u.int(), u.int(), u.int(), u.int()}
		y.spots[s] = u.time()
	}
	for range u.len() {
		frame := u.int()
		y.others[frame] = u.time()
	}
	return y
}
