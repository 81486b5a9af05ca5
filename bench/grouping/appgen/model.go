// Package appgen generates apps with planted causes of lag: their source in
// each release, scripts that use them, and the truth about both.
package appgen

import (
	"cmp"
	"time"

	"github.com/lagmon/lagmon/bench/grouping/appgen/rig"
)

// Releases is how many releases each app has. They are numbered from 0.
const Releases = 4

// App is the design of one program.
type App struct {
	seed uint64
	// packages import only later ones. The first is main.
	packages  []string
	functions []*function
	// binders are the functions of main that register the handlers.
	binders  []*binder
	handlers []*handler
	causes   []*cause
	slots    int
}

// Trait is a way in which a cause or a lag is hard. README.md defines them.
type Trait string

// The traits of a cause.
const (
	Branch        Trait = "branch"
	Growth        Trait = "growth"
	AlwaysSlow    Trait = "always-slow"
	InHandler     Trait = "in-handler"
	InClosure     Trait = "in-closure"
	SharedHelper  Trait = "shared-helper"
	Forwarded     Trait = "forwarded"
	SharedLeaf    Trait = "shared-leaf"
	PrivateHelper Trait = "private-helper"
	FanOut        Trait = "fan-out"
	Recursive     Trait = "recursive"
	Generic       Trait = "generic"
	Callback      Trait = "callback"
	Blocked       Trait = "blocked"
)

// The traits that a lag has from its episode.
const (
	Mixed       Trait = "mixed"
	HeavySteady Trait = "heavy-steady"
	NoSteady    Trait = "no-steady"
	Middleware  Trait = "middleware"
	Painted     Trait = "paint"
	Posted      Trait = "post"
	Animated    Trait = "animation"
)

// Cause is the truth about one planted cause.
type Cause struct {
	// Culprit is Go's full name for it in each release. Only a closure's changes.
	Culprit [Releases]string
	Traits  []Trait
}

// Causes lists the planted causes. An Episode refers to them by position.
func (a *App) Causes() []Cause {
	truth := make([]Cause, len(a.causes))
	for i, c := range a.causes {
		truth[i].Traits = c.traits
		for release := range Releases {
			truth[i].Culprit[release] = a.fullName(cmp.Or(c.waiter, c.culprit), release)
		}
	}
	return truth
}

type cause struct {
	number  int
	culprit *function
	// waiter is the private helper that makes its one long wait, if there is one.
	// It takes the culprit's place in the truth.
	waiter *function
	traits []Trait
	parts  []part
	// usual is its cost in a fast episode, and zero if it runs in none.
	usual    time.Duration
	handlers []*handler
	// It lags from release first to release last, as often as its weight says.
	first, last int
	weight      float64
}

// part is one loop of a culprit, with its share of the culprit's time.
type part struct {
	slot  rig.Slot
	share float64
}

// handler is one thing that the user can do.
type handler struct {
	trigger int
	// bind is the function of rig that registers it.
	bind string
	// root is the listener, or what the middleware calls if there is one.
	root, middleware *function
	// route is root and the functions below it that every episode passes through.
	route []*function
	// steady is the work of every episode, slow or fast.
	steady []steadyLoop
	causes []*cause
	traits []Trait
}

type steadyLoop struct {
	slot rig.Slot
	cost time.Duration
}

type binder struct {
	name     string
	handlers []*handler
}

// recursion is where in its descent a function runs its body.
type recursion int

const (
	notRecursive recursion = iota
	atBottom
	atEveryLevel
)

type function struct {
	pkg  int
	name string
	// From release renamedIn on, it is called newName, if it has one.
	newName   string
	renamedIn int
	// receiver is empty for a plain function.
	receiver  string
	generic   bool
	recursion recursion
	// takesFunc marks a wrapper, whose body calls next. One that also returnsFunc
	// is middleware.
	takesFunc, returnsFunc bool
	// binder is set for a closure that is written inside it.
	binder *binder
	body   []statement
}

// statement is a piece of a function's body.
type statement interface{ write(w *writer) }

// code is Go source that is the same in every release.
type code string

// loop repeats its body until the slot's budget is spent.
type loop struct {
	slot     rig.Slot
	perLevel bool
	body     statement
}

// branch runs its body in the episodes that have a budget for the slot.
type branch struct {
	slot rig.Slot
	body statement
}

type call struct{ callee *function }

// wrapped hands its body to a wrapper as a closure, from release since on.
type wrapped struct {
	wrapper *function
	since   int
	body    statement
}

// repaint asks the toolkit to call a function in the next frame.
type repaint struct{ paint *function }
