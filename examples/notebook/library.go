package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

type note struct{ title, body string }

type library struct {
	mu    sync.Mutex
	notes []*note
}

func sampleLibrary() *library {
	words := strings.Fields(`apples balcony budget compost dentist garden harbour invoice ladder library
		meeting orchard parcel piano recipe roof seeds ticket timetable tomatoes train window`)
	random := rand.New(rand.NewPCG(1, 2))
	phrase := func(length int) string {
		picked := make([]string, length)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	l := new(library)
	for i := range 15000 {
		l.notes = append(l.notes, &note{title: fmt.Sprintf("%s %d", phrase(2), i+1), body: phrase(20 + random.IntN(80))})
	}
	return l
}

// find returns the notes that hold the query, or else those that nearly do.
func (l *library) find(query string) []*note {
	found := slices.DeleteFunc(slices.Clone(l.notes), func(n *note) bool { return !strings.Contains(n.body, query) })
	if len(found) == 0 {
		return l.findMisspelt(query)
	}
	return found
}

func (l *library) findMisspelt(query string) (found []*note) {
	for _, n := range l.notes {
		for word := range strings.FieldsSeq(n.body) {
			if editDistance(query, word) <= 1 {
				found = append(found, n)
				break
			}
		}
	}
	return found
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

func sortByWords(notes []*note) {
	slices.SortFunc(notes, func(a, b *note) int {
		return len(strings.Fields(b.body)) - len(strings.Fields(a.body))
	})
}

func (l *library) update(n *note, body string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n.body = body
}

// sync sends the notes to a server, for which a pause stands in.
func (l *library) sync() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for range slices.Chunk(l.notes, 1000) {
		time.Sleep(80 * time.Millisecond)
	}
}
