package cct_test

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

func TestMergingConservesTimeAndIgnoresOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		trees := rapid.SliceOfN(anyTree, 1, 4).Draw(t, "trees")
		inOrder, shuffled := cct.New(), cct.New()
		var total cct.Cost
		var episodes int64
		for _, tree := range trees {
			inOrder.Merge(tree)
			total, episodes = total.Plus(tree.Total()), episodes+tree.Episodes
		}
		for _, tree := range rapid.Permutation(trees).Draw(t, "order") {
			shuffled.Merge(tree)
		}
		if inOrder.Total() != total || inOrder.Totals()[cct.Root] != total || inOrder.Episodes != episodes {
			t.Fatalf("merged %v in %d episodes, want %v in %d", inOrder.Total(), inOrder.Episodes, total, episodes)
		}
		if all := costs(inOrder); !maps.Equal(all, costs(shuffled)) || len(all) != inOrder.Len() {
			t.Fatalf("order matters, or a context has two nodes:\n%v\n%v", all, costs(shuffled))
		}
	})
}

func TestReshapingConservesTime(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := anyTree.Draw(t, "tree")
		onlyApp := tree.Map(func(f report.Frame) (report.Frame, bool) { return f, f.Origin == report.App })
		for name, reshaped := range map[string]*cct.Tree{"Map": onlyApp, "Tidy": tree.Tidy(), "ByFunction": tree.ByFunction(), "BottomUp": tree.BottomUp(100 * ms)} {
			if reshaped.Total() != tree.Total() || reshaped.Episodes != tree.Episodes {
				t.Fatalf("%s has %v, want %v", name, reshaped.Total(), tree.Total())
			}
		}
	})
}

func TestEncodingRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, decoded := anyTree.Draw(t, "tree"), new(cct.Tree)
		text, err := json.Marshal(tree)
		if err := errors.Join(err, json.Unmarshal(text, decoded)); err != nil {
			t.Fatal(err)
		}
		if !maps.Equal(costs(tree), costs(decoded)) || !slices.Equal(tree.Frames(), decoded.Frames()) || decoded.Episodes != tree.Episodes {
			t.Fatalf("decoded %v, want %v", costs(decoded), costs(tree))
		}
		if decoded.Merge(tree); decoded.Len() != tree.Len() {
			t.Fatalf("merging into a decoded tree made %d nodes of %d", decoded.Len(), tree.Len())
		}
	})
}

func TestDamagedEncodingIsRefusedOrUsable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := anyTree.Draw(t, "tree").Encode()
		at := rapid.IntRange(1, len(data)-1).Draw(t, "at")
		if _, err := cct.Decode(data[:at]); !errors.Is(err, cct.ErrMalformed) {
			t.Fatalf("cut short: %v", err)
		}
		data[at] = rapid.Byte().Draw(t, "byte")
		if tree, err := cct.Decode(data); err == nil && tree.Outline().Inclusive(cct.Root) != tree.Total() {
			t.Fatal("a node is not below the root")
		}
	})
}

func TestOutlineListsHeaviestFirst(t *testing.T) {
	o := tree(1, "main light 10", "main heavy inner 30", "main heavy 5").Outline()
	var got []string
	o.Walk(o.Children(cct.Root)[0], func(n cct.Node, _ int) bool {
		got = append(got, o.Frame(n).Function+" "+o.Inclusive(n).Time.String())
		return true
	})
	if want := []string{"main.main 45ms", "main.heavy 35ms", "main.inner 30ms", "main.light 10ms"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTidyKeepsWhatTheCallerAskedFor(t *testing.T) {
	got := tree(1,
		"runtime.main main a runtime.asyncPreempt runtime.asyncPreempt2 10",
		"runtime.main main a runtime.makeslice runtime.mallocgc 20",
		"runtime.main main a sync.(*Mutex).Lock internal/sync.(*Mutex).lockSlow runtime.gopark 30",
		"runtime.main main kit.io/ui.poll runtime.cgocall runtime.cgocallback kit.io/ui.click 40",
		"runtime.main main walk:3 walk:3 walk:5 sort.Sort 6",
		"runtime.main main walk:5 sort.Sort 4",
	).Tidy()
	want := tree(1, "main walk:3 0", "main walk:5 sort.Sort 10", "main a 10", "main a runtime.makeslice 20", "main a sync.(*Mutex).Lock 30", "main kit.io/ui.poll kit.io/ui.click 40")
	if !maps.Equal(costs(got), costs(want)) {
		t.Errorf("got %v, want %v", costs(got), costs(want))
	}
}

func TestFlatCountsRecursionOnce(t *testing.T) {
	recursive := tree(1, "main:1 walk:5 walk:5 walk:7 60", "main:1 walk:5 leaf:9 40")
	if top := recursive.Flat()[0]; top.Frame != *frame("walk:7") || top.Self.Time != 60*ms || top.Inclusive.Time != 100*ms {
		t.Errorf("first function: %+v", top)
	}
	lines := recursive.Lines()
	if i := slices.IndexFunc(lines, func(r cct.Row) bool { return r.Frame.Line == 5 }); lines[i].Self.Time != 0 || lines[i].Inclusive.Time != 100*ms {
		t.Errorf("line 5: %+v", lines[i])
	}
}

func TestBottomUpFollowsOnlyHeavyCallers(t *testing.T) {
	got := tree(1, "main a leaf 60", "main b leaf 38", "main c leaf 2").BottomUp(10 * ms)
	if want := tree(1, "leaf a main 60", "leaf b main 38", "leaf 2"); !maps.Equal(costs(got), costs(want)) {
		t.Errorf("got %v, want %v", costs(got), costs(want))
	}
}

func TestNames(t *testing.T) {
	for _, c := range [][3]string{
		{"main.(*store).count", "main", "main.(*store).count"},
		{"fyne.io/fyne/v2.Do", "fyne.io/fyne/v2", "fyne.Do"},
		{"gopkg.in/yaml%2ev3.Unmarshal", "gopkg.in/yaml.v3", "yaml.v3.Unmarshal"},
		{"slices.Sort[example.com/app/model.Row]", "slices", "slices.Sort[...]"},
		{"(truncated)", "", "(truncated)"},
	} {
		if pkg, short := cct.PackageOf(c[0]), cct.ShortName(c[0]); pkg != c[1] || short != c[2] {
			t.Errorf("%s: got %q and %q, want %q and %q", c[0], pkg, short, c[1], c[2])
		}
	}
}
