// Package aig turns the IR's expressions into and-inverter graphs, bit by bit.
package aig

// A Lit is a node or its negation: 2n stands for node n, and 2n+1 for its negation.
type Lit uint32

const (
	False Lit = iota
	True
)

func (l Lit) Not() Lit        { return l ^ 1 }
func (l Lit) Node() int       { return int(l >> 1) }
func (l Lit) IsNegated() bool { return l&1 == 1 }

// A Graph is a circuit in which equal gates are shared. Node 0 is false, and operands come before their gates.
type Graph struct {
	gates  [][2]Lit // zero for an input
	uses   []uint8  // by node: how many gates read it, up to 2
	shared []Lit    // a hash table of the gates, with linear probing; False marks a free slot
}

func NewGraph() *Graph {
	return &Graph{gates: make([][2]Lit, 1), uses: make([]uint8, 1), shared: make([]Lit, 64)}
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.gates) }

func (g *Graph) NewInput() Lit { return g.add([2]Lit{}) }

func (g *Graph) add(gate [2]Lit) Lit {
	g.gates, g.uses = append(g.gates, gate), append(g.uses, 0)
	return Lit(len(g.gates)-1) << 1
}

// slot returns where a gate is in the table, or belongs.
func (g *Graph) slot(gate [2]Lit) *Lit {
	const golden = 0x9e3779b97f4a7c15
	for i := (uint64(gate[0])<<32 | uint64(gate[1])) * golden >> 32; ; i++ {
		if slot := &g.shared[i&uint64(len(g.shared)-1)]; *slot == False || g.gates[slot.Node()] == gate {
			return slot
		}
	}
}

func (g *Graph) growTable() {
	old := g.shared
	g.shared = make([]Lit, 2*len(old))
	for _, l := range old {
		if l != False {
			*g.slot(g.gates[l.Node()]) = l
		}
	}
}

// IsShared reports whether more than one gate reads l's node.
func (g *Graph) IsShared(l Lit) bool { return g.uses[l.Node()] > 1 }

// Operands returns the operands of l's node, or false if that is an input or the constant.
func (g *Graph) Operands(l Lit) (a, b Lit, isGate bool) {
	gate := g.gates[l.Node()]
	return gate[0], gate[1], gate[0] != False
}

func (g *Graph) And(a, b Lit) Lit {
	gate := [2]Lit{min(a, b), max(a, b)}
	switch {
	case gate[0] == False || a == b.Not():
		return False
	case gate[0] == True || a == b:
		return gate[1]
	}
	for 2*len(g.gates) > len(g.shared) {
		g.growTable()
	}
	slot := g.slot(gate)
	if *slot == False {
		*slot = g.add(gate)
		for _, operand := range gate {
			g.uses[operand.Node()] = min(g.uses[operand.Node()]+1, 2)
		}
	}
	return *slot
}

func (g *Graph) Or(a, b Lit) Lit { return g.And(a.Not(), b.Not()).Not() }

func (g *Graph) Xor(a, b Lit) Lit {
	// Negations are moved to the result, so that all forms of one gate are shared.
	sign := (a ^ b) & 1
	a, b = min(a, b)&^1, max(a, b)&^1
	return g.Ite(a, b.Not(), b) ^ sign
}

func (g *Graph) Ite(cond, then, otherwise Lit) Lit {
	switch {
	case then == otherwise:
		return then
	case then == True:
		return g.Or(cond, otherwise)
	case otherwise == True:
		return g.Or(cond.Not(), then)
	}
	return g.Or(g.And(cond, then), g.And(cond.Not(), otherwise))
}

// AsIte recognises a node that is the negation of an if-then-else, which BDDs build in one operation.
func (g *Graph) AsIte(l Lit) (cond, then, otherwise Lit, ok bool) {
	left, right, _ := g.Operands(l)
	a, b, isGate := g.Operands(left)
	c, d, alsoGate := g.Operands(right)
	if !isGate || !alsoGate || !left.IsNegated() || !right.IsNegated() {
		return 0, 0, 0, false
	}
	for _, order := range [][4]Lit{{a, b, c, d}, {a, b, d, c}, {b, a, c, d}, {b, a, d, c}} {
		if order[0] == order[2].Not() {
			return order[0], order[1], order[3], true
		}
	}
	return 0, 0, 0, false
}
