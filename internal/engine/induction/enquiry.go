package induction

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/safety"
	"github.com/modelc/modelc/ir"
)

// A question is a claim on all paths, whose answer decides a property.
type question struct {
	claim    ir.Property
	property int
	// isNegated says that the claim is the property's negation, so that a counterexample is a witness.
	isNegated  bool
	isAnswered bool
	isTrue     bool
}

// noProperty is that of the question whether there is any path.
const noProperty = -1

func pose(m *ir.Model, p ir.Property) (q question, ok bool) {
	if safety.Covers(m, p) {
		return question{claim: p}, true
	}
	p.Formula = ir.NewFormula(ir.Not, p.Formula)
	hasOneStart := !slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return v.Init == nil })
	return question{claim: p, isNegated: true}, hasOneStart && safety.Covers(m, p)
}

// An enquiry turns answers into verdicts. A property with no witness fails only if there is a path at all.
type enquiry struct {
	model     *ir.Model
	questions []question
	isWanted  func(int) bool
	report    func(int, engine.Result)

	knowsStart bool
	start      *ir.Trace // the initial state, if it starts a path
}

func newEnquiry(m *ir.Model, isWanted func(int) bool, report func(int, engine.Result)) *enquiry {
	e := &enquiry{model: m, isWanted: isWanted, report: report}
	for i, p := range m.Properties {
		if q, ok := pose(m, p); ok && isWanted(i) {
			q.property = i
			e.questions = append(e.questions, q)
		}
	}
	switch {
	case !slices.ContainsFunc(e.questions, func(q question) bool { return q.isNegated }):
	case safety.IsTotal(m) && m.Init.IsTrue():
		e.knowsStart, e.start = true, &ir.Trace{States: []ir.Valuation{decode(m.Vars, noBits, nil)}}
	default:
		e.questions = append(e.questions, question{claim: ir.Property{Formula: ir.NewAtom(m.Builder().Bool(false))}, property: noProperty})
	}
	return e
}

func noBits(*ir.Var) aig.Word { return nil }

func (e *enquiry) open() (open []int) {
	needsStart := false
	for i, q := range e.questions {
		isWanted := q.property == noProperty && needsStart || q.property != noProperty && e.isWanted(q.property)
		if needsStart = needsStart || isWanted && q.isNegated && !e.knowsStart; isWanted && !q.isAnswered {
			open = append(open, i)
		}
	}
	return open
}

// answer takes a counterexample to a claim, or nil if it is true.
func (e *enquiry) answer(index int, counterexample *ir.Trace) {
	q := &e.questions[index]
	q.isAnswered, q.isTrue = true, counterexample == nil
	switch {
	case q.property == noProperty && q.isTrue:
		e.knowsStart = true
	case q.isTrue && !q.isNegated:
		e.report(q.property, engine.Result{Holds: true})
	case !q.isTrue:
		if !q.claim.Invariant {
			e.knowsStart, e.start = true, prefix(counterexample, 0)
		}
		if q.property != noProperty {
			e.report(q.property, engine.Result{Holds: q.isNegated, Trace: e.evidence(q, counterexample)})
		}
	}
	for i := range e.questions {
		if q := &e.questions[i]; q.isNegated && q.isTrue && e.knowsStart {
			q.isTrue = false // so that it is reported once
			e.report(q.property, engine.Result{Holds: e.start == nil, Trace: e.start})
		}
	}
}

func prefix(t *ir.Trace, steps int) *ir.Trace {
	return &ir.Trace{States: t.States[:steps+1], Choices: t.Choices[:steps]}
}

// evidence cuts a counterexample down to what the other engines would show: no loop where a state is reason enough.
func (e *enquiry) evidence(q *question, t *ir.Trace) *ir.Trace {
	if q.claim.Invariant {
		return t
	}
	bad := safety.Forbidden(e.model, q.claim)
	ev := ir.NewEvaluator(e.model)
	if ev.Enter(t.States[0], nil); isSurely(q.claim.Formula, false, ev) {
		t = prefix(t, 0)
	} else if bad != nil {
		t = prefix(t, slices.IndexFunc(t.States, func(state ir.Valuation) bool {
			ev.Enter(state, nil)
			return ev.Holds(bad)
		}))
	}
	if q.isNegated && len(t.Choices) == 0 {
		return nil
	}
	return t
}

// isSurely reports whether the atoms of the present state alone give a formula a value.
func isSurely(f *ir.Formula, value bool, ev *ir.Evaluator) bool {
	switch op, args := f.Op(), f.Args(); op {
	case ir.Atom:
		return ev.Holds(f.Condition()) == value
	case ir.Not:
		return isSurely(args[0], !value, ev)
	case ir.All, ir.Exists:
		return isSurely(args[0], value, ev)
	case ir.Iff:
		return isSurely(args[0], true, ev) && isSurely(args[1], value, ev) || isSurely(args[0], false, ev) && isSurely(args[1], !value, ev)
	case ir.And, ir.Or, ir.Implies:
		first, second := isSurely(args[0], value != (op == ir.Implies), ev), isSurely(args[1], value, ev)
		return first && second || value != (op == ir.And) && (first || second)
	}
	return false
}
