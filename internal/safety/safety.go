// Package safety turns properties of all paths into invariants, as in "Liveness Checking as Safety Checking".
// A monitor follows the negated formula, and at a moment of nature's choice the state is saved. The invariant is
// that the saved state never comes again after every fairness constraint and every promise of the monitor was met.
package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// Covers reports whether Reduce takes a property of m, to which it may add expressions.
func Covers(m *ir.Model, p ir.Property) bool {
	_, isLinear := logic.Maker{Builder: m.Builder()}.AsLTL(p.Formula)
	return isLinear
}

// IsTotal reports whether it is plain that every state starts a fair path.
func IsTotal(m *ir.Model) bool {
	return len(m.Fairness) == 0 && m.Legal.IsTrue() && !slices.ContainsFunc(m.Agents, func(a *ir.Agent) bool { return !a.Legal.IsTrue() })
}

// A Reduction is a model with an invariant in the place of each property, and with the same verdicts.
// Its variables and choices begin with those of the original.
type Reduction struct {
	Model *ir.Model

	original *ir.Model
	prefix   string // of the components that are added
	shapes   []shape
	isFirst  *ir.Var
	loop     *loop
}

// A shape says how a violation of an invariant shows a counterexample.
type shape uint8

const (
	direct    shape = iota // it is one
	monitored              // it is one step longer, in which the monitor reads the last state
	lasso
)

// Reduce takes a model with no Atomic, whose properties it Covers.
func Reduce(original *ir.Model) *Reduction {
	m := pass.Copy(original)
	r := &Reduction{Model: m, original: original, prefix: "$watch", shapes: make([]shape, len(m.Properties))}
	for slices.ContainsFunc(slices.Concat(m.Vars, m.Choices), func(v *ir.Var) bool { return strings.HasPrefix(v.Component, r.prefix) }) {
		r.prefix += "_"
	}
	for i := range m.Properties {
		if p := &m.Properties[i]; !p.Invariant {
			path, _ := logic.Maker{Builder: m.Builder()}.AsLTL(p.Formula)
			p.Formula, p.Invariant = ir.NewAtom(m.Builder().Not(r.violation(i, path))), true
		}
	}
	m.Fairness = nil
	return r
}

// violation returns the condition that a run has shown a fair path to break a formula.
func (r *Reduction) violation(index int, path *ir.Formula) *ir.Expr {
	b, isTotal := r.Model.Builder(), IsTotal(r.Model)
	if isTotal && path.Op() == ir.Always && path.Args()[0].Op() == ir.Atom {
		return b.Not(path.Args()[0].Condition())
	}
	if r.isFirst == nil {
		r.isFirst = r.flag(r.prefix, "first", true)
		r.isFirst.Next = b.Bool(false)
	}
	w := r.newMonitor(fmt.Sprint(r.prefix, index), path)
	if isTotal && !w.mayLast {
		r.shapes[index] = monitored
		done := b.And(b.Not(r.isFirst.Expr()), w.isSound.Expr())
		for _, owed := range w.debts {
			done = b.And(done, b.Not(owed.Expr()))
		}
		return done
	}
	if r.shapes[index] = lasso; r.loop == nil {
		r.loop = r.newLoop()
	}
	// The first state of a monitor is in no loop, since it alone owes the formula.
	return b.And(r.loop.isClosed, w.isSound.Expr(), r.repeat(w.component, append(w.debts, r.isFirst), w.promises))
}

func (r *Reduction) flag(component, name string, initially bool) *ir.Var {
	v := r.Model.AddVar(component, name, ir.Bool())
	v.Init, v.Auxiliary = r.Model.Builder().Bool(initially), true
	return v
}

// Counterexample turns a trace that ends in a violation of an invariant into one of the original's property.
func (r *Reduction) Counterexample(index int, violation *ir.Trace) *ir.Trace {
	t, steps := &ir.Trace{}, len(violation.Choices)
	switch r.shapes[index] {
	case monitored:
		steps--
	case lasso:
		t.Lasso = true
		t.Loop = slices.IndexFunc(violation.States, func(state ir.Valuation) bool { return !state[r.loop.isSaved.Index()].IsZero() }) - 1
	}
	for _, state := range violation.States[:steps+1] {
		t.States = append(t.States, state[:len(r.original.Vars)])
	}
	for _, choices := range violation.Choices[:steps] {
		t.Choices = append(t.Choices, choices[:len(r.original.Choices)])
	}
	return t
}
