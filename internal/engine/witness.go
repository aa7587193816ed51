package engine

import (
	"slices"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

func not(f *ir.Formula) *ir.Formula { return ir.NewFormula(ir.Not, f) }

// A witness is a trace that grows as the reasons for a formula's value are followed.
type witness struct {
	space Space
	trace *ir.Trace
}

// demonstrate shows as much as one path can of why f has the given value in a state.
func demonstrate(space Space, f *ir.Formula, value bool, state ir.Valuation) *ir.Trace {
	w := witness{space, &ir.Trace{States: []ir.Valuation{state}}}
	w.show(f, value)
	return w.trace
}

func (w witness) last() ir.Valuation { return w.trace.States[len(w.trace.States)-1] }

func (w witness) extend(more *ir.Trace) {
	t := w.trace
	if more.Lasso {
		t.Lasso, t.Loop = true, len(t.Choices)+more.Loop
	}
	t.States, t.Choices = append(t.States, more.States[1:]...), append(t.Choices, more.Choices...)
}

func (w witness) show(f *ir.Formula, value bool) {
	switch op := f.Op(); op {
	case ir.Not:
		w.show(f.Args()[0], !value)
	case ir.And, ir.Or, ir.Implies, ir.Iff:
		steps := len(w.trace.Choices)
		operands := slices.All(f.Args())
		if op == ir.Implies { // why the conclusion fails says more than why the premise holds
			operands = slices.Backward(f.Args())
		}
		for i, arg := range operands {
			actual := w.space.Holds(arg, w.last())
			negated := op == ir.Implies && i == 0
			if isReason := op == ir.Iff || (actual != negated) == value; isReason {
				w.show(arg, actual)
			}
			if len(w.trace.Choices) > steps || solved.GameOf(w.trace) != nil {
				return
			}
		}
	case ir.Coalition:
		game := w.space.Solve(f)
		game.Formula, game.Holds, w.trace.Strategies = f, w.space.Holds, game
	case ir.Nash:
		if value {
			run := w.space.Equilibrium(f)
			w.extend(run)
			w.trace.Strategies = run.Strategies
		}
	case ir.Exists, ir.All:
		// What holds after every step is shown after one, if a strategy comes of it.
		if path := f.Args()[0]; value == (op == ir.Exists) || path.Op() == ir.Next && path.Args()[0].Op() == ir.Coalition {
			w.follow(f.Args()[0], value)
		}
	}
}

// follow adds a path on which a formula has the given value. It prefers a finite one.
func (w witness) follow(path *ir.Formula, value bool) {
	if path.Op() == ir.Not {
		path, value = path.Args()[0], !value
	}
	signed := func(f *ir.Formula) *ir.Formula {
		if value {
			return f
		}
		return not(f)
	}
	if !path.IsPath() {
		w.show(path, value)
		return
	}
	if logic.IsSimple(path) {
		first, goal := signed(path.Args()[0]), signed(path.Args()[len(path.Args())-1])
		var finite *ir.Trace
		switch op := path.Op(); {
		case op == ir.Next:
			finite = w.space.Step(w.last(), goal)
		case op == ir.Eventually && value, op == ir.Always && !value:
			finite = w.space.Reach(w.last(), nil, goal)
		case op == ir.Until && value, op == ir.Release && !value:
			finite = w.space.Reach(w.last(), first, goal)
		case op == ir.Release, op == ir.Until:
			first, goal = goal, ir.NewFormula(ir.And, first, goal)
			finite = w.space.Reach(w.last(), first, goal)
		}
		if finite != nil {
			w.extend(finite)
			w.show(goal, true)
			return
		}
	}
	w.extend(w.space.Lasso(w.last(), signed(path)))
}
