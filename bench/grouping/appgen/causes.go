package appgen

import (
	"math"
	"slices"
)

// addCause plants a cause. The combinations that it leaves out are those in
// which stacks and fast episodes could not tell the culprit from its neighbour.
func (d *designer) addCause(handlers []*handler) {
	c := &cause{number: len(d.causes), last: Releases - 1, weight: math.Exp(0.6 * d.NormFloat64())}
	if d.chance(0.15) {
		c.first = 1 + d.IntN(Releases-2)
	} else if d.chance(0.15) {
		c.last = 1 + d.IntN(Releases-2)
	}
	if d.chance(0.42) {
		c.mark(Blocked)
	}
	handlers = shuffled(d.dice, handlers)
	switch roll := d.Float64(); {
	case roll < 0.10 && d.plantInHandler(c, handlers):
	case roll < 0.22:
		d.plantAlwaysSlow(c)
	case roll < 0.50:
		d.plantGrowth(c, handlers)
	default:
		d.plantBranch(c, handlers)
	}
	d.causes = append(d.causes, c)
}

func (c *cause) has(t Trait) bool { return slices.Contains(c.traits, t) }

func (c *cause) mark(t Trait) {
	if !c.has(t) {
		c.traits = append(c.traits, t)
	}
}

func (c *cause) reachFrom(h *handler) {
	c.handlers, h.causes = append(c.handlers, h), append(h.causes, c)
	if len(c.handlers) > 1 {
		c.mark(SharedHelper)
	}
}

// plantInHandler makes a listener its own culprit, if one is free.
func (d *designer) plantInHandler(c *cause, handlers []*handler) bool {
	free := slices.IndexFunc(handlers, func(h *handler) bool {
		return h.middleware == nil && h.root == h.route[0] && !d.isCulprit(h.root)
	})
	if free < 0 {
		return false
	}
	h := handlers[free]
	c.culprit, c.parts = h.root, []part{{d.newSlot(), 1}}
	c.mark(InHandler)
	c.reachFrom(h)
	var turn statement
	if h.root.binder == nil {
		turn = d.turnOf(c, false)
	} else {
		w := d.closureWork.deal()
		if c.traits = []Trait{InHandler, InClosure}; slices.Contains(blocking, w) {
			c.mark(Blocked)
		}
		turn = w.atLength()
	}
	h.root.body = append(h.root.body, loop{slot: c.parts[0].slot, body: turn})
	return true
}

// plantAlwaysSlow adds a handler that never has a fast episode.
func (d *designer) plantAlwaysSlow(c *cause) {
	c.mark(AlwaysSlow)
	d.writeCulprit(c)
	h := d.newHandler()
	h.traits = append(h.traits, AlwaysSlow)
	d.addSteadyLoop(h, h.root, d.millis(1, 6))
	for range d.IntN(3) {
		d.extendRoute(h)
	}
	caller := h.route[len(h.route)-1]
	caller.body = append(caller.body, d.sometimesWrapped(call{c.culprit}))
	c.reachFrom(h)
}

// plantGrowth adds a function that every episode calls, and that is slow on some data.
func (d *designer) plantGrowth(c *cause, handlers []*handler) {
	c.mark(Growth)
	c.usual = d.millis(2, 5)
	d.writeCulprit(c)
	for _, h := range handlers[:d.routeCount()] {
		caller := pick(d.dice, h.route)
		caller.body = append(caller.body, d.sometimesWrapped(call{c.culprit}))
		c.reachFrom(h)
	}
}

// plantBranch adds a function that only slow episodes call.
func (d *designer) plantBranch(c *cause, handlers []*handler) {
	c.mark(Branch)
	d.writeCulprit(c)
	routes := d.routeCount()
	forwarded := routes > 1 && d.chance(0.35)
	for _, h := range handlers[:routes] {
		caller, callee := pick(d.dice, h.route), c.culprit
		if forwarded {
			c.mark(Forwarded)
			callee = d.newFunction(caller.pkg, call{c.culprit})
		}
		caller.body = append(caller.body, branch{c.parts[0].slot, d.sometimesWrapped(call{callee})})
		c.reachFrom(h)
	}
}

func (d *designer) routeCount() int { return pick(d.dice, []int{1, 1, 1, 1, 2, 2, 3}) }

// writeCulprit makes a function of one to three loops.
func (d *designer) writeCulprit(c *cause) {
	f := d.newFunction(routePackage + d.IntN(lastPackage))
	c.culprit = f
	if f.generic {
		c.mark(Generic)
	}
	if d.chance(0.18) {
		f.recursion = pick(d.dice, []recursion{atBottom, atEveryLevel})
		c.mark(Recursive)
	}
	shares := []float64{1}
	if d.chance(0.35) {
		shares = pick(d.dice, [][]float64{{0.5, 0.5}, {0.55, 0.45}, {0.4, 0.35, 0.25}, {0.5, 0.3, 0.2}})
		c.mark(FanOut)
	}
	for _, share := range shares {
		slot := d.newSlot()
		c.parts = append(c.parts, part{slot, share})
		// A helper that takes all the time is told from its caller only by a branch.
		turn := d.turnOf(c, c.has(Branch) || c.has(FanOut))
		f.body = append(f.body, loop{slot: slot, perLevel: f.recursion == atEveryLevel, body: turn})
	}
}

// waitsOnce reports whether a cause's whole time is a single wait.
func (c *cause) waitsOnce() bool {
	return c.has(Blocked) && !c.has(FanOut) && c.culprit.recursion != atEveryLevel
}

// turnOf chooses what one of a culprit's loops repeats.
func (d *designer) turnOf(c *cause, helperAllowed bool) statement {
	works, utilities := computing, d.computingUtilities
	if c.has(Blocked) {
		works, utilities = blocking, d.blockingUtilities
	}
	var turn statement = pick(d.dice, works).atLength()
	switch roll := d.Float64(); {
	case roll < 0.3:
		c.mark(SharedLeaf)
		turn = call{pick(d.dice, utilities)}
	case roll < 0.65 && helperAllowed:
		c.mark(PrivateHelper)
		for level := range pick(d.dice, []int{1, 1, 2}) {
			helper := d.newFunction(c.culprit.pkg, turn)
			if level == 0 && c.waitsOnce() {
				c.waiter = helper
			}
			turn = call{helper}
		}
	}
	if d.chance(0.15) {
		c.mark(Callback)
		turn = wrapped{d.wrappers.deal(), 0, turn}
	}
	return turn
}
