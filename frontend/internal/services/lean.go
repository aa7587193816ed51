package services

import (
	"fmt"
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Lean is the game with one step for each request. The request is stored for a step, because
// agents choose at the same time, and the orchestrator must see it before it picks a service.
type Lean struct {
	game
	request *ir.Var   // an action, or after the last one, none
	states  []*ir.Var // of the target, and then of the services
}

// Lean returns the game, whose one property holds just if a composition exists.
func (p *Problem) Lean(name string) *Lean {
	g := &Lean{game: p.newGame(name)}
	b, none := g.b, len(p.actions.list)
	g.request = g.declare("", p.own("request"), andOneMore(p.actions.list, "none"), none)
	stuck := g.declare("", p.own("stuck"), ir.Bool(), 0)
	for _, s := range p.systems() {
		state := g.declare("", s.name, ir.Enum(s.states.list...), 0)
		state.Pos, g.states = s.pos, append(g.states, state)
	}
	asks := g.addAgent("client", "asks", enumOf(p.actions.list, "none"))
	picks := g.addAgent("orchestrator", "picks", enumOf(namesOf(p.services), "nobody"))
	g.request.Next = g.sameIndex(asks, g.request.Type)

	asked := g.can(p.target, g.states[0])
	g.states[0].Next = g.after(p.target, g.states[0])
	someoneCan, pickedCan, servicesFinal := b.Bool(false), []ir.Case(nil), b.Bool(true)
	for i, s := range p.services {
		state := g.states[i+1]
		can := g.can(s, state)
		someoneCan, servicesFinal = b.Or(someoneCan, can), b.And(servicesFinal, g.isFinal(s, state))
		pickedCan = append(pickedCan, ir.Case{Key: num.Of(int64(i)), Value: can})
		state.Next = b.Ite(b.And(g.is(picks, i), asked), g.after(s, state), state.Expr())
	}
	picks.Owner.Legal = b.Or(b.Switch(picks.Expr(), pickedCan, b.Bool(false)), b.Not(b.And(asked, someoneCan)))
	stuck.Next = b.Or(stuck.Expr(), b.And(asked, b.Not(someoneCan)))

	finalOk := implies(g.define("target_final", g.isFinal(p.target, g.states[0])), g.define("services_final", servicesFinal))
	text := fmt.Sprintf("<<orchestrator>> G (!%s & (%s -> %s))", stuck.Name, p.own("target_final"), p.own("services_final"))
	g.claim(text, []*ir.Agent{picks.Owner}, and(not(ir.NewAtom(stuck.Expr())), finalOk))
	return g
}

func (g *Lean) can(s *system, state *ir.Var) *ir.Expr {
	return g.onMove(s, state, g.request, func([]int) *ir.Expr { return g.b.Bool(true) }, g.b.Bool(false))
}

// after gives a system's state once it has taken the request. Nature picks among its outcomes.
func (g *Lean) after(s *system, state *ir.Var) *ir.Expr {
	symbol := func(index int) *ir.Expr { return g.constant(state.Type, index) }
	if s.forks == nil {
		return g.onMove(s, state, g.request, func(outcomes []int) *ir.Expr { return symbol(outcomes[0]) }, state.Expr())
	}
	most := 0
	for _, byAction := range s.moves {
		for _, outcomes := range byAction {
			most = max(most, len(outcomes))
		}
	}
	outcome := g.Model.AddChoice("$outcome", s.name, ir.Range(num.Span(0, most-1)))
	return g.onMove(s, state, g.request, func(outcomes []int) *ir.Expr {
		return table(g.b, outcome, maps.Collect(slices.All(outcomes)), symbol, symbol(outcomes[0]))
	}, state.Expr())
}

func (g *Lean) isFinal(s *system, state *ir.Var) *ir.Expr {
	return table(g.b, state, s.final, g.b.Bool, g.b.Bool(false))
}
