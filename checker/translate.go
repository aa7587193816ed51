package checker

// This file emits as many of a model's properties as a target can express.

import (
	"context"
	"errors"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// An emitter is backends.Emit, or in a test one that plants a fault.
type emitter func(context.Context, *ir.Model, backends.Options) (*backends.Output, error)

// A translation is an emitted model with some of the properties, or else why they have none.
type translation struct {
	properties  []int
	isStrategic bool // it has Strategy Logic
	*backends.Output
	err error
}

// refusal returns nil unless the target cannot express the properties.
func (t translation) refusal() *diag.Error {
	refusal, _ := errors.AsType[*diag.Error](t.err)
	return refusal
}

func (t translation) texts() (texts [][]byte) {
	for _, file := range t.Files {
		texts = append(texts, file.Data)
	}
	return texts
}

// translate gives each property one translation. They share one where they can: some are refused only beside others.
func translate(ctx context.Context, emit emitter, m *ir.Model, options backends.Options) (all []translation) {
	isStrategic := func(i int) bool { return m.Properties[i].Formula.Has(ir.Nash) }
	together := func(indices ...int) translation {
		t := translation{properties: indices, isStrategic: isStrategic(indices[0])}
		t.Output, t.err = emit(ctx, withProperties(m, indices), options)
		return t
	}
	kinds := map[bool][]int{}
	for i := range m.Properties {
		kinds[isStrategic(i)] = append(kinds[isStrategic(i)], i)
	}
	for _, indices := range [][]int{kinds[false], kinds[true]} {
		if len(indices) == 0 {
			continue
		}
		if t := together(indices...); t.refusal() == nil || len(indices) == 1 {
			all = append(all, t)
			continue
		}
		var singles []translation
		var accepted []int
		for _, i := range indices {
			if t := together(i); t.err != nil {
				all = append(all, t)
			} else {
				singles, accepted = append(singles, t), append(accepted, i)
			}
		}
		if len(accepted) > 1 && len(accepted) < len(indices) {
			if t := together(accepted...); t.err == nil {
				singles = []translation{t}
			}
		}
		all = append(all, singles...)
	}
	return all
}
