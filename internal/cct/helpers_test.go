package cct_test

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

const ms = time.Millisecond

// TestMain seeds the property tests. -rapid.seed=0 makes them random.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// frame reads "function" or "function:line". A bare name is in package main.
func frame(text string) *report.Frame {
	name, line, _ := strings.Cut(text, ":")
	if !strings.Contains(name, ".") {
		name = "main." + name
	}
	f := &report.Frame{Function: name, Origin: report.Std}
	f.Line, _ = strconv.Atoi(line)
	pkg := cct.PackageOf(name)
	switch f.File = pkg + "/code.go"; {
	case pkg == "main":
		f.File, f.Origin = "example.com/app/main.go", report.App
	case strings.HasPrefix(pkg, "kit.io"):
		f.Origin = report.Toolkit
	case strings.Contains(pkg, "."):
		f.Origin = report.Library
	}
	return f
}

// tree reads stacks such as "main run:12 300", whose last word is the time in
// milliseconds over all episodes, sampled every 2 ms.
func tree(episodes int64, stacks ...string) *cct.Tree {
	t := cct.New()
	t.Episodes = episodes
	for _, stack := range stacks {
		words := strings.Fields(stack)
		var frames []*report.Frame
		for _, word := range words[:len(words)-1] {
			frames = append(frames, frame(word))
		}
		millis, _ := strconv.ParseInt(words[len(words)-1], 10, 64)
		t.Add(frames, cct.Cost{Time: time.Duration(millis) * ms, Samples: millis / 2})
	}
	return t
}

// costs lists a tree whatever the order of its nodes.
func costs(t *cct.Tree) map[string]cct.Cost {
	all := map[string]cct.Cost{}
	for n := range cct.Node(t.Len()) {
		var path strings.Builder
		for _, f := range t.Path(n) {
			fmt.Fprint(&path, f.Function, f.File, f.Line, f.Inlined, ";")
		}
		all[path.String()] = all[path.String()].Plus(t.Self(n))
	}
	return all
}

// Few names make for recursion and for shared callees.
var someFunctions = []string{"a", "b", "c", "d", "main.a.func1", "main.a.func2", "kit.io/ui.Paint", "lib.org/text.Shape", "sort.Sort", "runtime.mallocgc"}

func anyStack(functions []string) *rapid.Generator[[]*report.Frame] {
	return rapid.Custom(func(t *rapid.T) []*report.Frame {
		var stack []*report.Frame
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(functions), 0, 7).Draw(t, "functions") {
			f := frame(name)
			f.Line, f.Inlined = rapid.IntRange(1, 2).Draw(t, "line"), len(stack) > 0 && rapid.Bool().Draw(t, "inlined")
			stack = append(stack, f)
		}
		return stack
	})
}

var anySample = rapid.Custom(func(t *rapid.T) report.Sample {
	count := rapid.IntRange(1, 200).Draw(t, "count")
	return report.Sample{Weight: time.Duration(count) * 2 * ms, Count: count, Stack: report.NewStack(anyStack(someFunctions).Draw(t, "stack")...)}
})

var anyTree = rapid.Custom(func(t *rapid.T) *cct.Tree {
	return cct.FromSamples(rapid.SliceOfN(anySample, 0, 25).Draw(t, "samples"), rapid.Int64Range(1, 9).Draw(t, "episodes"))
})
