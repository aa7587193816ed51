package symbolic

import (
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/parity"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// An arena is a game for the parity solver. Its sets are held in the current scope.
type arena struct{ game }

func (a arena) Where(guard *ir.Formula) set { return a.guard(guard) }
func (a arena) And(x, y set) set            { return a.and(x, y) }
func (a arena) Or(x, y set) set             { return a.connect(ir.Or, x, y) }
func (a arena) Equal(x, y set) bool         { return slices.Equal(x, y) }

func (a arena) Minus(x, y set) set {
	return a.combine(func(n int) bdd.Ref { return a.dd.And(x[n], y[n].Not()) })
}

func (a arena) Has(states set, state ir.Valuation) bool { return a.has(states, a.point(state)) }

func (a arena) Force(target set) set {
	a.breathe()
	return a.combine(func(n int) bdd.Ref { return a.canForce(a.graph.Nodes[n], a.reachable()[n], target) })
}

// guard returns the reachable states in which an edge of an automaton is taken.
func (s *space) guard(guard *ir.Formula) set {
	if guard == nil {
		return s.reachable()
	}
	return s.label(guard)
}

// solve returns a solution that stays valid, though the game does not.
func (g game) solve(wanted *automata.Automaton) *parity.Solution[set] {
	solution := parity.Solve[set](arena{g}, wanted)
	for _, plan := range append(solution.Plans, parity.Plan[set]{From: solution.Won}) {
		for _, states := range slices.Concat(plan.From, plan.To) {
			g.pin(states)
		}
	}
	return solution
}

func (s *space) advice(coalition []*ir.Agent, solution *parity.Solution[set]) *solved.Game {
	advice := solution.Advice()
	advice.Move = func(memory int, state ir.Valuation) ir.Valuation {
		return s.move(coalition, s.point(state), solution.Target(memory, state))
	}
	return advice
}
