// Package induction is the SAT engine. It reduces properties to invariants, merges steps, and then either unrolls
// the model or looks for an inductive invariant. The two methods suit different models, so they are meant to race.
package induction

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/safety"
	"github.com/modelc/modelc/ir"
)

// ErrBeyond is the reason for passing over a property.
var ErrBeyond = errors.New("the sat engine decides only invariants, what LTL can say of all paths, and the negations of these if there is one initial state")

// A Method decides the invariants of a problem, and may take for ever.
type Method func(*problem)

// A problem is a model with only invariants.
type problem struct {
	model *ir.Model
	meter *limit.Meter
	// open returns the properties whose answer is still wanted.
	open func() []int
	// answer takes the first state and the choices of a violation, or nil if there is none.
	answer func(index int, violation *ir.Trace)
}

// Takes reports whether Decide takes a property of a model with no Atomic, to which it may add expressions.
func Takes(m *ir.Model, p ir.Property) bool {
	_, ok := pose(m, p)
	return ok
}

// Decide reports the properties that it Takes, as long as they are wanted.
func Decide(m *ir.Model, method Method, meter *limit.Meter, isWanted func(index int) bool, report func(index int, result engine.Result)) {
	e := newEnquiry(m, isWanted, report)
	// Loops double the state, and a safety property that no run breaks needs none.
	easy := slices.DeleteFunc(e.open(), func(i int) bool { return !safety.IsSafety(m, e.questions[i].claim) })
	e.pursue(easy, safety.ReduceRoughly, method, meter, func(i int) bool { return e.questions[i].claim.Invariant || safety.IsTotal(m) })
	e.pursue(e.open(), safety.Reduce, method, meter, func(int) bool { return true })
}

// pursue puts some questions to a method. It drops the violations that are not conclusive.
func (e *enquiry) pursue(questions []int, reduce func(*ir.Model, *limit.Meter) *safety.Reduction, method Method, meter *limit.Meter, isConclusive func(question int) bool) {
	if len(questions) == 0 {
		return
	}
	defer func(before int64) { meter.Charge(int(before - meter.Charged())) }(meter.Charged())
	var claims []ir.Property
	for _, i := range questions {
		claims = append(claims, e.questions[i].claim)
	}
	reduction := reduce(pass.WithProperties(e.model, claims), meter)
	merged, lift := pass.Merge(reduction.Model, meter)
	p, isAnswered := &problem{model: merged, meter: meter}, make([]bool, len(questions))
	p.open = func() (open []int) {
		for _, i := range e.open() {
			if k, isAsked := slices.BinarySearch(questions, i); isAsked && !isAnswered[k] {
				open = append(open, k)
			}
		}
		return open
	}
	p.answer = func(k int, violation *ir.Trace) {
		if isAnswered[k] = true; violation == nil {
			e.answer(questions[k], nil)
		} else if isConclusive(questions[k]) {
			e.answer(questions[k], reduction.Counterexample(k, lift(violation)))
		}
	}
	method(p)
}

// decode reads the values of some variables or choices. One that has no bits, or none of its type, is at rest.
func decode(vars []*ir.Var, bits func(*ir.Var) aig.Word, value func(aig.Lit) bool) ir.Valuation {
	values := make(ir.Valuation, len(vars))
	for i, v := range vars {
		values[i] = control.Rest(v)
		if w := bits(v); w != nil && v.Init == nil {
			if spelt := aig.Decode(v, func(bit int) bool { return value(w[bit]) }); v.Type.Values().Has(spelt) {
				values[i] = spelt
			}
		}
	}
	return values
}

func (p *problem) isOpen(index int) bool { return slices.Contains(p.open(), index) }

// proveOpen says that no open property has a violation.
func (p *problem) proveOpen() {
	for _, i := range p.open() {
		p.answer(i, nil)
	}
}
