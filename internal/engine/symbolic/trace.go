package symbolic

import (
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

// A point is one state on a path.
type point struct {
	node *control.Node
	bits bdd.Assignment
	via  *control.Edge // nil at the start
}

func (s *space) point(state ir.Valuation) point {
	p := point{node: s.graph.NodeOf(state), bits: make(bdd.Assignment, len(s.roles))}
	for _, v := range s.graph.Data {
		s.assign(p.bits, v, state[v.Index()])
	}
	return p
}

func (s *space) valuation(p point) ir.Valuation {
	state := make(ir.Valuation, len(s.model.Vars))
	for i, v := range s.graph.Counters {
		state[v.Index()] = p.node.Values[i]
	}
	for _, v := range s.graph.Data {
		state[v.Index()] = s.decode(v, p.bits)
	}
	return state
}

func (s *space) minterm(p point) bdd.Ref      { return s.dd.Minterm(s.stateBits, p.bits) }
func (s *space) has(states set, p point) bool { return s.dd.Eval(states[p.node.Index], p.bits) }

func (y system) trace(path []point) *ir.Trace {
	t := &ir.Trace{States: []ir.Valuation{y.valuation(path[0])}}
	for i, p := range path[1:] {
		y.meter.Charge(16 * (len(y.model.Vars) + len(y.model.Choices)))
		taken := step{transition: y.transition(p.via)}
		if y.steps != nil {
			taken = y.steps[p.via.Index]
		}
		t.States, t.Choices = append(t.States, y.valuation(p)), append(t.Choices, y.choices(taken.transition, taken.allowed, path[i].bits, p.bits))
	}
	return t
}

// seek returns a path of one step or more that stays inside through, and ends in target.
// If there is none it returns false, and a path to a state that is among the last that it found.
func (y system) seek(from point, through, target set) (path []point, found bool) {
	defer y.scope()()
	x := y.newSearch(from.node, y.minterm(from), through)
	x.seen[from.node.Index] = bdd.False // so that a cycle can be found
	farthest := 0
	x.run(func(n *control.Node, gained bdd.Ref) bool {
		if arrived := y.dd.And(gained, target[n.Index]); arrived != bdd.False {
			path, found = x.pathTo(arrived), true
		} else if y.dd.And(gained, through[n.Index]) != bdd.False {
			farthest = len(x.edges) - 1
		}
		return found
	})
	if found || farthest == 0 {
		return path, found
	}
	x.edges = x.edges[:farthest+1]
	return x.pathTo(y.dd.And(x.rings[2*farthest], through[x.nodeOf(farthest).Index])), false
}

func (s *space) Step(from ir.Valuation, target *ir.Formula) *ir.Trace {
	holds, fair, start := s.label(target), s.fairStates(), s.point(from)
	for _, e := range start.node.Out {
		to := e.To.Index
		if arrived := s.dd.And(s.image(e, s.minterm(start)), s.dd.And(holds[to], fair[to])); arrived != bdd.False {
			return system{space: s}.trace([]point{start, {e.To, s.pick(arrived), e}})
		}
	}
	panic("symbolic: no step shows EX")
}

func (s *space) Reach(from ir.Valuation, through, target *ir.Formula) *ir.Trace {
	defer s.scope()()
	allowed, start := s.fairStates(), s.point(from)
	goal := s.and(s.label(target), allowed)
	if s.has(goal, start) {
		return system{space: s}.trace([]point{start})
	}
	if through != nil {
		allowed = s.label(through)
	}
	if path, found := (system{space: s}).seek(start, allowed, goal); found {
		return system{space: s}.trace(path)
	}
	return nil
}

func (s *space) Lasso(from ir.Valuation, formula *ir.Formula) *ir.Trace {
	defer s.scope()()
	y, starts := s.product(formula, true)
	fair, start := y.always(s.reachable()), s.point(from)
	state := s.dd.Exists(s.minterm(start), y.guessCube)
	start.bits = s.pick(s.dd.And(state, s.dd.And(starts[start.node.Index], fair[start.node.Index])))
	return y.lasso([]point{start}, fair)
}

// lasso goes on from a path that ends in a result of always. It meets each response that it can reach, and then tries
// to return. If it cannot, it has left a strongly connected component behind, and starts again from where it is.
func (y system) lasso(path []point, fair set) *ir.Trace {
	const shortAttempts = 2 // after these, it skips far ahead
	s := y.space
	for attempt := 0; ; attempt++ {
		release := s.scope()
		loop := len(path) - 1
		for _, c := range y.fairness {
			if slices.ContainsFunc(path[loop:], func(p point) bool { return s.has(c.response, p) }) {
				continue
			}
			if more, found := y.seek(path[len(path)-1], fair, s.and(fair, c.response)); found {
				path = append(path, more[1:]...)
			}
		}
		home, end := s.newSet(), path[len(path)-1]
		home[path[loop].node.Index] = s.minterm(path[loop])
		closed := len(path)-1 > loop && s.has(home, end)
		if !closed {
			var more []point
			if more, closed = y.seek(end, fair, home); closed || attempt >= shortAttempts || len(path)-1 == loop {
				path = append(path, more[1:]...)
			}
		}
		if release(); closed {
			trace := y.trace(path)
			trace.Lasso, trace.Loop = true, loop
			return trace
		}
	}
}
