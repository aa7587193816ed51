package explicit

// This file looks for an equilibrium: a run on which each player either meets its goal, or makes only secure moves.
// A joint move is secure for a player if the others can make its goal fail after any change of its own part.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/parity"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

type jointMove struct {
	choices ir.Valuation
	to      stateID
	// others numbers, for each player, what all the rest do. Moves that differ only in its part have the same number.
	others []int
}

func (g *graph) listJointMoves() {
	g.complete()
	for id := stateID(len(g.jointMoves)); int(id) < len(g.packed); id++ {
		var moves []jointMove
		numbers := map[string]int{}
		g.search.Steps(g.unpack(id), nil, func(next ir.Valuation) bool {
			g.meter.Charge(100 + 16*len(g.model.Choices) + 8*len(g.model.Agents))
			move := jointMove{to: g.idOf(next)}
			for _, v := range g.model.Choices {
				move.choices = append(move.choices, g.search.Choice(v))
			}
			for i, player := range g.model.Agents {
				key := string(rune(i)) + string(g.pack(g.without(player, move.choices)))
				if _, isKnown := numbers[key]; !isKnown {
					numbers[key] = len(numbers)
				}
				move.others = append(move.others, numbers[key])
			}
			moves = append(moves, move)
			return true
		})
		g.jointMoves = append(g.jointMoves, moves)
	}
}

func (g *graph) without(player *ir.Agent, choices ir.Valuation) (rest ir.Valuation) {
	for i, v := range g.model.Choices {
		if v.Owner != player {
			rest = append(rest, choices[i])
		}
	}
	return rest
}

// players is a set of them, by their places.
type players = uint64

// A place is a state, with those of the automata: first the goals, and then the claim's.
type place struct {
	state      stateID
	memories   []int
	priorities []int
	exits      []exit
}

type exit struct {
	to, move int
	secure   players
}

type runSearch struct {
	*graph
	automata    []*automata.Automaton
	punishments []*parity.Solution[[]bool]
	places      []place
}

func (g *graph) Equilibrium(nash *ir.Formula) *ir.Trace {
	if run, isKnown := g.equilibria[nash]; isKnown {
		return run
	}
	if len(nash.Agents()) > 64 {
		limit.Stop(ErrTooMany)
	}
	if g.listJointMoves(); g.isMemoryless {
		g.equilibria[nash] = g.memorylessEquilibrium(nash)
		return g.equilibria[nash]
	}
	var goals []*automata.Automaton
	var punishments []*parity.Solution[[]bool]
	found := &solved.Equilibrium{Formula: nash}
	for i, player := range nash.Agents() {
		goals = append(goals, g.automata.Of(nash.Args()[1+i]))
		punishments = append(punishments, g.solve(parityGame{g.teamOf(logic.Others(g.model, player)), goals[i], true}))
		found.Punishments = append(found.Punishments, punishments[i].Advice())
	}
	var run *ir.Trace
	for _, claim := range g.automata.Cases(nash.Args()[0]) {
		x := &runSearch{graph: g, automata: slices.Concat(goals, claim), punishments: punishments}
		x.listPlaces()
		if run = x.decide(0, 0); run != nil {
			run.Strategies = found
			break
		}
	}
	g.equilibria[nash] = run
	return run
}

func (x *runSearch) listPlaces() {
	ids := map[string]int{}
	add := func(state stateID, memories []int) int {
		key := fmt.Sprint(state, memories)
		if _, isKnown := ids[key]; !isKnown {
			ids[key], x.places = len(x.places), append(x.places, place{state: state, memories: memories})
		}
		return ids[key]
	}
	add(0, make([]int, len(x.automata)))
	for id := 0; id < len(x.places); id++ {
		p, later := x.places[id], make([]int, len(x.automata))
		for i, a := range x.automata {
			e := a.Step(p.memories[i], func(guard *ir.Formula) bool { return x.label(guard)[p.state] })
			later[i], p.priorities = e.To, append(p.priorities, e.Priority)
		}
		moves, escapes := x.jointMoves[p.state], map[int]bool{}
		x.meter.Charge(200 + 24*len(later) + 24*len(moves))
		for _, move := range moves {
			for i, punishment := range x.punishments {
				escapes[move.others[i]] = escapes[move.others[i]] || !punishment.Won[later[i]][move.to]
			}
		}
		for m, move := range moves {
			x.try()
			e := exit{to: add(move.to, later), move: m}
			for i, others := range move.others {
				if !escapes[others] {
					e.secure |= 1 << i
				}
			}
			p.exits = append(p.exits, e)
		}
		x.places[id] = p
	}
}

