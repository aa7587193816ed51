package aig

import (
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// A Machine is a model whose properties are invariants, as a sequential circuit. Its first states are all
// those in which each latch has its Init, and every value of its inputs means some choice.
type Machine struct {
	*Blaster
	Model   *ir.Model
	Latches []Latch
	Legal   Lit   // of a step
	Bad     []Lit // by property; these read only latches
}

// A Latch is one bit of the state.
type Latch struct {
	Now, Next Lit
	Init      Lit     // False, True, or Now if it may start as either
	Var       *ir.Var // nil for the latch that marks the first state
	Bit       int
}

func NewMachine(m *ir.Model, meter *limit.Meter) *Machine {
	c := &Machine{Blaster: NewBlaster(meter), Model: m}
	isInitial := True
	for _, v := range m.Vars {
		if c.Inputs(v); v.Init == nil {
			isInitial = c.And(isInitial, c.InType(v))
		}
	}
	c.Enter(func(v *ir.Var) Word {
		if v.IsChoice() {
			return c.Confine(c.Inputs(v), v.Type)
		}
		return c.Inputs(v)
	})
	for _, v := range m.Vars {
		now := c.Inputs(v)
		first := now
		if v.Init != nil {
			first = c.Bits(v.Init, len(now))
		}
		for i, next := range c.Bits(v.Next, len(now)) {
			c.Latches = append(c.Latches, Latch{now[i], next, first[i], v, i})
		}
	}
	// A first state that is not initial has no step, and is not bad.
	exists := c.And(isInitial, c.Condition(m.Init))
	if exists != True {
		isFirst := c.NewInput()
		c.Latches, exists = append(c.Latches, Latch{Now: isFirst, Next: False, Init: True}), c.Or(isFirst.Not(), exists)
	}
	c.Legal = c.And(exists, c.Condition(m.Legal))
	for _, agent := range m.Agents {
		c.Legal = c.And(c.Legal, c.Condition(agent.Legal))
	}
	for _, p := range m.Properties {
		c.Bad = append(c.Bad, c.And(exists, c.Condition(p.Formula.Condition()).Not()))
	}
	return c
}

// A Copy builds gates of one graph again in another, as they are asked for.
type Copy struct {
	from, to *Graph
	input    func(Lit) Lit
	twins    []Lit // by node, plus 1; 0 if there is none yet
}

// CopyTo returns a Copy that asks input, once, what each input of g stands for.
func (g *Graph) CopyTo(to *Graph, input func(Lit) Lit) *Copy {
	c := &Copy{g, to, input, make([]Lit, g.Len())}
	c.Bind(False, False)
	return c
}

// Bind says beforehand what a node stands for.
func (c *Copy) Bind(node, twin Lit) { c.twins[node.Node()] = twin + 1 }

// Of returns the twin of a literal.
func (c *Copy) Of(l Lit) Lit {
	if c.twins[l.Node()] == 0 {
		if a, b, isGate := c.from.Operands(l); isGate {
			c.Bind(l, c.to.And(c.Of(a), c.Of(b)))
		} else {
			c.Bind(l, c.input(l&^1))
		}
	}
	return (c.twins[l.Node()] - 1) ^ l&1
}
