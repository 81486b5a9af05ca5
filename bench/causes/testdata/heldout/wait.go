package main

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(sendToActor, rig.Label{Name: "send-to-actor", Cause: "wait", Waker: rig.Func((*recorder).run), Decoy: rig.Func(drainMetrics)})
	rig.Add(answerOrTimeout, rig.Label{Name: "answer-or-timeout", Cause: "wait", Waker: rig.Func(completeWord)})
	rig.Add(awaitSignIn, rig.Label{Name: "await-sign-in", Cause: "wait", Waker: rig.Func(signIn)})
	rig.Add(searchShards, rig.Label{Name: "search-shards", Cause: "wait", Waker: rig.Func(searchShard)})
	rig.Add(takeSlot, rig.Label{Name: "take-slot", Cause: "wait", Waker: rig.Func(convertVideo), Decoy: rig.Func(drainMetrics)})
	rig.Add(collectResults, rig.Label{Name: "collect-results", Cause: "wait", Waker: rig.Func(listDevices)})
	rig.Add(flushQueue, rig.Label{Name: "flush-queue", Cause: "wait", Waker: rig.Func((*printQueue).print)})
	rig.Add(joinDownload, rig.Label{Name: "join-download", Cause: "wait", Waker: rig.Func(cleanUpDownload)})
}

func drainMetrics(every <-chan time.Time) {
	for range every {
	}
}

type recorder struct{ commands chan string }

func (r *recorder) run() {
	for command := range r.commands {
		if command == "finalise" {
			rig.Await()
		}
	}
}

func sendToActor() {
	r := &recorder{make(chan string)}
	go r.run()
	go drainMetrics(time.Tick(15 * time.Millisecond))
	rig.Clicks(func() { r.commands <- "mark" }, func() { r.commands <- "finalise" })
}

func completeWord(dictionary string, matches chan<- int) {
	n := 0
	for rig.More() {
		n = strings.Count(dictionary, " ab")
	}
	matches <- n
}

// answerOrTimeout has a timer in its select, which never fires.
func answerOrTimeout() {
	dictionary := rig.Text(20_000)
	rig.Clicks(func() {
		matches := make(chan int, 1)
		go completeWord(dictionary, matches)
		select {
		case <-matches:
		case <-time.After(5 * time.Second):
		}
	})
}

func signIn(finished context.CancelFunc) {
	defer finished()
	rig.Await()
}

func awaitSignIn() {
	rig.Clicks(func() {
		ctx, finished := context.WithCancel(context.Background())
		go signIn(finished)
		<-ctx.Done()
	})
}

func searchShard(text string) {
	for rig.More() {
		strings.Contains(text, "needle in it")
	}
}

func searchShards() {
	text := rig.Text(20_000)
	rig.Posts(func() {
		var searching sync.WaitGroup
		searching.Go(func() { strings.Contains(text[:100], "needle") })
		searching.Go(func() { searchShard(text) })
		searching.Wait()
	})
}

func convertVideo(jobs <-chan string) {
	for job := range jobs {
		if job == "film" {
			rig.Await()
		}
	}
}

// takeSlot adds to a buffered queue that is full.
func takeSlot() {
	jobs := make(chan string, 2)
	go convertVideo(jobs)
	go drainMetrics(time.Tick(10 * time.Millisecond))
	rig.Clicks(func() { jobs <- "clip" }, func() {
		jobs <- "film"
		jobs <- "clip"
		jobs <- "clip"
	})
}

func listDevices(found chan<- int) {
	defer close(found)
	for device := 0; rig.Slow() && rig.More(); device++ {
		time.Sleep(12 * time.Millisecond)
		found <- device
	}
}

func collectResults() {
	rig.Clicks(func() {
		found := make(chan int)
		go listDevices(found)
		for range found {
		}
	})
}

type printQueue struct {
	mu      sync.Mutex
	emptied sync.Cond
	pages   int
}

func (q *printQueue) print() {
	for left := 1; left > 0; {
		time.Sleep(rig.Delay() / 5)
		q.mu.Lock()
		q.pages--
		left = q.pages
		q.emptied.Signal()
		q.mu.Unlock()
	}
}

func (q *printQueue) flush() {
	q.mu.Lock()
	for q.pages > 0 {
		q.emptied.Wait()
	}
	q.mu.Unlock()
}

func flushQueue() {
	q := new(printQueue)
	q.emptied.L = &q.mu
	rig.Clicks(q.flush, func() {
		q.pages = 5
		go q.print()
	})
}

func cleanUpDownload(server string, cancelled <-chan struct{}, stopped chan<- struct{}) {
	<-cancelled
	rig.Must(http.Head(server)).Body.Close()
	close(stopped)
}

// joinDownload waits for a goroutine, which in turn waits for the network.
func joinDownload() {
	server := rig.Web(func(http.ResponseWriter, *http.Request) { rig.Await() })
	rig.Clicks(func() {
		cancelled, stopped := make(chan struct{}), make(chan struct{})
		go cleanUpDownload(server, cancelled, stopped)
		close(cancelled)
		<-stopped
	})
}
