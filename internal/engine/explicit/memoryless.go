package explicit

// This file looks for an equilibrium among strategies that see only the present state, as do the deviations.
// It tries joint moves only for the states that the run, or some deviation, gets to.

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/solved"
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
	if x.fill() != nil {
		return nil
	}
	states, loop, _ := x.run()
	run := &ir.Trace{Lasso: true, Loop: loop}
	for _, id := range states {
		run.States, run.Choices = append(run.States, g.unpack(id)), append(run.Choices, x.profile[id].choices)
	}
	run.States = append(run.States, run.States[loop])
	advice := &solved.Game{Move: func(_ int, state ir.Valuation) ir.Valuation {
		id := g.idOf(state)
		return cmp.Or(x.profile[id], &g.jointMoves[id][0]).choices // where it is open, any move will do
	}}
	run.Strategies = &solved.Equilibrium{Formula: nash, Memoryless: true, Punishments: slices.Repeat([]*solved.Game{advice}, len(x.goals))}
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

// settled runs an automaton on the start of a path, and reports whether the rest matters no more.
func (x *profileSearch) settled(a *automata.Automaton, states []stateID) (isSettled, accepts bool) {
	memory := 0
	for _, id := range states {
		memory = a.Step(memory, func(guard *ir.Formula) bool { return x.label(guard)[id] }).To
	}
	return a.Settled(memory)
}

// fill makes the profile an equilibrium and returns nil, or else returns the states whose moves rule that out.
// Other moves are tried only in those.
func (x *profileSearch) fill() (culprits []stateID) {
	x.try()
	states, loop, open := x.run()
	isWhole := open == noState
	fails := func(a *automata.Automaton) bool {
		if isWhole {
			return !x.accepts(a, states, loop)
		}
		isSettled, accepts := x.settled(a, states)
		return isSettled && !accepts
	}
	if fails(x.claim) {
		return states
	}
	for i, goal := range x.goals {
		if !fails(goal) {
			continue
		}
		if path := x.gain(i, []stateID{0}, &open); path != nil {
			return slices.Concat(states, path)
		}
	}
	if open == noState {
		return nil
	}
	defer func() {
		if culprits != nil {
			x.profile[open] = nil
		}
	}()
	for i := range x.jointMoves[open] {
		x.profile[open] = &x.jointMoves[open][i]
		found := x.fill()
		if !slices.Contains(found, open) {
			return found
		}
		culprits = append(culprits, found...)
		slices.Sort(culprits)
		culprits = slices.Compact(culprits)
	}
	return culprits
}

// gain returns a path on which a player goes on to meet its goal, or nil. It notes the first open state that it gets to.
func (x *profileSearch) gain(player int, path []stateID, open *stateID) []stateID {
	x.try()
	at := path[len(path)-1]
	if isSettled, accepts := x.settled(x.goals[player], path); isSettled && accepts {
		return path
	} else if isSettled {
		return nil
	}
	if x.profile[at] == nil {
		if *open == noState {
			*open = at
		}
		return nil
	}
	for _, move := range x.jointMoves[at] {
		if move.others[player] != x.profile[at].others[player] {
			continue
		}
		if loop := slices.Index(path, move.to); loop < 0 {
			if longer := x.gain(player, append(path, move.to), open); longer != nil {
				return longer
			}
		} else if x.accepts(x.goals[player], path, loop) {
			return path
		}
	}
	return nil
}
