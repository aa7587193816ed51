package sat

import "github.com/modelc/modelc/internal/aig"

// A Circuit gives a solver the gates of an and-inverter graph, as they are asked for.
type Circuit struct {
	*Solver
	graph *aig.Graph
	nodes map[int]Lit
}

func NewCircuit(s *Solver, graph *aig.Graph) *Circuit {
	c := &Circuit{s, graph, map[int]Lit{0: s.NewVar()}}
	s.Add(c.nodes[0].Not())
	return c
}

func signed(l Lit, gate aig.Lit) Lit { return l ^ Lit(gate&1) }

// Lit returns the literal that equals a gate.
func (c *Circuit) Lit(gate aig.Lit) Lit {
	l, known := c.nodes[gate.Node()]
	if known {
		return signed(l, gate)
	}
	c.meter.Tick()
	if cond, then, otherwise, ok := c.graph.AsIte(gate); ok {
		x, y, z := c.Lit(cond), c.Lit(then), c.Lit(otherwise)
		l = c.NewVar()
		c.Add(x.Not(), y.Not(), l.Not())
		c.Add(x.Not(), y, l)
		c.Add(x, z.Not(), l.Not())
		c.Add(x, z, l)
	} else if a, b, isGate := c.graph.Operands(gate); isGate {
		x, y := c.Lit(a), c.Lit(b)
		l = c.NewVar()
		c.Add(l.Not(), x)
		c.Add(l.Not(), y)
		c.Add(l, x.Not(), y.Not())
	} else {
		l = c.NewVar()
	}
	c.nodes[gate.Node()] = l
	return signed(l, gate)
}

// Model returns the value of every gate after a satisfiable Solve. An input that the solver never saw is false.
func (c *Circuit) Model() func(aig.Lit) bool {
	values := make([]bool, c.graph.Len())
	value := func(gate aig.Lit) bool { return values[gate.Node()] != gate.IsNegated() }
	for node := range values {
		if a, b, isGate := c.graph.Operands(aig.Lit(2 * node)); isGate {
			values[node] = value(a) && value(b)
		} else if l, known := c.nodes[node]; known {
			values[node] = c.Value(l)
		}
	}
	return value
}
