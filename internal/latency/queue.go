package latency

import (
	"sync/atomic"
	"time"
)

// Post travels through the toolkit's queue with a posted function. The
// weaver's glue declares the same fields.
type Post struct {
	at   int64
	site postSiteID
}

// PostStack is the innermost calls that led to a post, padded with zeros. It
// is deep enough to get through a toolkit's own layers to the app's.
type PostStack [10]uintptr

// postSiteID indexes postSites from 1. Zero is unknown.
type postSiteID uint32

const (
	maxPostSites  = 1024
	maxPostProbes = 16
)

// postSites is a hash set that any goroutine can add to without waiting.
type postSites [maxPostSites]struct {
	claimed, ready atomic.Bool
	stack          PostStack
}

// NewPost notes that a function is being posted. Any goroutine may call it.
func (t *Tracker) NewPost(now int64, stack *PostStack) Post {
	var hash uint64
	for _, pc := range stack {
		hash = hash*31 + uint64(pc)
	}
	for probe := range uint32(maxPostProbes) {
		i := (scatter(hash) + probe) % maxPostSites
		slot := &t.postSites[i]
		if !slot.claimed.Load() && slot.claimed.CompareAndSwap(false, true) {
			slot.stack = *stack
			slot.ready.Store(true)
		}
		if slot.ready.Load() && slot.stack == *stack {
			return Post{at: now, site: postSiteID(i + 1)}
		}
	}
	return Post{at: now}
}

// BeginPosted is Begin for a function that has come through the queue.
func (t *Tracker) BeginPosted(now int64, site *Site, code uintptr, post Post) Token {
	token := t.Begin(now, site, code, nil)
	if token == 1 && post.at != 0 {
		t.episode.post = post
		t.episode.wait = max(0, now-max(post.at, t.loop.explained))
		t.runningPost.Store(uint32(post.site))
	}
	return token
}

// backlog is a run of posted functions during which the queue was never
// empty. It is one lag if any of them waited too long behind fast episodes.
type backlog struct {
	stretch
	lastEnd      int64
	ranThisFrame bool
	// lead is by how much the named posts outweigh all others so far. This is
	// the Boyer-Moore majority vote, weighted by time.
	lead int64
	// publishAt is when to report next on a backlog that goes on.
	publishAt int64
}

func (t *Tracker) notePost(own *stretch) {
	b := &t.backlog
	if t.episode.post.at > b.lastEnd {
		t.closeBacklog()
	}
	b.lastEnd, b.ranThisFrame = own.to, true
	if own.lag {
		if b.lag {
			own.wait = 0 // the backlog has it
		}
		return
	}

	b.posts++
	b.handling += own.handling
	if b.postSite == own.postSite {
		b.lead += own.handling
	} else if b.lead -= own.handling; b.lead <= 0 {
		b.postSite, b.name, b.lead = own.postSite, own.name, -b.lead
	}

	if !b.lag && own.wait >= t.threshold {
		b.lag, b.from, b.publishAt = true, own.from-own.wait, own.to
	}
	if !b.lag {
		return
	}
	b.to = own.to
	b.wait = max(b.wait, own.from-max(t.episode.post.at, b.from))
	if b.to >= b.publishAt {
		b.publishAt = b.to + max(int64(time.Second)/2, (b.to-b.from)/4)
		unfinished := b.stretch
		unfinished.unfinished = true
		t.out.sendLag(&unfinished, nil, 0, 0)
	}
}

func (t *Tracker) closeBacklog() {
	b := &t.backlog
	if b.lag {
		t.publish(&b.stretch, 0, 0)
	}
	if b.posts != 0 {
		b.stretch, b.lead = stretch{}, 0
	}
}
