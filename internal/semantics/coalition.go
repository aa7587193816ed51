package semantics

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Guard is the condition C of <<A : C>>. It is rewritten away, so it is kept only to be named in evidence.
type Guard struct {
	Text      string
	Condition *ir.Expr
}

// Members returns the agents that a name stands for.
func (s *Scope) Members(place *syntax.Expr) []*ir.Agent {
	name := s.spell(place)
	if s.Unreached && s.Agents[name] == nil && place.Op == syntax.Index {
		return s.Members(place.Args[0])
	}
	if s.Agents[name] == nil {
		var known []string
		for _, agent := range s.model.Agents {
			known = append(known, agent.Name)
		}
		panic(diag.Errorf(place.Pos, "unknown agent %s", name).WithHint("the agents are: %s", diag.List(known)))
	}
	return s.Agents[name]
}

func (s *Scope) coalition(e *syntax.Expr) *ir.Formula {
	if len(s.model.Fairness) > 0 || s.model.Atomic != nil {
		diag.Fail(e.Pos, "a coalition has no meaning under fairness or atomic runs")
	}
	var members []*ir.Agent
	listed := map[*ir.Agent]bool{}
	for _, place := range e.Args[1:] {
		agents := s.Members(place)
		s.Spend(len(agents), place.Pos)
		for _, agent := range agents {
			if !listed[agent] {
				members, listed[agent] = append(members, agent), true
			}
		}
	}
	path, maker := s.Formula(e.Args[0]), logic.Maker{Builder: s.Builder}
	// With no dead end, the empty coalition is A, which every target has.
	enforce := func(path *ir.Formula) *ir.Formula {
		if len(members) == 0 && s.IsTotal {
			return s.quantified(ir.NewFormula(ir.All, path))
		}
		return s.quantified(ir.NewCoalition(members, path))
	}
	if e.Guard == nil {
		return enforce(path)
	}
	guard := s.Formula(e.Guard)
	if guard.Op() != ir.Atom {
		diag.Fail(e.Guard.Pos, "a guard is a condition on one state, with no temporal operator")
	}
	var guarded *ir.Formula
	if s.GuardEachStep && (path.Op() != ir.Next || !logic.IsSimple(path)) {
		guarded = enforce(stepGuard{maker, guard, map[signed]*ir.Formula{}}.rewrite(path, true))
	} else {
		guarded = ir.NewFormula(ir.And, guard, enforce(path))
	}
	s.Guards[guarded] = Guard{e.Guard.String(), guard.Condition()}
	return guarded
}

type signed struct {
	*ir.Formula
	isPositive bool
}

// A stepGuard makes each temporal operator demand a guard in every state that does not settle it.
type stepGuard struct {
	logic.Maker
	guard *ir.Formula
	known map[signed]*ir.Formula
}

// rewrite takes a path formula or its negation, which it pushes down first.
func (g stepGuard) rewrite(path *ir.Formula, isPositive bool) *ir.Formula {
	key := signed{path, isPositive}
	if g.known[key] == nil {
		g.known[key] = g.compute(path, isPositive)
	}
	return g.known[key]
}

func (g stepGuard) compute(path *ir.Formula, isPositive bool) *ir.Formula {
	op, args := path.Op(), path.Args()
	switch {
	case !path.IsPath() && isPositive:
		return path
	case !path.IsPath():
		return g.Not(path)
	case op == ir.Not:
		return g.rewrite(args[0], !isPositive)
	case op == ir.Iff:
		return g.Or(g.And(g.rewrite(args[0], true), g.rewrite(args[1], isPositive)), g.And(g.rewrite(args[0], false), g.rewrite(args[1], !isPositive)))
	}
	first, last := g.rewrite(args[0], isPositive != (op == ir.Implies)), g.rewrite(args[len(args)-1], isPositive)
	if op == ir.Implies {
		op = ir.Or
	}
	if !isPositive {
		op = logic.Dual(op)
	}
	switch op {
	case ir.Next:
		return g.And(g.guard, ir.NewFormula(ir.Next, last))
	case ir.Always:
		return ir.NewFormula(ir.Always, g.And(g.guard, last))
	case ir.Eventually:
		return ir.NewFormula(ir.Until, g.guard, last)
	case ir.Until:
		return ir.NewFormula(ir.Until, g.And(g.guard, first), last)
	case ir.Release:
		return ir.NewFormula(ir.Release, first, g.And(last, g.Or(first, g.guard)))
	}
	return ir.NewFormula(op, first, last)
}

// FalseGuards names the guards of f that a trace's last state breaks. It leaves out those that do not apply
// there: the ones inside a coalition, and after a step, the ones outside every temporal operator.
func (s *Scope) FalseGuards(f *ir.Formula, trace *ir.Trace) (texts []string) {
	if len(s.Guards) == 0 || trace.Lasso {
		return nil
	}
	ev := ir.NewEvaluator(s.model)
	ev.Enter(trace.States[len(trace.States)-1], nil)
	seen := map[*ir.Formula]bool{}
	var visit func(f *ir.Formula, applies bool)
	visit = func(f *ir.Formula, applies bool) {
		if guard, isGuarded := s.Guards[f]; isGuarded && applies && !ev.Holds(guard.Condition) && !slices.Contains(texts, guard.Text) {
			texts = append(texts, guard.Text)
		}
		if f.Op() != ir.Coalition && !seen[f] {
			seen[f] = true
			for _, arg := range f.Args() {
				visit(arg, applies || f.Op().IsTemporal())
			}
		}
	}
	visit(f, len(trace.Choices) == 0)
	return texts
}
