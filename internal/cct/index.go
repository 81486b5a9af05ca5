package cct

import (
	"math/bits"
	"math/rand/v2"
)

// childIndex finds a node by its link. It is an open-addressed table of node
// numbers whose keys stay in the tree: a quarter of the size of a Go map.
type childIndex struct {
	slots []Node
	shift uint
}

// multiplier is random so that no input can be made to collide.
var multiplier = rand.Uint64() | 1

// slot returns where the node with link l is, or belongs if it holds Root.
func (x *childIndex) slot(links []link, l link) *Node {
	if 2*len(links) > len(x.slots) {
		x.rebuild(links, len(links))
	}
	return x.probe(links, l)
}

func (x *childIndex) probe(links []link, l link) *Node {
	hash := (uint64(l.parent)<<32 | uint64(l.frame)) * multiplier
	hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	for i := int(hash >> x.shift); ; i = (i + 1) & (len(x.slots) - 1) {
		if n := x.slots[i]; n == Root || links[n] == l {
			return &x.slots[i]
		}
	}
}

// rebuild sizes the table to be at most half full with a number of nodes.
func (x *childIndex) rebuild(links []link, nodes int) {
	size := uint(bits.Len(uint(2 * max(nodes, 16))))
	x.slots, x.shift = make([]Node, 1<<size), 64-size
	for n := 1; n < len(links); n++ {
		*x.probe(links, links[n]) = Node(n)
	}
}
