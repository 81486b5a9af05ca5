// Package score compares a grouping of lags with their true causes.
package score

import (
	"cmp"
	"maps"
	"slices"
)

// Lag is one lag's truth, and what a grouping made of it.
type Lag struct {
	Cause   string
	Release int

	Group, Culprit string
	RightCulprit   bool
}

// Score sums up a grouping.
type Score struct {
	Lags, Causes, Groups int
	// Of the pairs of lags, Joined rightly share a group, Merged wrongly share
	// one, and Split wrongly do not.
	Joined, Merged, Split int64
	// Exact counts the causes whose lags are one group with nothing else in it.
	Exact         int
	RightCulprits int
	// Returns counts the times that a cause was seen again in a later release,
	// and Kept those in which most of its lags went to the same group as before.
	Returns, Kept int
}

// Precision is the share of pairs in one group that have one cause.
func (s Score) Precision() float64 { return Share(s.Joined, s.Joined+s.Merged) }

// Recall is the share of pairs with one cause that are in one group.
func (s Score) Recall() float64 { return Share(s.Joined, s.Joined+s.Split) }

// F1 is the harmonic mean of Precision and Recall.
func (s Score) F1() float64 { return Share(2*s.Joined, 2*s.Joined+s.Errors()) }

// Errors counts the pairs that are wrong either way.
func (s Score) Errors() int64 { return s.Merged + s.Split }

// Share is part over whole. Of nothing, nothing is wrong, so it is 1.
func Share[N int | int64](part, whole N) float64 {
	if whole == 0 {
		return 1
	}
	return float64(part) / float64(whole)
}

// Of scores a grouping.
func Of(lags []Lag) Score {
	causes, groups := Splits(lags), Merges(lags)
	s := Score{Lags: len(lags), Causes: len(causes), Groups: len(groups)}
	pure := map[string]bool{}
	for _, group := range groups {
		s.Merged += group.Errors
		pure[group.Name] = group.Errors == 0
	}
	for _, cause := range causes {
		s.Split += cause.Errors
		s.Joined += pairs(cause.Lags) - cause.Errors
		if cause.Errors == 0 && pure[cause.Pieces[0].Name] {
			s.Exact++
		}
	}
	for _, lag := range lags {
		if lag.RightCulprit {
			s.RightCulprits++
		}
	}
	s.Returns, s.Kept = acrossReleases(lags)
	return s
}

func acrossReleases(lags []Lag) (returns, kept int) {
	byRelease := map[int][]Lag{}
	for _, lag := range lags {
		byRelease[lag.Release] = append(byRelease[lag.Release], lag)
	}
	previous := map[string]string{}
	for _, release := range slices.Sorted(maps.Keys(byRelease)) {
		for _, cause := range Splits(byRelease[release]) {
			group := cause.Pieces[0].Name
			if before, seen := previous[cause.Name]; seen {
				if returns++; before == group {
					kept++
				}
			}
			previous[cause.Name] = group
		}
	}
	return returns, kept
}

// Piece is the lags that have one name.
type Piece struct {
	Name string
	Lags int
}

// Division is a cause divided among groups, or a group among causes.
type Division struct {
	Piece
	// Pieces are listed largest first, and Errors counts the pairs across them.
	Pieces []Piece
	Errors int64
}

// Splits divides each cause by group, most errors first.
func Splits(lags []Lag) []Division {
	return divide(lags, func(l Lag) (whole, piece string) { return l.Cause, l.Group })
}

// Merges divides each group by cause, most errors first.
func Merges(lags []Lag) []Division {
	return divide(lags, func(l Lag) (whole, piece string) { return l.Group, l.Cause })
}

// WrongCulprits divides the wrongly blamed lags of each cause by what was
// blamed, most lags first.
func WrongCulprits(lags []Lag) []Division {
	wrong := slices.DeleteFunc(slices.Clone(lags), func(l Lag) bool { return l.RightCulprit })
	divisions := divide(wrong, func(l Lag) (whole, piece string) { return l.Cause, l.Culprit })
	slices.SortFunc(divisions, func(a, b Division) int { return largestFirst(a.Piece, b.Piece) })
	return divisions
}

func divide(lags []Lag, names func(Lag) (whole, piece string)) []Division {
	counts := map[string]map[string]int{}
	for _, lag := range lags {
		whole, piece := names(lag)
		if counts[whole] == nil {
			counts[whole] = map[string]int{}
		}
		counts[whole][piece]++
	}
	var divisions []Division
	for whole, pieces := range counts {
		d := Division{Piece: Piece{Name: whole}}
		for name, n := range pieces {
			d.Pieces = append(d.Pieces, Piece{name, n})
			d.Errors += int64(d.Lags) * int64(n)
			d.Lags += n
		}
		slices.SortFunc(d.Pieces, largestFirst)
		divisions = append(divisions, d)
	}
	slices.SortFunc(divisions, func(a, b Division) int {
		return cmp.Or(cmp.Compare(b.Errors, a.Errors), cmp.Compare(a.Name, b.Name))
	})
	return divisions
}

func largestFirst(a, b Piece) int {
	return cmp.Or(cmp.Compare(b.Lags, a.Lags), cmp.Compare(a.Name, b.Name))
}

func pairs(n int) int64 { return int64(n) * int64(n-1) / 2 }
