// Package evidence brings an engine's trace back to the model as it was loaded, and validates it there.
// It uses the IR's evaluator, and nothing of the engines.
package evidence

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// maxUnrolling is how many steps may be added to a lasso so that it closes in every variable.
const maxUnrolling = 1000

// Lift replays a trace of a reduced model on m: it takes the initial values and the choices by name, and computes the rest.
func Lift(m, reduced *ir.Model, trace *ir.Trace, meter *limit.Meter) (*ir.Trace, error) {
	r := replay{ev: ir.NewEvaluator(m), meter: meter}
	first := carrier(m.Vars, reduced.Vars)(trace.States[0])
	r.trace = &ir.Trace{States: []ir.Valuation{first}, Lasso: trace.Lasso, Loop: trace.Loop}
	if r.ev.Enter(first, nil); !r.ev.IsInitial() {
		return nil, errors.New("the trace does not start in an initial state")
	}
	carry := carrier(m.Choices, reduced.Choices)
	for _, choices := range trace.Choices {
		if !r.step(carry(choices)) {
			return nil, errors.New("a step of the trace is not legal")
		}
	}
	switch found := trace.Strategies.(type) {
	case *solved.Game:
		r.trace.Strategies = newLifter(m, reduced).solution(found)
	case *solved.Equilibrium:
		r.trace.Strategies = newLifter(m, reduced).equilibrium(found)
	}
	if !trace.Lasso {
		return r.trace, nil
	}
	// The passes have shown that the variables they dropped do not matter, so only the others must repeat.
	// Leftovers that an engine ignores may take one more round to do so.
	t, kept := r.trace, carrier(reduced.Vars, m.Vars)
	closes := func() bool {
		return t.Loop < len(t.Choices) && same(kept(t.States[t.Loop]), kept(t.States[len(t.Choices)]))
	}
	if round := t.Choices[min(t.Loop, len(t.Choices)):]; !closes() {
		t.Loop = len(t.Choices)
		if slices.ContainsFunc(round, func(choices ir.Valuation) bool { return !r.step(choices) }) || !closes() {
			return nil, errors.New("the loop does not close")
		}
	}
	r.closeLoop()
	return r.trace, nil
}

// A lifter lets the solutions of a reduced model answer for the whole. The passes keep the shape of formulas.
type lifter struct {
	twins, originals    map[*ir.Formula]*ir.Formula
	reduce, liftChoices func(ir.Valuation) ir.Valuation
}

func newLifter(m, reduced *ir.Model) lifter {
	l := lifter{map[*ir.Formula]*ir.Formula{}, map[*ir.Formula]*ir.Formula{}, carrier(reduced.Vars, m.Vars), carrier(m.Choices, reduced.Choices)}
	var pair func(f, twin *ir.Formula)
	pair = func(f, twin *ir.Formula) {
		if l.originals[twin] == nil {
			l.twins[f], l.originals[twin] = twin, f
			for i, arg := range f.Args() {
				pair(arg, twin.Args()[i])
			}
		}
	}
	for i, p := range m.Properties {
		pair(p.Formula, reduced.Properties[i].Formula)
	}
	return l
}

func (l lifter) solution(s *solved.Game) *solved.Game {
	if s == nil {
		return nil
	}
	lifted := &solved.Game{Formula: l.originals[s.Formula]}
	if s.Holds != nil {
		lifted.Holds = func(f *ir.Formula, state ir.Valuation) bool { return s.Holds(l.twins[f], l.reduce(state)) }
	}
	if s.Rank != nil {
		lifted.Rank = func(state ir.Valuation) int { return s.Rank(l.reduce(state)) }
	}
	if s.Update != nil {
		lifted.Update = func(memory int, state ir.Valuation) int { return s.Update(memory, l.reduce(state)) }
		lifted.Allows = func(memory int, state ir.Valuation) func(ir.Valuation) bool {
			allows := s.Allows(memory, l.reduce(state))
			return func(next ir.Valuation) bool { return allows(l.reduce(next)) }
		}
	}
	if s.Move != nil {
		lifted.Move = func(memory int, state ir.Valuation) ir.Valuation {
			if choices := s.Move(memory, l.reduce(state)); choices != nil {
				return l.liftChoices(choices)
			}
			return nil
		}
	}
	return lifted
}

