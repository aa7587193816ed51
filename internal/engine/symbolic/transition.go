package symbolic

// This file computes images. Each edge of the control graph has its own relation, over just the variables that it writes.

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
	clusters   []bdd.Ref // right on all reachable states, with all moves still in them; nil if that was too costly so far
	relation   *relation // of the clusters
	exact      account   // of building relations for single sets of states, and of the attempts at an exact one
	whole      account   // of images in stages, and of the attempts at one cluster
	isConfined bool      // an attempt on the reachable states has finished
	images     int64     // in stages
}

// An account weighs what doing without something has cost against the attempts to build it.
type account struct{ spent, budget int64 }

// attempt runs build within a growing budget, whenever doing without has cost several times the last attempt.
func (a *account) attempt(dd *bdd.Manager, least int64, build func()) {
	if a.left() <= 0 {
		a.budget = max(least, a.spent/2)
		dd.Within(a.budget, build)
	}
}

func (a *account) left() int64 { return 6*a.budget - a.spent }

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

// relationOn returns a relation for an edge that is right on some reachable states.
func (s *space) relationOn(e *control.Edge, states bdd.Ref) *relation {
	t := s.transition(e)
	if t.relation != nil && (t.parts == nil || t.order == s.sifting.orders) {
		return t.relation
	}
	if t.parts == nil && !s.options.NeverExact {
		t.exact.attempt(s.dd, t.firstBudget(), func() { t.parts = s.parts(t, bdd.True) })
	}
	if t.parts == nil && s.universe != nil {
		t.parts = s.parts(t, s.universe[e.From.Index])
	}
	if t.parts == nil {
		before := s.dd.Work()
		r := s.relate(t, states, nil)
		t.exact.spent += s.dd.Work() - before
		return r
	}
	s.adopt(t, s.cluster(t.parts))
	return t.relation
}

func (s *space) adopt(t *transition, clusters []bdd.Ref) {
	if t.relation, t.clusters, t.order = s.schedule(t, clusters, nil), clusters, s.sifting.orders; len(clusters) == 1 {
		t.parts = nil
	}
}

func (t *transition) firstBudget() int64 { return firstBudget + 200*int64(len(t.writes)) }

func (t *transition) appendRefs(refs []bdd.Ref) []bdd.Ref {
	if refs = append(append(append(refs, t.written), t.parts...), t.clusters...); t.relation != nil {
		refs = t.relation.appendRefs(refs)
	}
	return refs
}

// apply takes an image with the relation that current gives for an edge. As images in stages grow costly, it tries
// to make one cluster of them all, on the reachable states if those are known. Few states have few steps.
func (s *space) apply(e *control.Edge, current func() *relation, image func(*transition, *relation) bdd.Ref) (result bdd.Ref) {
	for t := s.transition(e); ; {
		r := current()
		if t.clusters == nil || len(t.clusters) == 1 && (t.isConfined || s.universe == nil) {
			return image(t, r)
		}
		t.whole.budget = max(t.whole.budget, firstBudget)
		before, mark := s.dd.Work(), s.dd.Mark()
		finished := s.dd.Within(t.whole.left(), func() { result = image(t, r) })
		if t.whole.spent += s.dd.Work() - before; finished {
			t.images++
			return result
		}
		s.dd.Release(mark)
		t.whole.attempt(s.dd, firstBudget, func() {
			care := bdd.True
			if s.universe != nil {
				care = s.universe[e.From.Index]
			}
			whole := s.conjoin(care, t.clusters)
			most := t.whole.spent / (t.images + 1)
			if t.isConfined = s.universe != nil; len(t.clusters) == 1 {
				most = int64(s.dd.Size(t.clusters[0]))
			}
			if int64(s.dd.Size(whole)) <= most {
				s.adopt(t, []bdd.Ref{whole})
			}
		})
		s.dd.Release(mark)
	}
}

// image returns the states that an edge leads to from some reachable states.
func (s *space) image(e *control.Edge, from bdd.Ref) bdd.Ref {
	return s.apply(e, func() *relation { return s.relationOn(e, from) }, func(t *transition, r *relation) bdd.Ref { return s.pushOn(t, r, from) })
}

func (s *space) pushOn(t *transition, r *relation, from bdd.Ref) bdd.Ref {
	if r.forward == nil {
		return s.dd.Image(from, r.whole, t.written)
	}
	return s.dd.Unprime(s.dd.And(s.pass(from, r.forward), r.inputs), t.written)
}

// preimage returns those of some reachable states from which an edge leads to others.
func (s *space) preimage(e *control.Edge, among, to bdd.Ref) bdd.Ref {
	if among == bdd.False || to == bdd.False {
		return bdd.False
	}
	return s.dd.And(among, s.apply(e, func() *relation { return s.relationOn(e, among) }, func(t *transition, r *relation) bdd.Ref { return s.pullBack(t, r, to) }))
}

func (s *space) pullBack(t *transition, r *relation, to bdd.Ref) bdd.Ref {
	if r.backward == nil {
		return s.dd.Preimage(to, r.whole, t.written)
	}
	return s.pass(s.dd.AndExists(s.dd.Prime(to, t.written), r.inputs, r.inputCube), r.backward)
}

func (s *space) pass(states bdd.Ref, stages []stage) bdd.Ref {
	mark := s.dd.Mark()
	for _, st := range stages {
		states = s.dd.AndExists(states, st.cluster, st.cube)
		s.dd.Release(mark, states)
		s.tidy()
	}
	return states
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
