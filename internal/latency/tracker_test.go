package latency

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

func TestLandmarksNestWithInclusiveAndExclusiveTime(t *testing.T) {
	r := runningRig(t)
	r.within(clickSite, "", func() {
		r.within(listenerSite, "kit.relay", func() { // the toolkit's own callback is no landmark
			r.within(listenerSite, "main.(*doc).save-fm", func() {
				r.spend(60*ms, "main.encode")
				for range 30 {
					r.within(layoutSite, "", func() { r.spend(3*ms, "kit.arrange") })
				}
			})
		})
	})
	lag := r.expect(summary{kind: report.Input, listener: "main.(*doc).save", handling: 150 * ms})[0]
	var got []string
	for _, m := range lag.Landmarks {
		got = append(got, fmt.Sprint(m.Depth, " ", m.Name, " ", m.Calls, m.Inclusive.Round(ms), m.Exclusive.Round(ms)))
	}
	if want := []string{"0 click 1 150ms 0s", "1 main.(*doc).save 1 150ms 60ms", "2 layout 30 90ms 90ms"}; !slices.Equal(got, want) {
		t.Errorf("landmarks %q, want %q", got, want)
	}
	if lag.Source.Widget != "*latency.button" {
		t.Errorf("widget %q", lag.Source.Widget)
	}
	if times := timeByFunction(lag.Samples); !near(times["main.encode"], 60*ms, 2*ms) || !near(times["kit.arrange"], 90*ms, 2*ms) {
		t.Errorf("samples %v", times)
	}
}

func TestToolkitHandlerNamesAnEpisodeWithNoListener(t *testing.T) {
	r := runningRig(t)
	r.within(clickSite, "", func() { r.within(handlerSite, "kit.Tapped", func() { r.spend(120*ms, "kit.shape") }) })
	r.expect(summary{kind: report.Input, listener: "kit.Tapped", handling: 120 * ms})
}

func TestInputIsJoinedToItsPaint(t *testing.T) {
	r := runningRig(t)
	r.idle(16 * ms)
	r.PollBegins(r.tick())
	r.within(moveSite, "", func() { r.spend(2*ms, "kit.hover"); r.Dirty(1) })
	r.click("main.next", ms, 1, 2)
	r.PollEnds(r.tick())
	r.paint(1, 10*ms)
	r.paint(2, 300*ms)
	r.FrameDone(false)
	lag := r.expect(summary{report.Input, "main.next", 16 * ms, 3 * ms, 310 * ms, false})[0]
	if times := timeByFunction(lag.Samples); !near(times["kit.draw"], 310*ms, 3*ms) {
		t.Errorf("samples %v", times)
	}
}

func TestOneStallIsOneLag(t *testing.T) {
	slowClick := summary{kind: report.Input, listener: "main.a", handling: 400 * ms}
	for name, c := range map[string]struct {
		script func(r *rig)
		want   []summary
	}{
		"neither half is slow, the whole is": {
			func(r *rig) { r.click("main.a", 60*ms, 1); r.paint(1, 60*ms) },
			[]summary{{kind: report.Input, listener: "main.a", handling: 60 * ms, presentation: 60 * ms}},
		},
		"the wait alone makes none": {
			func(r *rig) { r.paint(1, 90*ms); r.PollBegins(r.tick()); r.click("main.a", 50*ms) }, nil,
		},
		"a paint that no input caused": {
			func(r *rig) { r.click("main.a", ms, 1); r.paint(2, 200*ms); r.paint(1, ms) },
			[]summary{{kind: report.Paint, listener: "kit.paint", handling: 200 * ms}},
		},
		"two slow inputs before one paint": {
			func(r *rig) {
				r.PollBegins(r.tick())
				r.click("main.a", 400*ms, 1)
				r.click("main.b", 300*ms, 1)
				r.paint(1, 5*ms)
			},
			[]summary{slowClick, {kind: report.Input, listener: "main.b", handling: 300 * ms, presentation: 5 * ms}},
		},
		"a slow click and a slow paint": {
			func(r *rig) { r.click("main.a", 900*ms, 1); r.click("main.b", 0, 1); r.paint(1, 900*ms) },
			[]summary{{kind: report.Input, listener: "main.a", handling: 900 * ms, presentation: 900 * ms}},
		},
		"posts behind a slow click": {
			func(r *rig) { p := r.post("main.job"); r.click("main.a", 400*ms); r.run(p, "main.show", ms) },
			[]summary{slowClick},
		},
		"a slow post before a click's paint": {
			func(r *rig) { r.click("main.a", ms, 1); r.run(r.post("main.a"), "main.load", 200*ms); r.paint(1, ms) },
			[]summary{{kind: report.Posted, listener: "main.load", handling: 200 * ms}},
		},
		"a poll that the OS holds": {
			func(r *rig) {
				r.PollBegins(r.tick())
				r.click("main.a", ms, 1)
				p := r.post("main.job")
				r.idle(3 * time.Second)
				r.PollEnds(r.tick())
				r.paint(1, ms)
				r.run(p, "main.show", ms)
			}, nil,
		},
		"a tap that the toolkit held back": {
			func(r *rig) {
				token := r.BeginPosted(r.tick(), postedSite, r.code("kit.held"), r.post("kit.timer"))
				r.HeldInput(clickSite)
				r.within(listenerSite, "main.a", func() { r.spend(ms, "main.a"); r.Dirty(1) })
				r.End(r.tick(), token)
				r.idle(10 * ms)
				r.paint(1, 200*ms)
			},
			[]summary{{kind: report.Input, listener: "main.a", handling: ms, presentation: 210 * ms}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := runningRig(t)
			c.script(r)
			r.FrameDone(false)
			r.expect(c.want...)
		})
	}
}

