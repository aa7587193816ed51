// Package engine decides properties on top of a Space, which is one way to hold a model's states.
// The models that it takes have no Atomic, and their fairness constraints read no choice.
package engine

import (
	"math/big"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// A Space answers questions about the reachable states of one model.
// Its methods stop with limit.Stop when time or memory runs out.
type Space interface {
	// Search calls found once for each condition that some reachable state violates, as soon as it
	// sees one, with a path from an initial state. It comes before any other call.
	Search(invariants []*ir.Expr, found func(index int, path *ir.Trace))
	// Initial returns an initial state that starts a fair path and satisfies f, if there is one.
	Initial(f *ir.Formula) (ir.Valuation, bool)
	// Holds evaluates a state formula in a state that starts a fair path.
	Holds(f *ir.Formula, state ir.Valuation) bool
	// Solve returns the solution of a coalition's formula, without its Formula and Holds.
	Solve(coalition *ir.Formula) *solved.Game
	// Equilibrium returns a run that shows a Nash formula, or nil if it is false.
	Equilibrium(nash *ir.Formula) *ir.Trace
	// Step returns a step that shows EX target, which must hold in from.
	Step(from ir.Valuation, target *ir.Formula) *ir.Trace
	// Reach returns a path that shows E[through U target], or nil. A nil through is true.
	Reach(from ir.Valuation, through, target *ir.Formula) *ir.Trace
	// Lasso returns a fair lasso that shows E path, which must hold in from.
	Lasso(from ir.Valuation, path *ir.Formula) *ir.Trace
	// Count returns how many valuations the variables that are not auxiliary have in the reachable states that satisfy where.
	// It is only for a model with no properties.
	Count(where *ir.Expr) *big.Int
}

// A Result is a verdict, with a counterexample or a witness if one path can show something of it.
type Result struct {
	Holds bool
	Trace *ir.Trace
	// NoEquilibrium says that the property is about equilibria, and the game has none.
	NoEquilibrium bool
	// IsProvisional says that the verdict is sure, but that it will be reported again with all that is known of it.
	IsProvisional bool
}

// Decide reports each verdict as soon as it is known, so that a limit costs only the others.
func Decide(space Space, m *ir.Model, report func(index int, result Result)) {
	DecideWanted(space, m, func(int) bool { return true }, report)
}

// DecideWanted is Decide, and passes over a property that is no longer wanted when its turn comes.
func DecideWanted(space Space, m *ir.Model, isWanted func(index int) bool, report func(index int, result Result)) {
	decideInvariants(space, m.Properties, report)
	for i, p := range m.Properties {
		if p.Invariant || !isWanted(i) {
			continue
		}
		state, fails := space.Initial(not(p.Formula))
		result, exists := Result{Holds: !fails, IsProvisional: true}, true
		if result.Holds {
			report(i, result)
			state, exists = space.Initial(p.Formula)
		}
		if exists {
			if trace := demonstrate(space, p.Formula, result.Holds, state); fails || len(trace.Choices) > 0 || solved.GameOf(trace) != nil {
				result.Trace = trace
			}
		}
		if exists && p.Formula.Has(ir.Nash) {
			report(i, result)
			result.NoEquilibrium = lacksEquilibrium(space, m, p)
		}
		result.IsProvisional = false
		report(i, result)
	}
}

func lacksEquilibrium(space Space, m *ir.Model, p ir.Property) bool {
	questions := logic.Find(ir.Nash, p)
	for _, f := range questions {
		isAnyRun := f.Args()[0].Op() == ir.Atom && f.Args()[0].Condition().IsTrue()
		if exists := space.Equilibrium(f) != nil; exists || isAnyRun {
			return !exists
		}
	}
	return len(questions) > 0 && space.Equilibrium(ir.NewNash(m.Agents, questions[0].Args()[1:], ir.NewAtom(m.Builder().Bool(true)))) == nil
}

func decideInvariants(space Space, properties []ir.Property, report func(int, Result)) {
	var conditions []*ir.Expr
	var indices []int
	for i, p := range properties {
		if p.Invariant {
			conditions, indices = append(conditions, p.Formula.Condition()), append(indices, i)
		}
	}
	if len(conditions) == 0 {
		return
	}
	violated := make([]bool, len(conditions))
	space.Search(conditions, func(i int, path *ir.Trace) {
		violated[i] = true
		report(indices[i], Result{Trace: path})
	})
	for i, index := range indices {
		if !violated[i] {
			report(index, Result{Holds: true})
		}
	}
}
