// Package automata translates path formulas into deterministic parity automata.
//
// A formula is split at its Boolean connectives. A part that is a safety or a co-safety formula, or G F or F G of one,
// needs only formula progression; any other gets Safra trees. The parts run side by side, and a Zielonka tree turns
// their Boolean combination into priorities. Edges are labelled with conditions, so no valuation is ever listed.
package automata

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// ErrTooLarge is the cause of stopping at maxStates.
var ErrTooLarge = errors.New("the automaton of a path formula has too many states")

const maxStates = 50_000

// An Automaton starts in state 0, and reads each state of a path as it leaves it.
// It accepts if the least priority that recurs is even.
type Automaton struct {
	// Edges lists each state's edges, of whose guards exactly one holds.
	Edges [][]Edge
	// Reads holds the conditions that the guards are made of.
	Reads []*ir.Expr
}

type Edge struct {
	Guard        *ir.Formula // a state formula, or nil for true
	To, Priority int
}

// Step returns the edge that is taken where holds gives the values of guards.
func (a *Automaton) Step(from int, holds func(guard *ir.Formula) bool) Edge {
	edges := a.Edges[from]
	for _, e := range edges[:len(edges)-1] {
		if holds(e.Guard) {
			return e
		}
	}
	return edges[len(edges)-1]
}

// Accepts runs the automaton on the positions below length, which then repeat from loop.
func (a *Automaton) Accepts(length, loop int, holds func(guard *ir.Formula, position int) bool) bool {
	var priorities []int
	entered := map[int]int{} // by the state at the start of the loop
	for state, position := 0, 0; ; position++ {
		if position == length {
			position = loop
		}
		if position == loop {
			if first, isKnown := entered[state]; isKnown {
				return slices.Min(priorities[first:])%2 == 0
			}
			entered[state] = len(priorities)
		}
		e := a.Step(state, func(guard *ir.Formula) bool { return holds(guard, position) })
		state, priorities = e.To, append(priorities, e.Priority)
	}
}

// Settled reports whether a state is never left and accepts all paths or none, and which.
func (a *Automaton) Settled(state int) (isSettled, accepts bool) {
	parity := a.Edges[state][0].Priority % 2
	return !slices.ContainsFunc(a.Edges[state], func(e Edge) bool { return e.To != state || e.Priority%2 != parity }), parity == 0
}

// Priorities returns those that some edge has, in increasing order.
func (a *Automaton) Priorities() (all []int) {
	for _, edges := range a.Edges {
		for _, e := range edges {
			if i, isKnown := slices.BinarySearch(all, e.Priority); !isKnown {
				all = slices.Insert(all, i, e.Priority)
			}
		}
	}
	return all
}

// Complement returns an automaton with the same states that accepts the other paths.
func (a *Automaton) Complement() *Automaton {
	other := &Automaton{Reads: a.Reads}
	for _, edges := range a.Edges {
		edges = slices.Clone(edges)
		for i := range edges {
			edges[i].Priority++
		}
		other.Edges = append(other.Edges, edges)
	}
	return other
}

// A Library translates formulas of one model. Equal formulas get the same automaton.
type Library struct {
	meter *limit.Meter
	terms *terms
	known map[*term]*Automaton
}

func NewLibrary(meter *limit.Meter) *Library {
	return &Library{meter: meter, known: map[*term]*Automaton{}}
}

func (l *Library) read(path *ir.Formula) *term {
	if l.terms == nil {
		l.terms = newTerms(l.meter)
	}
	return l.terms.read(path)
}

func (l *Library) translate(t *term) *Automaton {
	if l.known[t] == nil {
		l.known[t] = l.terms.product(t)
	}
	return l.known[t]
}

// Of returns the automaton of the paths that satisfy a formula.
func (l *Library) Of(path *ir.Formula) *Automaton { return l.translate(l.read(path)) }

// Cases splits a formula into small automata: a path satisfies it if all those of some case accept.
func (l *Library) Cases(path *ir.Formula) (cases [][]*Automaton) {
	for _, alternative := range l.read(path).operands(or) {
		var all []*Automaton
		for _, t := range alternative.operands(and) {
			all = append(all, l.translate(t))
		}
		cases = append(cases, all)
	}
	return cases
}

// A numbering gives states their numbers as they are found.
type numbering[S any] struct {
	ids    map[string]int
	states []S
}

func (n *numbering[S]) number(key string, state S) int {
	if id, isKnown := n.ids[key]; isKnown {
		return id
	}
	if n.ids == nil {
		n.ids = map[string]int{}
	}
	if len(n.states) == maxStates {
		limit.Stop(ErrTooLarge)
	}
	n.ids[key], n.states = len(n.states), append(n.states, state)
	return len(n.states) - 1
}
