package walk

// This file finds, by SAT, the values that constraints allow. Listing them would not end on wide words.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/ir"
)

// An Offer asks for the value of a choice, or for the first value of a variable.
type Offer struct {
	Var    *ir.Var
	puzzle *puzzle
	dice   *dice
	known  func(*ir.Var) (ir.Int, bool) // the state, and the answers so far
}

// Allows reports whether the step can be completed with a value, given the answers so far.
func (o Offer) Allows(value ir.Int) bool {
	bits := o.puzzle.spell(o.Var, value)
	return o.Var.Type.Values().Has(value) && (bits == nil || o.puzzle.isSolvable(bits...))
}

// Next returns the value that a variable of m will have after the step, if this answer and the earlier ones decide it.
func (o Offer) Next(m *ir.Model, answer ir.Int) func(*ir.Var) (value ir.Int, isDecided bool) {
	ev, state := ir.NewEvaluator(m), make(ir.Valuation, len(m.Vars))
	for i, v := range m.Vars {
		state[i], _ = o.known(v)
	}
	return func(v *ir.Var) (ir.Int, bool) {
		isDecided := true
		ev.Enter(state, func(choice *ir.Var) ir.Int {
			if choice == o.Var {
				return answer
			}
			value, isKnown := o.known(choice)
			if isDecided = isDecided && isKnown; !isKnown {
				return choice.Type.Zero()
			}
			return value
		})
		value := ev.Value(v.Next)
		return value, isDecided
	}
}

// Random returns a value that the offer allows.
func (o Offer) Random() ir.Int {
	var wish ir.Int
	for range guesses {
		if wish = o.dice.roll(o.Var); o.Allows(wish) {
			return wish
		}
	}
	// Keep as many bits of the last guess as will do.
	bits := o.puzzle.spell(o.Var, wish)
	isKept := make([]bool, len(bits))
	for i := range bits {
		if isKept[i] = o.puzzle.isSolvable(bits[:i+1]...); !isKept[i] {
			bits[i] = bits[i].Not()
		}
	}
	return aig.Decode(o.Var, func(i int) bool { return wish.Bit(i) == isKept[i] })
}

// conditions bind the variables that are not known.
type conditions struct {
	holding, failing []*ir.Expr
	known            func(*ir.Var) (ir.Int, bool)
}

// A puzzle is some conditions in a solver, with the answers so far.
type puzzle struct {
	solver *sat.Circuit
	bits   map[*ir.Var][]sat.Lit // of the open variables that the conditions read
}

func pose(c conditions, meter *limit.Meter) *puzzle {
	b, all := aig.NewBlaster(meter), aig.True
	var open []*ir.Var
	b.Enter(func(v *ir.Var) aig.Word {
		value, isKnown := c.known(v)
		if !isKnown {
			open = append(open, v)
			return b.Inputs(v)
		}
		width, _ := v.Type.Values().Bits()
		word := make(aig.Word, width)
		for i := range word {
			if value.Bit(i) {
				word[i] = aig.True
			}
		}
		return word
	})
	for _, e := range c.holding {
		all = b.And(all, b.Condition(e))
	}
	for _, e := range c.failing {
		all = b.And(all, b.Condition(e).Not())
	}
	for _, v := range open {
		all = b.And(all, b.InType(v))
	}
	p := &puzzle{sat.NewCircuit(sat.New(meter), b.Graph), map[*ir.Var][]sat.Lit{}}
	p.solver.Add(p.solver.Lit(all))
	for _, v := range open {
		var bits []sat.Lit
		for _, bit := range b.Inputs(v) {
			bits = append(bits, p.solver.Lit(bit))
		}
		p.bits[v] = bits
	}
	return p
}

// spell returns the literals that give a variable a value, or nil if the conditions do not read it.
func (p *puzzle) spell(v *ir.Var, value ir.Int) []sat.Lit {
	bits := slices.Clone(p.bits[v])
	for i, bit := range bits {
		if !value.Bit(i) {
			bits[i] = bit.Not()
		}
	}
	return bits
}

func (p *puzzle) isSolvable(assumed ...sat.Lit) bool {
	return p.solver.Solve(sat.Query{Assume: assumed}) == sat.Satisfiable
}

func (p *puzzle) fix(v *ir.Var, value ir.Int) {
	for _, bit := range p.spell(v, value) {
		p.solver.Add(bit)
	}
}
