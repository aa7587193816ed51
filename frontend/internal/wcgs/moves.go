package wcgs

// This file gives each agent its choices, and says which of them it is offered.

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

const idle = "idle"

type player struct {
	*ir.Agent
	wallet *ir.Var
	moves  []*move
	choice *ir.Var // idle, then the moves; nil if it has none
	// slots hold the arguments. All moves share them, and one that is not used has its lowest value.
	slots []*ir.Var
}

// A move is an action of one agent.
type move struct {
	*action
	types  []*ir.Type // of the parameters
	args   []*ir.Expr
	amount *ir.Expr // the cost, at the start of the step
	effect effect
	// In a whole step, stands says that it was picked and did not revert, and paid is then its cost at its turn.
	stands, paid *ir.Expr
}

func (p *player) actionNames() []string {
	names := []string{idle}
	for _, m := range p.moves {
		names = append(names, m.text)
	}
	return names
}

// picks says that a player makes its nth move, where 0 is idle.
func (g *Game) picks(p *player, n int) *ir.Expr {
	if p.choice == nil {
		return g.b.Bool(n == 0)
	}
	return g.b.Eq(p.choice.Expr(), g.b.Const(p.choice.Type, integer(n)))
}

// eachOwner visits the agents that have an action, with its index bound.
func (g *Game) eachOwner(a *action, visit func(*player)) {
	g.context = context{before: a.order}
	owner := &syntax.Expr{Op: syntax.Name, Pos: a.agent.pos, Name: a.agent.text}
	if a.index.text != "" {
		owner = &syntax.Expr{Op: syntax.Index, Pos: owner.Pos, Args: []*syntax.Expr{owner, {Op: syntax.Name, Name: a.index.text}}}
	}
	e := g.lookUp(owner)
	if e.kind != agentKind {
		diag.Fail(owner.Pos, "%s is not an agent", e.text)
	}
	g.Scope.Each(a.index.text, e.indices, a.pos, func(i ir.Int) {
		g.context = context{before: a.order, self: e.players[i.Sub(e.indices.Lo).Index()]}
		visit(g.self)
	})
}

func (g *Game) addMoves(actions []*action) {
	type instance struct {
		*action
		*player
	}
	places := map[instance]int{}
	for _, a := range actions {
		g.eachOwner(a, func(p *player) {
			if g.Scope.Spend(len(p.moves), a.pos); slices.Contains(p.actionNames(), a.text) {
				diag.Fail(a.pos, "%s already has an action called %s", a.agent.text, a.text)
			}
			m := &move{action: a, stands: g.b.Bool(false), paid: g.b.Int(0)}
			g.constantOnly = true
			for _, param := range a.params {
				m.types = append(m.types, g.typeOf(param.typ))
			}
			places[instance{a, p}], p.moves = len(p.moves), append(p.moves, m)
		})
	}
	for _, p := range g.players {
		g.addChoices(p)
	}
	offers := map[*player][]ir.Case{}
	for _, a := range actions {
		isAffordable, canStand := false, false
		g.eachOwner(a, func(p *player) {
			i := places[instance{a, p}]
			m := p.moves[i]
			offered := g.compileMove(p, m)
			offers[p] = append(offers[p], ir.Case{Key: integer(i + 1), Value: g.b.And(g.fillsSlots(p, m), offered)})
			canStand = canStand || offered.IsFalse() || !m.effect.succeeds.IsFalse()
			isAffordable = isAffordable || !m.amount.Bounds().Meet(p.wallet.Type.Values()).IsEmpty()
		})
		if !isAffordable {
			g.Warnings = append(g.Warnings, fmt.Sprintf("%s: %s is never offered: its cost is negative, or more than all the money there is", a.pos, a.text))
		} else if !canStand {
			g.Warnings = append(g.Warnings, fmt.Sprintf("%s: %s always reverts", a.pos, a.text))
		}
	}
	for _, p := range g.players {
		if p.choice != nil {
			p.Legal = g.b.Switch(p.choice.Expr(), offers[p], g.fillsSlots(p, &move{}))
		}
	}
}

func (g *Game) addChoices(p *player) {
	if len(p.moves) == 0 {
		return
	}
	add := func(name string, t *ir.Type) *ir.Var {
		v := g.Model.AddChoice(p.Name, name, t)
		v.Owner, v.Pos = p.Agent, p.wallet.Pos
		return v
	}
	p.choice = add("action", ir.Enum(p.actionNames()...))
	var spans []ir.Interval
	for _, m := range p.moves {
		for i, t := range m.types {
			values := t.Values()
			if i == len(spans) {
				spans = append(spans, values)
			}
			if spans[i].Size().Less(values.Size()) {
				spans[i] = values
			}
		}
	}
	for i, values := range spans {
		p.slots = append(p.slots, add(fmt.Sprint("arg", i+1), ir.Range(values)))
	}
	for _, m := range p.moves {
		for i, t := range m.types {
			m.args = append(m.args, g.argument(p.slots[i], t))
		}
	}
}

// argument reads a slot as a value of a type: the lowest for the lowest, and so on.
func (g *Game) argument(slot *ir.Var, t *ir.Type) *ir.Expr {
	lowest := slot.Type.Values().Lo
	switch t.Kind() {
	case ir.KindRange:
		return g.b.Fit(t, g.b.Binary(ir.OpAdd, slot.Expr(), g.b.Const(nil, t.Values().Lo.Sub(lowest))))
	case ir.KindBool:
		return g.b.Less(g.b.Const(nil, lowest), slot.Expr())
	}
	var cases []ir.Case
	for value := range t.Values().All() {
		cases = append(cases, ir.Case{Key: lowest.Add(value), Value: g.b.Const(t, value)})
	}
	return g.b.Switch(slot.Expr(), cases, cases[0].Value)
}

// fillsSlots says that the slots spell arguments of a move, and nothing more.
func (g *Game) fillsSlots(p *player, m *move) *ir.Expr {
	all := g.b.Bool(true)
	for i, slot := range p.slots {
		lowest := slot.Type.Values().Lo
		if i < len(m.types) {
			all = g.b.And(all, g.b.Less(slot.Expr(), g.b.Const(nil, lowest.Add(m.types[i].Values().Size()))))
		} else {
			all = g.b.And(all, g.b.Eq(slot.Expr(), g.b.Const(nil, lowest)))
		}
	}
	return all
}

// compileMove finds a move's effect, and returns when it is offered.
func (g *Game) compileMove(p *player, m *move) (offered *ir.Expr) {
	g.params = map[string]*ir.Expr{}
	for i, param := range m.params {
		g.refuseTaken(param.text, param.pos)
		g.params[param.text] = m.args[i]
	}
	r := g.newRun(m.pos)
	always := g.b.Bool(true)
	if m.amount = g.b.Int(0); m.when != nil {
		r.require(always, g.condition(m.when))
	}
	if m.cost != nil {
		m.amount = g.compile(m.cost, g.Scope.Integer).Expr
		r.pay(always, m.amount, []cell{{always, p.wallet}}, g.walletOf(m.payee))
	}
	offered, g.inBlock = r.succeeds, true
	r.block(always, m.body)
	m.effect = r.effect
	return offered
}
