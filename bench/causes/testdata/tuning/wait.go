package main

import (
	"hash/crc32"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(askWorker, rig.Label{Name: "ask-worker", Cause: "wait", Waker: rig.Func(checksumWorker), Decoy: rig.Func(heartbeat)})
	rig.Add(thumbnails, rig.Label{Name: "thumbnails", Cause: "wait", Waker: rig.Func(loadThumbnail)})
	rig.Add(nextTrack, rig.Label{Name: "next-track", Cause: "wait", Waker: rig.Func((*player).buffer)})
}

func checksumWorker(files <-chan []byte, sums chan<- uint32) {
	for file := range files {
		var sum uint32
		for rig.More() {
			sum = crc32.Update(sum, crc32.IEEETable, file)
		}
		sums <- sum
	}
}

func heartbeat() {
	beats := make(chan time.Time)
	go func() {
		for range beats {
		}
	}()
	for now := range time.Tick(20 * time.Millisecond) {
		beats <- now
	}
}

func askWorker() {
	files, sums, file := make(chan []byte), make(chan uint32), make([]byte, 1<<20)
	go checksumWorker(files, sums)
	go heartbeat()
	rig.Clicks(func() {
		files <- file
		<-sums
	})
}

func loadThumbnail(loading *sync.WaitGroup) {
	defer loading.Done()
	rig.Await()
}

func thumbnails() {
	rig.Clicks(func() {
		var loading sync.WaitGroup
		for range 6 {
			loading.Add(1)
			go loadThumbnail(&loading)
		}
		loading.Wait()
	})
}

type player struct {
	changed *sync.Cond
	ready   bool
}

func (p *player) buffer() {
	rig.Await()
	p.changed.L.Lock()
	p.ready = true
	p.changed.L.Unlock()
	p.changed.Broadcast()
}

func (p *player) skip() {
	p.changed.L.Lock()
	defer p.changed.L.Unlock()
	p.ready = false
	go p.buffer()
	for !p.ready {
		p.changed.Wait()
	}
}

func nextTrack() { rig.Clicks((&player{changed: sync.NewCond(new(sync.Mutex))}).skip) }
