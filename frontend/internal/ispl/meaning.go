package ispl

// This file gives ISPL's quantifiers their meaning on a model with a sink. A formula's value in the sink never matters.
// Under fairness the sink is unfair, so the IR's own rule already hides it from all but coalitions.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

func (s *System) seesDeadEnds() bool { return !s.sink.IsFalse() && len(s.Model.Fairness) == 0 }

func (s *System) orSink(f *ir.Formula) *ir.Formula { return s.maker.Or(ir.NewAtom(s.sink), f) }

func (s *System) andNot(condition *ir.Expr, f *ir.Formula) *ir.Formula {
	return s.maker.And(ir.NewAtom(s.b.Not(condition)), f)
}

// branching is a quantifier of CTL. A path that dies is a witness of nothing that it has not shown by then.
func (s *System) branching(quantifier ir.Connective, path *ir.Formula) *ir.Formula {
	if !s.seesDeadEnds() {
		return ir.NewFormula(quantifier, path)
	}
	var args []*ir.Formula
	for _, arg := range path.Args() {
		if quantifier == ir.All {
			args = append(args, s.orSink(arg))
		} else {
			args = append(args, s.andNot(s.sink, arg))
		}
	}
	return ir.NewFormula(quantifier, ir.NewFormula(path.Op(), args...))
}

// linear is a quantifier of LTL or CTL*, which ranges over the infinite paths.
func (s *System) linear(quantifier ir.Connective, path *ir.Formula) *ir.Formula {
	if s.seesDeadEnds() {
		if dies := ir.NewFormula(ir.Eventually, ir.NewAtom(s.sink)); quantifier == ir.All {
			path = ir.NewFormula(ir.Or, dies, path)
		} else {
			path = ir.NewFormula(ir.And, ir.NewFormula(ir.Not, dies), path)
		}
	}
	return ir.NewFormula(quantifier, path)
}

// strategic is <g> path. A joint action with no successor wins, but a state in which an agent has no action offers no move.
func (s *System) strategic(pos diag.Pos, members []*ir.Agent, path *ir.Formula) *ir.Formula {
	if len(s.Model.Fairness) > 0 {
		s.spend(len(s.Model.Fairness), pos)
		fair := s.maker.True()
		for _, constraint := range s.Model.Fairness {
			fair = s.maker.And(fair, ir.NewFormula(ir.Always, ir.NewFormula(ir.Eventually, ir.NewAtom(constraint))))
		}
		return ir.NewCoalition(members, ir.NewFormula(ir.Implies, fair, path))
	}
	if !s.seesDeadEnds() {
		return ir.NewCoalition(members, path)
	}
	if !logic.IsSimple(path) {
		panic(diag.Errorf(pos, "ATL* is not supported on a model that may have dead ends").WithHint("add a Fairness formula, so that only infinite paths count"))
	}
	first, last := path.Args()[0], path.Args()[len(path.Args())-1]
	enforce := func(op ir.Connective, args ...*ir.Formula) *ir.Formula {
		return ir.NewCoalition(members, ir.NewFormula(op, args...))
	}
	switch op := path.Op(); {
	case op == ir.Next:
		return s.andNot(s.stuck, enforce(op, s.orSink(last)))
	case op == ir.Always:
		return enforce(op, s.orSink(s.andNot(s.stuck, last)))
	case op == ir.Release:
		return enforce(op, first, s.orSink(s.maker.And(last, s.maker.Or(ir.NewAtom(s.b.Not(s.stuck)), first))))
	case op == ir.Eventually && s.stuck.IsFalse():
		return enforce(op, s.orSink(last))
	case op == ir.Eventually:
		first = s.maker.True()
	}
	return enforce(ir.Until, s.andNot(s.stuck, first), s.orSink(last))
}

// knowledge is what holds in all the states that a chain of views cannot tell from this one.
func (s *System) knowledge(views [][]*ir.Expr, known *ir.Formula) *ir.Formula {
	if s.seesDeadEnds() {
		known = s.orSink(known)
	}
	return ir.NewKnowledge(views, known)
}

// asInvariant turns AG of a condition into an invariant, which it is if there is no fairness.
func (s *System) asInvariant(p ir.Property) ir.Property {
	if f := p.Formula; len(s.Model.Fairness) == 0 && f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
		p.Formula, p.Invariant = f.Args()[0].Args()[0], true
	}
	return p
}
