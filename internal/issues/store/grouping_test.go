package store

import (
	"slices"
	"strings"
	"testing"

	"github.com/lagmon/lagmon/internal/issues"
	"github.com/lagmon/lagmon/internal/report"
)

type bodies = []report.Body

// looping has a caller's own code show up between calls of a short helper.
func looping(caller, helper string) []span {
	return slices.Repeat([]span{busy(60, caller+" "+helper), busy(2, caller)}, 3)
}

func backlog(posts int, busyMillis int, spans ...span) *report.Lag {
	lag := lagOf(report.Source{Kind: report.Posted, Event: "post", Listener: "main.importRows.func1"}, spans...)
	lag.Wait, lag.Handling, lag.PostedFrom = lag.Handling, 0, stackOf("main.start main.importRows:24 fyne.io/fyne.Do")
	lag.Backlog = &report.Backlog{Posts: posts, Span: lag.Wait, Busy: issues.Millis(busyMillis).Duration()}
	return lag
}

func startup(calls string) *report.Lag {
	return lagOf(report.Source{Kind: report.Startup}, span{millis: 1200, calls: "runtime.main " + calls})
}

func TestCulprits(t *testing.T) {
	const (
		rewrap = "fyne.io/widget.(*RichText).updateRowBounds fyne.io/widget.lineBounds fyne.io/painter.walkString lib.io/harfbuzz.Shape"
		paint  = "fyne.io/glfw.repaint fyne.io/painter.scaleImage lib.io/draw.Scale"
	)
	for name, c := range map[string]struct {
		bodies bodies
		want   string
	}{
		"two causes under one handler": {bodies{
			slow(busy(200, "main.onSave main.index regexp.Match")), slow(busy(200, "main.onSave main.backUp compress/flate.Write")),
		}, "main.backUp=1 main.index=1"},
		"two causes in one function": {bodies{
			slow(busy(200, "main.onSave:3 regexp.Match")), slow(waiting(200, "sleep", "main.onSave:7 time.Sleep")), slow(busy(300, "main.onSave:3 regexp.Match")),
		}, "main.onSave=1 main.onSave=2"},
		"one function that uses two libraries": {bodies{
			slow(busy(110, "main.onSave encoding/json.Marshal"), busy(90, "main.onSave crypto/sha256.Sum256")),
			slow(busy(90, "main.onSave encoding/json.Marshal"), busy(110, "main.onSave crypto/sha256.Sum256")),
		}, "main.onSave=2"},
		"one helper under two handlers": {bodies{
			slow(busy(200, "main.onOpen main.viaOpen main.render")), slow(busy(200, "main.onZoom main.viaZoom main.render")),
		}, "main.render=2"},
		"one helper in the loops of two handlers": {bodies{
			slow(looping("main.onOpen", "main.format")...), slow(looping("main.onZoom", "main.format")...),
		}, "main.format=2"},
		"a short helper in the loops of two functions": {bodies{
			slow(looping("main.onKey main.near", "main.distance")...), slow(looping("main.onKey main.rank", "main.distance")...),
			slow(busy(200, "main.onKey main.near main.distance")),
		}, "main.near=2 main.rank=1"},
		"a utility that others use without lag": {bodies{
			fast(busy(4, "main.onA main.query main.scan")), fast(busy(4, "main.onB main.query main.scan")), fast(busy(4, "main.onC main.query main.scan")),
			slow(busy(200, "main.onD main.listAll main.query main.scan")), slow(busy(200, "main.onE main.query main.scan")),
		}, "main.listAll=1 main.onE=1"},
		"a private helper where slow parts from fast": {bodies{
			fast(busy(4, "main.onKey main.search main.exact")), slow(busy(200, "main.onKey main.search main.near main.distance")),
		}, "main.near=1"},
		"one long wait deep in a cheap path": {bodies{
			fast(busy(2, "main.onCount")), slow(waiting(200, "sync.Mutex.Lock", "main.onCount main.refresh main.(*store).count sync.(*Mutex).Lock")),
		}, "main.(*store).count=1"},
		"work that fast episodes do too": {bodies{
			slow(busy(80, "main.onKey main.redraw"), busy(40, "main.onKey main.spell")), fast(busy(80, "main.onKey main.redraw")),
		}, "main.spell=1"},
		"a second cause on the side": {bodies{
			slow(busy(200, "main.onKey main.spell")), slow(busy(140, "main.onKey main.spell"), busy(60, "main.onKey main.save")),
		}, "main.spell=2"},
		"work shared out among callees": {bodies{
			slow(busy(80, "main.onGo main.build main.parse"), busy(60, "main.onGo main.build main.link"), busy(60, "main.onGo main.build main.emit")),
			slow(busy(60, "main.onGo main.build main.parse"), busy(80, "main.onGo main.build main.link"), busy(60, "main.onGo main.build main.emit")),
		}, "main.build=2"},
		"one callee by two routes": {bodies{
			slow(busy(100, "main.onGo main.build main.left main.measure"), busy(100, "main.onGo main.build main.right main.measure")),
		}, "main.measure=1"},
		"recursion": {bodies{
			slow(busy(200, "main.onOpen main.walk main.walk")), slow(busy(200, "main.onOpen main.walk main.visit main.walk main.visit main.walk")),
		}, "main.walk=2"},
		"a closure given to a library": {bodies{
			slow(busy(200, "main.onSort main.order sort.Slice main.order.func1 strings.ToLower"), busy(100, "main.onSort main.order sort.Slice")),
		}, "main.order=1"},
		"two closures of one function": {bodies{slow(busy(200, "main.main.func1")), slow(busy(200, "main.main.func2"))}, "main.main.func1=1 main.main.func2=1"},
		"a closure within a closure":   {bodies{slow(busy(200, "main.main.func1 sort.Slice main.main.func1.1"))}, "main.main.func1=1"},
		"a custom widget before the listener": {bodies{
			lagOf(click("main.onOpen"), looping("main.(*tile).Tapped main.onOpen", "main.format")...),
		}, "main.format=1"},
		"cgo":                           {bodies{slow(busy(200, "main.onPlay main.decode main.decode.func1 main._Cfunc_decode runtime.cgocall"))}, "main.decode=1"},
		"the app overworks the toolkit": {bodies{slow(busy(200, "main.onOpen main.fill fyne.io/widget.(*Label).SetText "+rewrap))}, "main.fill=1"},
		"a paint after a quick click":   {bodies{slow(busy(2, "main.onNext"), busy(250, paint))}, "fyne.io/painter.scaleImage=1"},
		"a widget that extends a stock one": {bodies{
			slow(busy(200, "main.(*notes).TypedRune fyne.io/widget.(*Entry).TypedRune "+rewrap)),
		}, "fyne.io/widget.(*RichText).updateRowBounds=1"},
		"a flood":                   {bodies{backlog(900, 100, busy(100, "main.importRows.func1"), busy(300, paint))}, "main.importRows=1"},
		"a few posts behind paints": {bodies{backlog(3, 2, busy(2, "main.importRows.func1"), busy(300, paint))}, "fyne.io/painter.scaleImage=1"},
		"start-up in the toolkit":   {bodies{startup("main.main main.run fyne.io/glfw.(*window).ShowAndRun " + paint)}, "fyne.io/painter.scaleImage=1"},
		"start-up in the app":       {bodies{startup("main.main main.load os.ReadFile"), startup("main.main fmt.Sprint")}, "main.load=1 main.main=1"},
		"start-up in an init":       {bodies{startup("runtime.doInit lib.io/fonts.init lib.io/fonts.unpack")}, "lib.io/fonts.init=1"},
		"no samples": {bodies{
			&report.Lag{Source: click("main.onSave"), Handling: 200 * ms}, &report.Lag{Source: report.Source{Kind: report.Paint}, Handling: 200 * ms},
		}, "(unknown)=1 main.onSave=1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			r.play(session{}, c.bodies...)
			equal(t, "culprits", culprits(r.all()), c.want)
			for _, issue := range r.all() {
				equal(t, "detail", r.detail(issue.ID).Issue, issue)
			}
		})
	}
}

