package random

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Game returns a small game of two agents and nature, with properties in ATL. It may have dead ends.
func Game(seed int) *ir.Model {
	m := Model(seed)
	g := Exprs{Source: New(-seed - 1), Builder: m.Builder(), Vars: m.Vars}
	b := m.Builder()
	m.Fairness, m.Properties = nil, nil
	for i := range 2 {
		agent := &ir.Agent{Name: "agent" + strconv.Itoa(i), Legal: b.Bool(true)}
		move := m.AddChoice(agent.Name, "move", Pick(g.Source, ir.Bool(), ir.Range(num.Span(0, 2))))
		own := Exprs{g.Source, b, append(slices.Clone(m.Vars), move, move)}
		if move.Owner, m.Agents = agent, append(m.Agents, agent); g.OneIn(2) {
			agent.Legal = b.Or(b.Not(own.Condition(0)), own.Condition(1))
		}
		for _, v := range m.Vars {
			if g.OneIn(2) {
				v.Next = b.Ite(b.Eq(move.Expr(), b.Const(move.Type, g.Value(move.Type))), b.Const(v.Type, g.Value(v.Type)), v.Next)
			}
		}
	}
	atom := func() *ir.Formula { return ir.NewAtom(g.Condition(g.IntN(2))) }
	coalition := func(operand func() *ir.Formula) *ir.Formula {
		return ir.NewCoalition(Pick(g.Source, m.Agents, m.Agents[:1], m.Agents[1:], nil), g.apply(operand, temporal...))
	}
	plain := func() *ir.Formula { return coalition(atom) }
	for i, f := range []*ir.Formula{plain(), plain(), coalition(plain), g.CTL(1, plain), g.CTL(2, plain)} {
		m.Properties = append(m.Properties, ir.Property{Name: "p" + strconv.Itoa(i), Formula: f})
	}
	return m
}

// EndlessGame returns a Game that has no dead end.
func EndlessGame(seed int) *ir.Model {
	m := Game(seed)
	m.Legal = m.Builder().Bool(true)
	for _, agent := range m.Agents {
		agent.Legal = m.Legal
	}
	return m
}

// StarGame returns a game with properties in ATL*.
func StarGame(seed int) *ir.Model {
	m := Pick(New(seed), Game, EndlessGame)(seed)
	g := Exprs{Source: New(-seed - 2), Builder: m.Builder(), Vars: m.Vars}
	atom := func() *ir.Formula { return ir.NewAtom(g.Condition(g.IntN(2))) }
	for i := range m.Properties {
		m.Properties[i].Formula = ir.NewCoalition(Pick(g.Source, m.Agents, m.Agents[:1], m.Agents[1:]), g.Path(2+i%2, atom))
	}
	return m
}

// Observed returns a model or a game, with properties about what its observers know.
func Observed(seed int) *ir.Model {
	m := Pick(New(seed), Model, Model, Game)(seed)
	g := Exprs{Source: New(-seed - 2), Builder: m.Builder(), Vars: m.Vars}
	atom := func() *ir.Formula { return ir.NewAtom(g.Condition(g.IntN(2))) }
	knows := func() *ir.Formula {
		views := make([][]*ir.Expr, 1+g.IntN(2))
		for i := range views {
			for _, v := range m.Vars {
				if !g.OneIn(3) {
					views[i] = append(views[i], v.Expr())
				}
			}
		}
		return ir.NewKnowledge(views, g.CTL(g.IntN(2), atom))
	}
	for i, f := range []*ir.Formula{knows(), g.CTL(2, knows), g.CTL(1, knows), ir.NewFormula(ir.All, g.Path(2, knows))} {
		m.Properties[i+1].Formula = f
	}
	return m
}
