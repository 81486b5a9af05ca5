package cct_test

import (
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lagmon/lagmon/internal/cct"
	"github.com/lagmon/lagmon/internal/report"
)

func TestDiffWithItselfIsEmpty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree := anyTree.Draw(t, "tree")
		twice := cct.New()
		twice.Merge(tree)
		twice.Merge(tree)
		for _, same := range []*cct.Tree{tree, twice} {
			d := cct.Compare(tree, same, cct.DifferentCode)
			if overlap := d.Overlap(); len(d.Edits()) > 0 || overlap.Share != 1 || len(overlap.Closing) > 0 || d.Answer("").Culprit != nil {
				t.Fatalf("edits %v, overlap %v, answer %v", d.Edits(), overlap, d.Answer("").Culprit)
			}
		}
	})
}

// shape is a tree of function names.
type shape map[string]shape

func shapeOf(t *cct.Tree) shape {
	root := shape{}
	for n := range cct.Node(t.Len()) {
		at := root
		for _, f := range t.Path(n) {
			if at[f.Function] == nil {
				at[f.Function] = shape{}
			}
			at = at[f.Function]
		}
	}
	return root
}

// patcher applies the listed edits of a diff to a shape.
type patcher struct {
	t     *rapid.T
	diff  *cct.Diff
	edits map[cct.Node]cct.Change
}

func (p patcher) take(from shape, name string) shape {
	taken := from[name]
	if taken == nil {
		p.t.Fatalf("an edit needs %s, which is not among %v", name, from)
	}
	delete(from, name)
	return taken
}

// patch returns what n calls after the edits, and uses up what it called before.
func (p patcher) patch(n cct.Node, before shape) shape {
	after := shape{}
	whole := func(child cct.Node, name string) shape {
		old := p.take(before, name)
		patched := p.patch(child, old)
		maps.Copy(patched, old) // what no edit touches stays
		return patched
	}
	for _, child := range p.diff.Children(n) {
		switch name := p.diff.Frame(child).Function; p.edits[child] {
		case cct.Matched:
			after[name] = whole(child, name)
		case cct.Renamed:
			after[name] = whole(child, p.diff.OldName(child))
		case cct.Removed:
			maps.Copy(after, whole(child, name))
		case cct.Inserted:
			after[name] = p.patch(child, before)
		case cct.Deleted:
			p.take(before, name)
		case cct.Added:
			after[name] = p.subtree(child)
		}
	}
	return after
}

func (p patcher) subtree(n cct.Node) shape {
	s := shape{}
	for _, child := range p.diff.Children(n) {
		s[p.diff.Frame(child).Function] = p.subtree(child)
	}
	return s
}

// refactor renames, inlines and wraps functions, and adds some new work.
func refactor(t *rapid.T, base *cct.Tree) *cct.Tree {
	pick := func(label string) string { return frame(rapid.SampledFrom(someFunctions).Draw(t, label)).Function }
	renamed, inlined, wrapped := pick("renamed"), pick("inlined"), pick("wrapped")
	next := cct.FromSamples(rapid.SliceOfN(anySample, 0, 2).Draw(t, "new work"), base.Episodes)
	for n := range cct.Node(base.Len()) {
		var stack []*report.Frame
		for _, f := range base.Path(n) {
			switch f.Function {
			case renamed:
				stack = append(stack, frame("renamed"))
			case wrapped:
				stack = append(stack, frame("wrapper"), f)
			case inlined:
			default:
				stack = append(stack, f)
			}
		}
		next.Add(stack, base.Self(n))
	}
	return next
}

