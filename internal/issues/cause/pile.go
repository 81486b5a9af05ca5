package cause

import (
	"cmp"
	"slices"
)

// pile adds up weights by key. Of the examples that come with a key it keeps
// the heaviest.
type pile[K comparable, E any] struct {
	positions map[K]int
	entries   []entry[K, E]
}

type entry[K comparable, E any] struct {
	key     K
	weight  int64
	example E
	most    int64
}

func (p *pile[K, E]) add(key K, weight int64, example E) {
	i, known := p.positions[key]
	if !known {
		if p.positions == nil {
			p.positions = map[K]int{}
		}
		i, p.positions[key] = len(p.entries), len(p.entries)
		p.entries = append(p.entries, entry[K, E]{key: key, example: example})
	}
	e := &p.entries[i]
	if e.weight += weight; weight > e.most {
		e.example, e.most = example, weight
	}
}

// ranked returns the entries, heaviest first.
func (p *pile[K, E]) ranked() []entry[K, E] {
	return slices.SortedStableFunc(slices.Values(p.entries), func(a, b entry[K, E]) int { return cmp.Compare(b.weight, a.weight) })
}

// top returns the heaviest entry, or a zero one.
func (p *pile[K, E]) top() (best entry[K, E]) {
	for i, e := range p.entries {
		if i == 0 || e.weight > best.weight {
			best = e
		}
	}
	return best
}
