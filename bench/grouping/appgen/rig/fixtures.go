package rig

import (
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Row is a record to encode and decode.
type Row struct {
	Name string
	Size int
	Tags []string
}

// What the app's work reads, and where it leaves its results so that the
// compiler keeps the work.
var (
	Words   []string
	Text    string
	Rows    []Row
	JSON    []byte
	Pattern = regexp.MustCompile(`[a-f]+\d[a-z]*`)

	Count int
	Bytes []byte
	Index map[string]int
)

// File is in the working folder, and holds JSON.
const File = "rows.json"

var replies, requests *os.File

func prepareFixtures() {
	for i := range 300 {
		Words = append(Words, strconv.FormatUint(uint64(i+1)*0x9e3779b97f4a7c15>>24, 36))
	}
	for i := range 40 {
		Rows = append(Rows, Row{Name: Words[i], Size: i, Tags: Words[i : i+3]})
	}
	Text = strings.Join(Words, " ")
	var err error
	JSON, err = json.Marshal(Rows)
	must(err)
	must(os.WriteFile(File, JSON, 0o600))
	replies, requests, err = os.Pipe()
	must(err)
}

// HeldMutex returns a mutex that is unlocked after d.
func HeldMutex(d time.Duration) *sync.Mutex {
	mu := new(sync.Mutex)
	mu.Lock()
	time.AfterFunc(d, mu.Unlock)
	return mu
}

// HeldRWMutex returns a mutex whose writer leaves after d.
func HeldRWMutex(d time.Duration) *sync.RWMutex {
	mu := new(sync.RWMutex)
	mu.Lock()
	time.AfterFunc(d, mu.Unlock)
	return mu
}

// Workers returns a group that is done after d.
func Workers(d time.Duration) *sync.WaitGroup {
	group := new(sync.WaitGroup)
	group.Add(1)
	time.AfterFunc(d, group.Done)
	return group
}

// Reply returns a pipe on which one byte arrives after d.
func Reply(d time.Duration) *os.File {
	time.AfterFunc(d, func() {
		_, err := requests.Write([]byte{0})
		must(err)
	})
	return replies
}
