package symbolic

import (
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
)

// This file computes images, and chooses the form of each edge's relation by what the forms have cost so far.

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

// apply takes an image with the relation that current gives for an edge.
// Whenever the images have cost enough, it breaks off to try for a better relation.
func (s *space) apply(e *control.Edge, current func() *relation, image func(*transition, *relation) bdd.Ref) (result bdd.Ref) {
	for t := s.transition(e); ; {
		r := current()
		if t.clusters == nil || len(t.clusters) == 1 && (t.isConfined || s.universe == nil) {
			return image(t, r)
		}
		t.whole.budget = max(t.whole.budget, 20*int64(s.options.ClusterSize))
		before, mark := s.dd.Work(), s.dd.Mark()
		finished := s.dd.Within(t.whole.left(), func() { result = image(t, r) })
		if t.whole.spent += s.dd.Work() - before; finished {
			t.images++
			return result
		}
		s.dd.Release(mark)
		t.whole.attempt(s.dd, 0, func() { s.makeWhole(e) })
		s.dd.Release(mark)
	}
}

// makeWhole conjoins an edge's clusters, and the reachable states if those are known, since few states have few steps.
// It keeps the result unless that is larger than an image was costly, or than the one cluster that it replaces.
func (s *space) makeWhole(e *control.Edge) {
	t, care := s.transition(e), bdd.True
	if s.universe != nil {
		care = s.universe[e.From.Index]
	}
	whole, most := s.conjoin(care, t.clusters), t.whole.spent/(t.images+1)
	if t.isConfined = s.universe != nil; len(t.clusters) == 1 {
		most = int64(s.dd.Size(t.clusters[0]))
	}
	if int64(s.dd.Size(whole)) <= most {
		s.adopt(t, []bdd.Ref{whole})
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
