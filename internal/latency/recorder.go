package latency

import (
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// DrainInterval is how often Recorder.Drain should be called.
const DrainInterval = 250 * time.Millisecond

// Usage is written soon at first, so that a short run that is killed still has
// its baselines, and then at longer and longer intervals.
const (
	firstUsageInterval = int64(2 * time.Second)
	lastUsageInterval  = int64(time.Minute)
)

// Recorder turns what a Tracker publishes into records. Its methods must all
// be called from one goroutine, which is not the UI's.
type Recorder struct {
	tracker *Tracker
	write   func(report.Body)
	started int64

	symbols   symbolizer
	timeline  timeline
	baselines baselines
	taken     takenCounts
	freeze    freeze
	// unfinished is the start of the interaction and of the backlog that will
	// be published again, or 0.
	unfinishedInput, unfinishedBacklog int64
	// lagEnd is the end of the latest lag that was not a backlog.
	lagEnd int64

	usageStart, usageInterval int64
}

// NewRecorder returns a Recorder that hands its records to write.
func NewRecorder(t *Tracker, started int64, write func(report.Body)) *Recorder {
	return &Recorder{
		tracker: t, write: write, started: started, taken: takenCounts{},
		symbols:    symbolizer{config: t.config, sampler: t.sampler},
		usageStart: started, usageInterval: firstUsageInterval,
	}
}

// Drain writes what has happened since the last call.
func (r *Recorder) Drain(now int64) { r.drain(now, false) }

// Close writes all that is left. An episode that is still open never ends.
func (r *Recorder) Close(now int64, panicked bool) {
	r.drain(now, true)
	r.write(&report.Exit{At: r.sinceStart(now), Panicked: panicked})
}

func (r *Recorder) sinceStart(at int64) time.Duration { return time.Duration(max(0, at-r.started)) }

func (r *Recorder) drain(now int64, last bool) {
	// The order matters. The open episode is read first, so that if it ends
	// meanwhile its stretch is seen; samples are read last, so that every
	// stretch finds all of its own.
	open := r.tracker.openEpisode()
	stretches := make([]stretch, ringSize-r.tracker.out.stretches.free())
	for i := range stretches {
		stretches[i] = r.tracker.out.stretches.pop()
	}
	r.takeSamples()

	for i := range stretches {
		s := &stretches[i]
		if !s.lag {
			r.baselines.add(s, r.timeline.between(s.from, s.to))
			continue
		}
		landmarks := r.takeLandmarks(s)
		if !s.unfinished || !slices.ContainsFunc(stretches[i+1:], s.supersededBy) {
			r.writeLag(s, landmarks)
		}
	}
	froze := r.watchFreeze(now, open, last)

	if last || froze || now-r.usageStart >= r.usageInterval || r.baselines.cost > 2*maxHeldCost {
		r.writeUsage(now)
	}
	r.timeline = r.timeline.keepFrom(r.oldestClaim(now, open))
}

func (s *stretch) supersededBy(later stretch) bool { return later.lag && later.lagID() == s.lagID() }

// lagID is unique because stretches of one sort never start together.
func (s *stretch) lagID() uint64 { return uint64(s.from)<<1 | uint64(min(s.posts, 1)) }

// oldestClaim is the earliest moment that a stretch yet to come can reach.
func (r *Recorder) oldestClaim(now int64, open stretch) int64 {
	oldest := now
	for _, from := range []int64{open.from, r.unfinishedInput, r.unfinishedBacklog} {
		if from != 0 {
			oldest = min(oldest, from)
		}
	}
	// What is not yet known to be a lag is shorter than the threshold.
	return oldest - 2*r.tracker.threshold - maxFrameGap
}

func (r *Recorder) takeSamples() {
	for {
		raw, ok := r.tracker.sampler.Next()
		if !ok {
			return
		}
		r.timeline = append(r.timeline, report.Sample{
			At: time.Duration(raw.At), Weight: time.Duration(raw.Weight), Count: raw.Ticks,
			State: raw.State, Reason: raw.Reason, Stack: r.symbols.sampleStack(raw),
		})
	}
}

func (r *Recorder) takeLandmarks(s *stretch) []report.Landmark {
	var landmarks []report.Landmark
	for range s.landmarks {
		n := r.tracker.out.landmarks.pop()
		m := &r.tracker.marks.all[n.mark]
		landmark := report.Landmark{
			Depth: int(n.depth), Role: m.site.Role, Calls: int(n.calls),
			First: time.Duration(n.first - s.from), Last: time.Duration(n.last - s.from),
			Inclusive: time.Duration(n.inclusive), Exclusive: time.Duration(n.exclusive),
		}
		if landmark.Name, landmark.Widget = r.tracker.describe(m); m.code == 0 {
			landmark.Name = m.site.Name
		}
		if m.rank == rankListener && n.depth > 0 {
			landmark.Role = report.RoleListener
		}
		landmarks = append(landmarks, landmark)
	}
	return landmarks
}

func (r *Recorder) writeLag(s *stretch, landmarks []report.Landmark) {
	var unfinished int64
	if s.unfinished {
		unfinished = s.from
	}
	if s.posts > 0 {
		r.unfinishedBacklog = unfinished
	} else {
		r.unfinishedInput, r.lagEnd = unfinished, max(r.lagEnd, s.to)
	}
	if s.lagID() == r.freeze.lagID() {
		r.freeze = freeze{}
	}
	lag := r.lagOf(s)
	lag.Landmarks = landmarks
	r.write(lag)
}

func (r *Recorder) lagOf(s *stretch) *report.Lag {
	lag := &report.Lag{
		ID: s.lagID() - uint64(r.started)<<1, Source: r.tracker.source(s.name),
		Start: r.sinceStart(s.from), Wait: time.Duration(s.wait), Fatal: s.fatal,
	}
	length := time.Duration(s.to - s.from)
	if s.posts > 0 {
		lag.Backlog = &report.Backlog{Posts: s.posts, Span: length, Busy: min(time.Duration(s.handling), length)}
		lag.Samples = r.timeline.forLag(s.from, s.to, lag.Wait)
	} else {
		lag.Handling, lag.Presentation = time.Duration(s.handling), length-time.Duration(s.handling)
		lag.Samples = r.timeline.forLag(s.from, s.to, length)
	}
	if s.postSite != 0 {
		lag.PostedFrom = r.symbols.postStack(r.tracker.postSites[s.postSite-1].stack)
	}
	return lag
}

func (r *Recorder) writeUsage(now int64) {
	usage := r.tracker.takeUsage(&r.baselines, r.taken)
	if usage.Timings == nil && usage.Baselines == nil && usage.Active == 0 && usage.Dropped == 0 {
		r.usageStart = now // an idle app writes nothing
		return
	}
	usage.Start, usage.End = r.sinceStart(r.usageStart), r.sinceStart(now)
	r.usageStart, r.usageInterval = now, min(2*r.usageInterval, lastUsageInterval)
	r.write(usage)
}
