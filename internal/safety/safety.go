// Package safety turns properties of all paths into invariants, as in "Liveness Checking as Safety Checking".
// A monitor follows the negated formula, and at a moment of nature's choice the state is saved. The invariant is
// that the saved state never comes again after every fairness constraint and every promise of the monitor was met.
package safety

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/limit"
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
	meter    *limit.Meter
	isTotal  bool     // every run is taken to start a fair path
	isOfUse  *ir.Expr // the run may still lead to a violation
	prefix   string   // of the components that are added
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
func Reduce(m *ir.Model, meter *limit.Meter) *Reduction { return reduce(m, IsTotal(m), meter) }

// ReduceRoughly is Reduce for properties that are safety properties, and does not ask whether a run goes on to a fair path.
// So it needs no loop, but a violation shows nothing unless the property is an invariant or the model IsTotal.
func ReduceRoughly(m *ir.Model, meter *limit.Meter) *Reduction { return reduce(m, true, meter) }

// IsSafety reports whether it is plain that every path that breaks a property, which Reduce Covers, does so at some point.
func IsSafety(m *ir.Model, p ir.Property) bool {
	path, _ := logic.Maker{Builder: m.Builder()}.AsLTL(p.Formula)
	mayLast := map[claim]bool{}
	path.Walk(func(f *ir.Formula) {
		for _, value := range []bool{true, false} {
			c, op := claim{f, value}, f.Op()
			mayLast[c] = op.IsTemporal() && op != ir.Next && !c.isPromise()
			for i, arg := range f.Args() {
				isNegated := op == ir.Not || op == ir.Implies && i == 0
				mayLast[c] = mayLast[c] || mayLast[claim{arg, value != isNegated}] || op == ir.Iff && mayLast[claim{arg, !value}]
			}
		}
	})
	return !mayLast[claim{path, false}]
}

// Forbidden returns a condition if all that a property says is that no path meets it, and otherwise nil.
func Forbidden(m *ir.Model, p ir.Property) *ir.Expr {
	b := m.Builder()
	switch path, _ := (logic.Maker{Builder: b}).AsLTL(p.Formula); {
	case path.Op() == ir.Always && logic.IsSimple(path):
		return b.Not(condition(b, path.Args()[0]))
	case path.Op() == ir.Not && path.Args()[0].Op() == ir.Eventually && logic.IsSimple(path.Args()[0]):
		return condition(b, path.Args()[0].Args()[0])
	}
	return nil
}

// condition takes a formula with only Boolean connectives.
func condition(b *ir.Builder, f *ir.Formula) *ir.Expr {
	return logic.Map(f, func(f *ir.Formula, args []*ir.Formula) *ir.Formula {
		if f.Op() == ir.Atom {
			return f
		}
		x, y := args[0].Condition(), args[len(args)-1].Condition()
		switch f.Op() {
		case ir.Not:
			return ir.NewAtom(b.Not(x))
		case ir.And:
			return ir.NewAtom(b.And(x, y))
		case ir.Or:
			return ir.NewAtom(b.Or(x, y))
		case ir.Implies:
			return ir.NewAtom(b.Or(b.Not(x), y))
		}
		return ir.NewAtom(b.Eq(x, y))
	}).Condition()
}

func reduce(original *ir.Model, isTotal bool, meter *limit.Meter) *Reduction {
	m := pass.Copy(original)
	r := &Reduction{Model: m, original: original, meter: meter, isTotal: isTotal, isOfUse: m.Builder().Bool(len(m.Properties) == 0), prefix: "$watch", shapes: make([]shape, len(m.Properties))}
	for slices.ContainsFunc(slices.Concat(m.Vars, m.Choices), func(v *ir.Var) bool { return strings.HasPrefix(v.Component, r.prefix) }) {
		r.prefix += "_"
	}
	for i := range m.Properties {
		violation := r.violation(i)
		if r.shapes[i] == direct {
			r.isOfUse = m.Builder().Bool(true)
		}
		m.Properties[i].Formula, m.Properties[i].Invariant = ir.NewAtom(m.Builder().Not(violation)), true
	}
	// Runs that end are easier for an unrolling.
	m.Fairness, m.Legal = nil, m.Builder().And(m.Legal, r.isOfUse)
	return r
}

// violation returns the condition that a run has shown a fair path to break a property.
func (r *Reduction) violation(index int) *ir.Expr {
	b, p := r.Model.Builder(), r.Model.Properties[index]
	if p.Invariant {
		return b.Not(p.Formula.Condition())
	}
	if bad := Forbidden(r.Model, p); bad != nil && r.isTotal {
		return bad
	}
	path, _ := logic.Maker{Builder: b}.AsLTL(p.Formula)
	if r.isFirst == nil {
		r.isFirst = r.flag(r.prefix, "first", true)
		r.isFirst.Next = b.Bool(false)
	}
	w := r.newMonitor(fmt.Sprint(r.prefix, index), path)
	if r.isOfUse = b.Or(r.isOfUse, w.isSound.Expr()); r.isTotal && IsSafety(r.Model, p) {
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
