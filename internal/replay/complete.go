package replay

// This file finds, by SAT, what a tool does not print: the choices, and the values that do not matter to it.

import (
	"fmt"
	"slices"
	"sort"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/ir"
)

// complete returns a first state, and choices with which the model goes through the claimed states.
func complete(m *ir.Model, claims []claim, meter *limit.Meter) (first ir.Valuation, choices []ir.Valuation, err error) {
	b := aig.NewBlaster(meter)
	anyValues := func(vars []*ir.Var) (words []aig.Word) {
		for _, v := range vars {
			words = append(words, b.AnyValue(v))
		}
		return words
	}
	start := anyValues(m.Vars)
	for i, v := range m.Vars {
		if v.Init != nil {
			start[i] = b.Bits(v.Init, len(start[i]))
		}
	}
	b.Enter(func(v *ir.Var) aig.Word { return start[v.Index()] })
	state, fits := slices.Clone(start), b.Condition(m.Init)
	var inputs [][]aig.Word
	var fitsUpTo []aig.Lit
	for _, claimed := range claims {
		if len(fitsUpTo) > 0 {
			from, chosen := slices.Clone(state), anyValues(m.Choices)
			b.Enter(func(v *ir.Var) aig.Word {
				if v.IsChoice() {
					return chosen[v.Index()]
				}
				return from[v.Index()]
			})
			inputs, fits = append(inputs, chosen), b.And(fits, b.Condition(m.Legal))
			for _, agent := range m.Agents {
				fits = b.And(fits, b.Condition(agent.Legal))
			}
			for i, v := range m.Vars {
				state[i] = b.Bits(v.Next, len(from[i]))
			}
		}
		for i, v := range m.Vars {
			if value, isGiven := claimed[v.FullName()]; isGiven {
				// Constants keep the circuit of the next step small.
				state[i] = slices.Clone(state[i])
				for place, bit := range state[i] {
					if state[i][place] = aig.True; !value.Bit(place) {
						state[i][place], bit = aig.False, bit.Not()
					}
					fits = b.And(fits, bit)
				}
			}
		}
		fitsUpTo = append(fitsUpTo, fits)
	}
	solver := sat.NewCircuit(sat.New(meter), b.Graph)
	misfits := func(i int) bool {
		return solver.Solve(sat.Query{Assume: []sat.Lit{solver.Lit(fitsUpTo[i])}}) != sat.Satisfiable
	}
	if misfits(len(claims) - 1) {
		return nil, nil, fmt.Errorf("state %d: no run of the model comes to it", sort.Search(len(claims), misfits)+1)
	}
	holds := solver.Model()
	decode := func(vars []*ir.Var, words []aig.Word) (values ir.Valuation) {
		for i, v := range vars {
			values = append(values, aig.Decode(v, func(place int) bool { return holds(words[i][place]) }))
		}
		return values
	}
	for _, chosen := range inputs {
		choices = append(choices, decode(m.Choices, chosen))
	}
	return decode(m.Vars, start), choices, nil
}
