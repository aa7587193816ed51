package symbolic

// This file turns circuits into diagrams.

import (
	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/ir"
)

// A construction is the circuits that are being built, and the gates of them that are done.
type construction struct {
	care    bdd.Ref
	outputs []aig.Lit
	gates   []builtGate // by circuit node
	epoch   int
}

type builtGate struct {
	epoch int
	value bdd.Ref
}

// build returns diagrams of circuits that are right wherever care holds. They can be far
// smaller than the exact ones: a product of two words is, if few of their values occur.
func (s *space) build(care bdd.Ref, circuits ...aig.Lit) []bdd.Ref {
	c, mark := &s.building, s.dd.Mark()
	c.care, c.outputs, c.epoch = care, circuits, c.epoch+1
	c.gates = append(c.gates, make([]builtGate, s.circuits.Len()-len(c.gates))...)
	defer func() { c.care, c.outputs = bdd.True, nil }()
	values := make([]bdd.Ref, len(circuits))
	for i, l := range circuits {
		values[i] = s.value(l)
	}
	s.dd.Release(mark, values...)
	return values
}

func (s *space) value(l aig.Lit) bdd.Ref {
	c := &s.building
	gate := &c.gates[l.Node()]
	if gate.epoch != c.epoch {
		mark := s.dd.Mark()
		gate.value = s.gate(l)
		gate.epoch = c.epoch
		s.dd.Release(mark)
		s.tidy()
	}
	if l.IsNegated() {
		return gate.value.Not()
	}
	return gate.value
}

func (s *space) gate(l aig.Lit) bdd.Ref {
	a, b, isGate := s.circuits.Operands(l)
	switch {
	case l.Node() == 0:
		return bdd.False
	case !isGate:
		return s.dd.Constrain(s.dd.Var(s.inputs[l.Node()]), s.building.care)
	}
	if cond, then, otherwise, ok := s.circuits.AsIte(l); ok {
		switch test := s.value(cond); test {
		case bdd.True:
			return s.value(then).Not()
		case bdd.False:
			return s.value(otherwise).Not()
		default:
			return s.dd.Ite(test, s.value(then), s.value(otherwise)).Not()
		}
	}
	if first := s.value(a); first != bdd.False {
		return s.dd.And(first, s.value(b))
	}
	return bdd.False
}

// neededGates returns the diagrams that the construction has yet to read, and forgets the others.
func (s *space) neededGates() []bdd.Ref {
	c := &s.building
	needed, built, open := []bdd.Ref{c.care}, c.epoch, c.epoch+1
	c.epoch += 2
	var visit func(...aig.Lit)
	visit = func(circuits ...aig.Lit) {
		for _, l := range circuits {
			switch gate := &c.gates[l.Node()]; {
			case gate.epoch == built:
				gate.epoch, needed = c.epoch, append(needed, gate.value)
			case gate.epoch < built:
				gate.epoch = open
				if cond, then, otherwise, ok := s.circuits.AsIte(l); ok {
					visit(cond, then, otherwise)
				} else if a, b, isGate := s.circuits.Operands(l); isGate {
					visit(a, b)
				}
			}
		}
	}
	visit(c.outputs...)
	return needed
}

// firstBudget is the work that an exact diagram may take before one under a care set is preferred.
const firstBudget = 20_000

// A condition is a circuit, with its exact diagram if that is small.
type condition struct {
	circuit aig.Lit
	exact   bdd.Ref
	isLarge bool
}

func (s *space) condition(e *ir.Expr) *condition {
	if s.conditions[e] == nil {
		cond := &condition{circuit: s.circuits.Condition(e)}
		cond.isLarge = !s.dd.Within(firstBudget, func() { cond.exact = s.build(bdd.True, cond.circuit)[0] })
		s.conditions[e], s.pinned = cond, append(s.pinned, cond.exact)
	}
	return s.conditions[e]
}

// filter returns the states that satisfy a condition.
func (s *space) filter(states bdd.Ref, cond *condition) bdd.Ref {
	if cond.isLarge && states != bdd.False {
		return s.dd.And(states, s.build(states, cond.circuit)[0])
	}
	return s.dd.And(states, cond.exact)
}
