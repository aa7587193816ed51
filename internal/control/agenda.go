package control

import "math/bits"

// An Agenda holds the nodes that a fixpoint must still visit. It hands them out in sweeps over the
// graph, so that what meets at a join is taken on together, and no loop starves the rest.
type Agenda struct {
	graph    *Graph
	backward bool
	pending  []uint64
	count    int
	cursor   int // the word that the sweep has come to
	passed   uint64
	last     *Node
	repeats  int // how often in a row last was handed out
}

// NewAgenda returns an empty agenda that sweeps with the edges, or against them.
func (g *Graph) NewAgenda(backward bool) *Agenda {
	return &Agenda{graph: g, backward: backward, pending: make([]uint64, len(g.Nodes)/64+1)}
}

// rank maps between a node's index and its place in a sweep.
func (a *Agenda) rank(i int) int {
	if a.backward {
		return len(a.graph.Nodes) - 1 - i
	}
	return i
}

func (a *Agenda) Add(n *Node) {
	i := a.rank(n.Index)
	if bit := uint64(1) << (i % 64); a.pending[i/64]&bit == 0 {
		a.pending[i/64] |= bit
		a.count++
	}
}

// Next removes and returns a node, or nil if none is left.
func (a *Agenda) Next() *Node {
	if a.count == 0 {
		return nil
	}
	if a.last != nil && a.IsRepeating(a.last) {
		i := a.rank(a.last.Index)
		a.pending[i/64] &^= 1 << (i % 64)
		a.count, a.repeats = a.count-1, a.repeats+1
		return a.last
	}
	for a.pending[a.cursor]&^a.passed == 0 {
		a.cursor, a.passed = (a.cursor+1)%len(a.pending), 0
	}
	i := bits.TrailingZeros64(a.pending[a.cursor] &^ a.passed)
	a.pending[a.cursor] &^= 1 << i
	a.passed, a.count = 2<<i-1, a.count-1
	a.last, a.repeats = a.graph.Nodes[a.rank(a.cursor*64+i)], 0
	return a.last
}

// IsRepeating reports whether the node that was handed out last comes next again. A node that leads
// to itself does, for a while: sets that are closed under its own steps are far more regular.
func (a *Agenda) IsRepeating(n *Node) bool {
	const mostRepeats = 256
	i := a.rank(n.Index)
	return a.repeats < mostRepeats && a.pending[i/64]>>(i%64)&1 == 1
}
