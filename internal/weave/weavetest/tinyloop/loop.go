// Package tinyloop is a toolkit with no window and no C code, in which the app
// plays the user too. It builds in seconds, so tests and benchmarks of the
// monitor use it wherever they do not need Fyne.
package tinyloop

type posted struct{ f func() }

var (
	queue  = make(chan posted, 1<<14)
	window struct{ paint func() }
)

// Run ends start-up and runs the script, which calls the other functions from
// the main goroutine.
func Run(script func()) {
	script()
}

// Click dispatches one input to a listener.
func Click(listener func()) {
	listener()
}

// Call runs a listener inside the current dispatch.
func Call(listener func()) {
	listener()
}

// Layout runs f as a landmark inside the current dispatch.
func Layout(f func()) {
	f()
}

// Tick dispatches an animation step that is the toolkit's own.
func Tick(step func()) {
	step()
}

// Invalidate has the next frame call paint.
func Invalidate(paint func()) { window.paint = paint }

// Post queues a function for the next Drain. Any goroutine may call it.
func Post(f func()) { queue <- posted{f: f} }

// Drain runs posted functions until there are none.
func Drain() {
	for len(queue) > 0 {
		next := <-queue
		next.f()
	}
}

// Frame paints the window if it has been invalidated.
func Frame() {
	paintIfNeeded()
}

func paintIfNeeded() {
	if paint := window.paint; paint != nil {
		window.paint = nil
		paint()
	}
}
