package appgen

import (
	"slices"
	"time"

	"github.com/lagmon/lagmon/bench/grouping/appgen/rig"
)

// Package numbers. Handlers are in main, and what everyone calls is in the last.
const (
	mainPackage  = 0
	routePackage = 1
	lastPackage  = 3
)

// designer holds what the parts of an app share while it is being designed.
type designer struct {
	*App
	dice
	// Steady work draws from utilities in turn, so that fast episodes show each
	// under many callers.
	utilities            deck[*function]
	blockingUtilities    []*function
	computingUtilities   []*function
	wrappers, middleware deck[*function]
	// chores are steady work that several handlers share.
	chores []chore
	// closureWork keeps the closures that are culprits apart by what they do, as
	// their names cannot.
	closureWork deck[work]
}

type chore struct {
	*function
	steadyLoop
}

// Design makes an app with the given number of causes. One seed gives one app.
func Design(seed uint64, causes int) *App {
	d := &designer{App: &App{seed: seed}, dice: newDice(seed, 0)}
	d.packages = append([]string{"main"}, shuffled(d.dice, packageNames)[:lastPackage]...)
	d.closureWork.cards = shuffled(d.dice, slices.Concat(computing[:6], blocking))
	for range 3 {
		d.binders = append(d.binders, &binder{name: d.freshName()})
	}
	d.addSharedCode()
	for range max(3, causes*11/20) {
		d.addHandler()
	}
	ordinary := slices.Clone(d.handlers)
	for range causes {
		d.addCause(ordinary)
	}
	d.renameCallers()
	return d.App
}

func (d *designer) newFunction(pkg int, body ...statement) *function {
	f := &function{pkg: pkg, name: d.freshName(), generic: pkg != mainPackage && d.chance(0.2), body: body}
	if d.chance(0.5) {
		f.receiver = pick(d.dice, receivers)
	}
	d.functions = append(d.functions, f)
	return f
}

func (d *designer) newSlot() rig.Slot {
	d.slots++
	return rig.Slot(d.slots)
}

func (d *designer) millis(low, high float64) time.Duration {
	return time.Duration(d.between(low, high) * float64(time.Millisecond))
}

func (d *designer) addSharedCode() {
	for _, w := range shuffled(d.dice, computing)[:5] {
		utility := d.newFunction(lastPackage, w.briefly())
		if d.chance(0.3) {
			utility = d.newFunction(lastPackage, call{utility})
		}
		d.computingUtilities = append(d.computingUtilities, utility)
	}
	for _, w := range shuffled(d.dice, roundTrips)[:2] {
		d.blockingUtilities = append(d.blockingUtilities, d.newFunction(lastPackage, w.briefly()))
	}
	d.utilities.cards = slices.Concat(d.computingUtilities, d.blockingUtilities)

	for range 3 {
		wrapper := d.newFunction(lastPackage, code("rig.Count++\nnext()"))
		wrapper.takesFunc = true
		d.wrappers.cards = append(d.wrappers.cards, wrapper)
	}
	for _, wrapper := range d.wrappers.cards[:2] {
		middleware := d.newFunction(lastPackage, wrapped{wrapper, d.IntN(2), code("next()")})
		middleware.takesFunc, middleware.returnsFunc = true, true
		d.middleware.cards = append(d.middleware.cards, middleware)
	}
	for range 4 {
		slot := d.newSlot()
		f := d.newFunction(routePackage+d.IntN(2), loop{slot: slot, body: d.steadyWork()})
		d.chores = append(d.chores, chore{f, steadyLoop{slot, d.millis(1, 5)}})
	}
}

func (d *designer) steadyWork() statement {
	if d.chance(0.75) {
		return call{d.utilities.deal()}
	}
	return pick(d.dice, computing).briefly()
}

func (d *designer) addSteadyLoop(h *handler, f *function, cost time.Duration) {
	slot := d.newSlot()
	f.body = append(f.body, loop{slot: slot, body: d.steadyWork()})
	h.steady = append(h.steady, steadyLoop{slot, cost})
}

// sometimesWrapped may put a wrapper around a call, perhaps only in later releases.
func (d *designer) sometimesWrapped(s statement) statement {
	if d.chance(0.3) {
		return wrapped{d.wrappers.deal(), max(0, d.IntN(2*Releases)-Releases), s}
	}
	return s
}

// newHandler binds a listener that does nothing yet.
func (d *designer) newHandler() *handler {
	h := &handler{trigger: len(d.handlers), bind: "OnClick", root: d.newFunction(mainPackage)}
	h.route = []*function{h.root}
	b := pick(d.dice, d.binders)
	if d.chance(0.4) {
		h.root.binder = b
	}
	b.handlers, d.handlers = append(b.handlers, h), append(d.handlers, h)
	switch roll := d.Float64(); {
	case roll < 0.15:
		h.bind, h.traits = "OnPost", []Trait{Posted}
	case roll < 0.22:
		h.bind, h.traits = "OnPaint", []Trait{Painted}
	case roll < 0.27:
		h.bind, h.traits = "OnTick", []Trait{Animated}
	}
	return h
}

// addHandler adds a handler that has fast episodes.
func (d *designer) addHandler() {
	h := d.newHandler()
	if d.chance(0.12) {
		h.traits = append(h.traits, NoSteady)
		return
	}
	d.addSteadyLoop(h, h.root, d.millis(1.5, 4))
	if h.bind == "OnClick" && d.chance(0.15) {
		paint := d.newFunction(mainPackage)
		h.root.body = append(h.root.body, repaint{paint})
		d.addSteadyLoop(h, paint, d.millis(2, 5))
		h.route, h.traits = []*function{paint}, append(h.traits, Painted)
	} else if d.chance(0.35) {
		h.middleware, h.traits = d.middleware.deal(), append(h.traits, Middleware)
	}
	for range d.IntN(4) {
		d.addSteadyLoop(h, d.extendRoute(h), d.millis(2, 5))
	}
	if d.chance(0.5) {
		c, caller := pick(d.dice, d.chores), pick(d.dice, h.route)
		caller.body, h.steady = append(caller.body, call{c.function}), append(h.steady, c.steadyLoop)
	}
	if d.chance(0.14) {
		heavy, caller := d.newFunction(routePackage+d.IntN(3)), pick(d.dice, h.route)
		d.addSteadyLoop(h, heavy, d.millis(58, 70)-h.steadyCost())
		caller.body, h.traits = append(caller.body, call{heavy}), append(h.traits, HeavySteady)
	}
}

// extendRoute has the end of the route call a new function.
func (d *designer) extendRoute(h *handler) *function {
	caller := h.route[len(h.route)-1]
	step := d.newFunction(max(caller.pkg, d.IntN(routePackage+1)))
	if d.chance(0.12) {
		step.recursion = atBottom
	}
	caller.body = append(caller.body, d.sometimesWrapped(call{step}))
	h.route = append(h.route, step)
	return step
}

func (h *handler) steadyCost() (total time.Duration) {
	for _, l := range h.steady {
		total += l.cost
	}
	return total
}

func (h *handler) has(t Trait) bool { return slices.Contains(h.traits, t) }

// renameCallers gives some functions above the culprits a new name in a later release.
func (d *designer) renameCallers() {
	for _, h := range d.handlers {
		for _, f := range h.route {
			if !d.isCulprit(f) && d.chance(0.3) {
				f.newName, f.renamedIn = d.freshName(), 1+d.IntN(Releases-1)
			}
		}
	}
}

func (a *App) isCulprit(f *function) bool {
	return slices.ContainsFunc(a.causes, func(c *cause) bool { return c.culprit == f })
}
