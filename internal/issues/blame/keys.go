package blame

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lagmon/lagmon/internal/issues/symbol"
)

// Member is a path whose Place has a given Family.
type Member struct {
	Place
	// Build ranks the path's build, oldest first, if the culprit is a closure.
	Build int
	// First ranks the path's earliest lag in time.
	First int64
}

// IDs returns the id of each member's issue. A family is mostly one issue, but
// a function can hold two causes, and its closures all have the same name.
func IDs(app string, members []Member) []string {
	// The sites of one cause are all known by the earliest.
	type cause struct {
		closure
		exit string
	}
	earliest := map[cause]*Member{}
	first := &members[0]
	for i := range members {
		m := &members[i]
		if c := (cause{m.closure(), m.Exit}); earliest[c] == nil || m.precedes(earliest[c]) {
			earliest[c] = m
		}
		if m.precedes(first) {
			first = m
		}
	}
	byCallee := map[string][]*Member{}
	for _, m := range earliest {
		byCallee[m.Callee] = append(byCallee[m.Callee], m)
	}
	ordinals := map[string]map[closure]int{}
	for callee, group := range byCallee {
		ordinals[callee] = followClosures(group)
	}

	ids := make([]string, len(members))
	for i, m := range members {
		known := earliest[cause{m.closure(), m.Exit}]
		mark := known.Callee
		// The first cause in a function keeps its id when a second turns up.
		if m.Closure == "" && m.Exit != first.Exit {
			mark = cmp.Or(m.Exit, ownCode)
		}
		sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", app, m.Family, mark, ordinals[known.Callee][m.closure()]))
		ids[i] = hex.EncodeToString(sum[:6])
	}
	return ids
}

func (m *Member) precedes(other *Member) bool {
	return cmp.Or(cmp.Compare(m.First, other.First), cmp.Compare(m.Exit, other.Exit), cmp.Compare(m.Callee, other.Callee)) < 0
}

func (m *Member) closure() closure {
	if m.Closure == "" {
		return closure{}
	}
	return closure{m.Build, m.Closure}
}

// closure is a closure as one build names it.
type closure struct {
	build int
	name  string
}

// position orders the closures of one function as its source does.
func (c closure) position() float64 {
	position, scale := 0.0, 1.0
	for _, digits := range strings.FieldsFunc(symbol.Number(c.name), func(r rune) bool { return r < '0' || r > '9' }) {
		n, _ := strconv.ParseFloat(digits, 64)
		position, scale = position+n*scale, scale/100
	}
	return position
}

// followClosures gives each closure an ordinal that lasts from build to build.
func followClosures(members []*Member) map[closure]int {
	first := map[closure]int64{}
	for _, m := range members {
		c := m.closure()
		if at, seen := first[c]; m.Closure != "" && (!seen || m.First < at) {
			first[c] = m.First
		}
	}
	byBuild := map[int][]closure{}
	for c := range first {
		byBuild[c.build] = append(byBuild[c.build], c)
	}

	ordinals := map[closure]int{}
	var known []closure // each under its latest name
	for _, build := range slices.Sorted(maps.Keys(byBuild)) {
		closures := slices.SortedFunc(slices.Values(byBuild[build]), inSourceOrder)
		slices.SortFunc(known, inSourceOrder)
		matches := align(known, closures)
		var fresh []closure
		for i, c := range closures {
			if j, ok := matches[i]; ok {
				ordinals[c], known[j] = ordinals[known[j]], c
			} else {
				fresh = append(fresh, c)
			}
		}
		slices.SortStableFunc(fresh, func(a, b closure) int { return cmp.Compare(first[a], first[b]) })
		for _, c := range fresh {
			ordinals[c], known = len(known), append(known, c)
		}
	}
	return ordinals
}

func inSourceOrder(a, b closure) int {
	return cmp.Or(cmp.Compare(a.position(), b.position()), cmp.Compare(a.name, b.name), cmp.Compare(a.build, b.build))
}

// align matches as many closures as it can with known ones, keeping their
// order. Where there is a choice it takes the nearest number. It maps positions
// in closures to positions in known.
func align(known, closures []closure) map[int]int {
	matches := map[int]int{}
	distance := func(i, j int) float64 {
		d := closures[i].position() - known[j].position()
		return max(d, -d)
	}
	for i, j := 0, 0; i < len(closures) && j < len(known); {
		switch spare := len(known) - j - (len(closures) - i); {
		case spare > 0 && distance(i, j+1) < distance(i, j):
			j++
		case spare < 0 && distance(i+1, j) < distance(i, j):
			i++
		default:
			matches[i] = j
			i, j = i+1, j+1
		}
	}
	return matches
}
