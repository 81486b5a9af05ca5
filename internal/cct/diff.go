package cct

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/lagmon/lagmon/internal/report"
)

// Change says how a node's place differs between the two trees of a diff.
type Change uint8

// The changes of shape.
const (
	Matched  Change = iota
	Added           // only in the new tree, with all below it
	Deleted         // only in the base tree, with all below it
	Renamed         // the same call under another name
	Inserted        // a new frame on a path that both trees have
	Removed         // a frame gone from a path that both trees have
)

func (c Change) String() string {
	return [...]string{"matched", "added", "deleted", "renamed", "inserted", "removed"}[c]
}

// Diff is two trees laid over each other, function by function. Its nodes are
// those of either tree, and all its times are per episode.
type Diff struct {
	// Base and New are the trees as they were given.
	Base, New *Tree

	family
	// base and next hold each side's costs on the same nodes.
	base, next side
	changes    []Change
	oldNames   map[Node]string
}

type side struct {
	*Tree
	totals []Cost
	// sampleTime is the mean weight of a sample, or 0 if they were not counted.
	sampleTime float64
}

func measure(t *Tree) side {
	s := side{Tree: t, totals: t.Totals()}
	if total := s.totals[Root]; total.Samples > 0 {
		s.sampleTime = math.Abs(float64(total.Time)) / float64(total.Samples)
	}
	return s
}

// Len returns the number of nodes.
func (d *Diff) Len() int { return d.next.Len() }

// Parent returns the node that called n.
func (d *Diff) Parent(n Node) Node { return d.next.Parent(n) }

// Frame returns the costliest line of a node, from the new tree if it is there.
func (d *Diff) Frame(n Node) *report.Frame { return d.next.Frame(n) }

// Path returns the frames from the outermost down to n.
func (d *Diff) Path(n Node) []*report.Frame { return d.next.Path(n) }

// Change returns how a node's place differs.
func (d *Diff) Change(n Node) Change { return d.changes[n] }

// OldName returns the name that a Renamed node has in the base tree.
func (d *Diff) OldName(n Node) string { return d.oldNames[n] }

// Weight is the time per episode of one thing on both sides.
type Weight struct {
	Base, New time.Duration
	// Noise says that chance in sampling could explain the difference.
	Noise bool
}

// Delta returns how much more time the new side takes.
func (w Weight) Delta() time.Duration { return w.New - w.Base }

// Inclusive returns the weight of a node with all that it calls.
func (d *Diff) Inclusive(n Node) Weight { return d.weigh(d.base.totals[n], d.next.totals[n]) }

// Self returns the weight of a node alone.
func (d *Diff) Self(n Node) Weight { return d.weigh(d.base.self[n], d.next.self[n]) }

// noiseErrors is how many standard errors a difference must exceed. A tree has
// many nodes, so the customary two would let chance through all the time.
const noiseErrors = 3

func (d *Diff) weigh(base, next Cost) Weight {
	w := Weight{Base: d.base.PerEpisode(base.Time), New: d.next.PerEpisode(next.Time)}
	// A side without any sample was still sampled, at about the other's rate.
	variance := d.base.variance(base, d.next.sampleTime) + d.next.variance(next, d.base.sampleTime)
	w.Noise = w.Delta() != 0 && math.Abs(float64(w.Delta())) < noiseErrors*math.Sqrt(variance)
	return w
}

// variance takes the number of samples to be Poisson, and at least one: a node
// that was never sampled may just have been missed.
func (s *side) variance(c Cost, otherSampleTime float64) float64 {
	sampleTime := cmp.Or(s.sampleTime, otherSampleTime)
	if c.Samples > 0 {
		sampleTime = float64(c.Time) / float64(c.Samples)
	}
	perSample := sampleTime / float64(max(s.Episodes, 1))
	return perSample * perSample * float64(max(c.Samples, 1))
}

// IsEdit reports whether the shapes differ at n. Of an added or a deleted
// subtree, only the top is an edit.
func (d *Diff) IsEdit(n Node) bool { return d.changes[n] != Matched && !d.isOneSided(d.Parent(n)) }

func (d *Diff) isOneSided(n Node) bool { return d.changes[n] == Added || d.changes[n] == Deleted }

// Difference is a node of a diff and the weight that it stands for.
type Difference struct {
	Node Node
	Weight
}

// difference takes an added or a deleted subtree as one node.
func (d *Diff) difference(n Node) Difference {
	if d.isOneSided(n) {
		return Difference{n, d.Inclusive(n)}
	}
	return Difference{n, d.Self(n)}
}

func largestFirst(list []Difference) {
	slices.SortFunc(list, func(a, b Difference) int {
		if larger := cmp.Compare(b.Delta().Abs(), a.Delta().Abs()); larger != 0 {
			return larger
		}
		return cmp.Compare(a.Node, b.Node)
	})
}

// Edits returns the nodes at which the shapes differ, the largest difference
// first. An edit of one frame has only that frame's own weight, or it would take
// the credit for whatever changed below it.
func (d *Diff) Edits() []Difference {
	var edits []Difference
	for n := range Node(d.Len()) {
		if d.IsEdit(n) {
			edits = append(edits, d.difference(n))
		}
	}
	largestFirst(edits)
	return edits
}

// OverlapGoal is the overlap at which two trees count as alike.
const OverlapGoal = 0.9

// Overlap is how much of their time two trees have in common.
type Overlap struct {
	// Share is the sum over nodes of the smaller time, divided by the sum of
	// the larger. It is 1 for equal trees.
	Share float64
	// Closing is the smallest set of nodes that would bring Share to OverlapGoal
	// if both sides had the larger time there, the largest difference first.
	Closing []Difference
}

// Overlap compares the nodes' own times. An added or a deleted subtree counts
// as one node.
func (d *Diff) Overlap() Overlap {
	var common, whole float64
	differences := make([]Difference, 0, d.Len())
	for n := range Node(d.Len()) {
		if d.isOneSided(d.Parent(n)) {
			continue
		}
		w := d.difference(n)
		// Magnitudes, as a profile that is itself a diff has negative times.
		span := max(w.Base.Abs(), w.New.Abs(), w.Delta().Abs())
		common, whole = common+float64(span-w.Delta().Abs()), whole+float64(span)
		if w.Delta() != 0 {
			differences = append(differences, w)
		}
	}
	if whole == 0 {
		return Overlap{Share: 1}
	}
	largestFirst(differences)
	overlap := Overlap{Share: common / whole}
	needed := 0
	for ; needed < len(differences) && common < OverlapGoal*whole; needed++ {
		common += float64(differences[needed].Delta().Abs())
	}
	overlap.Closing = differences[:needed]
	return overlap
}
