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
	if len(e.questions) == 0 {
		return
	}
	reduction := safety.Reduce(pass.WithProperties(m, e.claims()))
	merged, lift := pass.Merge(reduction.Model, meter)
	method(&problem{merged, meter, e.open, func(index int, violation *ir.Trace) {
		if violation != nil {
			violation = reduction.Counterexample(index, lift(violation))
		}
		e.answer(index, violation)
	}})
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
