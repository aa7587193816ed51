package symbolic

import (
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// where returns the reachable states in which a condition holds.
func (s *space) where(e *ir.Expr) set {
	reachable := s.reachable()
	return s.combine(func(n int) bdd.Ref {
		if reachable[n] == bdd.False {
			return bdd.False
		}
		return s.satisfying(s.graph.Nodes[n], reachable[n], e)
	})
}

func (s *space) not(states set) set {
	return s.combine(func(n int) bdd.Ref { return s.dd.And(s.universe[n], states[n].Not()) })
}

// connect applies a Boolean connective to sets of reachable states.
func (s *space) connect(op ir.Connective, a, b set) set {
	return s.combine(func(n int) bdd.Ref {
		x, y := a[n], b[n]
		switch op {
		case ir.And:
			return s.dd.And(x, y)
		case ir.Or:
			return s.dd.Or(x, y)
		case ir.Not:
			return s.dd.And(s.universe[n], x.Not())
		case ir.Implies:
			return s.dd.And(s.universe[n], s.dd.Or(x.Not(), y))
		}
		return s.dd.And(s.universe[n], s.dd.Iff(x, y))
	})
}

// plain returns the model as a system, with its fairness constraints held in the current scope.
func (s *space) plain() system {
	y := system{space: s}
	for _, e := range s.model.Fairness {
		y.fairness = append(y.fairness, constraint{response: s.where(e)})
	}
	return y
}

// fairStates returns the reachable states that start a fair path.
func (s *space) fairStates() set {
	if s.fair != nil {
		return s.fair
	}
	defer s.scope()()
	if s.fair = s.reachable(); len(s.model.Fairness) > 0 || !s.model.Legal.IsTrue() || len(s.model.Agents) > 0 {
		s.fair = s.pin(s.plain().always(s.fair))
	}
	return s.fair
}

// label returns the reachable states in which a state formula holds.
func (s *space) label(f *ir.Formula) set {
	if s.labels[f] != nil {
		return s.labels[f]
	}
	defer s.scope()()
	var holds set
	switch args := f.Args(); f.Op() {
	case ir.Atom:
		holds = s.where(f.Condition())
	case ir.Coalition:
		if logic.IsSimple(args[0]) {
			holds = s.enforces(f)
		} else {
			s.solutions[f] = s.newGame(f.Agents()).solve(s.automata.Of(args[0]))
			holds = s.solutions[f].Won[0]
		}
	case ir.Knowledge:
		holds = s.knows(f)
	case ir.Nash:
		if holds = s.newSet(); s.Equilibrium(f) != nil {
			holds = s.reachable()
		}
	case ir.Exists:
		holds = s.exists(args[0], true)
	case ir.All:
		holds = s.not(s.exists(args[0], false))
	default:
		holds = s.connect(f.Op(), s.label(args[0]), s.label(args[len(args)-1]))
	}
	s.labels[f] = s.pin(holds)
	return holds
}

// exists returns the states with a fair path on which a formula has the given value.
func (s *space) exists(path *ir.Formula, value bool) set {
	if !logic.IsSimple(path) {
		y, starts := s.product(path, value)
		starts = s.and(starts, y.always(s.reachable()))
		return s.combine(func(n int) bdd.Ref { return s.dd.Exists(starts[n], y.guessCube) })
	}
	a, b := s.label(path.Args()[0]), s.label(path.Args()[len(path.Args())-1])
	if !value {
		a, b = s.not(a), s.not(b)
	}
	y, fair := system{space: s}, s.fairStates()
	switch op := path.Op(); {
	case op == ir.Next:
		return y.predecessors(s.reachable(), s.and(b, fair))
	case op == ir.Eventually && value, op == ir.Always && !value:
		return y.until(fair, s.and(b, fair))
	case op == ir.Eventually, op == ir.Always:
		return s.plain().always(s.and(b, fair))
	case (op == ir.Until) == value:
		return y.until(a, s.and(b, fair))
	}
	b = s.and(b, fair)
	return s.connect(ir.Or, y.until(b, s.and(a, b)), s.plain().always(b))
}

// product adds the tableau of "Another Look at LTL Model Checking": for each temporal operator, a guess
// whether its obligation holds from the next state on. It also returns where the formula has the given value.
func (s *space) product(path *ir.Formula, value bool) (system, set) {
	dd, reachable, y := s.dd, s.reachable(), s.plain()
	y.link = s.combine(func(int) bdd.Ref { return bdd.True })
	used, values := 0, map[*ir.Formula]set{}
	var evaluate func(*ir.Formula) set
	evaluate = func(f *ir.Formula) set {
		if !f.IsPath() {
			return s.label(f)
		}
		if values[f] != nil {
			return values[f]
		}
		op, a, b := f.Op(), evaluate(f.Args()[0]), evaluate(f.Args()[len(f.Args())-1])
		if !op.IsTemporal() {
			values[f] = s.connect(op, a, b)
			return values[f]
		}
		later, earlier := dd.Var(s.guesses[used]), dd.Var(s.guesses[used].Primed())
		used++
		holds := s.combine(func(n int) bdd.Ref {
			switch op {
			case ir.Next:
				return dd.And(reachable[n], later)
			case ir.Eventually:
				return dd.Or(b[n], dd.And(reachable[n], later))
			case ir.Until:
				return dd.Or(b[n], dd.And(a[n], later))
			case ir.Always:
				return dd.And(b[n], later)
			}
			return dd.And(b[n], dd.Or(a[n], later))
		})
		obligation := holds
		switch op {
		case ir.Next:
			obligation = a
		case ir.Eventually, ir.Until:
			y.fairness = append(y.fairness, constraint{response: s.connect(ir.Implies, holds, b)})
		default:
			y.fairness = append(y.fairness, constraint{response: s.connect(ir.Implies, b, holds)})
		}
		for n := range y.link {
			y.link[n] = dd.And(y.link[n], dd.Iff(earlier, dd.Restrict(obligation[n], reachable[n])))
		}
		values[f] = holds
		return holds
	}
	starts := evaluate(path)
	if !value {
		starts = s.not(starts)
	}
	y.guessCube, y.twinCube = dd.Cube(s.guesses[:used]), dd.Cube(primed(s.guesses[:used]))
	s.pinned = append(s.pinned, y.guessCube, y.twinCube)
	return y, starts
}

func (s *space) Initial(f *ir.Formula) (ir.Valuation, bool) {
	holds, fair := s.label(f), s.fairStates()
	states := s.dd.And(s.initial, s.dd.And(holds[0], fair[0]))
	if states == bdd.False {
		return nil, false
	}
	return s.valuation(point{node: s.graph.Nodes[0], bits: s.pick(states)}), true
}

func (s *space) Holds(f *ir.Formula, state ir.Valuation) bool {
	return s.has(s.label(f), s.point(state))
}
