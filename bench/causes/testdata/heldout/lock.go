package main

import (
	"io"
	"log"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(editDuringExport, rig.Label{
		Name: "edit-during-export", Cause: "lock", Waker: rig.Func((*drawing).export), Decoy: rig.Func((*palette).download),
	})
	rig.Add(refreshToken, rig.Label{Name: "refresh-token", Cause: "lock", Waker: rig.Func((*account).renew)})
	rig.Add(sharedLogger, rig.Label{Name: "shared-logger", Cause: "lock", Waker: rig.Func(logTraffic)})
	rig.Add(contendedCache, rig.Label{Name: "contended-cache", Cause: "lock", Waker: rig.Func((*tileCache).fill)})
	rig.Add(fontTable, rig.Label{Name: "font-table", Cause: "lock", Waker: rig.Func(preloadFonts)})
	rig.Add(rankDuringPaint, rig.Label{
		Name: "rank-during-paint", Cause: "lock", Waker: rig.Func((*scoreboard).rank), Decoy: rig.Func((*scoreboard).archive),
	})
}

type drawing struct {
	mu     sync.RWMutex
	shapes int
}

func (d *drawing) export() {
	d.mu.RLock()
	defer d.mu.RUnlock()
	rig.Await()
}

func (d *drawing) addShape() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.shapes++
}

type palette struct{ mu sync.RWMutex }

func (p *palette) download() {
	p.mu.Lock()
	defer p.mu.Unlock()
	rig.Await()
}

func editDuringExport() {
	d := new(drawing)
	rig.Clicks(d.addShape, rig.Go(new(palette).download), rig.Go(d.export))
}

// account holds its lock across a request, which the UI never makes itself.
type account struct {
	mu            sync.Mutex
	server, token string
}

func (a *account) renew() {
	a.mu.Lock()
	defer a.mu.Unlock()
	response := rig.Must(http.Get(a.server))
	defer response.Body.Close()
	a.token = response.Status
}

func (a *account) signedIn() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.token != ""
}

func refreshToken() {
	a := &account{server: rig.Web(func(http.ResponseWriter, *http.Request) { rig.Await() })}
	rig.Clicks(func() { a.signedIn() }, rig.Go(a.renew))
}

// slowSink is slow to take long entries.
type slowSink struct{}

func (slowSink) Write(entry []byte) (int, error) {
	if len(entry) > 1000 {
		rig.Await()
	}
	return io.Discard.Write(entry)
}

func logTraffic(logger *log.Logger) { logger.Print(rig.Text(1000)) }

// sharedLogger waits for a lock inside the standard library.
func sharedLogger() {
	logger := log.New(slowSink{}, "", log.LstdFlags)
	rig.Clicks(func() { logger.Print("clicked") }, func() { go logTraffic(logger) })
}

type tileCache struct {
	sync.Mutex
	tiles [64]int
}

func (c *tileCache) fill() {
	for i := 0; rig.More(); i++ {
		c.Lock()
		time.Sleep(8 * time.Millisecond)
		c.tiles[i%len(c.tiles)]++
		c.Unlock()
	}
}

// contendedCache loses its time in many short waits.
func contendedCache() {
	c, drawn := new(tileCache), 0
	rig.Paints(func() {
		for i := 0; rig.More(); i++ {
			c.Lock()
			drawn += c.tiles[i%len(c.tiles)]
			c.Unlock()
		}
	}, rig.Go(c.fill), rig.Go(c.fill), rig.Go(c.fill))
}

func scanFonts() []string {
	rig.Await()
	return []string{"serif"}
}

func preloadFonts(fonts func() []string) { fonts() }

func fontTable() {
	fonts := sync.OnceValue(scanFonts)
	rig.Clicks(func() { fonts() }, func() {
		fonts = sync.OnceValue(scanFonts)
		go preloadFonts(fonts)
	})
}

// scoreboard has two locks side by side.
type scoreboard struct {
	playersMu, historyMu sync.Mutex
	players              []string
}

func (s *scoreboard) rank() {
	s.playersMu.Lock()
	for rig.More() {
		slices.Reverse(s.players[:len(s.players)/2])
		slices.Sort(s.players)
	}
	s.playersMu.Unlock()
}

func (s *scoreboard) archive() {
	s.historyMu.Lock()
	rig.Await()
	s.historyMu.Unlock()
}

func rankDuringPaint() {
	s := &scoreboard{players: rig.Words(5000)}
	var leader string
	rig.Paints(func() {
		s.playersMu.Lock()
		leader = s.players[0]
		s.playersMu.Unlock()
	}, rig.Go(s.archive), rig.Go(s.rank))
	runtime.KeepAlive(leader)
}
