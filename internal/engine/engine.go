// Package engine decides properties on top of a Space, which is one way to hold a model's states.
// The models that it takes have no Atomic, and their fairness constraints read no choice.
package engine

import (
	"math/big"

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
	// Rank is that of ir.Solution, for a coalition's formula.
	Rank(coalition *ir.Formula, state ir.Valuation) int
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
}

// Decide reports each verdict as soon as it is known, so that a limit costs only the others.
// A property that holds is reported again if a witness is found for it.
func Decide(space Space, properties []ir.Property, report func(index int, result Result)) {
	decideInvariants(space, properties, report)
	for i, p := range properties {
		if p.Invariant {
			continue
		}
		if state, fails := space.Initial(not(p.Formula)); fails {
			report(i, Result{Trace: demonstrate(space, p.Formula, false, state)})
			continue
		}
		report(i, Result{Holds: true})
		if state, ok := space.Initial(p.Formula); ok {
			if trace := demonstrate(space, p.Formula, true, state); len(trace.Choices) > 0 || trace.Game != nil {
				report(i, Result{Holds: true, Trace: trace})
			}
		}
	}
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
