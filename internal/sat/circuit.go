package sat

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
)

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

func (c *Circuit) has(gate aig.Lit) bool {
	return gate.Node() == 0 || gate.Node() < len(c.nodes) && c.nodes[gate.Node()] != absent
}

// Lit returns the literal that equals a gate.
func (c *Circuit) Lit(gate aig.Lit) Lit {
	if missing := c.graph.Len() - len(c.nodes); missing > 0 {
		c.nodes = append(c.nodes, make([]Lit, missing)...)
	}
	if !c.has(gate) {
		c.encodeCone(gate)
	}
	return c.known(gate)
}

func (c *Circuit) known(gate aig.Lit) Lit { return c.nodes[gate.Node()] ^ Lit(gate&1) }

// encodeCone keeps its own stack, since an unrolled model can be millions of gates deep.
func (c *Circuit) encodeCone(root aig.Lit) {
	const deepestConjunction = 16
	var operands []aig.Lit
	for stack := []aig.Lit{root}; len(stack) > 0; {
		gate, below := stack[len(stack)-1]&^1, stack[:len(stack)-1]
		if c.has(gate) {
			stack = below
			continue
		}
		cond, then, otherwise, isIte := c.graph.AsIte(gate)
		operands = operands[:0]
		if a, b, isGate := c.graph.Operands(gate); isIte {
			operands = append(operands, cond, then, otherwise)
		} else if isGate {
			operands = c.conjuncts(c.conjuncts(operands, a, deepestConjunction), b, deepestConjunction)
		}
		for _, operand := range slices.Backward(operands) {
			if !c.has(operand) {
				stack = append(stack, operand)
			}
		}
		if len(stack) == len(below)+1 {
			c.nodes[gate.Node()] = c.encode(operands, isIte)
		}
	}
}

// encode returns a new variable for an input, a conjunction, or the negation of an if-then-else.
func (c *Circuit) encode(gates []aig.Lit, isIte bool) Lit {
	c.meter.Tick()
	operands := c.scratch[:0]
	for _, gate := range gates {
		operands = append(operands, c.known(gate))
	}
	l := c.define(operands...)
	switch {
	case isIte:
		x, y, z := operands[0], operands[1], operands[2]
		c.Add(x.Not(), y.Not(), l.Not())
		c.Add(x.Not(), y, l)
		c.Add(x, z.Not(), l.Not())
		c.Add(x, z, l)
	case len(operands) > 0:
		for i, x := range operands {
			c.Add(l.Not(), x)
			operands[i] = x.Not()
		}
		c.scratch = append(operands, l)
		c.Add(c.scratch...)
	}
	return l
}

// conjuncts appends the leaves of a tree of conjunctions, whose inner gates need no variable since nothing else reads them.
func (c *Circuit) conjuncts(leaves []aig.Lit, gate aig.Lit, depth int) []aig.Lit {
	if a, b, isGate := c.graph.Operands(gate); isGate && depth > 0 && !gate.IsNegated() && !c.graph.IsShared(gate) && !c.has(gate) {
		if _, _, _, isIte := c.graph.AsIte(gate); !isIte {
			return c.conjuncts(c.conjuncts(leaves, a, depth-1), b, depth-1)
		}
	}
	return append(leaves, gate)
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
