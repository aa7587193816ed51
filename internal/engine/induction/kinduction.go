package induction

// This file is the step of k-induction, as in "Checking Safety Properties Using Induction and a SAT-Solver":
// no k distinct good states lead to a bad one. Two states are required to differ only once a model has them equal.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/sat"
)

// A stepCase lives on a share of the unrolling's work, so it may lag behind the base case.
type stepCase struct {
	*problem
	machine *aig.Machine
	graph   *aig.Graph
	solver  *sat.Circuit
	states  []aig.Word  // the latches, by depth
	bad     [][]aig.Lit // by depth and property
	given   []aig.Lit   // that the steps are legal, and the states distinct
	pending []int       // the properties that are still to be tried with all these states
	credit  int64
}

// try proves the open properties that are k-inductive. They must have no violation in fewer than k steps.
func (s *stepCase) try(k int, work int64) {
	const leastWork, bonus = 2000, 200
	for s.credit += work + bonus; s.credit > leastWork && len(s.open()) > 0; {
		began := s.meter.Ticks()
		switch {
		case len(s.pending) > 0:
			s.attempt(s.pending[0])
		case len(s.states) > k:
			return
		default:
			s.lengthen()
		}
		s.credit -= s.meter.Ticks() - began + 1
	}
}

func (s *stepCase) lengthen() {
	if s.machine == nil {
		s.machine, s.graph = aig.NewMachine(s.model, s.meter), aig.NewGraph()
		s.solver = sat.NewCircuit(sat.New(s.meter), s.graph)
	}
	size, state := s.graph.Len(), make(aig.Word, len(s.machine.Latches))
	if len(s.states) == 0 {
		for i := range state {
			state[i] = s.graph.NewInput()
		}
	} else {
		before := s.at(s.states[len(s.states)-1])
		for i, latch := range s.machine.Latches {
			state[i] = before.Of(latch.Next)
		}
		s.give(before.Of(s.machine.Legal))
	}
	now, bad := s.at(state), slices.Clone(s.machine.Bad)
	for i := range bad {
		bad[i] = now.Of(bad[i])
	}
	s.meter.Charge(aig.BytesPerGate * (s.graph.Len() - size))
	s.credit -= int64(s.machine.Len())
	s.states, s.bad, s.pending = append(s.states, state), append(s.bad, bad), s.open()
}

func (s *stepCase) at(state aig.Word) *aig.Copy {
	c := s.machine.CopyTo(s.graph, func(aig.Lit) aig.Lit { return s.graph.NewInput() })
	for i, latch := range s.machine.Latches {
		c.Bind(latch.Now, state[i])
	}
	return c
}

func (s *stepCase) give(fact aig.Lit) {
	s.given = append(s.given, fact)
	s.solver.Add(s.solver.Lit(fact))
}

// attempt leaves a property pending if it runs out of credit, or has learnt that two states must differ.
func (s *stepCase) attempt(property int) {
	if !s.isOpen(property) {
		s.pending = s.pending[1:]
		return
	}
	switch s.solver.Solve(sat.Query{Assume: s.firstBadAtEnd(s.solver, property), Work: s.credit}) {
	case sat.Unsatisfiable:
		s.confirm(property)
		s.answer(property, nil)
		s.pending = s.pending[1:]
	case sat.Satisfiable:
		if !s.separateEqualStates() {
			s.pending = s.pending[1:]
		}
	}
}

func (s *stepCase) firstBadAtEnd(solver *sat.Circuit, property int) (assumed []sat.Lit) {
	for _, bad := range s.bad {
		assumed = append(assumed, solver.Lit(bad[property].Not()))
	}
	assumed[len(assumed)-1] = assumed[len(assumed)-1].Not()
	return assumed
}

// separateEqualStates reports whether the solver's model has two.
func (s *stepCase) separateEqualStates() bool {
	value, seen := s.solver.Model(), map[string]aig.Word{}
	s.credit -= int64(s.graph.Len() / 8)
	for _, state := range s.states {
		key := make([]byte, len(state))
		for i, bit := range state {
			if value(bit) {
				key[i] = 1
			}
		}
		if earlier, isRepeated := seen[string(key)]; isRepeated {
			s.give(s.graph.Equal(earlier, state).Not())
			return true
		}
		seen[string(key)] = state
	}
	return false
}

// confirm has a fresh solver prove the step again.
func (s *stepCase) confirm(property int) {
	fresh := sat.NewCircuit(sat.New(s.meter), s.graph)
	defer fresh.Release()
	for _, fact := range s.given {
		fresh.Add(fresh.Lit(fact))
	}
	if fresh.Solve(sat.Query{Assume: s.firstBadAtEnd(fresh, property)}) != sat.Unsatisfiable {
		panic("a fresh solver rejected the step of k-induction")
	}
}