func TestBacklogIsOneLagOfThePostingSite(t *testing.T) {
	r := runningRig(t)
	for range 2 {
		var posts []Post
		for range 2000 {
			posts = append(posts, r.post("main.importRows"))
		}
		victim := r.post("main.lookUp")
		for i, post := range posts {
			r.run(post, "main.showRow", ms)
			if i%100 == 0 {
				r.FrameDone(true)
			}
		}
		if lags := r.lags(); lags[len(lags)-1].Wait < time.Second {
			t.Errorf("a backlog in progress is on disk with a wait of %v", lags[len(lags)-1].Wait)
		}
		r.run(victim, "main.answer", ms)
		r.idle(time.Second)
	}
	flood := summary{kind: report.Posted, listener: "main.showRow", wait: 2 * time.Second}
	lag := r.expect(flood, flood)[0]
	if lag.Backlog.Posts != 2001 || lag.PostedFrom.Frame.Function != "main.importRows" {
		t.Errorf("%+v, posted from %+v", lag.Backlog, lag.PostedFrom.Frame)
	}
	if times := timeByFunction(lag.Samples); !near(times["main.showRow"], 2*time.Second, 20*ms) {
		t.Errorf("samples %v", times)
	}
}

func TestFreezeIsFatalUntilItEnds(t *testing.T) {
	r := runningRig(t)
	r.within(clickSite, "", func() {
		r.within(listenerSite, "main.save", func() {
			r.spend(time.Second, "main.early")
			if lags := r.lags(); len(lags) != 1 || !lags[0].Fatal || lags[0].Source.Listener != "main.save" {
				t.Fatalf("after a second: %+v", lags)
			}
			r.spend(59*time.Second, "main.late")
			if lag := r.lags()[0]; lag.Handling < 50*time.Second || cost(r.recorder.timeline) > maxHeldCost {
				t.Errorf("after a minute: %v on disk, %d samples held", lag.Handling, len(r.recorder.timeline))
			}
		})
	})
	lag := r.expect(summary{kind: report.Input, listener: "main.save", handling: time.Minute})[0]
	times := timeByFunction(lag.Samples)
	if len(lag.Samples) > maxLagSamples || !near(times["main.early"], time.Second, 300*ms) || !near(times["main.early"]+times["main.late"], time.Minute, ms) {
		t.Errorf("%d samples: %v", len(lag.Samples), times)
	}
}

func TestFrozenPaintBelongsToItsClick(t *testing.T) {
	r := runningRig(t)
	r.click("main.next", ms, 1)
	r.BeginPaint(r.tick(), paintSite, 1)
	r.spend(2*time.Second, "kit.draw")
	r.recorder.Close(r.now, false) // another goroutine exits
	if lags := r.lags(); len(lags) != 1 || !lags[0].Fatal || lags[0].Source.Listener != "main.next" || !near(lags[0].Presentation, 2*time.Second, ms) {
		t.Fatalf("%+v", lags)
	}
}

func TestStartup(t *testing.T) {
	start := func(launch, afterFrame time.Duration) *rig {
		r := newRig(t)
		r.spend(launch, "main.load")
		r.paint(1, 0)
		r.spend(afterFrame, "main.warm")
		r.LoopBegins(r.tick())
		return r
	}
	start(900*ms, 50*ms).expect()
	start(1500*ms, 0).expect(summary{kind: report.Startup, handling: 1500 * ms})
	start(0, 300*ms).expect(summary{kind: report.Startup, handling: 300 * ms})

	headless := newRig(t)
	headless.spend(5*time.Second, "main.convertFiles")
	headless.expect()
}

