//go:build unix

package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

// The made-up program that the trees are of.
const (
	modules            = 40
	functionsPerModule = 500
	calleesPerFunction = 12
	// crossing is the share of calls that go to another module.
	crossing = 0.2
	interval = 2 * time.Millisecond
)

func modulePath(module int) string { return fmt.Sprintf("example.com/module%d", module) }

func modulePaths() []string {
	paths := make([]string, modules)
	for module := range paths {
		paths[module] = modulePath(module)
	}
	return paths
}

// grow returns a tree with a number of distinct calling contexts. Each sample
// branches off a random earlier one, so neighbouring nodes are far apart in
// memory, as in a profile of a long run.
func grow(nodes, maxDepth int) *cct.Tree {
	random, t := rand.New(rand.NewPCG(1, 2)), cct.New()
	callees := callGraph(t, random)
	t.Grow(nodes)
	depths := make([]uint8, 1, nodes+1)
	for t.Len() <= nodes {
		n := cct.Node(random.IntN(t.Len()))
		for steps := 1 + random.IntN(7); steps > 0 && int(depths[n]) < maxDepth && t.Len() <= nodes; steps-- {
			child := t.Child(n, callees[t.FrameID(n)][random.IntN(calleesPerFunction)])
			if int(child) == len(depths) {
				depths = append(depths, depths[n]+1)
			}
			n = child
		}
		// A few contexts take much of the time.
		samples := int64(min(math.Pow(1-random.Float64(), -0.8), 1e5))
		t.Charge(n, cct.Cost{Time: time.Duration(samples) * interval, Samples: samples})
	}
	return t
}

// callGraph adds the program's frames to a new tree, and returns by frame what
// it can call.
func callGraph(t *cct.Tree, random *rand.Rand) [][calleesPerFunction]cct.FrameID {
	for i := range modules * functionsPerModule {
		pkg := fmt.Sprintf("%s/package%d", modulePath(i/functionsPerModule), i%7)
		t.Intern(report.Frame{Function: fmt.Sprintf("%s.(*type%d).method%d", pkg, i%31, i), File: pkg + "/code.go", Line: 1 + i%900, Origin: report.Library})
	}
	callees := make([][calleesPerFunction]cct.FrameID, len(t.Frames()))
	for caller := range callees {
		for i := range calleesPerFunction {
			module := max(caller-1, 0) / functionsPerModule
			if random.Float64() < crossing {
				module = random.IntN(modules)
			}
			callees[caller][i] = cct.FrameID(1 + module*functionsPerModule + random.IntN(functionsPerModule))
		}
	}
	return callees
}

// regression is the function that the next release adds, and a diff must name.
const regression = "example.com/module0/cache.rebuild"

// nextRelease moves every line, renames, inlines and wraps one function in a
// hundred each, makes the weights noisy, and adds a slow call.
func nextRelease(base *cct.Tree) *cct.Tree {
	random, next := rand.New(rand.NewPCG(3, 4)), cct.New()
	wrapper := next.Intern(report.Frame{Function: "example.com/module1/trace.Span", File: "example.com/module1/trace/span.go", Line: 30})
	nodes := make([]cct.Node, base.Len())
	for n := cct.Node(1); int(n) < base.Len(); n++ {
		frame, parent, edit := *base.Frame(n), nodes[base.Parent(n)], base.FrameID(n)%100
		frame.Line += 3
		switch edit {
		case 0:
			frame.Function += "Again"
		case 1:
			parent = next.Child(parent, wrapper)
		}
		if nodes[n] = parent; edit != 2 {
			nodes[n] = next.Child(parent, next.Intern(frame))
		}
		if samples := base.Self(n).Samples; samples > 0 {
			samples = max(1, samples+int64(random.NormFloat64()*math.Sqrt(float64(samples))))
			next.Charge(nodes[n], cct.Cost{Time: time.Duration(samples) * interval, Samples: samples})
		}
	}
	slow := next.Intern(report.Frame{Function: regression, File: "example.com/module0/cache/cache.go", Line: 42})
	total := base.Total()
	next.Charge(next.Child(nodes[len(nodes)/2], slow), cct.Cost{Time: total.Time / 4, Samples: total.Samples / 4})
	return next
}
