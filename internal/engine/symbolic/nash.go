package symbolic

// This file looks for an equilibrium: a run on which each player either meets its goal, or makes only secure moves.
// A joint move is secure for a player if the others can make its goal fail after any change of its own part.
// Each player has a bit that says which, and never changes. So all sets of losers are searched at once.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

type player struct {
	agent *ir.Agent
	goal  *automata.Automaton
}

// A threat is how the others can punish a player.
type threat struct {
	advice *solved.Game
	secure set // over states, the goal's memory and the others' choices
}

func (s *space) Equilibrium(nash *ir.Formula) *ir.Trace {
	if run, isKnown := s.equilibria[nash]; isKnown {
		return run
	}
	var players []player
	for i, agent := range nash.Agents() {
		players = append(players, player{agent, s.automata.Of(nash.Args()[1+i])})
	}
	// A run on which all win needs no threats.
	var run *ir.Trace
	for _, someMayLose := range []bool{false, true} {
		for _, claim := range s.automata.Cases(nash.Args()[0]) {
			if run == nil {
				run = s.stableRun(players, claim, someMayLose)
			}
		}
	}
	if s.equilibria[nash] = run; run != nil {
		found := &solved.Equilibrium{Formula: nash}
		for _, p := range players {
			found.Punishments = append(found.Punishments, s.threats[p].advice)
		}
		run.Strategies = found
	}
	return run
}

// remembers says that an automaton is in a state, now or after the step.
func (s *space) remembers(a *automata.Automaton, memory int, isPrimed bool) bdd.Ref {
	f := bdd.True
	for i, bit := range s.memories[a] {
		if isPrimed {
			bit = bit.Primed()
		}
		if memory>>i&1 == 1 {
			f = s.dd.And(f, s.dd.Var(bit))
		} else {
			f = s.dd.And(f, s.dd.Var(bit).Not())
		}
	}
	return f
}

// overEdges returns, at each node, what follows from the edge that an automaton takes. It is right on the reachable states.
func (s *space) overEdges(a *automata.Automaton, follows func(e automata.Edge, node int) bdd.Ref) set {
	result := s.newSet()
	for memory, edges := range a.Edges {
		for _, e := range edges {
			taken := s.guard(e.Guard)
			for n := range result {
				result[n] = s.dd.Or(result[n], s.dd.And(s.dd.And(s.remembers(a, memory, false), taken[n]), follows(e, n)))
			}
		}
	}
	return result
}

func (s *space) threat(p player) threat {
	if s.threats[p].secure != nil {
		return s.threats[p]
	}
	defer s.scope()()
	others := logic.Others(s.model, p.agent)
	g := s.newGame(others)
	solution := g.solve(p.goal.Complement())
	secure := s.overEdges(p.goal, func(e automata.Edge, n int) bdd.Ref {
		if s.reachable()[n] == bdd.False {
			return bdd.False
		}
		return g.escapes(s.graph.Nodes[n], solution.Won[e.To]).Not()
	})
	for n := range secure {
		secure[n] = s.dd.Restrict(secure[n], s.dd.And(s.reachable()[n], g.moves[n]))
	}
	s.threats[p] = threat{s.advice(others, solution), s.pin(secure)}
	return s.threats[p]
}

// demand makes a system's paths accepted by an automaton, where a condition on the unchanging bits holds.
func (y *system) demand(a *automata.Automaton, applies bdd.Ref) {
	where := func(isWanted func(priority int) bool) set {
		return y.overEdges(a, func(e automata.Edge, _ int) bdd.Ref {
			if isWanted(e.Priority) {
				return applies
			}
			return bdd.False
		})
	}
	for _, odd := range a.Priorities() {
		if odd%2 == 1 {
			y.fairness = append(y.fairness, constraint{where(func(p int) bool { return p == odd }), where(func(p int) bool { return p < odd })})
		}
	}
}

func (s *space) stableRun(players []player, claim []*automata.Automaton, someMayLose bool) *ir.Trace {
	defer s.scope()()
	y, watchers := system{space: s}, slices.Clone(claim)
	var security, updates []set
	for _, a := range claim {
		y.demand(a, bdd.True)
	}
	for _, p := range players {
		mustWin := func() bdd.Ref { return bdd.True }
		if someMayLose {
			mustWin = func() bdd.Ref { return s.dd.Var(s.losers[p.agent][0]).Not() }
			secure := s.threat(p).secure
			security = append(security, s.combine(func(n int) bdd.Ref { return s.dd.Or(mustWin(), secure[n]) }))
		}
		y.demand(p.goal, mustWin())
		watchers = append(watchers, p.goal)
	}
	var memory []bdd.Var
	for i, a := range watchers {
		if len(s.memories[a]) > 0 && slices.Index(watchers, a) == i {
			memory = append(memory, s.memories[a]...)
			updates = append(updates, s.overEdges(a, func(e automata.Edge, _ int) bdd.Ref { return s.remembers(a, e.To, true) }))
		}
	}
	for _, e := range s.graph.Edges {
		y.steps = append(y.steps, s.newStep(e, memory, updates, security))
	}
	start := s.graph.Nodes[0]
	x := y.newSearch(start, s.dd.And(s.initial, s.dd.Minterm(memory, make(bdd.Assignment, len(s.roles)))), nil)
	x.forget()
	x.run(func(*control.Node, bdd.Ref) bool { return false })
	fair := y.always(x.seen)
	if !slices.ContainsFunc(fair, func(states bdd.Ref) bool { return states != bdd.False }) {
		return nil
	}
	first := s.dd.And(s.initial, s.dd.Minterm(memory, make(bdd.Assignment, len(s.roles))))
	x = y.newSearch(start, first, nil)
	var path []point
	arrives := func(n *control.Node, gained bdd.Ref) bool {
		if arrived := s.dd.And(gained, fair[n.Index]); arrived != bdd.False {
			path = x.pathTo(arrived)
		}
		return path != nil
	}
	if !arrives(start, first) {
		x.run(arrives)
	}
	return y.lasso(path, fair)
}

// A step stands in for an edge's transition. It also writes the memory of automata, and allows only some joint moves.
type step struct {
	*transition
	relation *relation
	allowed  []bdd.Ref
}

// newStep returns a step that is held in the current scope.
func (s *space) newStep(e *control.Edge, memory []bdd.Var, updates, security []set) step {
	plain, from := s.transition(e), e.From.Index
	reachable := s.reachable()[from]
	t := &transition{guard: s.circuits.And(plain.guard, plain.inputTypes), writes: slices.Concat(plain.writes, plain.inputs), inputTypes: aig.True}
	if reachable == bdd.False {
		t.guard, reachable = aig.False, bdd.True
	}
	var parts, allowed []bdd.Ref
	for _, update := range updates {
		parts = append(parts, s.dd.Restrict(update[from], reachable))
	}
	for _, secure := range security {
		allowed = append(allowed, secure[from])
	}
	var clusters []bdd.Ref
	parts = append(parts, allowed...)
	if s.options.NeverExact || !s.dd.Within(10*t.firstBudget(), func() { clusters = s.cluster(append(s.parts(t, bdd.True), parts...)) }) {
		clusters = s.cluster(append(s.parts(t, reachable), parts...))
	}
	watching := *t
	for _, bit := range memory {
		watching.writes = append(slices.Clip(watching.writes), bitWrite{bit: bit})
	}
	r := s.schedule(&watching, clusters, nil)
	t.written = s.dd.And(plain.written, s.dd.Cube(memory))
	s.held = append(s.held, new(r.appendRefs([]bdd.Ref{t.written})))
	return step{t, r, allowed}
}
