package symbolic

import (
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
)

// A search explores forwards, and remembers how it came to each state.
type search struct {
	system
	through     set // the states that it may leave; nil for all
	seen, fresh set
	leaving     set // taken along their node's own loops, but not yet along its other edges
	agenda      *control.Agenda

	// Gain i added the states rings[2i] along edges[i], from rings[2i+1]. Gain 0 is the start.
	edges     []*control.Edge
	rings     []bdd.Ref
	start     *control.Node
	forgetful bool
	begun     int64 // the work before it
}

// newSearch returns a search that is held in the current scope.
func (y system) newSearch(start *control.Node, states bdd.Ref, through set) *search {
	x := &search{
		system: y, through: through, seen: y.newSet(), fresh: y.newSet(), leaving: y.newSet(), agenda: y.graph.NewAgenda(false),
		edges: []*control.Edge{nil}, rings: []bdd.Ref{states, bdd.False}, start: start, begun: y.dd.Work(),
	}
	y.held = append(y.held, &x.rings)
	x.seen[start.Index], x.fresh[start.Index] = states, states
	x.agenda.Add(start)
	return x
}

// forget frees what pathTo needs.
func (x *search) forget() { x.edges, x.rings, x.forgetful = nil, nil, true }

// run passes each gain to inspect, until that says stop. A later run goes on from there.
func (x *search) run(inspect func(*control.Node, bdd.Ref) (stop bool)) {
	for stop := false; !stop; {
		n := x.agenda.Next()
		if n == nil {
			return
		}
		x.breathe()
		from := x.inside(n, x.fresh[n.Index])
		if x.fresh[n.Index] = bdd.False; len(n.Out) > len(n.Loops) {
			x.leaving[n.Index] = x.dd.Or(x.leaving[n.Index], from)
		}
		stop = x.loop(n, from, inspect)
		if x.agenda.IsRepeating(n) {
			continue
		}
		from, x.leaving[n.Index] = x.dd.Keep(x.leaving[n.Index]), bdd.False
		for _, e := range n.Out {
			if e.To != n {
				stop = x.follow(e, from, stop, inspect)
			}
		}
	}
}

// loop follows the edges from a node to itself. Each starts from what those before it found too, which is called chaining.
// That makes paths longer, so a search that remembers them goes breadth first while that is cheap.
func (x *search) loop(n *control.Node, from bdd.Ref, inspect func(*control.Node, bdd.Ref) bool) (stop bool) {
	const cheap = 50_000
	if len(n.Loops) == 0 {
		return false
	}
	isChaining, all := x.forgetful || x.dd.Work() > x.begun+cheap, x.inside(n, x.seen[n.Index])
	if x.dd.And(from, all.Not()) == bdd.False { // a start that is yet to be seen again is not in all
		from = x.smaller(from, all)
	}
	mark, gains := x.dd.Mark(), x.fresh
	if from == all {
		gains = x.seen
	}
	for _, e := range n.Loops {
		if stop = x.follow(e, from, stop, inspect); isChaining && len(n.Loops) > 1 {
			from = x.dd.Or(from, x.inside(n, gains[n.Index]))
		}
		x.dd.Release(mark, from)
		x.tidy()
	}
	return stop
}

// inside returns those of some states at a node that the search may leave.
func (x *search) inside(n *control.Node, states bdd.Ref) bdd.Ref {
	if x.through == nil {
		return x.dd.Keep(states)
	}
	return x.dd.And(states, x.through[n.Index])
}

func (s *space) smaller(a, b bdd.Ref) bdd.Ref {
	if a != b && s.dd.Size(b) < s.dd.Size(a) {
		return b
	}
	return a
}

func (x *search) follow(e *control.Edge, from bdd.Ref, stopped bool, inspect func(*control.Node, bdd.Ref) bool) (stop bool) {
	if from == bdd.False {
		return stopped
	}
	to := e.To.Index
	gained := x.dd.And(x.after(e, from), x.seen[to].Not())
	if gained == bdd.False {
		return stopped
	}
	x.seen[to], x.fresh[to] = x.dd.Or(x.seen[to], gained), x.dd.Or(x.fresh[to], gained)
	if x.agenda.Add(e.To); !x.forgetful {
		x.edges, x.rings = append(x.edges, e), append(x.rings, gained, from)
	}
	return stopped || inspect(e.To, gained)
}

func (x *search) nodeOf(gain int) *control.Node {
	if gain == 0 {
		return x.start
	}
	return x.edges[gain].To
}

// pathTo returns a path from the start to one of some states of the latest gain.
func (x *search) pathTo(states bdd.Ref) []point {
	gain := len(x.edges) - 1
	path := []point{{x.nodeOf(gain), x.pick(states), x.edges[gain]}}
	for gain > 0 {
		e, after := x.edges[gain], path[len(path)-1]
		bits := x.pick(x.before(e, x.rings[2*gain+1], x.minterm(after)))
		if e.From == x.start && x.dd.Eval(x.rings[0], bits) {
			gain = 1 // the search may have come back to its start since
		}
		for gain--; x.nodeOf(gain) != e.From || !x.dd.Eval(x.rings[2*gain], bits); gain-- {
		}
		path = append(path, point{e.From, bits, x.edges[gain]})
	}
	slices.Reverse(path)
	return path
}