func TestFastEpisodesMakeABaseline(t *testing.T) {
	r := runningRig(t)
	for range 300 {
		r.click("main.search", ms, 1)
		r.paint(1, 3*ms)
		r.idle(100*ms + 730*time.Microsecond)
	}
	r.idle(time.Hour)
	r.click("main.search", 200*ms)
	r.exit()

	var clicks, fast int64
	var active time.Duration
	var samples []report.Sample
	for _, record := range r.records {
		usage, ok := record.(*report.Usage)
		if !ok {
			continue
		}
		active += usage.Active
		for _, timing := range usage.Timings {
			if timing.Own {
				clicks += timing.Inclusive.Count()
			}
		}
		for _, baseline := range usage.Baselines {
			if baseline.Source.Listener == "main.search" {
				fast += baseline.Latency.Count()
				for _, tree := range baseline.Trees {
					samples = append(samples, tree.Samples...)
				}
			}
		}
	}
	times := timeByFunction(samples)
	if clicks != 301 || fast != 300 || !near(times["main.search"]/300, ms, ms/3) || !near(times["kit.draw"]/300, 3*ms, ms/3) {
		t.Errorf("%d clicks, %d fast, with %v", clicks, fast, times)
	}
	if !near(active, 31*time.Second+time.Duration(activeGap), time.Second) {
		t.Errorf("active for %v", active)
	}
}

func TestLimitsLoseDetailButNoLag(t *testing.T) {
	r := runningRig(t)
	for i := range 2 * maxMarks {
		r.click(fmt.Sprint("main.f", i), 0)
	}
	var nest func(depth int)
	nest = func(depth int) {
		if depth == 0 {
			r.spend(150*ms, "main.leaf")
			return
		}
		r.Begin(r.tick(), layoutSite, 0, nil) // never ended, as after a recovered panic
		nest(depth - 1)
	}
	r.within(moveSite, "", func() { nest(2 * maxNesting) })
	r.expect(summary{kind: report.Input, listener: "kit.move", handling: 150 * ms})
}

func TestClockFollowsTheExactOne(t *testing.T) {
	exact, reads := int64(5e9), 0
	clock := Clock{Exact: func() int64 { reads++; return exact }}
	cycles, last := uint64(77), int64(0)
	const steps = 1_000_000
	for step := range steps {
		exact, cycles = exact+100, cycles+300
		switch step {
		case 300_000: // the counter restarts after a suspend
			cycles = 0
		case 600_000: // another core's counter is ahead
			cycles += 1e9
		}
		if clock.Expired(cycles) {
			clock.Renew(cycles)
		}
		now := clock.Now(cycles)
		if now <= last || !near(time.Duration(now), time.Duration(exact), time.Microsecond) {
			t.Fatalf("step %d: %d after %d, exactly %d", step, now, last, exact)
		}
		last = now
	}
	if reads > steps/20 {
		t.Errorf("%d exact reads in %d", reads, steps)
	}
}

func TestFramesHoldNoPathOfTheBuilder(t *testing.T) {
	config := Config{Roots: []Root{
		{Dir: "/home/ann/app/vendor/x.org/lib/", Path: "x.org/lib/", Origin: report.Library},
		{Dir: "/home/ann/go/src/", Origin: report.Std},
		{Dir: "/home/ann/app/", Path: "x.org/app/", Origin: report.App},
	}}
	for _, c := range []struct {
		function, file, wantFile string
		wantOrigin               report.Origin
	}{
		{"main.f", "/home/ann/app/cmd/main.go", "x.org/app/cmd/main.go", report.App},
		{"x.org/lib.F", "/home/ann/app/vendor/x.org/lib/f.go", "x.org/lib/f.go", report.Library},
		{"sort.Sort", "/home/ann/go/src/sort/sort.go", "sort/sort.go", report.Std},
		{"sort.Sort", "sort/sort.go", "sort/sort.go", report.Std},
		{"x.org/lib.parse", "/home/bob/grammar.y", "grammar.y", report.Library},
		{"main.parse", "../../bob/grammar.y", "grammar.y", report.App},
		{"x.org/lib.lagmonCode[...]", "/tmp/b001/" + GlueFile, "", Monitor},
	} {
		if frame := config.frame(c.function, c.file, 1, false); frame.File != c.wantFile || frame.Origin != c.wantOrigin {
			t.Errorf("%s in %s: %+v", c.function, c.file, frame)
		}
	}
}