func TestIDOutlastsARelease(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"moved lines":        {"main.onKey:3 main.near:10", "main.onKey:9 main.near:44"},
		"renamed caller":     {"main.onKey main.search main.near", "main.typed main.lookUp main.wrap main.near"},
		"renumbered closure": {"main.main.func2 regexp.Match", "main.main.func5 regexp.Match"},
		"changed inlining":   {"main.newView.func1", "main.main.newView.func3"},
		"type arguments":     {"main.onKey main.(*Set[int]).Add", "main.onKey main.(*Set[map[string][]int]).Add"},
		"pointer receiver":   {"main.onKey main.view.draw", "main.onKey main.(*view).draw"},
		"another library":    {"main.onKey main.sum crypto/md5.Sum", "main.onKey main.sum crypto/sha256.Sum256"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			before, after := newRig(t), newRig(t)
			before.play(session{}, slow(busy(200, c.before)))
			after.play(session{release: "v1.1.0", day: 1}, slow(busy(200, c.after)))
			equal(t, "id in a database of its own", after.only().ID, before.only().ID)
		})
	}
}

func TestClosuresAreFollowedThroughRenumbering(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.main.func1")), slow(busy(300, "main.main.func2")))
	first, second := r.blaming("main.main.func1").ID, r.blaming("main.main.func2").ID
	r.play(session{release: "v1.1.0", day: 1}, slow(busy(300, "main.main.func3")), slow(busy(200, "main.main.func2")))
	equal(t, "ids", []string{r.blaming("main.main.func2").ID, r.blaming("main.main.func3").ID}, []string{first, second})

	// The first is fixed, and the second must not take its place.
	r.play(session{release: "v1.2.0", day: 2}, slow(busy(300, "main.main.func3")))
	equal(t, "releases of the second", r.detail(second).Releases, []string{"v1.0.0", "v1.1.0", "v1.2.0"})
}

