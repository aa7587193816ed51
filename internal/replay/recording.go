package replay

// This file stores a run beside its story, which tells too little to run it again.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// version is the number of the format of a Recording.
const version = 1

// A Recording is all that was left open in a run. It counts moves, which in a contract are whole calls, and gives
// choices in order but without their times. So it still fits a source in which statements were added or removed.
type Recording struct {
	Version int      `json:"version"`
	Start   values   `json:"start"`
	Choices []values `json:"choices"` // of each step that reads any
	Moves   int      `json:"moves"`
	Loop    *int     `json:"loop"` // the move after which the loop starts
}

// values are by full name, and written as users write them.
type values map[string]string

// A stepper takes steps, and asks for each choice that they read. An agent's are read even if they change nothing.
type stepper struct {
	model *ir.Model
	ev    *ir.Evaluator
}

func (s stepper) step(state ir.Valuation, choose func(*ir.Var) ir.Int) (next ir.Valuation, isLegal bool) {
	next = make(ir.Valuation, len(state))
	s.ev.Enter(state, choose)
	for _, v := range s.model.Choices {
		if v.Owner != nil {
			s.ev.Value(v.Expr())
		}
	}
	return next, s.ev.Step(next)
}

func (s stepper) endsMove(state ir.Valuation) bool {
	s.ev.Enter(state, nil)
	return s.model.Atomic == nil || s.ev.Holds(s.model.Atomic.Boundary)
}

// Record returns the recording of a trace of m.
func Record(m *ir.Model, trace *ir.Trace) *Recording {
	r, s := &Recording{Version: version, Start: values{}, Choices: []values{}}, stepper{m, ir.NewEvaluator(m)}
	for i, v := range m.Vars {
		if v.Init == nil {
			r.Start[v.FullName()] = v.Type.Format(trace.States[0][i])
		}
	}
	for i, choices := range trace.Choices {
		if trace.Lasso && i == trace.Loop {
			r.Loop = new(r.Moves)
		}
		read := values{}
		s.step(trace.States[i], func(v *ir.Var) ir.Int {
			read[v.FullName()] = v.Type.Format(choices[v.Index()])
			return choices[v.Index()]
		})
		if len(read) > 0 {
			r.Choices = append(r.Choices, read)
		}
		if s.endsMove(trace.States[i+1]) {
			r.Moves++
		}
	}
	return r
}

// ErrMisfit says that a model does not allow a recorded run.
var ErrMisfit = errors.New("the run does not fit the model")

// Play makes the recorded choices on m. With ErrMisfit it returns the moves that did fit, or nil if the start did not.
func (r *Recording) Play(m *ir.Model, meter *limit.Meter) (trace *ir.Trace, err error) {
	defer limit.Catch(&err)
	if r.Version != version {
		return nil, fmt.Errorf("the run has format %d, but this modelc reads format %d", r.Version, version)
	}
	p := player{stepper: stepper{m, ir.NewEvaluator(m)}, pending: r.Choices, meter: meter}
	first := make(ir.Valuation, len(m.Vars))
	for i, v := range m.Vars {
		if _, isGiven := r.Start[v.FullName()]; v.Init == nil && isGiven {
			first[i] = p.read(r.Start, v)
		} else {
			first[i] = control.Rest(v)
		}
	}
	if p.ev.Enter(first, nil); !p.ev.IsInitial() {
		p.misfit("its first state is not an initial one")
	}
	if p.err != nil {
		return nil, p.err
	}
	trace = &ir.Trace{States: []ir.Valuation{first}}
	for move := range r.Moves {
		length := len(trace.Choices)
		if r.Loop != nil && move == *r.Loop {
			trace.Lasso, trace.Loop = true, length
		}
		if p.move(trace); p.err != nil {
			walk.Cut(trace, length)
			trace.Lasso = false
			break
		}
	}
	return trace, p.err
}

type player struct {
	stepper
	pending []values
	meter   *limit.Meter
	err     error // the first misfit
}

func (p *player) misfit(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("%w: %s", ErrMisfit, fmt.Sprintf(format, args...))
	}
}

func (p *player) read(from values, v *ir.Var) ir.Int {
	text, isGiven := from[v.FullName()]
	value, ok := ParseValue(v.Type, text)
	if !isGiven {
		p.misfit("it has no value for %s", v.FullName())
	} else if !ok {
		p.misfit("%s cannot be %s", v.FullName(), text)
	}
	return value
}

func (p *player) move(trace *ir.Trace) {
	// Between two choices, a run that meets a state again never ends. The landmark moves at powers of two.
	landmark, since := walk.Last(trace), 0
	for p.err == nil {
		p.meter.Poll()
		var group values
		choices, chose := make(ir.Valuation, len(p.model.Choices)), false
		for i, v := range p.model.Choices {
			choices[i] = control.Rest(v)
		}
		next, isLegal := p.step(walk.Last(trace), func(v *ir.Var) ir.Int {
			if !chose && len(p.pending) > 0 {
				group, p.pending = p.pending[0], p.pending[1:]
			}
			choices[v.Index()], chose = p.read(group, v), true
			return choices[v.Index()]
		})
		trace.States, trace.Choices = append(trace.States, next), append(trace.Choices, choices)
		switch since++; {
		case !isLegal:
			p.misfit("the next step is not legal")
		case p.endsMove(next):
			return
		case chose:
			landmark, since = next, 0
		case walk.Same(landmark, next):
			p.misfit("%v", walk.ErrNoReturn)
		case since&(since-1) == 0:
			landmark = next
		}
	}
}

// ParseValue undoes ir.Type.Format. If the text is no value of the type, it returns the type's zero and false.
func ParseValue(t *ir.Type, text string) (ir.Int, bool) {
	value, ok := num.Parse(text, 10)
	switch t.Kind() {
	case ir.KindBool:
		value, ok = num.OfBool(text == "true"), text == "true" || text == "false"
	case ir.KindEnum:
		value, ok = num.Of(int64(slices.Index(t.Symbols(), text))), true
	}
	if !ok || !t.Values().Has(value) {
		return t.Zero(), false
	}
	return value, true
}
