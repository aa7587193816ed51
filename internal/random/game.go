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
