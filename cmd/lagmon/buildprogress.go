package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/lagmon/lagmon/internal/render"
)

// A rebuild compiles a few packages, and is left to finish in silence.
const (
	coldBuildPackages = 10
	logProgressEvery  = 20 * time.Second
)

// buildProgress shows a first build going on: as a bar in a terminal, and as a
// line now and then in a log. The go command's messages pass through it.
type buildProgress struct {
	out         io.Writer
	interactive bool
	start       time.Time
	ticker      *time.Ticker
	stopped     chan struct{}

	mu          sync.Mutex
	done, total int
	bar         *progressbar.ProgressBar
}

func startBuildProgress(out io.Writer) *buildProgress {
	p := &buildProgress{out: out, interactive: render.NewTerminal(out).Interactive(), start: time.Now(), stopped: make(chan struct{})}
	p.ticker = time.NewTicker(logProgressEvery)
	if p.interactive {
		p.ticker.Reset(time.Second / 4)
	}
	go func() {
		for {
			select {
			case <-p.ticker.C:
				p.show()
			case <-p.stopped:
				return
			}
		}
	}()
	return p
}

func (p *buildProgress) compiling(done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.total = done, total
	if done == coldBuildPackages {
		fmt.Fprintln(p.out, "lagmon: compiling with the monitor. The first time takes minutes, most of them for OpenGL, at the end.")
	}
}

// show draws by the clock, as the OpenGL binding alone compiles for minutes.
func (p *buildProgress) show() {
	p.mu.Lock()
	defer p.mu.Unlock()
	elapsed := time.Since(p.start).Round(time.Second)
	switch {
	case p.done < coldBuildPackages:
	case !p.interactive:
		fmt.Fprintf(p.out, "lagmon: %d of %d packages, %s\n", p.done, p.total, elapsed)
	default:
		if p.bar == nil {
			p.bar = progressbar.NewOptions(p.total+1, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(25),
				progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
		}
		p.bar.Describe(elapsed.String())
		_ = p.bar.Set(p.done) // the build matters, its picture does not
	}
}

func (p *buildProgress) Write(message []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
	}
	return p.out.Write(message)
}

func (p *buildProgress) stop() {
	p.ticker.Stop()
	p.stopped <- struct{}{}
	_, _ = p.Write(nil)
}
