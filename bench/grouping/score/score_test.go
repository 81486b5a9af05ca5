package score

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

// example has cause a split, b merged with a piece of a, and c exact.
var example = []Lag{
	{Cause: "a", Group: "x", RightCulprit: true},
	{Cause: "a", Group: "x", RightCulprit: true},
	{Cause: "a", Group: "y", Culprit: "g", Release: 1},
	{Cause: "b", Group: "y", RightCulprit: true},
	{Cause: "c", Group: "z", Culprit: "h"},
	{Cause: "c", Group: "z", Culprit: "h", Release: 2},
}

func TestScore(t *testing.T) {
	got := Of(example)
	want := Score{Lags: 6, Causes: 3, Groups: 3, Joined: 2, Merged: 1, Split: 2, Exact: 1, RightCulprits: 3, Returns: 2, Kept: 1}
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if got.Precision() != 2.0/3 || got.Recall() != 0.5 || math.Abs(got.F1()-4.0/7) > 1e-12 {
		t.Errorf("precision %v, recall %v, F1 %v", got.Precision(), got.Recall(), got.F1())
	}
}

func TestWorstComeFirst(t *testing.T) {
	for name, c := range map[string]struct{ got, want Division }{
		"split":   {Splits(example)[0], Division{Piece{"a", 3}, []Piece{{"x", 2}, {"y", 1}}, 2}},
		"merge":   {Merges(example)[0], Division{Piece{"y", 2}, []Piece{{"a", 1}, {"b", 1}}, 1}},
		"culprit": {WrongCulprits(example)[0], Division{Piece{"c", 2}, []Piece{{"h", 2}}, 0}},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestPairsAgreeWithCountingEachOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		lags := make([]Lag, random.IntN(40))
		for i := range lags {
			lags[i] = Lag{Cause: strconv.Itoa(random.IntN(5)), Group: strconv.Itoa(random.IntN(6))}
		}
		var joined, merged, split int64
		for i, a := range lags {
			for _, b := range lags[:i] {
				switch {
				case a.Cause == b.Cause && a.Group == b.Group:
					joined++
				case a.Group == b.Group:
					merged++
				case a.Cause == b.Cause:
					split++
				}
			}
		}
		if s := Of(lags); s.Joined != joined || s.Merged != merged || s.Split != split {
			t.Fatalf("got %+v, want %d joined, %d merged, %d split", s, joined, merged, split)
		}
	}
}