func TestIDDoesNotTurnOnAFewSamples(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(200, "main.onKey main.near main.distance")))
	id := r.only().ID
	r.play(session{}, slow(looping("main.onKey main.near", "main.distance")...))
	equal(t, "id", r.blaming("main.near").ID, id)
}

func TestFirstCauseInAFunctionKeepsItsID(t *testing.T) {
	r := newRig(t)
	r.play(session{}, slow(busy(300, "main.onSave regexp.Match")))
	id := r.only().ID
	r.play(session{day: 1}, slow(waiting(200, "sleep", "main.onSave time.Sleep")))
	listed := r.all()
	if len(listed) != 2 || listed[0].ID != id || listed[0].Cause != issues.CPU || listed[1].Cause != issues.Sleep {
		t.Errorf("the first was %s; now %s", id, asJSON(t, listed))
	}
}

func TestTitles(t *testing.T) {
	stuck := slow(waiting(4000, "sync.Mutex.Lock", "main.save sync.(*Mutex).Lock"))
	stuck.Fatal = true
	for want, lag := range map[string]*report.Lag{
		"cpu: A click on widget.Button lags because main.near keeps the CPU busy in main.distance":                                       slow(looping("main.onKey main.near", "main.distance")...),
		"deadlock: A click on widget.Button freezes the app because main.save waits for ever on another goroutine in sync.(*Mutex).Lock": stuck,
		"flood: The UI falls behind because main.importRows floods its queue with posted functions":                                      backlog(5, 300, busy(300, "main.importRows.func1")),
		"cpu: Painting lags because the toolkit's painter.scale keeps the CPU busy":                                                      backlog(3, 2, busy(300, "fyne.io/painter.scale")),
		"gc: A click on widget.Button lags because main.main.func1 (source.go:7) allocates heavily":                                      slow(busy(200, "main.main.func1:7 runtime.makeslice runtime.mallocgc")),
		"starved: A click on widget.Button lags, and no sample shows where":                                                              {Source: click("main.onSave"), Handling: 200 * ms},
	} {
		r := newRig(t)
		r.play(session{}, lag)
		equal(t, "title", strings.Join([]string{string(r.only().Cause), r.only().Title}, ": "), want)
	}
}

func TestAWidgetAndItsRendererAreOneIssue(t *testing.T) {
	const (
		refresh  = "fyne.io/widget.(*Entry).Refresh "
		drawing  = "fyne.io/widget.(*textRenderer).Refresh"
		wrapping = "fyne.io/widget.(*RichText).updateRowBounds"
	)
	key := func(draws, wraps int) *report.Lag {
		return lagOf(report.Source{Kind: report.Input, Event: "key"}, busy(draws, refresh+drawing), busy(wraps, refresh+wrapping+" fyne.io/painter.measure"))
	}
	r := newRig(t)
	r.play(session{}, key(120, 60), key(130, 50), key(70, 110))
	equal(t, "issues", culprits(r.all()), drawing+"=3")
	var named []string
	for _, call := range r.detail(r.only().ID).Evidence.Calls {
		named = append(named, call.Site.Function)
	}
	equal(t, "evidence", named, []string{drawing, wrapping})

	r.play(session{}, lagOf(report.Source{Kind: report.Startup}, span{millis: 2000, calls: "runtime.main main.main " + wrapping}))
	equal(t, "with a slow start", culprits(r.all()), wrapping+"=1 "+drawing+"=3")
}
