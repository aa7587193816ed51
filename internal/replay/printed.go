package replay

// This file follows a run that a real checker printed of an emitted model.

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/ir"
)

// A claim is the values that a tool printed, by full name.
type claim map[string]ir.Int

// Follow replays a run on the model that was emitted. It takes the first state and the inputs from the run, or finds them
// if that has no inputs, and fails unless each state agrees with the run's. What --optimize dropped starts at its default.
// A run that goes on into a sink of the emitted text ends before it.
// It does not judge whether the trace refutes a property: evidence.Validate does, on the model without its boundary.
func Follow(run *peer.Run, m *ir.Model, emitted *backends.Output, meter *limit.Meter) (trace *ir.Trace, err error) {
	defer limit.Catch(&err)
	claims, err := read(run.States, emitted)
	if err != nil {
		return nil, err
	}
	if len(claims) == 0 {
		return nil, errors.New("the trace has no state")
	}
	var first ir.Valuation
	var choices []ir.Valuation
	if run.Inputs == nil {
		first, choices, err = complete(m, claims, meter)
	} else {
		first, choices, err = asPrinted(m, claims[0], run.Inputs[:len(claims)-1], emitted)
	}
	if err != nil {
		return nil, err
	}
	ev := ir.NewEvaluator(m)
	if ev.Enter(first, nil); !ev.IsInitial() {
		return nil, errors.New("state 1 is not an initial state of this model")
	}
	trace = &ir.Trace{States: []ir.Valuation{first}, Choices: choices}
	for i, chosen := range choices {
		meter.Poll()
		next := make(ir.Valuation, len(m.Vars))
		if ev.Enter(trace.States[i], func(v *ir.Var) ir.Int { return chosen[v.Index()] }); !ev.Step(next) {
			return nil, fmt.Errorf("the inputs after state %d are not legal", i+1)
		}
		if v := claims[i+1].contradicts(m.Vars, next); v != nil {
			return nil, fmt.Errorf("in state %d the trace has %s = %s, but the model gives %s",
				i+2, v.FullName(), v.Type.Format(claims[i+1][v.FullName()]), v.Type.Format(next[v.Index()]))
		}
		trace.States = append(trace.States, next)
	}
	if run.Lasso && len(claims) == len(run.States) {
		if run.Loop < 0 || run.Loop >= len(choices) || claims[run.Loop].contradicts(m.Vars, trace.States[len(choices)]) != nil {
			return nil, fmt.Errorf("the last state does not return to state %d", run.Loop+1)
		}
		if trace.Lasso, trace.Loop = true, run.Loop; m.Atomic != nil {
			evidence.StartLoopAt(m, trace, m.Atomic.Boundary, meter)
		}
	}
	return trace, nil
}

// read stops at a sink.
func read(printed []map[string]string, emitted *backends.Output) (claims []claim, err error) {
	for i, texts := range printed {
		values, err := emitted.Values(texts)
		if err != nil {
			return nil, fmt.Errorf("state %d: %w", i+1, err)
		}
		if values == nil {
			break
		}
		claims = append(claims, values)
	}
	return claims, nil
}

// asPrinted is complete for a tool that prints everything.
func asPrinted(m *ir.Model, start claim, inputs []map[string]string, emitted *backends.Output) (first ir.Valuation, choices []ir.Valuation, err error) {
	whole := func(vars []*ir.Var, c claim) (values ir.Valuation) {
		for _, v := range vars {
			value, isGiven := c[v.FullName()]
			// NuSMV takes a variable with one value for a constant, and does not list it.
			if name := emitted.Names[v.FullName()]; !isGiven && name != "" && !v.Type.Values().IsPoint() {
				err = cmp.Or(err, fmt.Errorf("%s has no value", name))
			}
			if values = append(values, value); !isGiven {
				values[v.Index()] = control.Rest(v)
			}
		}
		return values
	}
	claims, err := read(inputs, emitted)
	for _, c := range claims {
		choices = append(choices, whole(m.Choices, c))
	}
	first = whole(m.Vars, start)
	return first, choices, err
}

// contradicts returns a variable that has another value in a state, or nil.
func (c claim) contradicts(vars []*ir.Var, state ir.Valuation) *ir.Var {
	for i, v := range vars {
		if value, isGiven := c[v.FullName()]; isGiven && !value.Eq(state[i]) {
			return v
		}
	}
	return nil
}
