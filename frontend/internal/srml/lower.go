package srml

// This file makes a game a model. The players choose the initial values, so the model starts one step
// earlier, where every variable is false, and goals and properties are shifted by that step.

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

const (
	mostNodes        = 10_000_000
	mostNaiveControl = 12 // variables of a module whose valuations are listed
)

// A Model is a lowered game, without its properties.
type Model struct {
	*ir.Model
	Scope *semantics.Scope

	game    *Game
	b       *ir.Builder
	started *ir.Expr
	vars    map[string]*ir.Var
	// actions gives what a player's choices make of each of its variables.
	actions map[string]*ir.Expr
	picks   map[*ir.Agent]*ir.Var // of a command
}

// Lower gives a free module a choice for each variable or, if isNaive, one choice among all their valuations.
func (g *Game) Lower(isNaive bool, meter *limit.Meter) *Model {
	m := &Model{Model: ir.New(diag.Stem(g.file.Name)), game: g, vars: map[string]*ir.Var{}, actions: map[string]*ir.Expr{}, picks: map[*ir.Agent]*ir.Var{}}
	m.b = m.Builder()
	started := m.AddVar("", "$started", ir.Bool())
	started.Init, started.Next, m.started = m.b.Bool(false), m.b.Bool(true), started.Expr()
	for _, p := range g.players {
		m.Agents = append(m.Agents, &ir.Agent{Name: p.name.Name, Legal: m.b.Bool(true)})
		m.declare(p)
	}
	if g.table != nil {
		m.declare(g.table)
	}
	m.Scope = semantics.NewScope(m.Model, meter)
	m.Scope.Shift, m.Scope.Goals = shift, []*ir.Formula{}
	for i, p := range g.players {
		switch agent := m.Agents[i]; {
		case !p.isFree:
			m.pickCommand(p, agent)
		case isNaive:
			m.pickValuation(p, agent)
		default:
			for _, v := range p.controls {
				m.actions[v.Name] = m.choice(agent, v.Name, ir.Bool(), v.Pos).Expr()
			}
		}
		m.Scope.Goals = append(m.Scope.Goals, shift(m.Scope.Formula(p.goalOrTrue())))
	}
	if g.table != nil {
		m.runTable()
		return m
	}
	for name, v := range m.vars {
		v.Next = m.actions[name]
	}
	return m
}

func (m *module) goalOrTrue() *syntax.Expr {
	if m.goal == nil {
		return constant(true)
	}
	return m.goal
}

func shift(f *ir.Formula) *ir.Formula {
	if f.Op() == ir.Atom && f.Condition().Op() == ir.OpConst {
		return f
	}
	return ir.NewFormula(ir.Next, f)
}

func (m *Model) declare(owner *module) {
	for _, name := range owner.controls {
		if m.game.table != nil && owner != m.game.table {
			m.Defines = append(m.Defines, ir.Define{Name: name.Name, Expr: m.b.Bool(false)})
			continue
		}
		v := m.AddVar("", name.Name, ir.Bool())
		v.Pos, v.Init, m.vars[name.Name] = name.Pos, m.b.Bool(false), v
	}
}

func (m *Model) choice(agent *ir.Agent, name string, t *ir.Type, pos diag.Pos) *ir.Var {
	v := m.AddChoice(agent.Name, name, t)
	v.Owner, v.Pos = agent, pos
	return v
}

func (m *Model) read(e *syntax.Expr) *ir.Expr { return m.Scope.Condition(e).Expr }

