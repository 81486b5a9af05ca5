package main

import (
	"context"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	stuck := func(name string, other, decoy any) rig.Label {
		truth := rig.Label{Name: name, Cause: "deadlock", Hangs: true}
		if other != nil {
			truth.Other, truth.Decoy = rig.Func(other), rig.Func(decoy)
		}
		return truth
	}
	rig.Add(relock, stuck("relock", nil, nil))
	rig.Add(notifyUnderLock, stuck("notify-under-lock", (*playlist).shuffle, (*spooler).idle))
	rig.Add(nestedReadLock, stuck("nested-read-lock", (*catalogue).update, (*spooler).idle))
	rig.Add(crossedChannels, stuck("crossed-channels", (*engine).think, (*spooler).idle))
	rig.Add(forgottenDone, stuck("forgotten-done", nil, nil))
	rig.AddLife(rig.Life{Start: migrateProfile}, stuck("migrate-profile", (*profile).migrate, (*spooler).idle))
	rig.AddLife(rig.Life{Run: watchFolder, Quit: closeWatcher}, stuck("close-watcher", (*watcher).run, (*spooler).idle))
}

// spooler waits for ever too, under a lock that nobody else wants.
type spooler struct {
	mu   sync.Mutex
	jobs chan string
}

func (s *spooler) idle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	<-s.jobs
}

func startSpooler() { go (&spooler{jobs: make(chan string)}).idle() }

type playlist struct {
	mu      sync.Mutex
	current int
}

func (p *playlist) position() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.current
}

func (p *playlist) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if rig.Slow() {
		p.current = p.position() + 1
	}
}

func relock() { rig.Clicks(new(playlist).advance) }

func (p *playlist) shuffle() {
	p.mu.Lock()
	defer p.mu.Unlock()
	rig.PostAndWait(func() {})
}

func notifyUnderLock() {
	startSpooler()
	p := new(playlist)
	rig.Paints(func() { p.position() }, rig.Go(p.shuffle))
}

type catalogue struct {
	mu    sync.RWMutex
	items int
}

func (c *catalogue) update() {
	c.mu.Lock()
	c.items++
	c.mu.Unlock()
}

func (c *catalogue) size() int {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.items
}

// nestedReadLock lets a writer in between its two read locks.
func nestedReadLock() {
	startSpooler()
	c := new(catalogue)
	rig.Clicks(func() {
		c.mu.RLock()
		defer c.mu.RUnlock()
		if rig.Slow() {
			go c.update()
			time.Sleep(20 * time.Millisecond)
		}
		c.size()
	})
}

type engine struct{ moves, hints chan string }

func (e *engine) think() {
	for move := range e.moves {
		if move == "resign" {
			e.hints <- "are you sure?"
		}
	}
}

func crossedChannels() {
	startSpooler()
	e := &engine{make(chan string), make(chan string)}
	go e.think()
	rig.Clicks(func() { e.moves <- "e4" }, func() { e.moves <- "resign" })
}

func forgottenDone() {
	rig.Posts(func() {
		var saving sync.WaitGroup
		saving.Add(1)
		go func() {
			if failed := rig.Slow(); failed {
				return
			}
			saving.Done()
		}()
		saving.Wait()
	})
}

type profile struct {
	mu        sync.Mutex
	confirmed chan bool
}

// migrate wants an answer from a dialog that cannot open until it is done.
func (p *profile) migrate(begun chan<- struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(begun)
	<-p.confirmed
}

func migrateProfile() {
	startSpooler()
	p, begun := &profile{confirmed: make(chan bool)}, make(chan struct{})
	go p.migrate(begun)
	<-begun
	p.mu.Lock()
	defer p.mu.Unlock()
}

type watcher struct {
	events  chan string
	stop    context.CancelFunc
	stopped chan struct{}
}

// run sends a last event, which nobody is left to receive.
func (w *watcher) run(ctx context.Context) {
	defer close(w.stopped)
	<-ctx.Done()
	w.events <- "closed"
}

var folder *watcher

func watchFolder() {
	startSpooler()
	tinyloop.Click(func() {
		ctx, stop := context.WithCancel(context.Background())
		folder = &watcher{make(chan string), stop, make(chan struct{})}
		go folder.run(ctx)
	})
}

func closeWatcher() {
	folder.stop()
	<-folder.stopped
}
