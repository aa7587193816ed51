// Package walk runs a model forwards, on choices that come from chance, a person or a recording.
package walk

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// The reasons why a walk cannot go on.
var (
	ErrNoInitial = errors.New("the model has no initial state")
	ErrSink      = errors.New("nothing changes from here on")
	ErrUnfair    = errors.New("it fails an assumption or a fairness constraint")
	ErrDeadEnd   = errors.New("no step is possible")
	ErrNoReturn  = errors.New("the call fails an assumption or does not return")
)

// A Chooser answers with a value that the offer allows. It is asked only for what a step reads. Nil is chance.
type Chooser func(Offer) ir.Int

// A Walker is not safe for concurrent use, and IsSink adds expressions to its model. Its methods stop with limit.Stop when time or memory runs out.
type Walker struct {
	// Patience is the most steps that an atomic run may take.
	Patience int
	// Steps counts all steps, also those that were taken back.
	Steps int

	model *ir.Model
	ev    *ir.Evaluator
	meter *limit.Meter
	dice  dice
	legal []*ir.Expr
	stays *ir.Expr // the step changes nothing
}

// New returns a walker whose random choices depend only on the model and the seed.
func New(m *ir.Model, seed uint64, meter *limit.Meter) *Walker {
	w := &Walker{Patience: 100_000, model: m, ev: ir.NewEvaluator(m), meter: meter, dice: dice{Rand: rand.New(rand.NewPCG(seed, 1)), model: m}}
	for _, agent := range m.Agents {
		w.legal = append(w.legal, agent.Legal)
	}
	w.legal = append(w.legal, m.Legal)
	return w
}

// guesses is how often chance tries its luck before it asks the solver what is allowed.
const guesses = 8

// Start returns a trace of one initial state.
func (w *Walker) Start(chooser Chooser) (*ir.Trace, error) {
	state := make(ir.Valuation, len(w.model.Vars))
	try := func(pick choose.Pick) bool { return choose.Start(w.model, w.ev, state, pick) }
	known := func(v *ir.Var) (ir.Int, bool) {
		if v.Init == nil {
			return ir.Int{}, false
		}
		return v.Init.Value(), true
	}
	if !w.settle(try, chooser, conditions{holding: []*ir.Expr{w.model.Init}, known: known}) {
		return nil, ErrNoInitial
	}
	return &ir.Trace{States: []ir.Valuation{state}}, nil
}

// settle makes try succeed with values that meet the conditions, unless there are none.
func (w *Walker) settle(try func(pick func(*ir.Var) ir.Int) bool, chooser Chooser, c conditions) bool {
	if chooser == nil {
		for range guesses {
			if try(w.dice.roll) {
				return true
			}
		}
		chooser = Offer.Random
	}
	p, answers := pose(c, w.meter), map[*ir.Var]ir.Int{}
	known := func(v *ir.Var) (ir.Int, bool) {
		if value, isAnswered := answers[v]; isAnswered {
			return value, true
		}
		return c.known(v)
	}
	return p.isSolvable() && try(func(v *ir.Var) ir.Int {
		answers[v] = chooser(Offer{v, p, &w.dice, known})
		p.fix(v, answers[v])
		return answers[v]
	})
}

// Move extends a trace by what properties see as one step: in a contract, a whole call. It runs the probe, if that is
// not nil. It reports whether anything was chosen. If it fails, the trace is as it was.
func (w *Walker) Move(t *ir.Trace, probe *ir.Probe, chooser Chooser) (chose bool, err error) {
	length := len(t.Choices)
	for {
		from := Last(t)
		asked, ok := w.step(t, probe, chooser)
		switch chose, probe = chose || asked, nil; {
		case !ok:
			err = ErrDeadEnd
		case w.model.Atomic == nil || w.Holds(w.model.Atomic.Boundary, Last(t)):
			return chose, nil
		case !asked && Same(from, Last(t)) || len(t.Choices)-length >= w.Patience:
			err = ErrNoReturn
		default:
			continue
		}
		Cut(t, length)
		return chose, err
	}
}

func (w *Walker) step(t *ir.Trace, probe *ir.Probe, chooser Chooser) (asked, ok bool) {
	w.Steps++
	w.meter.Poll()
	state := Last(t)
	c := w.stepsFrom(state, probe)
	choices, next := make(ir.Valuation, len(w.model.Choices)), make(ir.Valuation, len(state))
	ok = w.settle(func(pick func(*ir.Var) ir.Int) bool {
		for i, v := range w.model.Choices {
			choices[i] = v.Type.Zero()
		}
		w.ev.Enter(state, func(v *ir.Var) ir.Int {
			choices[v.Index()], asked = pick(v), asked || !v.Type.Values().IsPoint()
			return choices[v.Index()]
		})
		return !slices.ContainsFunc(c.failing, w.ev.Holds) && (probe == nil || w.ev.Holds(probe.Start)) && w.ev.Step(next)
	}, chooser, c)
	if ok {
		t.States, t.Choices = append(t.States, next), append(t.Choices, choices)
	}
	return asked, ok
}

// stepsFrom describes the steps that begin a probe or, if that is nil, those that begin none.
func (w *Walker) stepsFrom(state ir.Valuation, probe *ir.Probe) conditions {
	c := conditions{holding: w.legal, known: func(v *ir.Var) (ir.Int, bool) {
		if v.IsChoice() {
			return ir.Int{}, false
		}
		return state[v.Index()], true
	}}
	if probe != nil {
		c.holding = append([]*ir.Expr{probe.Start}, c.holding...)
	} else if w.model.Atomic != nil {
		for _, other := range w.model.Atomic.Runs() {
			c.failing = append(c.failing, other.Start)
		}
	}
	return c
}

// IsSink reports whether every step from a state leads back to it.
func (w *Walker) IsSink(state ir.Valuation) bool {
	c, b := w.stepsFrom(state, nil), w.model.Builder()
	if w.stays == nil {
		w.stays = b.Bool(true)
		for _, v := range w.model.Vars {
			w.stays = b.And(w.stays, b.Eq(v.Expr(), v.Next))
		}
	}
	c.failing = append(c.failing, w.stays)
	return !pose(c, w.meter).isSolvable()
}

// Holds evaluates a condition on a state.
func (w *Walker) Holds(condition *ir.Expr, state ir.Valuation) bool {
	w.ev.Enter(state, nil)
	return w.ev.Holds(condition)
}

// IsFair reports whether each fairness constraint holds in some step of a trace, from the given one on.
func (w *Walker) IsFair(t *ir.Trace, from int) bool {
	return !slices.ContainsFunc(w.model.Fairness, func(constraint *ir.Expr) bool {
		for i := from; i < len(t.Choices); i++ {
			if w.ev.Enter(t.States[i], func(v *ir.Var) ir.Int { return t.Choices[i][v.Index()] }); w.ev.Holds(constraint) {
				return false
			}
		}
		return true
	})
}

// Last returns the state in which a trace ends.
func Last(t *ir.Trace) ir.Valuation { return t.States[len(t.States)-1] }

// Cut keeps so many steps of a trace.
func Cut(t *ir.Trace, steps int) { t.States, t.Choices = t.States[:steps+1], t.Choices[:steps] }

// Same reports whether two states are equal.
func Same(a, b ir.Valuation) bool { return slices.EqualFunc(a, b, ir.Int.Eq) }
