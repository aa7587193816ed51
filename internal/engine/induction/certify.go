package induction

import (
	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
)

// certify panics unless some lemmas hold at first, are kept by every step, and exclude the bad states of some properties.
// It asks a fresh solver, with none of the shortcuts by which the lemmas were found.
func certify(machine *aig.Machine, invariant []lemma, properties []int, meter *limit.Meter) {
	solver := sat.NewCircuit(sat.New(meter), machine.Graph)
	defer solver.Release()
	refute := func(what string, gates ...aig.Lit) {
		var q sat.Query
		for _, gate := range gates {
			q.Assume = append(q.Assume, solver.Lit(gate))
		}
		if solver.Solve(q) != sat.Unsatisfiable {
			panic("a fresh solver found that the invariant of PDR " + what)
		}
	}
	first, next := map[aig.Lit]aig.Lit{}, map[aig.Lit]aig.Lit{}
	for _, latch := range machine.Latches {
		first[latch.Now], first[latch.Now.Not()] = latch.Init, latch.Init.Not()
		next[latch.Now], next[latch.Now.Not()] = latch.Next, latch.Next.Not()
	}
	at := func(moment map[aig.Lit]aig.Lit, l lemma) (gates []aig.Lit) {
		for _, literal := range l.cube {
			gates = append(gates, moment[literal])
		}
		return gates
	}
	for _, l := range invariant {
		refute("misses an initial state", at(first, l)...)
	}
	for _, l := range invariant {
		var clause []sat.Lit
		for _, literal := range l.cube {
			clause = append(clause, solver.Lit(literal.Not()))
		}
		solver.Add(clause...)
	}
	for _, i := range properties {
		refute("has a bad state", machine.Bad[i])
	}
	for _, l := range invariant {
		refute("is not kept by a step", append(at(next, l), machine.Legal)...)
	}
}
