// Package srml reads games in the Simple Reactive Modules Language, and iterated Boolean games.
package srml

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// A Game is a file as it was written.
type Game struct {
	// Properties are questions about equilibria.
	Properties []*syntax.Property
	Warnings   []string

	file    *diag.File
	isEVE   bool
	players []*module
	table   *module // nil unless EVE's environment moves the game
	owners  map[string]*module
	warned  map[string]bool
}

type module struct {
	name         *syntax.Expr
	controls     []*syntax.Expr
	isFree       bool
	init, update []command
	goal         *syntax.Expr // nil if there is none
}

type command struct {
	pos     diag.Pos
	guard   *syntax.Expr
	assigns []assignment // none for skip
}

type assignment struct{ target, value *syntax.Expr }

// Options say how to read a file.
type Options struct {
	OnlyFree bool // it is an iterated Boolean game
	AsEVE    bool
}

// Read panics with a *diag.Error on bad input.
func Read(file *diag.File, options Options) *Game {
	g := &Game{file: file, isEVE: options.AsEVE, owners: map[string]*module{}, warned: map[string]bool{}}
	modules, queries := parse(file, options)
	if len(modules) == 0 {
		panic(diag.Errorf(file.Start(), "the game has no module").WithHint("write one like: module alice controls x goal :: G F x;"))
	}
	names := map[string]bool{}
	for _, m := range modules {
		if names[m.name.Name] {
			diag.Fail(m.name.Pos, "there is already a module called %s", m.name.Name)
		}
		names[m.name.Name] = true
		g.declare(m)
	}
	for _, m := range modules {
		g.checkModule(m)
	}
	for _, q := range queries {
		g.checkNames(q.Formula, false)
	}
	g.Properties = questions(queries, file.Start())
	return g
}

func (g *Game) warn(pos diag.Pos, text string) {
	g.Warnings = append(g.Warnings, pos.String()+": "+text)
}

func (g *Game) declare(m *module) {
	for _, v := range m.controls {
		if owner := g.owners[v.Name]; owner != nil {
			diag.Fail(v.Pos, "%s is already controlled by %s", v.Name, owner.name.Name)
		}
		g.owners[v.Name] = m
	}
	switch {
	case m.name.Name != "environment":
	case !g.isEVE:
		g.warn(m.name.Pos, "environment is an ordinary player here; with --srml-semantics eve it is a transition table")
	case len(m.init) != 1:
		diag.Fail(m.name.Pos, "the environment table needs exactly one init command, and has %d", len(m.init))
	case m.goal != nil:
		diag.Fail(m.goal.Pos, "the environment table is no player, so it has no goal")
	default:
		g.table = m
		return
	}
	g.players = append(g.players, m)
}

func (g *Game) checkModule(m *module) {
	for i, c := range slices.Concat(m.update, m.init) {
		g.checkNames(c.guard, m == g.table && i < len(m.update))
		assigned := map[string]bool{}
		for _, a := range c.assigns {
			g.checkNames(a.value, false)
			switch owner := g.owner(a.target); {
			case owner != m:
				diag.Fail(a.target.Pos, "%s cannot assign %s, which %s controls", m.name.Name, a.target.Name, owner.name.Name)
			case assigned[a.target.Name]:
				diag.Fail(a.target.Pos, "this command assigns %s twice", a.target.Name)
			}
			assigned[a.target.Name] = true
		}
	}
	if m.goal != nil {
		g.checkNames(m.goal, false)
	}
}

func (g *Game) owner(v *syntax.Expr) *module {
	if g.owners[v.Name] != nil {
		return g.owners[v.Name]
	}
	panic(diag.Errorf(v.Pos, "no module controls a variable called %s", v.Name).Suggest(v.Name, maps.Keys(g.owners)))
}

func (g *Game) checkNames(e *syntax.Expr, seesActions bool) {
	e.FreeNames(func(v *syntax.Expr) { g.owner(v) })
	if !seesActions {
		g.warnOfActions(e)
	}
}

// warnOfActions warns once of each player's variable that is read where a table hides it.
func (g *Game) warnOfActions(e *syntax.Expr) {
	if g.table == nil {
		return
	}
	e.FreeNames(func(v *syntax.Expr) {
		if owner := g.owners[v.Name]; owner != nil && owner != g.table && !g.warned[v.Name] {
			g.warned[v.Name] = true
			g.warn(v.Pos, v.Name+" reads false here: it is an action, which only the guards of the environment table see")
		}
	})
}

// value returns what a command gives to a variable.
func (g *Game) value(c command, v *syntax.Expr) *syntax.Expr {
	if i := slices.IndexFunc(c.assigns, func(a assignment) bool { return a.target.Name == v.Name }); i >= 0 {
		return c.assigns[i].value
	}
	if g.isEVE && len(c.assigns) > 0 {
		return constant(false)
	}
	return v
}

// questions asks both enash and anash of bare LTL, and whether there is an equilibrium if nothing else is asked.
func questions(queries []*syntax.Property, start diag.Pos) (all []*syntax.Property) {
	ask := func(name, word string, q *syntax.Property) {
		all = append(all, &syntax.Property{Pos: q.Pos, Name: name, Text: word + "(" + q.Text + ")", Formula: question(word, q.Formula)})
	}
	if len(queries) == 0 {
		ask("p1", "enash", &syntax.Property{Pos: start, Text: "true", Formula: constant(true)})
	}
	for _, q := range queries {
		if q.Formula.Has(isQuestion) {
			all = append(all, q)
		} else {
			ask(q.Name+"_e", "enash", q)
			ask(q.Name+"_a", "anash", q)
		}
	}
	return all
}

func question(word string, claim *syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Builtin, Name: word, Pos: claim.Pos, Args: []*syntax.Expr{claim}}
}

func isQuestion(e *syntax.Expr) bool {
	return e.Op == syntax.Builtin && (e.Name == "enash" || e.Name == "anash")
}
