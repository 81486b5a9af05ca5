// Command app has one lag of each kind, on a grid of 4 by 4 cells. It prints a
// word when a step is over, so that tests need not guess how fast it runs.
package main

import (
	"fmt"
	"image"
	"os"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/data/binding"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

const slow = 400 * time.Millisecond

func burn(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
	}
}

// done speaks once the next frame is behind it.
func done(step string) {
	time.AfterFunc(100*time.Millisecond, func() { fyne.Do(func() { fmt.Println(step) }) })
}

func nearMatches(query string) (hits int) {
	for start := time.Now(); time.Since(start) < slow; {
		for i := range 1_000_000 {
			hits += i % (len(query) + 1)
		}
	}
	return hits
}

func search(query string) {
	if strings.HasSuffix(query, "x") {
		nearMatches(query)
		done("search")
	}
}

type store struct{ mu sync.Mutex }

func (s *store) count() {
	s.mu.Lock()
	defer s.mu.Unlock()
	done("count")
}

func (s *store) syncAndCount() {
	s.mu.Lock()
	time.AfterFunc(slow, s.mu.Unlock)
	s.count()
}

func (s *store) save() {
	s.mu.Lock()
	go func() {
		defer s.mu.Unlock()
		fyne.DoAndWait(func() {})
	}()
	fmt.Println("hang")
	s.mu.Lock()
}

// board is a custom widget that handles events itself.
type board struct{ widget.Label }

func (b *board) Tapped(*fyne.PointEvent)          { time.Sleep(slow); done("tap") }
func (b *board) DoubleTapped(*fyne.PointEvent)    {}
func (b *board) TappedSecondary(*fyne.PointEvent) { time.Sleep(slow); done("secondary") }
func (b *board) Scrolled(*fyne.ScrollEvent)       { time.Sleep(slow); done("scroll") }
func (b *board) Dragged(*fyne.DragEvent)          {}
func (b *board) DragEnd()                         { time.Sleep(slow); done("drag") }

// fancyButton only extends a stock widget.
type fancyButton struct{ widget.Button }

func fancy()         { time.Sleep(slow); done("fancy") }
func shortcut()      { time.Sleep(slow); done("shortcut") }
func showResult()    { time.Sleep(slow); done("post") }
func fetch()         { fyne.Do(showResult) }
func inSecond()      { time.Sleep(slow); done("second") }
func showRow()       { burn(time.Millisecond) }
func step(f float32) { when(f == 1, "animate") }

func when(due bool, name string) {
	if due {
		time.Sleep(slow)
		done(name)
	}
}

func importRows() {
	for range 1000 {
		fyne.Do(showRow)
	}
	fyne.Do(func() { done("flood") })
}

type tiles struct{ slow bool }

func (*tiles) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (t *tiles) Layout([]fyne.CanvasObject, fyne.Size) {
	when(t.slow, "layout")
	t.slow = false
}

func main() {
	a := app.New()
	w := a.NewWindow("CANARYTITLE")
	db := new(store)

	box := widget.NewEntry()
	box.OnChanged = search
	custom := new(board)
	custom.ExtendBaseWidget(custom)
	extended := new(fancyButton)
	extended.ExtendBaseWidget(extended)
	extended.OnTapped = fancy

	large := false
	picture := canvas.NewRaster(func(w, h int) image.Image {
		when(large, "paint")
		large = false
		return image.NewGray(image.Rect(0, 0, 1, 1))
	})
	layout := new(tiles)
	tiled := container.New(layout)
	count := binding.NewInt()
	count.AddListener(binding.NewDataListener(func() { n, _ := count.Get(); when(n == 1, "binding") }))
	w.Canvas().AddShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyK, Modifier: fyne.KeyModifierControl}, func(fyne.Shortcut) { shortcut() })

	w.SetContent(container.NewGridWithColumns(4,
		box, widget.NewButton("CANARYLABEL", db.syncAndCount), custom, extended,
		widget.NewButton("Next", func() { large = true; picture.Refresh() }), picture,
		widget.NewButton("Arrange", func() { layout.slow = true; tiled.Refresh() }), tiled,
		widget.NewButton("Fetch", func() { go fetch() }),
		widget.NewButton("Import", func() { go importRows() }),
		widget.NewButton("Animate", func() { fyne.NewAnimation(50*time.Millisecond, step).Start() }),
		widget.NewButton("Bind", func() { go count.Set(1) }),
		widget.NewButton("Window", func() {
			second := a.NewWindow("second")
			second.SetContent(widget.NewButton("Slow", inSecond))
			second.Resize(fyne.NewSize(60, 60))
			second.Show()
			done("window")
		}),
		widget.NewButton("Save", db.save),
		widget.NewButton("Exit", func() { time.Sleep(slow); os.Exit(3) }),
		widget.NewButton("Quit", a.Quit),
	))
	w.Resize(fyne.NewSize(480, 320))
	a.Lifecycle().SetOnStarted(func() { fmt.Println("pid", os.Getpid(), os.Args[1:]); done("ready") })
	w.ShowAndRun()
}
