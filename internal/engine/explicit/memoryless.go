package explicit

// This file looks for an equilibrium among strategies that see only the present state, as do the deviations.
// It tries joint moves only for the states that the run, or some deviation, gets to.

import (
	"math"
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// OpenMemoryless returns a space whose equilibria are memoryless. The model must have all its variables, since strategies see them.
func OpenMemoryless(m *ir.Model, meter *limit.Meter) engine.Space {
	g := open(m, math.MaxInt64, meter)
	g.isMemoryless = true
	return g
}

type profileSearch struct {
	*graph
	claim   *automata.Automaton
	goals   []*automata.Automaton
	profile []*jointMove // by state; nil where it is still open
}

func (g *graph) memorylessEquilibrium(nash *ir.Formula) *ir.Trace {
	x := &profileSearch{graph: g, claim: g.automata.Of(nash.Args()[0]), profile: make([]*jointMove, len(g.packed))}
	for _, goal := range nash.Args()[1:] {
		x.goals = append(x.goals, g.automata.Of(goal))
	}
	if !x.fill() {
		return nil
	}
	states, loop, _ := x.run()
	run := &ir.Trace{Lasso: true, Loop: loop, Equilibrium: &ir.Equilibrium{Formula: nash, Memoryless: true}}
	for _, id := range states {
		run.States, run.Choices = append(run.States, g.unpack(id)), append(run.Choices, x.profile[id].choices)
	}
	run.States = append(run.States, run.States[loop])
	advice := &ir.Solution{Move: func(_ int, state ir.Valuation) ir.Valuation { return x.profile[g.idOf(state)].choices }}
	run.Equilibrium.Punishments = slices.Repeat([]*ir.Solution{advice}, len(x.goals))
	return run
}

// run follows the profile until it repeats, or gets to a state where it is open.
func (x *profileSearch) run() (states []stateID, loop int, open stateID) {
	for id := stateID(0); ; id = x.profile[id].to {
		if loop = slices.Index(states, id); loop >= 0 {
			return states, loop, noState
		}
		if states = append(states, id); x.profile[id] == nil {
			return states, 0, id
		}
	}
}

func (x *profileSearch) accepts(a *automata.Automaton, states []stateID, loop int) bool {
	return a.Accepts(len(states), loop, func(guard *ir.Formula, position int) bool { return x.label(guard)[states[position]] })
}

// fill reports whether the profile can be made an equilibrium, and if so does.
func (x *profileSearch) fill() bool {
	x.try()
	states, loop, open := x.run()
	if open == noState {
		if !x.accepts(x.claim, states, loop) {
			return false
		}
		for i, goal := range x.goals {
			if !x.accepts(goal, states, loop) && x.gains(i, []stateID{0}, &open) {
				return false
			}
		}
	}
	if open == noState {
		return true
	}
	for i := range x.jointMoves[open] {
		if x.profile[open] = &x.jointMoves[open][i]; x.fill() {
			return true
		}
	}
	x.profile[open] = nil
	return false
}

// gains reports whether a player can go on from a path to meet its goal. It notes the first open state that it gets to.
func (x *profileSearch) gains(player int, path []stateID, open *stateID) bool {
	x.try()
	at := path[len(path)-1]
	if x.profile[at] == nil {
		if *open == noState {
			*open = at
		}
		return false
	}
	return slices.ContainsFunc(x.jointMoves[at], func(move jointMove) bool {
		if move.others[player] != x.profile[at].others[player] {
			return false
		}
		if loop := slices.Index(path, move.to); loop >= 0 {
			return x.accepts(x.goals[player], path, loop)
		}
		return x.gains(player, append(path, move.to), open)
	})
}
