package srml

// This file holds the reductions of "Iterated Boolean Games for Rational Verification". Its Theorem 1 lets a player
// punish by a move that its commands forbid. Here a lawful player wins as soon as anyone cheats, and two more
// players match pennies unless nobody does. So no run with a cheat is stable, and no cheat is a threat.

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// theory returns TH(m): the runs on which a module keeps to its commands.
func (g *Game) theory(m *module) *syntax.Expr {
	if m.isFree {
		return constant(true)
	}
	same := func(e *syntax.Expr) *syntax.Expr { return e }
	next := func(e *syntax.Expr) *syntax.Expr { return apply(syntax.Next, e) }
	return apply(syntax.And, g.round(m, m.init, atStart, same), apply(syntax.Always, g.round(m, m.update, same, next)))
}

// round says that a module runs an enabled command, or has none and keeps its values.
func (g *Game) round(m *module, commands []command, before, after func(*syntax.Expr) *syntax.Expr) *syntax.Expr {
	runs := func(c command) *syntax.Expr {
		all := before(c.guard)
		for _, v := range m.controls {
			all = apply(syntax.And, all, apply(syntax.Iff, after(v), before(g.value(c, v))))
		}
		return all
	}
	some, isStuck := constant(false), constant(true)
	for _, c := range commands {
		some, isStuck = apply(syntax.Or, some, runs(c)), apply(syntax.And, isStuck, not(c.guard))
	}
	return apply(syntax.Or, some, runs(command{guard: isStuck}))
}

// Free returns an iterated Boolean game with the same equilibrium runs, apart from two coins.
func (g *Game) Free() *Game {
	if !slices.ContainsFunc(g.players, func(m *module) bool { return !m.isFree }) && g.table == nil {
		return g
	}
	return g.reduce(constant(true))
}

// Nonempty returns an iterated Boolean game, and a question whether it has any equilibrium that has the same answer as p.
func (g *Game) Nonempty(properties []*syntax.Property) (*Game, *syntax.Property) {
	if len(properties) != 1 {
		panic(diag.Errorf(diag.Pos{}, "%s: the encoding nonempty needs exactly one property, and there are %d", g.file.Name, len(properties)).WithHint("pick one with --only"))
	}
	p := *properties[0]
	if !isQuestion(p.Formula) {
		diag.Fail(p.Pos, "the encoding nonempty needs a property that is one enash or anash")
	}
	claim, asked := p.Formula.Args[0], question("enash", constant(true))
	if p.Formula.Name == "anash" {
		claim, asked = not(claim), not(asked)
	}
	p.Formula = asked
	return g.reduce(claim), &p
}

// reduce keeps only the equilibria whose runs satisfy a claim.
func (g *Game) reduce(claim *syntax.Expr) *Game {
	if g.table != nil {
		diag.Fail(g.table.name.Pos, "an iterated Boolean game cannot express an environment table")
	}
	free := &Game{file: g.file, owners: map[string]*module{}}
	lawful, theories, taken := constant(true), []*syntax.Expr(nil), map[string]bool{}
	for _, m := range g.players {
		theories, taken[m.name.Name] = append(theories, g.theory(m)), true
		lawful = apply(syntax.And, lawful, theories[len(theories)-1])
	}
	if size := lawful.Size() * (len(g.players) + 2); size > mostNodes {
		diag.Fail(g.file.Start(), "as an iterated Boolean game, this one has more than %d operators", mostNodes)
	}
	for i, m := range g.players {
		free.declare(&module{name: m.name, controls: m.controls, isFree: true, goal: apply(syntax.And, theories[i], apply(syntax.Or, m.goalOrTrue(), not(lawful)))})
	}
	fresh := func(name string) *syntax.Expr {
		for taken[name] || g.owners[name] != nil {
			name += "_"
		}
		return &syntax.Expr{Op: syntax.Name, Pos: g.file.Start(), Name: name}
	}
	p, q, content := fresh("coin_p"), fresh("coin_q"), apply(syntax.And, lawful, claim)
	free.declare(&module{name: fresh("matcher"), controls: []*syntax.Expr{p}, isFree: true, goal: apply(syntax.Or, content, apply(syntax.Iff, p, q))})
	free.declare(&module{name: fresh("differ"), controls: []*syntax.Expr{q}, isFree: true, goal: apply(syntax.Or, content, not(apply(syntax.Iff, p, q)))})
	free.Warnings = g.Warnings
	return free
}

// Text writes a game whose modules are all free.
func (g *Game) Text(properties []*syntax.Property) string {
	var out strings.Builder
	for _, m := range g.players {
		out.WriteString("\nmodule " + m.name.Name + " controls ")
		for i, v := range m.controls {
			if i > 0 {
				out.WriteString(", ")
			}
			out.WriteString(v.Name)
		}
		out.WriteString("\n  goal :: ")
		write(&out, m.goalOrTrue())
		out.WriteString(";\n")
	}
	for _, p := range properties {
		if !p.Formula.Has(isQuestion) {
			panic(diag.Errorf(p.Pos, "property %s is not about equilibria, which are all that an iterated Boolean game keeps", p.Name).WithHint("write enash(...) or anash(...)"))
		}
		out.WriteString("\n-- " + diag.Printable(p.Name+": "+p.Text) + "\nproperty :: ")
		write(&out, p.Formula)
		out.WriteString(";\n")
	}
	return out.String()
}
