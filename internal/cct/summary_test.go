package cct_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/cct"
)

var modules = cct.Components{Modules: []string{"example.com/app", "kit.io", "lib.org"}}

func TestSummaryAddsUpToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, limit, threshold := anyTree.Draw(t, "tree"), rapid.IntRange(1, 20).Draw(t, "limit"), rapid.Float64Range(0, 0.3).Draw(t, "threshold")
		summary := tree.Summarise(modules, threshold, limit)
		entries, components := summary.Rest, cct.Cost{}
		for _, e := range summary.Entries {
			if entries = entries.Plus(e.Cost); e.From == e.Component || float64(e.Cost.Time+1) < threshold*float64(tree.Total().Time) {
				t.Fatalf("%+v crosses no boundary, or is under the threshold", e)
			}
		}
		for _, c := range summary.Components {
			components = components.Plus(c.Cost)
		}
		if total := tree.Total(); entries != total || components != total || summary.Total != total || len(summary.Entries) > limit {
			t.Fatalf("%d entries hold %v and the components %v, of %v", len(summary.Entries), entries, components, total)
		}
	})
}

func entries(s cct.Summary) []string {
	var lines []string
	for _, e := range s.Entries {
		lines = append(lines, fmt.Sprintf("%s>%s %s %v", cct.ShortName(e.Caller.Function), cct.ShortName(e.Callee), e.Component, e.Cost.Time))
	}
	return lines
}

func TestSummarySegmentsAtBoundaries(t *testing.T) {
	got := entries(tree(1,
		"main kit.io/ui.Run kit.io/ui.tap save runtime.mallocgc 100",
		"main kit.io/ui.Run kit.io/ui.tap save sync.(*Mutex).Lock runtime.gopark 300",
		"main kit.io/ui.Run kit.io/ui.paint kit.io/text.measure lib.org/font.Shape 250",
		"main kit.io/ui.Run kit.io/ui.layout kit.io/text.measure lib.org/font.Shape sort.Sort 2",
		"main kit.io/ui.Run kit.io/ui.layout kit.io/text.measure lib.org/font.Shape 248",
		"main kit.io/ui.Run 50",
	).Summarise(modules, cct.DefaultThreshold, cct.DefaultEntries))
	want := []string{"text.measure>font.Shape lib.org 500ms", "main.save>sync.(*Mutex).Lock sync 300ms", "ui.tap>main.save example.com/app 100ms", "main.main>ui.Run kit.io 50ms"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestManyCheapCallsGoToTheCallAboveThem(t *testing.T) {
	var stacks []string
	for i := range 50 {
		stacks = append(stacks, fmt.Sprintf("main kit.io/ui.Refresh lib.org/font.f%d 20", i))
	}
	got := entries(tree(1, stacks...).Summarise(modules, cct.DefaultThreshold, cct.DefaultEntries))
	if want := []string{"main.main>ui.Refresh kit.io 1s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRulesReadTheSameHoweverSaved(t *testing.T) {
	const rules = "storage = main.(*store).* os\ngarbage = runtime.malloc*\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(rules)
	if err != nil {
		t.Fatal(err)
	}
	sample := tree(1, "main main.(*store).load os.ReadFile 60", "main runtime.mallocgc 30", "main os/exec.Command 10")
	want := []string{"main.main>main.(*store).load storage 60ms", "main.main>runtime.mallocgc garbage 30ms", "main.main>exec.Command os/exec 10ms"}
	for _, text := range []string{rules, "\ufeff" + rules, utf16, strings.ReplaceAll(rules, "\n", "\r"), strings.ReplaceAll(rules, "\n", "\r\n"), "\n# mine\n" + strings.ReplaceAll(rules, "\n", " # why\n \n")} {
		parsed, err := cct.ParseRules(strings.NewReader(text))
		if got := entries(sample.Summarise(cct.Components{Rules: parsed}, 0, 20)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

func TestBadRulesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"a = b\nno equals sign":              `line 2: "no equals sign"`,
		"name =":                             "NAME = PATTERN",
		"a = " + strings.Repeat("x", 100000): "limit of 64 KB",
		"# nothing\n":                        "no line of the form",
	} {
		if _, err := cct.ParseRules(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
