package symbolic

// This file turns each edge of the control graph into circuits, for just the variables that it writes.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

type transition struct {
	guard   aig.Lit // with the types of the choices
	writes  []bitWrite
	written bdd.Ref // a cube
	// An input is a write of choices that nothing else reads. It is kept out of the clusters,
	// so a set of successors is rid of it before the rest of the relation meets that set.
	inputs     []bitWrite
	inputTypes aig.Lit

	parts      []bdd.Ref // of the clusters, if another order may let them be joined better
	order      int       // how many orders there had been when they were joined
	clusters   []bdd.Ref // right on all reachable states, with the moves of a game still in them; nil if that was too costly so far
	relation   *relation // of the clusters
	exact      account   // of building relations for single sets of states, and of the attempts at an exact one
	whole      account   // of its images, and of the attempts at one cluster
	images     int64     // in that account
	isConfined bool      // an attempt on the reachable states has finished
}

type bitWrite struct {
	bit   bdd.Var
	value aig.Lit
}

func values(writes []bitWrite) []aig.Lit {
	circuits := make([]aig.Lit, len(writes))
	for i, w := range writes {
		circuits[i] = w.value
	}
	return circuits
}

func (s *space) transition(e *control.Edge) *transition {
	if t := s.transitions[e.Index]; t != nil {
		return t
	}
	t := &transition{guard: s.circuits.Condition(e.Guard), inputTypes: aig.True}
	reads, readers := make([][]*ir.Var, len(e.Updates)), map[*ir.Var]int{}
	for _, v := range ir.Support(e.Guard) {
		readers[v]++
	}
	for i, u := range e.Updates {
		reads[i] = ir.Support(u.Value)
		for _, v := range reads[i] {
			readers[v]++
		}
	}
	var written []bdd.Var
	read := []*ir.Expr{e.Guard}
	for i, u := range e.Updates {
		list := &t.writes
		if len(reads[i]) == 1 && reads[i][0].IsChoice() && readers[reads[i][0]] == 1 && width(u.Var) <= narrowWidth*2 {
			list, t.inputTypes = &t.inputs, s.circuits.And(t.inputTypes, s.circuits.InType(reads[i][0]))
		} else {
			read = append(read, u.Value)
		}
		for i, value := range s.circuits.Bits(u.Value, width(u.Var)) {
			*list, written = append(*list, bitWrite{s.bits[u.Var][i], value}), append(written, s.bits[u.Var][i])
		}
	}
	for _, v := range ir.Support(read...) {
		if v.IsChoice() {
			t.guard = s.circuits.And(t.guard, s.circuits.InType(v))
		}
	}
	t.written = s.dd.Cube(written)
	s.transitions[e.Index] = t
	return t
}

func (t *transition) firstBudget() int64 { return firstBudget + 200*int64(len(t.writes)) }

func (t *transition) appendRefs(refs []bdd.Ref) []bdd.Ref {
	if refs = append(append(append(refs, t.written), t.parts...), t.clusters...); t.relation != nil {
		refs = t.relation.appendRefs(refs)
	}
	return refs
}

// choices returns the choices with which a transition leads from one state to another, within some more constraints.
func (s *space) choices(t *transition, allowed []bdd.Ref, from, to bdd.Assignment) ir.Valuation {
	state, legal := s.dd.Minterm(s.stateBits, from), s.circuits.And(t.guard, t.inputTypes)
	fitting := s.build(state, legal)[0]
	for _, constraint := range allowed {
		fitting = s.dd.And(fitting, s.dd.Constrain(constraint, state))
	}
	writes := slices.Concat(t.writes, t.inputs)
	for i, value := range s.build(s.dd.And(state, fitting), values(writes)...) {
		if !to[writes[i].bit] {
			value = value.Not()
		}
		fitting = s.dd.And(fitting, value)
	}
	return s.pickChoices(fitting)
}

func (s *space) pickChoices(among bdd.Ref) ir.Valuation {
	picked := s.pick(among)
	choices := make(ir.Valuation, len(s.model.Choices))
	for i, v := range s.model.Choices {
		if choices[i] = s.decode(v, picked); !v.Type.Values().Has(choices[i]) {
			choices[i] = v.Type.Zero() // the edge does not read it
		}
	}
	return choices
}
