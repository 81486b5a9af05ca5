package latency

import (
	"slices"
	"sync/atomic"
	"time"
)

// maxFrameGap is more than a loop ever idles between an input and its paint.
// A longer gap means that the OS held the loop, which is no part of the input.
const maxFrameGap = int64(50 * time.Millisecond)

// Surface identifies something that is painted as a whole, such as a window.
type Surface uintptr

// surfaces is a small set. An input that changes more is joined to the first.
type surfaces [4]Surface

func (s *surfaces) any() bool { return s[0] != 0 }

func (s *surfaces) add(surface Surface) {
	for i, held := range s {
		if held == 0 || held == surface {
			s[i] = surface
			return
		}
	}
}

func (s *surfaces) remove(surface Surface) (found bool) {
	i := slices.Index(s[:], surface)
	if i >= 0 {
		copy(s[i:], s[i+1:])
		s[len(s)-1] = 0
	}
	return i >= 0
}

// interaction is the inputs whose effect is not yet on the screen.
type interaction struct {
	stretch
	unpainted surfaces
	// lead is the input that the interaction is named after.
	lead     stretch
	leadSite *Site
	// Its landmarks are Tracker.nodes[firstNode:endNode].
	firstNode, endNode nodeID
}

func (i *interaction) pending() bool { return i.from != 0 }

func (i *interaction) extend(own *stretch) {
	i.probes |= own.probes
	i.to, i.fatal, i.sampled = own.to, own.fatal, i.sampled || own.sampled
}

// joinedPaint tells the Recorder which interaction the open paint is part of,
// in case the paint never ends. The rest is valid if paint, stored last, is
// the start of the open episode.
type joinedPaint struct {
	paint, from, handling atomic.Int64
	name                  atomic.Uint32
}

// Dirty says that a surface needs painting.
func (t *Tracker) Dirty(surface Surface) {
	if t.depth > 0 {
		t.episode.dirtied.add(surface)
	}
}

// BeginPaint is Begin for the painting of a surface.
func (t *Tracker) BeginPaint(now int64, site *Site, surface Surface) Token {
	token := t.Begin(now, site, 0, nil)
	shows := t.interaction.pending() && t.interaction.unpainted.remove(surface)
	switch {
	case t.episode.site == &launchSite:
		t.episode.painted = true
	case token != 1:
		t.episode.dirtied.remove(surface)
	case shows:
		t.episode.presents = true
		t.joined.from.Store(t.interaction.from)
		t.joined.handling.Store(t.interaction.handling)
		t.joined.name.Store(uint32(t.interaction.name))
		t.joined.paint.Store(now)
	}
	return token
}

// joinInput adds an input that changed a surface to the pending interaction.
// Two slow inputs before one paint are two stalls, so a slow one starts anew.
func (t *Tracker) joinInput(own *stretch) {
	i, e := &t.interaction, &t.episode
	if own.lag {
		t.closeInteraction()
	}
	if !i.pending() {
		*i = interaction{stretch: *own, lead: *own, leadSite: e.site, firstNode: e.firstNode}
	} else {
		i.extend(own)
		i.handling += own.handling
		follower := *own
		if t.leads(own) {
			follower, i.lead, i.leadSite, i.name = i.lead, *own, e.site, own.name
		}
		t.publish(&follower, 0, 0)
		// A burst of inputs must leave room for the landmarks of the paint.
		if t.usedNodes > maxNodes/2 {
			t.usedNodes = e.firstNode
		}
	}
	i.endNode = t.usedNodes
	for _, surface := range e.dirtied {
		i.unpainted.add(surface)
	}
	if own.lag {
		t.publishUnfinished()
	}
}

// leads reports whether the input that just ended is a better name for the
// pending interaction: it took the time or, when none did, it was deliberate
// and reached the app.
func (t *Tracker) leads(own *stretch) bool {
	lead := &t.interaction.lead
	if max(own.handling, lead.handling) < t.threshold/4 {
		if passive := t.episode.site.Passive; passive != t.interaction.leadSite.Passive {
			return !passive
		}
		if offered, held := t.marks.all[own.name].rank, t.marks.all[lead.name].rank; offered != held {
			return offered > held
		}
	}
	return own.handling > lead.handling
}

// present adds a paint to the pending interaction.
func (t *Tracker) present(own *stretch) {
	i := &t.interaction
	i.extend(own)
	i.endNode = t.usedNodes
	if !i.unpainted.any() {
		t.closeInteraction()
	} else if own.lag {
		t.publishUnfinished()
	}
}

// interrupt handles an episode that comes between an input and its paint. A
// slow one is a stall of its own, and must not be counted in the input's too.
func (t *Tracker) interrupt(own *stretch) {
	if own.lag {
		t.closeInteraction()
	}
	t.interaction.sampled = t.interaction.sampled || own.sampled
}

// publishUnfinished reports an interaction that is a lag already, as the next
// episode might never end.
func (t *Tracker) publishUnfinished() {
	i := &t.interaction
	i.lag = true
	unfinished := i.stretch
	unfinished.unfinished = true
	t.publish(&unfinished, i.firstNode, i.endNode)
}

func (t *Tracker) closeInteraction() {
	i := &t.interaction
	if !i.pending() {
		return
	}
	i.lag = i.to-i.from >= t.threshold
	t.publish(&i.stretch, i.firstNode, i.endNode)
	i.from = 0
}
