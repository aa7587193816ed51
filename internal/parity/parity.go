// Package parity solves the game of a coalition for an automaton, by Zielonka's algorithm, over any kind of sets of states.
package parity

import (
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// An Arena is the reachable states of a model, as one coalition sees them. It never changes a set.
type Arena[S any] interface {
	// Where returns the states that satisfy a guard. Nil is true.
	Where(guard *ir.Formula) S
	And(a, b S) S
	Or(a, b S) S
	Minus(a, b S) S
	Equal(a, b S) bool
	Has(states S, state ir.Valuation) bool
	// Force returns the states in which a move of the coalition has successors, and all of them in target.
	Force(target S) S
}

// A Region is a set of states for each state of the automaton, which is the players' memory.
type Region[S any] []S

// A Plan says that from some nodes, their winner must get to others in one step.
type Plan[S any] struct{ From, To Region[S] }

// A Solution has a plan for each node. Whoever follows the plans from a node that is theirs wins.
type Solution[S any] struct {
	Arena     Arena[S]
	Automaton *automata.Automaton
	Won       Region[S] // by the coalition
	Plans     []Plan[S]
}

// The sides, by the parity of the priorities that they want.
const coalition, opponents = 0, 1

type solver[S any] struct {
	Arena[S]
	edges      [][]automata.Edge
	all, none  Region[S]
	priorities []int
	nodes      map[int]Region[S] // by priority
	// The last target, and what can be forced into it.
	targets, forced Region[S]
}

// Solve finds where the coalition can make the automaton accept. It loses a play in which it cannot move.
func Solve[S any](arena Arena[S], a *automata.Automaton) *Solution[S] {
	everywhere := arena.Where(nil)
	s := &solver[S]{Arena: arena, edges: a.Edges, priorities: a.Priorities(), nodes: map[int]Region[S]{}}
	s.all, s.none = slices.Repeat([]S{everywhere}, len(a.Edges)), slices.Repeat([]S{arena.Minus(everywhere, everywhere)}, len(a.Edges))
	s.targets, s.forced = slices.Clone(s.none), slices.Clone(s.none)
	for _, priority := range s.priorities {
		s.nodes[priority] = slices.Clone(s.none)
	}
	for memory, edges := range a.Edges {
		for _, e := range edges {
			s.nodes[e.Priority][memory] = s.Or(s.nodes[e.Priority][memory], s.Where(e.Guard))
		}
	}
	stuck, plans := s.attract(opponents, s.none, s.all, s.none)
	won, rest := s.solve(s.each(s.Minus, s.all, stuck), [2]Region[S]{s.none, stuck})
	return &Solution[S]{arena, a, won[coalition], slices.Concat(plans, rest[coalition], rest[opponents])}
}

func (s *solver[S]) each(op func(a, b S) S, a, b Region[S]) Region[S] {
	result := make(Region[S], len(a))
	for i := range result {
		result[i] = op(a[i], b[i])
	}
	return result
}

func (s *solver[S]) isEmpty(r Region[S]) bool { return slices.EqualFunc(r, s.none, s.Equal) }

// force returns those of some nodes from which a side gets into a region in one step.
func (s *solver[S]) force(side int, among, target Region[S]) Region[S] {
	if side == opponents {
		return s.each(s.Minus, among, s.force(coalition, among, s.each(s.Minus, s.all, target)))
	}
	result := slices.Clone(s.none)
	for memory, edges := range s.edges {
		if s.Equal(among[memory], s.none[0]) {
			continue
		}
		for _, e := range edges {
			if !s.Equal(s.targets[e.To], target[e.To]) {
				s.targets[e.To], s.forced[e.To] = target[e.To], s.Force(target[e.To])
			}
			result[memory] = s.Or(result[memory], s.And(s.Where(e.Guard), s.forced[e.To]))
		}
	}
	return s.each(s.And, among, result)
}

// attract returns the nodes of a game from which a side gets to a target, or to what it has won outside the game.
func (s *solver[S]) attract(side int, target, game, outside Region[S]) (_ Region[S], plans []Plan[S]) {
	for {
		goal := s.each(s.Or, target, outside)
		ring := s.force(side, s.each(s.Minus, game, target), goal)
		if s.isEmpty(ring) {
			return target, plans
		}
		target, plans = s.each(s.Or, target, ring), append(plans, Plan[S]{ring, goal})
	}
}

// solve takes a game that neither side can force its way out of, into what it has outside.
func (s *solver[S]) solve(game Region[S], outside [2]Region[S]) (won [2]Region[S], plans [2][]Plan[S]) {
	won = [2]Region[S]{s.none, s.none}
	for !s.isEmpty(game) {
		least := s.priorities[slices.IndexFunc(s.priorities, func(p int) bool { return !s.isEmpty(s.each(s.And, game, s.nodes[p])) })]
		side, other, top := least%2, 1-least%2, s.each(s.And, game, s.nodes[least])
		toTop, approach := s.attract(side, top, game, outside[side])
		around := outside
		around[side] = s.each(s.Or, outside[side], toTop)
		inner, innerPlans := s.solve(s.each(s.Minus, game, toTop), around)
		if s.isEmpty(inner[other]) {
			won[side] = s.each(s.Or, won[side], game)
			plans[side] = slices.Concat(plans[side], innerPlans[side], approach, []Plan[S]{{top, s.each(s.Or, game, outside[side])}})
			break
		}
		lost, approach := s.attract(other, inner[other], game, outside[other])
		won[other], plans[other] = s.each(s.Or, won[other], lost), slices.Concat(plans[other], innerPlans[other], approach)
		game, outside[other] = s.each(s.Minus, game, lost), s.each(s.Or, outside[other], lost)
	}
	return won, plans
}

// Update returns the memory after a state has been left.
func (s *Solution[S]) Update(memory int, state ir.Valuation) int {
	return s.Automaton.Step(memory, func(guard *ir.Formula) bool { return s.Arena.Has(s.Arena.Where(guard), state) }).To
}

// Target returns the states that the winner of a node must get to next.
func (s *Solution[S]) Target(memory int, state ir.Valuation) S {
	i := slices.IndexFunc(s.Plans, func(p Plan[S]) bool { return s.Arena.Has(p.From[memory], state) })
	return s.Plans[i].To[s.Update(memory, state)]
}

// Advice gives the solution in the form that evidence is read from.
func (s *Solution[S]) Advice() *solved.Game {
	return &solved.Game{Update: s.Update, Allows: func(memory int, state ir.Valuation) func(ir.Valuation) bool {
		target := s.Target(memory, state)
		return func(next ir.Valuation) bool { return s.Arena.Has(target, next) }
	}}
}