func (l lifter) equilibrium(e *solved.Equilibrium) *solved.Equilibrium {
	lifted := &solved.Equilibrium{Formula: l.originals[e.Formula], Memoryless: e.Memoryless}
	for _, punishment := range e.Punishments {
		lifted.Punishments = append(lifted.Punishments, l.solution(punishment))
	}
	return lifted
}

// carrier returns a function that moves values between two lists of variables.
// Where there is no value, the variable has its initial one, or any will do.
func carrier(to, from []*ir.Var) func(ir.Valuation) ir.Valuation {
	index := map[string]int{}
	for i, v := range from {
		index[v.FullName()] = i + 1
	}
	defaults, sources := make(ir.Valuation, len(to)), make([]int, len(to))
	for i, v := range to {
		if defaults[i], sources[i] = v.Type.Zero(), index[v.FullName()]; v.Init != nil {
			defaults[i] = v.Init.Value()
		}
	}
	return func(values ir.Valuation) ir.Valuation {
		carried := slices.Clone(defaults)
		for i, source := range sources {
			if source > 0 {
				carried[i] = values[source-1]
			}
		}
		return carried
	}
}

type replay struct {
	ev    *ir.Evaluator
	meter *limit.Meter
	trace *ir.Trace
}

func (r replay) step(choices ir.Valuation) bool {
	t := r.trace
	state := t.States[len(t.States)-1]
	r.meter.Tick()
	r.meter.Charge(16 * (len(state) + len(choices)))
	next, inType := make(ir.Valuation, len(state)), true
	r.ev.Enter(state, func(v *ir.Var) ir.Int {
		inType = inType && v.Type.Values().Has(choices[v.Index()])
		return choices[v.Index()]
	})
	legal := r.ev.Step(next)
	t.States, t.Choices = append(t.States, next), append(t.Choices, choices)
	return legal && inType
}

func same(a, b ir.Valuation) bool { return slices.EqualFunc(a, b, ir.Int.Eq) }

// closeLoop goes round the loop again while the variables that the reduced model lacks have not repeated.
// If they do not do so soon, the loop stays as it was after one more round, by when those that settle have done so.
func (r replay) closeLoop() {
	t := r.trace
	first, round := t.Loop, slices.Clone(t.Choices[t.Loop:])
	for rounds := 1; rounds <= 2 || rounds*len(round) <= maxUnrolling; rounds++ {
		if rounds > 1 {
			for _, choices := range round {
				r.step(choices)
			}
		}
		for start := first; start < len(t.Choices); start += len(round) {
			if same(t.States[start], t.States[len(t.Choices)]) {
				t.Loop = start
				r.tighten()
				return
			}
		}
	}
	t.Loop = first + len(round)
	t.States, t.Choices = t.States[:t.Loop+len(round)+1], t.Choices[:t.Loop+len(round)]
}

// tighten shortens a lasso without changing the infinite run that it stands for.
func (r replay) tighten() {
	t := r.trace
	repeats := func(i, j int) bool { return same(t.States[i], t.States[j]) && same(t.Choices[i], t.Choices[j]) }
	end := len(t.Choices)
	for period := 1; period <= (end-t.Loop)/2; period++ {
		i := t.Loop
		for (end-t.Loop)%period == 0 && i+period < end && repeats(i, i+period) {
			i++
		}
		if i+period == end {
			end = t.Loop + period
		}
	}
	for ; t.Loop > 0 && repeats(t.Loop-1, end-1); t.Loop-- {
		end--
	}
	t.States, t.Choices = t.States[:end+1], t.Choices[:end]
}

// StartLoopAt moves the start of a lasso's loop on to the first state in which a condition holds.
func StartLoopAt(m *ir.Model, trace *ir.Trace, condition *ir.Expr, meter *limit.Meter) {
	r := replay{ir.NewEvaluator(m), meter, trace}
	for range len(trace.Choices) - trace.Loop {
		if r.ev.Enter(trace.States[trace.Loop], nil); r.ev.Holds(condition) {
			return
		}
		r.step(trace.Choices[trace.Loop])
		trace.Loop++
	}
}
