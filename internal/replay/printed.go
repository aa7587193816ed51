package replay

// This file follows a run that a real checker printed of an emitted model.

import (
	"errors"
	"fmt"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// Follow replays a run on the model that was emitted. It takes the first state and the inputs from the run, or finds inputs
// if that has none, and fails unless each state agrees with the run's. What --optimize dropped starts at its default.
// A run that goes on into a sink of the emitted text ends before it.
// It does not judge whether the trace refutes a property: evidence.Validate does, on the model without its boundary.
// It may add expressions to the model.
func Follow(run *peer.Run, m *ir.Model, emitted *backends.Output, meter *limit.Meter) (trace *ir.Trace, err error) {
	defer limit.Catch(&err)
	if len(run.States) == 0 {
		return nil, errors.New("the trace has no state")
	}
	f := follower{emitted: emitted, model: m, ev: ir.NewEvaluator(m), walker: walk.New(m, 0, meter), trace: &ir.Trace{}}
	for i, printed := range run.States {
		meter.Poll()
		claimed, err := f.values(m.Vars, printed)
		switch {
		case err != nil:
		case i > 0 && claimed == nil:
			return f.trace, nil
		case i == 0:
			err = f.start(claimed)
		case run.Inputs == nil:
			err = f.walker.StepTo(f.trace, claimed, f.isEmitted)
		default:
			err = f.step(run.Inputs[i-1], claimed)
		}
		if err != nil {
			return nil, fmt.Errorf("state %d: %w", i+1, err)
		}
	}
	if trace = f.trace; run.Lasso {
		if run.Loop < 0 || run.Loop >= len(trace.Choices) || f.difference(trace.States[run.Loop], walk.Last(trace)) != nil {
			return nil, fmt.Errorf("the last state does not return to state %d", run.Loop+1)
		}
		if trace.Lasso, trace.Loop = true, run.Loop; m.Atomic != nil {
			evidence.StartLoopAt(m, trace, m.Atomic.Boundary, meter)
		}
	}
	return trace, nil
}

type follower struct {
	emitted *backends.Output
	model   *ir.Model
	ev      *ir.Evaluator
	walker  *walk.Walker
	trace   *ir.Trace
}

func (f follower) isEmitted(v *ir.Var) bool { return f.emitted.Names[v.FullName()] != "" }

func (f follower) start(state ir.Valuation) error {
	if f.ev.Enter(state, nil); state == nil || !f.ev.IsInitial() {
		return errors.New("it is not an initial state of this model")
	}
	f.trace.States = append(f.trace.States, state)
	return nil
}

func (f follower) step(inputs map[string]string, claimed ir.Valuation) error {
	choices, err := f.values(f.model.Choices, inputs)
	if err != nil {
		return err
	}
	next := make(ir.Valuation, len(claimed))
	if f.ev.Enter(walk.Last(f.trace), func(v *ir.Var) ir.Int { return choices[v.Index()] }); !f.ev.Step(next) {
		return errors.New("the inputs that lead to it are not legal")
	}
	if v := f.difference(claimed, next); v != nil {
		return fmt.Errorf("the trace has %s = %s, but the model gives %s", v.FullName(), v.Type.Format(claimed[v.Index()]), v.Type.Format(next[v.Index()]))
	}
	f.trace.States, f.trace.Choices = append(f.trace.States, next), append(f.trace.Choices, choices)
	return nil
}

// values returns nil for a sink.
func (f follower) values(vars []*ir.Var, printed map[string]string) (ir.Valuation, error) {
	byName, err := f.emitted.Values(printed)
	if byName == nil {
		return nil, err
	}
	values := make(ir.Valuation, len(vars))
	for i, v := range vars {
		value, isGiven := byName[v.FullName()]
		switch {
		case isGiven:
			values[i] = value
		case f.isEmitted(v) && !v.Type.Values().IsPoint(): // NuSMV takes a variable with one value for a constant
			return nil, fmt.Errorf("%s has no value", f.emitted.Names[v.FullName()])
		default:
			values[i] = fallback(v)
		}
	}
	return values, nil
}

// difference returns an emitted variable in which two states differ, or nil.
func (f follower) difference(a, b ir.Valuation) *ir.Var {
	for i, v := range f.model.Vars {
		if !a[i].Eq(b[i]) && f.isEmitted(v) {
			return v
		}
	}
	return nil
}
