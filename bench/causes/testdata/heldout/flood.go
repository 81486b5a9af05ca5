package main

import (
	"bufio"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
	"github.com/lagmon/lagmon/internal/weave/weavetest/tinyloop"
)

func init() {
	rig.Add(tickerTape, rig.Label{Name: "ticker-tape", Cause: "flood", Poster: rig.Func((*table).readQuotes)})
	rig.Add(manyScanners, rig.Label{Name: "many-scanners", Cause: "flood", Poster: rig.Func((*table).scanDisk)})
	rig.Add(steadySensor, rig.Label{Name: "steady-sensor", Cause: "flood", Poster: rig.Func((*table).readSensor)})
	rig.Add(autosaveStorm, rig.Label{Name: "autosave-storm", Cause: "flood", Poster: rig.Func(applyEdits)})
	rig.Add(importBesideClock, rig.Label{Name: "import-beside-clock", Cause: "flood", Poster: rig.Func((*table).importRows)})
}

type table struct{ rows []string }

func newTable() *table { return &table{rig.Words(300)} }

func (t *table) refresh(cost time.Duration) {
	for work := rig.Work(cost); work.Left(); {
		slices.Reverse(t.rows[:100])
		slices.Sort(t.rows)
	}
}

func (t *table) readQuotes(exchange string) {
	conn := rig.Must(net.Dial("tcp", exchange))
	defer conn.Close()
	for quotes := bufio.NewScanner(conn); quotes.Scan(); {
		quote := quotes.Text()
		tinyloop.Post(func() {
			t.rows[0] = quote
			t.refresh(400 * time.Microsecond)
		})
	}
}

func tickerTape() {
	exchange := rig.Serve(rig.Listen(), func(conn net.Conn) {
		defer conn.Close()
		for price := range 1000 {
			fmt.Fprintln(conn, "GO", price)
		}
	})
	t := newTable()
	rig.Bursts(func() { t.readQuotes(exchange) })
}

func (t *table) scanDisk() {
	for range 500 {
		tinyloop.Post(func() { t.refresh(100 * time.Microsecond) })
	}
}

func manyScanners() {
	t := newTable()
	rig.Bursts(func() {
		var scanning sync.WaitGroup
		for range 8 {
			scanning.Go(t.scanDisk)
		}
		scanning.Wait()
	})
}

// readSensor posts at a steady rate, a little over twice what the UI can take.
func (t *table) readSensor() {
	readings := time.NewTicker(5 * time.Millisecond)
	defer readings.Stop()
	for range 45 {
		<-readings.C
		tinyloop.Post(func() { t.refresh(12 * time.Millisecond) })
	}
}

func steadySensor() { rig.Bursts(newTable().readSensor) }

// applyEdits posts functions that each wait briefly for the network.
func applyEdits(conn net.Conn) {
	ack := make([]byte, 1)
	for range 150 {
		tinyloop.Post(func() {
			rig.Must(conn.Write(ack))
			rig.Must(conn.Read(ack))
		})
	}
}

func autosaveStorm() {
	conn := rig.Must(net.Dial("tcp", rig.Serve(rig.Listen(), func(conn net.Conn) {
		for edit := make([]byte, 1); ; {
			rig.Must(conn.Read(edit))
			time.Sleep(2 * time.Millisecond)
			rig.Must(conn.Write(edit))
		}
	})))
	rig.Bursts(func() { applyEdits(conn) })
}

func (t *table) importRows() {
	for range 400 {
		tinyloop.Post(func() { t.refresh(time.Millisecond) })
	}
}

// importBesideClock has an innocent poster, whose posts wait as long as any.
func importBesideClock() {
	var shown time.Time
	go func() {
		for now := range time.Tick(20 * time.Millisecond) {
			tinyloop.Post(func() { shown = shown.Add(now.Sub(shown)) })
		}
	}()
	rig.Bursts(newTable().importRows)
}
