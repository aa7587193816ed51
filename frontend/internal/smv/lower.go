package smv

// This file copies the solved draft into the model.

import (
	"slices"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A System is a model, with the file's names for it.
type System struct {
	Model *ir.Model

	shown  []shown
	inputs map[*ir.Var]bool
}

// A shown value is a variable of the file. The model has none for it if it follows from the others.
type shown struct {
	name  string
	typ   *ir.Type
	value *ir.Expr
}

// Lower makes the model, with some of Properties or of what ParseProperty has returned.
func (r *Reader) Lower(properties []*syntax.Property) *System {
	var claims []claim
	var monitors []*ir.Var
	for _, p := range properties {
		c := r.claims[p]()
		claims, monitors = append(claims, c), append(monitors, c.monitors...)
	}
	solved := r.solve()
	s := &System{Model: ir.New(r.draft.Name), inputs: map[*ir.Var]bool{}}
	translate := r.copyVariables(s, solved, monitors)
	m, b := s.Model, s.Model.Builder()
	all := func(conditions []*ir.Expr) (translated []*ir.Expr) {
		for _, e := range conditions {
			translated = append(translated, translate(e))
		}
		return translated
	}
	m.Legal, m.Fairness = b.And(conjuncts(b, all(solved.legal), never)...), all(r.fairness)
	m.Fairness = slices.DeleteFunc(m.Fairness, (*ir.Expr).IsTrue)
	r.setInitial(m, all(solved.initial))
	for i, p := range properties {
		f := logic.MapAtoms(claims[i].formula, translate)
		property := ir.Property{Name: p.Name, Text: p.Text, Pos: p.Pos, Formula: f, Invariant: claims[i].isInvariant}
		// Where every state starts a path, AG of a condition is an invariant.
		if m.Legal.IsTrue() && len(m.Fairness) == 0 && f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
			property.Formula, property.Invariant = f.Args()[0].Args()[0], true
		}
		m.Properties = append(m.Properties, property)
	}
	markCounters(m, r.meter)
	return s
}

func never(*ir.Expr) bool { return false }

// copyVariables adds the variables that are not defined, and the choices that something reads.
// It returns the function that brings an expression over from the draft.
func (r *Reader) copyVariables(s *System, solved solution, monitors []*ir.Var) func(*ir.Expr) *ir.Expr {
	m, copier := s.Model, newCopier(r.draft, s.Model)
	var steps []*ir.Expr // by variable of m
	addVar := func(v *ir.Var, next *ir.Expr) *ir.Var {
		twin := m.AddVar(v.Component, v.Name, v.Type)
		twin.Pos, twin.Auxiliary, steps = v.Pos, v.Auxiliary, append(steps, next)
		copier.bind(v, twin.Expr())
		return twin
	}
	roots := slices.Concat(solved.legal, r.fairness)
	for _, v := range r.variables {
		if roots = append(roots, v.now.Expr()); solved.defined[v.now] == nil {
			addVar(v.now, v.later.Expr())
		}
	}
	for _, v := range monitors {
		addVar(v, v.Next).Init = copier.copy(v.Init)
	}
	needed := r.dependencies(append(roots, steps...), solved.defined.of, func([]*ir.Var) { panic("smv: the solution is circular") })
	isInput := map[*ir.Var]bool{}
	for _, v := range r.inputs {
		isInput[v] = true
	}
	for _, v := range slices.SortedStableFunc(slices.Values(needed), func(a, b *ir.Var) int { return a.Index() - b.Index() }) {
		if v.IsChoice() && solved.defined[v] == nil {
			twin := m.AddChoice(v.Component, v.Name, v.Type)
			twin.Pos, s.inputs[twin] = v.Pos, isInput[v]
			copier.bind(v, twin.Expr())
		}
	}
	for _, v := range needed {
		if r.meter.Tick(); solved.defined[v] != nil {
			copier.bind(v, copier.copy(solved.defined[v]))
		}
	}
	for i, v := range m.Vars {
		v.Next = copier.copy(steps[i])
	}
	for _, v := range r.variables {
		current := copier.copy(v.now.Expr())
		if s.shown = append(s.shown, shown{v.now.FullName(), v.now.Type, current}); solved.defined[v.now] != nil && current.Sort() != nil {
			m.Defines = append(m.Defines, ir.Define{Component: v.now.Component, Name: v.now.Name, Expr: current})
		}
	}
	return copier.copy
}

// setInitial gives a variable its own initial value where the constraints fix one.
func (r *Reader) setInitial(m *ir.Model, constraints []*ir.Expr) {
	const mostRounds = 32 // a chain of copies is unravelled one link in each
	b, fixed := m.Builder(), subst.New(m.Builder())
	for round, found := 0, true; found && round < mostRounds; round++ {
		r.meter.Poll()
		constraints, found = conjuncts(b, constraints, never), false
		for _, e := range constraints {
			if v, value := fixes(e); v != nil && v.Init == nil {
				v.Init, found = b.Const(v.Type, value), true
			}
		}
		fixed.Reset()
		for _, v := range m.Vars {
			if v.Init != nil {
				fixed.Bind(v.Expr(), v.Init)
			}
		}
		for i, e := range constraints {
			constraints[i] = fixed.Apply(e)
		}
	}
	m.Init = b.And(constraints...)
}

// fixes returns the variable that a condition allows just one value, or nil.
func fixes(e *ir.Expr) (*ir.Var, ir.Int) {
	isNegated := e.Op() == ir.OpNot
	if isNegated {
		e = e.Args()[0]
	}
	v, value := e.Var(), num.Of(1)
	if e.Op() == ir.OpEq && e.Args()[1].Op() == ir.OpConst {
		v, value = e.Args()[0].Var(), e.Args()[1].Value()
	}
	if v == nil || !isNegated {
		return v, value
	}
	if values := v.Type.Values(); values.Size().Eq(num.Of(2)) {
		return v, values.Lo.Add(values.Hi).Sub(value)
	}
	return nil, value
}

// Explain tells a trace by the file's variables, with the inputs and the process of each step.
func (s *System) Explain(_ int, trace *ir.Trace) *story.Story {
	ev := ir.NewEvaluator(s.Model)
	var watches []story.Watch
	for _, v := range s.shown {
		watches = append(watches, story.Watch{Name: v.name, Type: v.typ, Value: func(state ir.Valuation) ir.Int {
			ev.Enter(state, nil)
			return ev.Value(v.value)
		}})
	}
	told := story.Plain(watches, trace)
	told.TellSteps(s.Model, trace, func(_ ir.Valuation, choices, _ []evidence.Choice) story.Play {
		return story.Play{Move: story.Choices(slices.DeleteFunc(choices, func(c evidence.Choice) bool { return !s.inputs[c.Var] }))}
	})
	return told
}
