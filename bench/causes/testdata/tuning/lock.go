package main

import (
	"sync"
	"time"

	"github.com/lagmon/lagmon/bench/causes/testdata/rig"
)

func init() {
	rig.Add(unreadBadge, rig.Label{Name: "unread-badge", Cause: "lock", Waker: rig.Func((*mailbox).fetch), Decoy: rig.Func((*outbox).flush)})
	rig.Add(readSettings, rig.Label{Name: "read-settings", Cause: "lock", Waker: rig.Func((*settings).reload)})
	rig.Add(lazyDictionary, rig.Label{Name: "lazy-dictionary", Cause: "lock", Waker: rig.Func((*speller).warmUp)})
}

type mailbox struct {
	mu     sync.Mutex
	unread int
}

func (m *mailbox) fetch() {
	m.mu.Lock()
	defer m.mu.Unlock()
	rig.Await()
	m.unread++
}

func (m *mailbox) markRead() {
	m.mu.Lock()
	m.unread = 0
	m.mu.Unlock()
}

type outbox struct{ mu sync.Mutex }

func (o *outbox) flush() {
	o.mu.Lock()
	time.Sleep(rig.Delay() - 5*time.Millisecond)
	o.mu.Unlock()
}

func unreadBadge() {
	in, out := new(mailbox), new(outbox)
	rig.Clicks(in.markRead, rig.Go(in.fetch), rig.Go(out.flush))
}

type settings struct {
	sync.RWMutex
	values map[string]int
}

func (s *settings) reload() {
	keys := rig.Words(200)
	s.Lock()
	defer s.Unlock()
	for rig.More() {
		for _, key := range keys {
			s.values[key]++
		}
	}
}

func (s *settings) get(key string) int {
	s.RLock()
	defer s.RUnlock()
	return s.values[key]
}

func readSettings() {
	s := &settings{values: map[string]int{}}
	rig.Paints(func() { s.get("theme") }, rig.Go(s.reload))
}

type speller struct{ loaded sync.Once }

func (s *speller) warmUp() { s.loaded.Do(rig.Await) }

func lazyDictionary() {
	s := new(speller)
	switchLanguage := func() {
		s = new(speller)
		go s.warmUp()
	}
	rig.Clicks(func() { s.loaded.Do(func() {}) }, switchLanguage)
}
