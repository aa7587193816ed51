package services

// This file has what both encodings are built with.

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type game struct {
	*Problem
	Model *ir.Model
	b     *ir.Builder
}

func (p *Problem) newGame(name string) game {
	m := ir.New(name)
	return game{p, m, m.Builder()}
}

// systems returns the target, and then the services.
func (p *Problem) systems() []*system { return append([]*system{p.target}, p.services...) }

// fresh returns a name that is not among some others.
func fresh(name string, taken []string) string {
	for slices.Contains(taken, name) {
		name += "_"
	}
	return name
}

// own returns a name for something of ours, that no system has.
func (p *Problem) own(name string) string { return fresh(name, namesOf(p.systems())) }

func namesOf(systems []*system) []string {
	names := []string{}
	for _, s := range systems {
		names = append(names, s.name)
	}
	return names
}

// andOneMore returns the type of some symbols, and of a last one of ours.
func andOneMore(symbols []string, last string) *ir.Type {
	return ir.Enum(append(slices.Clone(symbols), fresh(last, symbols))...)
}

func (g game) constant(t *ir.Type, value int) *ir.Expr { return g.b.Const(t, num.Of(int64(value))) }

func (g game) is(v *ir.Var, value int) *ir.Expr { return g.b.Eq(v.Expr(), g.constant(v.Type, value)) }

func (g game) declare(component, name string, t *ir.Type, first int) *ir.Var {
	v := g.Model.AddVar(component, name, t)
	v.Init = g.constant(t, first)
	return v
}

// addAgent adds an agent that has one choice, and no constraint on it.
func (g game) addAgent(name, choice string, t *ir.Type) *ir.Var {
	v := g.Model.AddChoice("$"+name, choice, t)
	v.Owner = &ir.Agent{Name: name, Legal: g.b.Bool(true)}
	g.Model.Agents = append(g.Model.Agents, v.Owner)
	return v
}

// define names a condition, and returns it as a formula.
func (g game) define(name string, condition *ir.Expr) *ir.Formula {
	g.Model.Defines = append(g.Model.Defines, ir.Define{Name: g.own(name), Expr: condition})
	return ir.NewAtom(condition)
}

func (g game) claim(text string, team []*ir.Agent, safe *ir.Formula) {
	g.Model.Properties = []ir.Property{{Name: "composition", Text: text, Pos: g.target.pos, Formula: ir.NewCoalition(team, ir.NewFormula(ir.Always, safe))}}
}

// table looks a variable up among the keys of a map.
func table[V any](b *ir.Builder, selector *ir.Var, rows map[int]V, value func(V) *ir.Expr, otherwise *ir.Expr) *ir.Expr {
	var cases []ir.Case
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		cases = append(cases, ir.Case{Key: num.Of(int64(key)), Value: value(rows[key])})
	}
	return b.Switch(selector.Expr(), cases, otherwise)
}

// onMove looks up the outcomes of an action in a system's state.
func (g game) onMove(s *system, state, action *ir.Var, value func(outcomes []int) *ir.Expr, otherwise *ir.Expr) *ir.Expr {
	return table(g.b, state, s.moves, func(byAction map[int][]int) *ir.Expr { return table(g.b, action, byAction, value, otherwise) }, otherwise)
}

func not(f *ir.Formula) *ir.Formula        { return ir.NewFormula(ir.Not, f) }
func and(f, g *ir.Formula) *ir.Formula     { return ir.NewFormula(ir.And, f, g) }
func or(f, g *ir.Formula) *ir.Formula      { return ir.NewFormula(ir.Or, f, g) }
func implies(f, g *ir.Formula) *ir.Formula { return ir.NewFormula(ir.Implies, f, g) }

// enumOf returns the type of some symbols. A type needs one, so there is a spare.
func enumOf(symbols []string, spare string) *ir.Type {
	if len(symbols) == 0 {
		return ir.Enum(spare)
	}
	return ir.Enum(symbols...)
}

// sameIndex gives the symbol of t that stands where the value of v does in its own type.
func (g game) sameIndex(v *ir.Var, t *ir.Type) *ir.Expr {
	var cases []ir.Case
	for i := range v.Type.Symbols() {
		cases = append(cases, ir.Case{Key: num.Of(int64(i)), Value: g.constant(t, i)})
	}
	return g.b.Switch(v.Expr(), cases, cases[len(cases)-1].Value)
}
