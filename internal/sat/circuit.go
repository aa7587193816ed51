package sat

import "github.com/modelc/modelc/internal/aig"

// A Circuit gives a solver the gates of an and-inverter graph, as they are asked for.
type Circuit struct {
	*Solver
	graph *aig.Graph
	nodes []Lit // absent where a node has no variable
	// Variable v is a function of operands[ends[v-1]:ends[v]].
	operands []Lit
	ends     []uint32
	scratch  []Lit
}

// absent is the literal of the constant node only.
const absent Lit = 0

// NewCircuit takes a solver that has no variable yet.
func NewCircuit(s *Solver, graph *aig.Graph) *Circuit {
	c := &Circuit{Solver: s, graph: graph}
	s.Add(c.NewVar().Not())
	return c
}

// NewVar returns a variable that belongs to no gate.
func (c *Circuit) NewVar() Lit { return c.define() }

func (c *Circuit) define(operands ...Lit) Lit {
	c.operands = append(c.operands, operands...)
	c.ends = append(c.ends, uint32(len(c.operands)))
	return c.Solver.NewVar()
}

func signed(l Lit, gate aig.Lit) Lit { return l ^ Lit(gate&1) }

func (c *Circuit) has(gate aig.Lit) bool {
	return gate.Node() == 0 || gate.Node() < len(c.nodes) && c.nodes[gate.Node()] != absent
}

// Lit returns the literal that equals a gate.
func (c *Circuit) Lit(gate aig.Lit) Lit {
	if missing := c.graph.Len() - len(c.nodes); missing > 0 {
		c.nodes = append(c.nodes, make([]Lit, missing)...)
	}
	if !c.has(gate) {
		l := c.encode(gate &^ 1)
		c.nodes[gate.Node()] = l
	}
	return signed(c.nodes[gate.Node()], gate)
}

func (c *Circuit) encode(gate aig.Lit) Lit {
	c.meter.Tick()
	if cond, then, otherwise, ok := c.graph.AsIte(gate); ok {
		x, y, z := c.Lit(cond), c.Lit(then), c.Lit(otherwise)
		l := c.define(x, y, z)
		c.Add(x.Not(), y.Not(), l.Not())
		c.Add(x.Not(), y, l)
		c.Add(x, z.Not(), l.Not())
		c.Add(x, z, l)
		return l
	}
	a, b, isGate := c.graph.Operands(gate)
	if !isGate {
		return c.define()
	}
	conjuncts := c.conjuncts(c.conjuncts(make([]Lit, 0, 8), a), b)
	l := c.define(conjuncts...)
	c.scratch = append(c.scratch[:0], l)
	for _, x := range conjuncts {
		c.Add(l.Not(), x)
		c.scratch = append(c.scratch, x.Not())
	}
	c.Add(c.scratch...)
	return l
}

// conjuncts appends the leaves of a tree of conjunctions, whose inner gates need no variable since nothing else reads them.
func (c *Circuit) conjuncts(leaves []Lit, gate aig.Lit) []Lit {
	if a, b, isGate := c.graph.Operands(gate); isGate && !gate.IsNegated() && !c.graph.IsShared(gate) && !c.has(gate) {
		if _, _, _, isIte := c.graph.AsIte(gate); !isIte {
			return c.conjuncts(c.conjuncts(leaves, a), b)
		}
	}
	return append(leaves, c.Lit(gate))
}

// AdmitCone adds a literal to the domain, after all that it depends on. The gates outside follow whatever happens inside.
func (c *Circuit) AdmitCone(l Lit) {
	if v := l.variable(); !c.inDomain[v] {
		for _, operand := range c.operands[c.ends[max(v-1, 0)]:c.ends[v]] {
			c.AdmitCone(operand)
		}
		c.Admit(l)
	}
}

// Input returns the value of an input after a satisfiable Solve. One that the solver has not set is false.
func (c *Circuit) Input(input aig.Lit) bool {
	return (input.Node() != 0 && c.has(input) && c.Value(c.nodes[input.Node()])) != input.IsNegated()
}

// Model returns the value of every gate after a satisfiable Solve.
func (c *Circuit) Model() func(aig.Lit) bool {
	values := make([]bool, c.graph.Len())
	value := func(gate aig.Lit) bool { return values[gate.Node()] != gate.IsNegated() }
	for node := range values {
		if a, b, isGate := c.graph.Operands(aig.Lit(2 * node)); isGate {
			values[node] = value(a) && value(b)
		} else {
			values[node] = c.Input(aig.Lit(2 * node))
		}
	}
	return value
}
