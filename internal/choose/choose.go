// Package choose lists the ways in which a computation can go that asks for the values of variables.
package choose

import (
	"iter"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A Pick gives a value to a variable. It must be asked at most once for each.
type Pick = func(*ir.Var) ir.Int

// Each runs try once for each way to answer its questions, in increasing order, until it returns false.
// So a variable that it does not ask for costs nothing.
func Each(try func(Pick) bool) {
	var o odometer
	pick := func(v *ir.Var) ir.Int { return o.pick(v.Type.Values()) }
	for try(pick) && o.advance() {
	}
}

// An odometer gives the same answers as in the attempt before, up to one that it raises.
type odometer struct {
	answers []ir.Interval // from the present answer to the last
	asked   int
}

func (o *odometer) isNew() bool { return o.asked == len(o.answers) }

func (o *odometer) pick(values ir.Interval) ir.Int {
	if o.isNew() {
		o.answers = append(o.answers, values)
	}
	o.asked++
	return o.answers[o.asked-1].Lo
}

// advance starts the next attempt, if there is one.
func (o *odometer) advance() bool {
	for o.asked > 0 && o.answers[o.asked-1].IsPoint() {
		o.asked--
	}
	if o.answers = o.answers[:o.asked]; o.asked == 0 {
		return false
	}
	last := &o.answers[o.asked-1]
	last.Lo, o.asked = last.Lo.Add(num.Of(1)), 0
	return true
}

// Start fills a state with its variables' own initial values, picks the others, and reports whether it is an initial state.
func Start(m *ir.Model, ev *ir.Evaluator, state ir.Valuation, pick Pick) bool {
	for i, v := range m.Vars {
		if v.Init != nil {
			state[i] = v.Init.Value()
		} else {
			state[i] = pick(v)
		}
	}
	ev.Enter(state, nil)
	return ev.IsInitial()
}

// Valuations yields the values of some variables in all combinations, in one slice that it reuses.
func Valuations(vars []*ir.Var) iter.Seq[[]ir.Int] {
	return func(yield func([]ir.Int) bool) {
		values := make([]ir.Int, len(vars))
		Each(func(pick Pick) bool {
			for i, v := range vars {
				values[i] = pick(v)
			}
			return yield(values)
		})
	}
}

// Exceeds reports whether some variables have more than so many valuations.
func Exceeds(vars []*ir.Var, most int) bool {
	count := num.Of(1)
	for _, v := range vars {
		if count = count.Mul(v.Type.Values().Size()); num.Of(int64(most)).Less(count) {
			return true
		}
	}
	return false
}
