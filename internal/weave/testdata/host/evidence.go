package main

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"

	loop "example.com/tinyloop"
)

type store struct {
	rows        []int
	mu, otherMu sync.Mutex
}

//go:noinline
func (s *store) hold(mu *sync.Mutex, held chan<- bool, meanwhile func()) {
	mu.Lock()
	defer mu.Unlock()
	held <- true
	meanwhile()
}

func fetch()   { time.Sleep(150 * time.Millisecond) }
func compute() { spin(150 * time.Millisecond) }
func forever() { time.Sleep(time.Hour) }
func decoy()   { time.Sleep(time.Hour) }

// crowd hides the goroutines that matter among many like them.
func crowd(s *store, held chan bool) {
	go s.hold(&s.otherMu, held, decoy)
	<-held
	for i := 0; i < 2000; i++ {
		go s.hold(new(sync.Mutex), held, decoy)
		<-held
	}
}

func holder() {
	s, held := new(store), make(chan bool)
	crowd(s, held)
	count := func() { s.mu.Lock(); s.rows = nil; s.mu.Unlock() }
	for _, meanwhile := range []func(){fetch, compute} {
		go s.hold(&s.mu, held, meanwhile)
		<-held
		loop.Click(count)
		time.Sleep(400 * time.Millisecond)
	}
}

func deadlock() {
	s := new(store)
	loop.Click(func() { deadlocked(s) })
}

func deadlocked(s *store) {
	held := make(chan bool)
	go s.hold(&s.mu, held, forever)
	<-held
	crowd(s, held)
	s.mu.Lock()
}

var small, large []byte

//go:noinline
func makeSmall() { small = make([]byte, 64) }

//go:noinline
func makeLarge() { large = make([]byte, 3*64*1024) }

// litter makes three quarters of its bytes in large objects, and prints how many.
func litter() {
	for lag := 0; lag < 2; lag++ {
		bytes := 0
		loop.Click(func() {
			for start := time.Now(); time.Since(start) < 400*time.Millisecond; bytes += 4 * 64 * 1024 {
				for i := 0; i < 1024; i++ {
					makeSmall()
				}
				makeLarge()
			}
		})
		fmt.Println(bytes)
		time.Sleep(400 * time.Millisecond)
	}
}

// stopped lets the test stop the process inside a fast episode, then inside a lag.
func stopped() {
	resumed := make([]byte, 1)
	for _, work := range []time.Duration{0, 300 * time.Millisecond} {
		loop.Click(func() {
			spin(10 * time.Millisecond)
			loop.Post(func() {})
			fmt.Println("stop me")
			os.Stdin.Read(resumed)
			spin(work)
		})
		loop.Drain()
	}
}

var kept [][]byte

func remember() { kept = append(kept, make([]byte, 1<<20)) }

func leak() {
	for i := 0; i < 30; i++ {
		loop.Click(remember)
	}
	runtime.GC()
	runtime.GC()
	time.Sleep(300 * time.Millisecond)
}
