package cause

import (
	"time"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

// Evidence lists at most this many of each thing.
const (
	maxCalls      = 8
	maxGoroutines = 6
	maxDoing      = 3
)

// Dossier gathers the evidence of some lags. The zero value is ready.
type Dossier struct {
	lags   int64
	times  Times
	probes report.Probes
	calls  callPile

	others pile[otherKey, other]
	byKey  map[otherKey]*otherSums

	cycles, allocated int64
	allocations       []report.Allocation
	flood             *issues.Backlogs
}

type otherKey struct {
	relation report.Relation
	function string
}

type otherSums struct {
	lags, lastLag int64
	doing         callPile
}

// Add takes in the account of one lag.
func (d *Dossier) Add(a *Account) {
	lag := a.lag
	d.lags++
	d.times.Add(&a.Times)
	d.probes |= lag.Probes
	d.cycles += lag.Vitals[report.GCCycles]
	d.allocated += lag.Vitals[report.Allocated]
	d.allocations = append(d.allocations, lag.Allocations...)
	for _, s := range a.stays {
		// What the layers beneath took from a factor, they took from all its calls.
		weight := scale(s.Weight, lag.Latency(), a.sampled.total())
		if !a.Flood {
			weight = min(weight, scale(s.Weight, a.Times[s.factor], a.sampled[s.factor]))
		}
		d.calls.add(s, weight)
	}
	for _, o := range a.others() {
		d.addOther(o)
	}
	if a.Flood {
		d.addFlood(lag)
	}
}

func (d *Dossier) addOther(o other) {
	key := otherKey{o.Relation, o.site.Function}
	sums := d.byKey[key]
	if sums == nil {
		if d.byKey == nil {
			d.byKey = map[otherKey]*otherSums{}
		}
		sums = new(otherSums)
		d.byKey[key] = sums
	}
	if sums.lastLag != d.lags {
		sums.lags, sums.lastLag = sums.lags+1, d.lags
	} else if o.Relation == report.Witness {
		return // each stands for the whole wait
	}
	d.others.add(key, int64(o.time), o)
	var sampled time.Duration
	stays, _ := staysOf(o.Samples)
	for _, s := range stays {
		sampled += s.Weight
	}
	for _, s := range stays {
		sums.doing.add(s, scale(s.Weight, o.time, sampled))
	}
}

func (d *Dossier) addFlood(lag *report.Lag) {
	if d.flood == nil {
		d.flood = new(issues.Backlogs)
	}
	f := d.flood
	f.Posts, f.Span = max(f.Posts, lag.Backlog.Posts), max(f.Span, issues.MillisOf(lag.Backlog.Span))
	if wait := issues.MillisOf(lag.Wait); wait >= f.LongestWait {
		f.LongestWait, f.Posted, f.PostedFrom = wait, lag.Source.Listener, framesOf(lag.PostedFrom)
	}
}

// Evidence returns the means over the lags added.
func (d *Dossier) Evidence() issues.Evidence {
	e := issues.Evidence{Lags: d.lags, Calls: d.calls.list(maxCalls, d.mean), Goroutines: []issues.Goroutine{}, Flood: d.flood, Probes: d.probes}
	others := d.others.ranked()
	for _, entry := range others[:min(len(others), maxGoroutines)] {
		o, sums := entry.example, d.byKey[entry.key]
		g := issues.Goroutine{
			Relation: o.Relation, Site: o.site, Tie: o.tie, Stack: framesOf(o.stack),
			Mean: d.mean(time.Duration(entry.weight)), Lags: sums.lags, Doing: sums.doing.list(maxDoing, d.mean),
		}
		if o.Created != nil {
			g.Created = new(lineOf(o.Created.Frame))
		}
		e.Goroutines = append(e.Goroutines, g)
	}
	if d.times.sum(allocator, assist, pause) > 0 {
		e.Collector = &issues.Collector{
			Allocator: d.mean(d.times[allocator]), Assist: d.mean(d.times[assist]), Pause: d.mean(d.times[pause]),
			Cycles: float64(d.cycles) / float64(d.lags), Bytes: d.allocated / d.lags, Sites: largestSites(AllocationSites(d.allocations)),
		}
		for i := range e.Collector.Sites {
			site := &e.Collector.Sites[i]
			site.Bytes, site.Objects = site.Bytes/d.lags, max(1, site.Objects/d.lags)
		}
	}
	return e
}

func (d *Dossier) mean(sum time.Duration) issues.Millis {
	return issues.MillisOf(sum / time.Duration(max(d.lags, 1)))
}

// callPile adds up time by factor and line.
type callPile struct{ pile[callKey, report.Sample] }

type callKey struct {
	site
	factor Factor
}

func (p *callPile) add(s stay, weight time.Duration) {
	if weight > 0 {
		p.pile.add(callKey{siteOf(s.Stack), s.factor}, int64(weight), s.Sample)
	}
}

// list leaves out the calls that are too small beside the largest to matter.
func (p *callPile) list(most int, mean func(time.Duration) issues.Millis) []issues.Call {
	const negligible = 50
	calls := []issues.Call{}
	ranked := p.ranked()
	for _, e := range ranked[:min(len(ranked), most)] {
		if e.weight >= ranked[0].weight/negligible {
			calls = append(calls, issues.Call{
				Cause: e.key.factor.Cause(), Reason: e.key.factor.Reason(), Mean: mean(time.Duration(e.weight)),
				Site: e.key.frame, Callee: e.key.callee, Wait: e.example.Reason, Stack: framesOf(e.example.Stack),
			})
		}
	}
	return calls
}