// decide extends a choice of losers among the first players, of whom the others must win.
func (x *runSearch) decide(decided int, losers players) *ir.Trace {
	var required []int
	for i := range x.automata {
		if i >= len(x.punishments) || i < decided && losers>>i&1 == 0 {
			required = append(required, i)
		}
	}
	w := walk{x, losers, required}
	cycle := w.acceptedCycle(slices.Sorted(maps.Keys(w.reach(0, nil))))
	switch {
	case cycle == nil:
		return nil
	case decided == len(x.punishments):
		return w.lasso(cycle)
	}
	if run := x.decide(decided+1, losers); run != nil {
		return run
	}
	return x.decide(decided+1, losers|1<<decided)
}

// A walk takes only moves that are secure for some losers, and must be accepted by some automata.
type walk struct {
	*runSearch
	losers   players
	required []int
}

func (w walk) allows(e exit) bool { return e.secure&w.losers == w.losers }

// An arrival says how a place was first reached.
type arrival struct{ from, move int }

// reach searches breadth first among some places, or all if that is nil. It returns those one step away or more.
func (w walk) reach(from int, among map[int]bool) map[int]arrival {
	arrivals := map[int]arrival{}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		w.meter.Tick()
		w.spend(1 + len(w.places[queue[0]].exits)/16)
		for _, e := range w.places[queue[0]].exits {
			if _, isKnown := arrivals[e.to]; !isKnown && w.allows(e) && (among == nil || among[e.to]) {
				arrivals[e.to], queue = arrival{queue[0], e.move}, append(queue, e.to)
			}
		}
	}
	return arrivals
}

// components returns the strongly connected components among some places that have a cycle, by Tarjan's algorithm.
func (w walk) components(among []int) (found [][]int) {
	const unseen, finished = -1, 1 << 60
	low := map[int]int{}
	for _, p := range among {
		low[p] = unseen
	}
	var open []int
	var visit func(p int)
	visit = func(p int) {
		w.try()
		depth, loops := len(open), false
		low[p], open = depth, append(open, p)
		for _, e := range w.places[p].exits {
			if state, isAmong := low[e.to]; isAmong && w.allows(e) {
				if state == unseen {
					visit(e.to)
				}
				low[p], loops = min(low[p], low[e.to]), loops || e.to == p
			}
		}
		if low[p] < depth {
			return
		}
		if loops || len(open) > depth+1 {
			found = append(found, slices.Clone(open[depth:]))
		}
		for _, member := range open[depth:] {
			low[member] = finished
		}
		open = open[:depth]
	}
	for _, p := range among {
		if low[p] == unseen {
			visit(p)
		}
	}
	return found
}

func (w walk) least(places []int, automaton int) int {
	return slices.MinFunc(places, func(p, q int) int { return w.places[p].priorities[automaton] - w.places[q].priorities[automaton] })
}

// acceptedCycle returns a strongly connected set of places in which the least priority of each required automaton is even.
func (w walk) acceptedCycle(among []int) []int {
	for _, component := range w.components(among) {
		kept := slices.Clone(component)
		for _, i := range w.required {
			if least := w.places[w.least(component, i)].priorities[i]; least%2 == 1 {
				kept = slices.DeleteFunc(kept, func(p int) bool { return w.places[p].priorities[i] == least })
			}
		}
		if len(kept) == len(component) {
			return component
		}
		if cycle := w.acceptedCycle(kept); cycle != nil {
			return cycle
		}
	}
	return nil
}

func (w walk) lasso(cycle []int) *ir.Trace {
	defer w.unbudgeted()()
	run, at := &ir.Trace{States: []ir.Valuation{w.unpack(0)}, Lasso: true}, 0
	goTo := func(goal int, among map[int]bool) {
		arrivals, steps := w.reach(at, among), []jointMove(nil)
		for p := goal; p != at || steps == nil; p = arrivals[p].from {
			steps = append(steps, w.jointMoves[w.places[arrivals[p].from].state][arrivals[p].move])
		}
		for _, move := range slices.Backward(steps) {
			run.States, run.Choices = append(run.States, w.unpack(move.to)), append(run.Choices, move.choices)
		}
		at = goal
	}
	first, inside := slices.Min(cycle), map[int]bool{}
	if first != at {
		goTo(first, nil)
	}
	run.Loop = len(run.Choices)
	for _, p := range cycle {
		inside[p] = true
	}
	for _, i := range w.required {
		if goal := w.least(cycle, i); w.places[goal].priorities[i] < min(w.places[at].priorities[i], w.places[first].priorities[i]) {
			goTo(goal, inside)
		}
	}
	if at != first || len(run.Choices) == run.Loop {
		goTo(first, inside)
	}
	return run
}