func (m *Model) pickValuation(p *module, agent *ir.Agent) {
	if len(p.controls) > mostNaiveControl {
		panic(diag.Errorf(p.name.Pos, "the encoding naive lists the valuations of a module, which may have at most %d variables", mostNaiveControl).WithHint("use --encoding polynomial"))
	}
	symbols := []string{"set"}
	for range p.controls {
		var longer []string
		for _, symbol := range symbols {
			longer = append(longer, symbol+"0", symbol+"1")
		}
		symbols = longer
	}
	pick := m.choice(agent, "$move", ir.Enum(symbols...), p.name.Pos)
	for i, v := range p.controls {
		var cases []ir.Case
		for key, symbol := range symbols {
			cases = append(cases, ir.Case{Key: num.Of(int64(key)), Value: m.b.Bool(symbol[len("set")+i] == '1')})
		}
		m.actions[v.Name] = m.b.Switch(pick.Expr(), cases, m.b.Bool(false))
	}
}

// idle is the move of a module that has no enabled command.
const idle = "idle"

func (m *Model) pickCommand(p *module, agent *ir.Agent) {
	var symbols []string
	var guards []ir.Case
	var commands []command
	offer := func(symbol string, guard *ir.Expr, c command) {
		if !guard.IsFalse() {
			symbols, guards, commands = append(symbols, symbol), append(guards, ir.Case{Key: num.Of(int64(len(guards))), Value: guard}), append(commands, c)
		}
	}
	canStart, canUpdate := false, m.b.Bool(false)
	for i, c := range p.init {
		if m.game.table == nil && is(atStart(c.guard), true) {
			canStart = true
			offer("init"+strconv.Itoa(i+1), m.b.Not(m.started), c)
		}
	}
	for i, c := range p.update {
		canUpdate = m.b.Or(canUpdate, m.read(c.guard))
		offer("update"+strconv.Itoa(i+1), m.b.And(m.started, m.read(c.guard)), c)
	}
	offer(idle, m.b.Not(m.b.Ite(m.started, canUpdate, m.b.Bool(canStart))), command{})
	m.Scope.Spend(len(commands)*len(p.controls), p.name.Pos)
	pick := m.choice(agent, "$move", ir.Enum(symbols...), p.name.Pos)
	agent.Legal, m.picks[agent] = m.b.Switch(pick.Expr(), guards, m.b.Bool(false)), pick
	for _, v := range p.controls {
		cases := slices.Clone(guards)
		for i, c := range commands {
			cases[i].Value = m.read(m.game.value(c, v))
		}
		m.actions[v.Name] = m.b.Switch(pick.Expr(), cases, m.read(v))
	}
}

// runTable gives each variable the value that the first enabled command of the table does.
func (m *Model) runTable() {
	table, seeing := m.game.table, m.Scope.Compiler
	seeing.Read = func(e *syntax.Expr) semantics.Value {
		if action := m.actions[e.Name]; action != nil {
			return seeing.Safe(action)
		}
		return m.Scope.ReadCommon(e)
	}
	m.Scope.Spend(len(table.update)*len(table.controls), table.name.Pos)
	var guards []*ir.Expr
	for _, c := range table.update {
		guards = append(guards, seeing.Condition(c.guard).Expr)
	}
	for _, v := range table.controls {
		next := m.read(v)
		for i, c := range slices.Backward(table.update) {
			next = m.b.Ite(guards[i], m.read(m.game.value(c, v)), next)
		}
		first := apply(syntax.And, table.init[0].guard, m.game.value(table.init[0], v))
		m.vars[v.Name].Next = m.b.Ite(m.started, next, m.read(atStart(first)))
	}
}

// Property compiles p. What is not about equilibria has to hold after every first step.
func (m *Model) Property(p *syntax.Property) ir.Property {
	m.game.warnOfActions(p.Formula)
	property := m.Scope.Property(p)
	switch f := property.Formula; {
	case f.Has(ir.Nash):
	case property.Invariant:
		property.Formula = ir.NewAtom(m.b.Or(m.b.Not(m.started), f.Condition()))
	case f.Op() == ir.All && !f.IsCTL():
		property.Formula = ir.NewFormula(ir.All, ir.NewFormula(ir.Next, f.Args()[0]))
	default:
		property.Formula = ir.NewFormula(ir.All, ir.NewFormula(ir.Next, f))
	}
	return property
}
