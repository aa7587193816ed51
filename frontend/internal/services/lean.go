package services

// This file builds the game with one step for each request. The request is stored for a step, because
// agents choose at the same time, and the orchestrator must see it before it picks a service.

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type lean struct {
	*Problem
	b       *ir.Builder
	request *ir.Var // an action, or after the last one, none
}

func fresh(name string, isTaken func(string) bool) string {
	for isTaken(name) {
		name += "_"
	}
	return name
}

// Lean returns the game, whose one property holds just if a composition exists.
func (p *Problem) Lean(name string) *ir.Model {
	m := ir.New(name)
	g, b := lean{Problem: p, b: m.Builder()}, m.Builder()
	systems := append([]*system{p.target}, p.services...)
	declare := func(name string, t *ir.Type, first int) *ir.Var {
		v := m.AddVar("", name, t)
		v.Init = b.Const(t, num.Of(int64(first)))
		return v
	}
	isSystem := func(name string) bool {
		return slices.ContainsFunc(systems, func(s *system) bool { return s.name == name })
	}
	none := fresh("none", func(name string) bool { return slices.Contains(p.actions.list, name) })
	g.request = declare(fresh("request", isSystem), ir.Enum(append(slices.Clone(p.actions.list), none)...), len(p.actions.list))
	stuck, mostOutcomes := declare(fresh("stuck", isSystem), ir.Bool(), 0), 1
	var states []*ir.Var
	for _, s := range systems {
		states = append(states, declare(s.name, ir.Enum(s.states.list...), 0))
		states[len(states)-1].Pos = s.pos
		for _, byAction := range s.moves {
			for _, outcomes := range byAction {
				mostOutcomes = max(mostOutcomes, len(outcomes))
			}
		}
	}
	client, orchestrator := &ir.Agent{Name: "client", Legal: b.Bool(true)}, &ir.Agent{Name: "orchestrator"}
	m.Agents = []*ir.Agent{client, orchestrator}
	asks, picks := m.AddChoice("$client", "asks", g.request.Type), m.AddChoice("$orchestrator", "picks", ir.Range(num.Span(0, max(len(p.services)-1, 0))))
	outcome := m.AddChoice("$nature", "outcome", ir.Range(num.Span(0, mostOutcomes-1)))
	asks.Owner, picks.Owner, g.request.Next = client, orchestrator, asks.Expr()
	if len(p.actions.list) > 0 {
		client.Legal = b.Not(b.Eq(asks.Expr(), g.request.Init))
	}

	asked := g.can(p.target, states[0])
	states[0].Next = g.after(p.target, states[0], outcome)
	someoneCan, pickedCan, servicesFinal := b.Bool(false), b.Bool(false), b.Bool(true)
	for i, s := range p.services {
		state, picked := states[i+1], b.Eq(picks.Expr(), b.Int(i))
		can := g.can(s, state)
		someoneCan, pickedCan, servicesFinal = b.Or(someoneCan, can), b.Or(pickedCan, b.And(picked, can)), b.And(servicesFinal, g.isFinal(s, state))
		state.Next = b.Ite(b.And(picked, asked), g.after(s, state, outcome), state.Expr())
	}
	orchestrator.Legal = b.Or(pickedCan, b.Not(b.And(asked, someoneCan)))
	stuck.Next = b.Or(stuck.Expr(), b.And(asked, b.Not(someoneCan)))

	targetFinal := g.isFinal(p.target, states[0])
	m.Defines = []ir.Define{{Name: "target_final", Expr: targetFinal}, {Name: "services_final", Expr: servicesFinal}}
	safe := ir.NewAtom(b.And(b.Not(stuck.Expr()), b.Or(b.Not(targetFinal), servicesFinal)))
	m.Properties = []ir.Property{{
		Name: "composition", Text: "<<orchestrator>> G (!stuck & (target_final -> services_final))", Pos: p.target.pos,
		Formula: ir.NewCoalition([]*ir.Agent{orchestrator}, ir.NewFormula(ir.Always, safe)),
	}}
	return m
}

// table looks a variable up among the keys of a map.
func table[V any](b *ir.Builder, selector *ir.Var, rows map[int]V, value func(V) *ir.Expr, otherwise *ir.Expr) *ir.Expr {
	var cases []ir.Case
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		cases = append(cases, ir.Case{Key: num.Of(int64(key)), Value: value(rows[key])})
	}
	return b.Switch(selector.Expr(), cases, otherwise)
}

// onRequest looks up the outcomes of the stored request in a system's state.
func (g lean) onRequest(s *system, state *ir.Var, value func(outcomes []int) *ir.Expr, otherwise *ir.Expr) *ir.Expr {
	return table(g.b, state, s.moves, func(byAction map[int][]int) *ir.Expr { return table(g.b, g.request, byAction, value, otherwise) }, otherwise)
}

func (g lean) can(s *system, state *ir.Var) *ir.Expr {
	return g.onRequest(s, state, func([]int) *ir.Expr { return g.b.Bool(true) }, g.b.Bool(false))
}

func (g lean) after(s *system, state, outcome *ir.Var) *ir.Expr {
	symbol := func(index int) *ir.Expr { return g.b.Const(state.Type, num.Of(int64(index))) }
	return g.onRequest(s, state, func(outcomes []int) *ir.Expr {
		return table(g.b, outcome, maps.Collect(slices.All(outcomes)), symbol, symbol(outcomes[0]))
	}, state.Expr())
}

func (g lean) isFinal(s *system, state *ir.Var) *ir.Expr {
	return table(g.b, state, s.final, g.b.Bool, g.b.Bool(false))
}