func TestEditsTurnOneShapeIntoTheOther(t *testing.T) {
	seen := map[cct.Change]bool{}
	rapid.Check(t, func(t *rapid.T) {
		base, next := anyTree.Draw(t, "base"), anyTree.Draw(t, "unrelated")
		if rapid.Bool().Draw(t, "related") {
			next = refactor(t, base)
		}
		p := patcher{t, cct.Compare(base, next, cct.Code(rapid.Bool().Draw(t, "same code"))), map[cct.Node]cct.Change{}}
		for _, edit := range p.diff.Edits() {
			p.edits[edit.Node] = p.diff.Change(edit.Node)
			seen[p.diff.Change(edit.Node)] = true
		}
		before := shapeOf(base)
		if got, want := p.patch(cct.Root, before), shapeOf(next); !reflect.DeepEqual(got, want) || len(before) > 0 {
			t.Fatalf("got %v and %v left, want %v", got, before, want)
		}
		if w := p.diff.Inclusive(cct.Root); w.Base != base.PerEpisode(base.Total().Time) || w.New != next.PerEpisode(next.Total().Time) {
			t.Fatalf("the diff holds %+v of %v and %v", w, base.Total(), next.Total())
		}
	})
	if len(seen) != 5 {
		t.Errorf("only these kinds of edit were tried: %v", seen)
	}
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		name       string
		base, next *cct.Tree
		code       cct.Code
		want       []string
	}{
		{"moved lines", tree(1, "main:1 a:2 50"), tree(1, "main:8 a:9 50"), cct.DifferentCode, nil},
		{"type arguments", tree(1, "main slices.Sort[int] 50"), tree(1, "main slices.Sort[string] 50"), cct.DifferentCode, nil},
		{"a subtree is one edit", tree(1, "main a 9"), tree(1, "main a 9", "main b c d 50"), cct.DifferentCode, []string{"added main.b"}},
		{"deleted", tree(1, "main a 9", "main b c 50"), tree(1, "main a 9"), cct.DifferentCode, []string{"deleted main.b"}},
		{"renamed", tree(1, "main old x 50"), tree(1, "main new x 500"), cct.DifferentCode, []string{"renamed main.new main.old"}},
		{"two renamed in a row", tree(1, "main p q x 50"), tree(1, "main r s x 50"), cct.DifferentCode, []string{"renamed main.r main.p", "renamed main.s main.q"}},
		{"a renamed leaf", tree(1, "main old 50"), tree(1, "main new 60"), cct.DifferentCode, []string{"renamed main.new main.old"}},
		{"leaves of unlike cost", tree(1, "main old 4"), tree(1, "main new 600"), cct.DifferentCode, []string{"added main.new", "deleted main.old"}},
		{"no renames in one build", tree(1, "main exact x 4"), tree(1, "main near x 400"), cct.SameCode, []string{"added main.near", "deleted main.exact"}},
		{"inserted", tree(1, "main a x 50"), tree(1, "main retry lock a x 50"), cct.DifferentCode, []string{"inserted main.lock", "inserted main.retry"}},
		{"removed", tree(1, "main wrap a 50", "main wrap b 20"), tree(1, "main a 50", "main b 20"), cct.DifferentCode, []string{"removed main.wrap"}},
		{"meeting in the runtime", tree(1, "main runtime.mallocgc 2"), tree(1, "main a runtime.mallocgc 90"), cct.SameCode, []string{"added main.a", "deleted runtime.mallocgc"}},
		{"new work is no detour", tree(1, "main x 2"), tree(1, "main a x 2", "main a 90"), cct.SameCode, []string{"added main.a", "deleted main.x"}},
		{
			"renumbered closures", tree(1, "main main.f.func1 x 50", "main main.f.func2 y 50"), tree(1, "main main.f.func2 x 50", "main main.f.func3 y 50"),
			cct.DifferentCode, []string{"renamed main.f.func2 main.f.func1", "renamed main.f.func3 main.f.func2"},
		},
	} {
		d := cct.Compare(c.base, c.next, c.code)
		var got []string
		for _, edit := range d.Edits() {
			line := d.Change(edit.Node).String() + " " + d.Frame(edit.Node).Function
			if old := d.OldName(edit.Node); old != "" {
				line += " " + old
			}
			got = append(got, line)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestClosingSetIsTheSmallest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base, next := cct.New(), cct.New()
		var common, whole time.Duration
		var gaps []time.Duration
		for _, name := range someFunctions[:4] {
			before, after := time.Duration(rapid.IntRange(1, 99).Draw(t, "before"))*ms, time.Duration(rapid.IntRange(1, 99).Draw(t, "after"))*ms
			base.Add([]*report.Frame{frame(name)}, cct.Cost{Time: before})
			next.Add([]*report.Frame{frame(name)}, cct.Cost{Time: after})
			common, whole, gaps = common+min(before, after), whole+max(before, after), append(gaps, (after-before).Abs())
		}
		smallest := len(gaps)
		for subset := range 1 << len(gaps) {
			closed, size := common, 0
			for i, gap := range gaps {
				if subset>>i&1 == 1 {
					closed, size = closed+gap, size+1
				}
			}
			if 10*closed >= 9*whole {
				smallest = min(smallest, size)
			}
		}
		if got := cct.Compare(base, next, cct.SameCode).Overlap(); len(got.Closing) != smallest || got.Share != float64(common)/float64(whole) {
			t.Fatalf("got %+v, want %d nodes from %v of %v", got, smallest, common, whole)
		}
	})
}
