package symbolic

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// A game is the model as one coalition sees it. Its relations leave the coalition's choices unquantified.
type game struct {
	*space
	isOwn     map[bdd.Var]bool
	own       bdd.Ref                 // a cube
	relations map[*relation]*relation // by the one that quantifies all choices
	held      *[]bdd.Ref
	moves     set // of states and the coalition's choices: those that have a successor, as far as the states are reachable
}

// choicesOf returns the bits of a coalition's choices, and says that they spell values.
func (s *space) choicesOf(coalition []*ir.Agent) (isOwn map[bdd.Var]bool, inType bdd.Ref) {
	isOwn, circuit := map[bdd.Var]bool{}, aig.True
	for _, v := range s.model.Choices {
		if slices.Contains(coalition, v.Owner) {
			circuit = s.circuits.And(circuit, s.circuits.InType(v))
			for _, bit := range s.bits[v] {
				isOwn[bit] = true
			}
		}
	}
	return isOwn, s.build(bdd.True, circuit)[0]
}

// newGame returns a game that is held in the current scope.
func (s *space) newGame(coalition []*ir.Agent) game {
	reachable := s.reachable()
	isOwn, ownInType := s.choicesOf(coalition)
	own := s.dd.Cube(slices.Sorted(maps.Keys(isOwn)))
	g := game{space: s, isOwn: isOwn, own: own, relations: map[*relation]*relation{}, held: &[]bdd.Ref{own, ownInType}, moves: s.newSet()}
	s.held = append(s.held, g.held)
	for _, e := range s.graph.Edges {
		if from := e.From.Index; reachable[from] != bdd.False {
			s.breathe()
			g.moves[from] = s.dd.Or(g.moves[from], s.dd.And(ownInType, g.leading(e, bdd.True)))
		}
	}
	return g
}

// leading returns the states and moves of the coalition with which an edge can lead to some states.
func (g game) leading(e *control.Edge, to bdd.Ref) bdd.Ref {
	current := func() *relation {
		plain := g.relationOn(e, g.universe[e.From.Index])
		if t := g.transition(e); g.relations[plain] == nil {
			g.relations[plain] = g.schedule(t, t.clusters, g.isOwn)
			*g.held = g.relations[plain].appendRefs(*g.held)
		}
		return g.relations[plain]
	}
	return g.apply(e, current, func(t *transition, r *relation) bdd.Ref { return g.pullBack(t, r, to) })
}

// canForce returns those of some reachable states at a node where a move of the coalition has all its successors in target.
func (g game) canForce(n *control.Node, among bdd.Ref, target set) bdd.Ref {
	if among == bdd.False {
		return bdd.False
	}
	return g.dd.And(among, g.dd.AndExists(g.moves[n.Index], g.escapes(n, target).Not(), g.own))
}

// escapes returns the states at a node, with the moves of the coalition that have a successor outside target.
func (g game) escapes(n *control.Node, target set) bdd.Ref {
	escapes := bdd.False
	for _, e := range n.Out {
		escapes = g.dd.Or(escapes, g.leading(e, g.dd.And(g.universe[e.To.Index], target[e.To.Index].Not())))
	}
	return escapes
}

// move returns choices in which a coalition forces a step from one state into target, or nil if it cannot.
func (s *space) move(coalition []*ir.Agent, from point, target set) ir.Valuation {
	s.breathe()
	isOwn, good := s.choicesOf(coalition)
	state, playable := s.minterm(from), bdd.False
	for _, e := range from.node.Out {
		t := s.transition(e)
		r := s.relate(t, state, isOwn)
		playable = s.dd.Or(playable, s.pullBack(t, r, bdd.True))
		good = s.dd.And(good, s.dd.Constrain(s.pullBack(t, r, target[e.To.Index].Not()), state).Not())
	}
	if good = s.dd.And(good, playable); good == bdd.False {
		return nil
	}
	return s.pickChoices(good)
}

// A ring is the winning states at one node after a round of the fixpoint that changed them.
type ring struct {
	round   int
	winning bdd.Ref
}

// enforces returns the states from which a coalition can make one temporal operator true.
// All nodes of a round are judged by the round before, so a state's rank is the round in which it changes.
func (s *space) enforces(coalition *ir.Formula) set {
	path := coalition.Args()[0]
	a, b := s.label(path.Args()[0]), s.label(path.Args()[len(path.Args())-1])
	g, reachable := s.newGame(coalition.Agents()), s.reachable()
	// Winning is what is sure, and what lies in the middle and can be forced to stay winning.
	sure, middle := b, reachable
	switch path.Op() {
	case ir.Next:
		return s.combine(func(n int) bdd.Ref { return g.canForce(s.graph.Nodes[n], reachable[n], a) })
	case ir.Until:
		middle = a
	case ir.Always:
		sure, middle = s.newSet(), b
	case ir.Release:
		sure, middle = s.and(a, b), b
	}
	winning, rings := s.newSet(), make([][]ring, len(b))
	s.rings[coalition] = rings
	for n := range rings {
		winning[n], rings[n] = b[n], []ring{{0, b[n]}}
	}
	for round, due := 1, s.graph.Nodes; len(due) > 0; round++ {
		var changed []*control.Node
		for _, n := range due {
			s.breathe()
			if now := s.dd.Or(sure[n.Index], g.canForce(n, middle[n.Index], winning)); now != winning[n.Index] {
				changed, rings[n.Index], s.pinned = append(changed, n), append(rings[n.Index], ring{round, now}), append(s.pinned, now)
			}
		}
		due = nil
		for _, n := range changed {
			winning[n.Index] = rings[n.Index][len(rings[n.Index])-1].winning
			for _, e := range n.In {
				due = append(due, e.From)
			}
		}
		slices.SortFunc(due, func(x, y *control.Node) int { return cmp.Compare(x.Index, y.Index) })
		due = slices.Compact(due)
	}
	return winning
}

func (s *space) Solve(coalition *ir.Formula) *solved.Game {
	winning, path := s.label(coalition), coalition.Args()[0]
	if !logic.IsSimple(path) {
		return s.advice(coalition.Agents(), s.solutions[coalition])
	}
	rank := func(state ir.Valuation) int {
		p := s.point(state)
		wins, rings := s.has(winning, p), s.rings[coalition][p.node.Index]
		return rings[sort.Search(len(rings), func(i int) bool { return s.dd.Eval(rings[i].winning, p.bits) == wins })].round
	}
	return &solved.Game{Rank: rank, Move: func(_ int, state ir.Valuation) ir.Valuation {
		target := slices.Clone(winning)
		switch path.Op() {
		case ir.Next:
			target = s.label(path.Args()[0])
		case ir.Eventually, ir.Until:
			own := rank(state)
			for n, rings := range s.rings[coalition] {
				target[n] = rings[sort.Search(len(rings), func(i int) bool { return rings[i].round >= own })-1].winning
			}
		}
		return s.move(coalition.Agents(), s.point(state), target)
	}}
}
