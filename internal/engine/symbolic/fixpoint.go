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

// predecessors returns those of some reachable states that have a step into target.
func (y system) predecessors(among, target set) set {
	result := y.newSet()
	for _, e := range y.graph.Edges {
		y.breathe()
		n := e.From.Index
		result[n] = y.dd.Or(result[n], y.before(e, among[n], target[e.To.Index]))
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
		gain := func(from *control.Node, states bdd.Ref) {
			i := from.Index
			if gained := y.dd.And(states, result[i].Not()); gained != bdd.False {
				result[i], fresh[i] = y.dd.Or(result[i], states), y.dd.Or(fresh[i], gained)
				agenda.Add(from)
			}
		}
		to := y.dd.Keep(fresh[n.Index])
		if fresh[n.Index] = bdd.False; len(n.In) > len(n.Loops) {
			leaving[n.Index] = y.dd.Or(leaving[n.Index], to)
		}
		if len(n.Loops) > 0 {
			gain(n, y.chainBack(n, through[n.Index], y.smaller(to, result[n.Index])))
		}
		if agenda.IsRepeating(n) {
			continue
		}
		for _, e := range n.In {
			if e.From != n {
				gain(e.From, y.before(e, through[e.From.Index], leaving[n.Index]))
			}
		}
		leaving[n.Index] = bdd.False
	}
	return result
}

// chainBack returns states that lead to some others by a node's loops. Each loop is taken once, to what those before it found too.
func (y system) chainBack(n *control.Node, among, to bdd.Ref) bdd.Ref {
	if len(n.Loops) == 1 {
		return y.before(n.Loops[0], among, to)
	}
	mark := y.dd.Mark()
	for _, e := range slices.Backward(n.Loops) {
		to = y.dd.Or(to, y.before(e, among, to))
		y.dd.Release(mark, to)
		y.tidy()
	}
	return to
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
			stuck = y.dd.And(stuck, y.before(e, stuck, states[e.To.Index]).Not())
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
			// The step ahead of the response rids the sets of what only that reads.
			kept := y.until(result, y.predecessors(result, y.and(result, c.response)))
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
