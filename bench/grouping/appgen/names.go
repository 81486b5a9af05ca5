package appgen

import (
	"math/rand/v2"
	"strings"
)

// Every function draws its name from the same words, whatever its role.
var (
	verbs = strings.Fields(`Apply Build Check Collect Compute Fetch Fill Find Flush Format Load Match Measure Merge
		Open Parse Prepare Read Refresh Render Resolve Save Scan Select Show Sync Update Visit Write`)
	nouns = strings.Fields(`Album Batch Cell Chart Column Draft Entry Filter Folder Glyph History Item Label Layer Link
		Note Outline Page Preview Query Range Record Row Style Tab Tag Theme Title Track`)
	receivers    = strings.Fields(`Board Catalog Document Journal Library Panel Project Workspace`)
	packageNames = strings.Fields(`core doc editor engine media model notes render store view`)
)

// dice makes the random choices of one app.
type dice struct {
	*rand.Rand
	taken map[string]bool
}

func newDice(seed, stream uint64) dice {
	return dice{rand.New(rand.NewPCG(seed, stream)), map[string]bool{}}
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high float64) float64 { return low + d.Float64()*(high-low) }

func pick[T any](d dice, from []T) T { return from[d.IntN(len(from))] }

func shuffled[T any](d dice, items []T) []T {
	result := make([]T, len(items))
	for i, j := range d.Perm(len(items)) {
		result[i] = items[j]
	}
	return result
}

// freshName never repeats itself.
func (d dice) freshName() string {
	for {
		if name := pick(d, verbs) + pick(d, nouns); !d.taken[name] {
			d.taken[name] = true
			return name
		}
	}
}

// deck deals all its cards before it repeats one.
type deck[T any] struct {
	cards []T
	dealt int
}

func (d *deck[T]) deal() T {
	d.dealt++
	return d.cards[(d.dealt-1)%len(d.cards)]
}
