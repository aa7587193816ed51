package symbolic

import (
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
)

// A constraint says that if a path is in request infinitely often, it is in response infinitely often. A nil request is all states.
type constraint struct{ request, response set }

// A system is the model, or its product with the tableau of a path formula or with automata.
type system struct {
	*space
	fairness []constraint
	steps    []step // by edge; nil without automata
	// link relates a state and its guesses to the guesses one step before, which are primed. It is nil without a tableau.
	link                set
	guessCube, twinCube bdd.Ref
}

func (y system) after(e *control.Edge, from bdd.Ref) bdd.Ref {
	if y.steps != nil {
		return y.pushOn(y.steps[e.Index].transition, y.steps[e.Index].relation, from)
	}
	to := y.image(e, from)
	if y.link == nil {
		return to
	}
	return y.dd.AndExists(y.dd.Prime(to, y.guessCube), y.link[e.To.Index], y.twinCube)
}

func (y system) before(e *control.Edge, among, to bdd.Ref) bdd.Ref {
	if y.steps != nil {
		return y.dd.And(among, y.pullBack(y.steps[e.Index].transition, y.steps[e.Index].relation, to))
	}
	if y.link != nil {
		to = y.dd.Unprime(y.dd.AndExists(to, y.link[e.To.Index], y.guessCube), y.guessCube)
	}
	return y.preimage(e, among, to)
}

// predecessors returns the reachable states with a step into target.
func (y system) predecessors(target set) set {
	reachable, result := y.reachable(), y.newSet()
	for _, e := range y.graph.Edges {
		y.breathe()
		n := e.From.Index
		result[n] = y.dd.Or(result[n], y.before(e, reachable[n], target[e.To.Index]))
	}
	return result
}

// until returns the states with a path inside through that ends in target.
func (y system) until(through, target set) set {
	result := y.newSet()
	defer y.scope()()
	fresh, leaving, agenda := y.newSet(), y.newSet(), y.graph.NewAgenda(true)
	copy(result, target)
	copy(fresh, target)
	for _, n := range y.graph.Nodes {
		if target[n.Index] != bdd.False {
			agenda.Add(n)
		}
	}
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		y.breathe()
		follow := func(e *control.Edge, to bdd.Ref) {
			from := e.From.Index
			if gained := y.dd.And(y.before(e, through[from], to), result[from].Not()); gained != bdd.False {
				result[from], fresh[from] = y.dd.Or(result[from], gained), y.dd.Or(fresh[from], gained)
				agenda.Add(e.From)
			}
		}
		to := fresh[n.Index]
		fresh[n.Index], leaving[n.Index] = bdd.False, y.dd.Or(leaving[n.Index], to)
		for _, e := range n.In {
			if e.From == n {
				follow(e, to)
			}
		}
		if agenda.IsRepeating(n) {
			continue
		}
		for _, e := range n.In {
			if e.From != n {
				follow(e, leaving[n.Index])
			}
		}
		leaving[n.Index] = bdd.False
	}
	return result
}

// trim removes from a set the states that have no infinite path inside it.
func (y system) trim(states set) {
	agenda := y.graph.NewAgenda(true)
	for _, n := range y.graph.Nodes {
		agenda.Add(n)
	}
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		y.breathe()
		stuck := states[n.Index]
		for _, e := range n.Out {
			stuck = y.dd.And(stuck, y.before(e, states[n.Index], states[e.To.Index]).Not())
		}
		if stuck != bdd.False {
			states[n.Index] = y.dd.And(states[n.Index], stuck.Not())
			for _, e := range n.In {
				agenda.Add(e.From)
			}
		}
	}
}

// always is the fixpoint of Emerson and Lei, with dead ends removed in between. Its result holds every fair cycle inside
// a set, and each of its states starts a fair path in it. If no constraint has a request, it has all such states.
func (y system) always(inside set) set {
	result := y.newSet()
	copy(result, inside)
	for shrank := true; shrank; {
		y.trim(result)
		shrank = false
		for _, c := range y.fairness {
			release := y.scope()
			kept := y.until(result, y.and(result, c.response))
			for n, request := range c.request {
				kept[n] = y.dd.Or(kept[n], y.dd.And(result[n], request.Not()))
			}
			shrank = shrank || !slices.Equal(kept, result)
			copy(result, kept)
			release()
		}
	}
	return result
}
