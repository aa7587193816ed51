package wcgs

// This file gives names their meaning. An expression is compiled over the state at the start of a step.

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

func (g *Game) compile(e *syntax.Expr, as func(*syntax.Expr) semantics.Value) semantics.Value {
	g.Scope.Spend(e.Size(), e.Pos)
	return as(e)
}

func (g *Game) condition(e *syntax.Expr) *ir.Expr { return g.compile(e, g.Scope.Condition).Expr }

// convert compiles a value to be stored. Its fault says that it is outside the type.
func (g *Game) convert(e *syntax.Expr, t *ir.Type) semantics.Value {
	value := g.Scope.Convert(g.compile(e, func(e *syntax.Expr) semantics.Value { return g.Scope.Expecting(t, e) }), t, e.Pos)
	if t.Kind() == ir.KindEnum && value.Fault.IsTrue() {
		diag.Fail(e.Pos, "%s is not a value of %s", e, t)
	}
	return value
}

func (g *Game) read(e *syntax.Expr) semantics.Value {
	var value *ir.Expr
	switch {
	case e.Op == syntax.Builtin && e.Name == "wallet":
		value = g.load(g.walletOf(e.Args[0]))
	case e.Op == syntax.Builtin:
		value = g.plays(e)
	case !e.IsPlace() || e.Op == syntax.Name && g.Scope.IsBound(e.Name):
		return g.Scope.ReadCommon(e)
	case e.Op == syntax.Name && g.params[e.Name] != nil:
		value = g.params[e.Name]
	case g.lookUp(e).kind == agentKind:
		panic(diag.Errorf(e.Pos, "%s is an agent, not a value", e).WithHint("its money is wallet(%s)", e))
	case g.lookUp(e).kind == variableKind:
		value = g.load(g.locate(e))
	default:
		value = g.lookUp(e).constant
	}
	return g.Scope.Safe(value)
}

// lookUp returns what a name, or an array's member, was declared as.
func (g *Game) lookUp(place *syntax.Expr) *entity {
	root := place
	if place.Op == syntax.Index {
		root = place.Args[0]
	}
	if root.Op != syntax.Name {
		diag.Fail(place.Pos, "expected a name with at most one index, found %s", place)
	}
	e := g.names[root.Name]
	switch {
	case root.Name == "self":
		diag.Fail(root.Pos, "self is the acting agent, so it stands only in an action, where an agent is due")
	case g.params[root.Name] != nil || g.Scope.IsBound(root.Name):
		diag.Fail(root.Pos, "%s is a parameter or an index, not a variable or an agent", root.Name)
	case e == nil:
		panic(diag.Errorf(root.Pos, "unknown name %s", root.Name).Suggest(root.Name, maps.Keys(g.names)))
	case e.order >= g.before:
		diag.Fail(root.Pos, "%s is used before its declaration, on line %d", e.text, e.pos.Line())
	case g.constantOnly && e.kind != constantKind && e.kind != symbolKind:
		diag.Fail(root.Pos, "a constant is due here, and %s is not one", e.text)
	case e.dim == nil && root != place:
		diag.Fail(root.Pos, "%s is not an array", e.text)
	case e.dim != nil && root == place:
		diag.Fail(root.Pos, "%s is an array, so it needs an index", e.text)
	}
	return e
}

// A cell is a variable that a place stands for where a condition holds.
type cell struct {
	when *ir.Expr
	*ir.Var
}

// locate returns the cells of a variable or the wallets of an agent. Just one of their conditions holds.
func (g *Game) locate(place *syntax.Expr) (cells []cell) {
	e := g.lookUp(place)
	if e.dim == nil {
		return []cell{{g.b.Bool(true), e.cells[0]}}
	}
	written := place.Args[1]
	index := g.Scope.Integer(written).Expr
	if index.Op() != ir.OpConst && written.Op != syntax.Name {
		diag.Fail(written.Pos, "an index is a constant, one scalar variable or one parameter")
	}
	if g.Scope.Unreached && index.Op() == ir.OpConst {
		return []cell{{g.b.Bool(true), e.cells[0]}}
	}
	if values := index.Bounds(); !values.Within(e.indices) {
		if values.IsPoint() {
			diag.Fail(written.Pos, "the index %s is outside %s[%s]", values.Lo, e.text, e.indices)
		}
		diag.Fail(written.Pos, "the index %s has the type %s, which reaches outside %s[%s]", written, values, e.text, e.indices)
	}
	g.Scope.Spend(index.Bounds().Size().Index(), written.Pos)
	for i := range index.Bounds().All() {
		cells = append(cells, cell{g.b.Eq(index, g.b.Const(nil, i)), e.cells[i.Sub(e.indices.Lo).Index()]})
	}
	return cells
}

func (g *Game) load(cells []cell) *ir.Expr {
	value := cells[len(cells)-1].Expr()
	for _, c := range slices.Backward(cells[:len(cells)-1]) {
		value = g.b.Ite(c.when, c.Expr(), value)
	}
	return value
}

func (g *Game) walletOf(who *syntax.Expr) []cell {
	if who.Op == syntax.Name && who.Name == "self" && g.self != nil && !g.constantOnly {
		return []cell{{g.b.Bool(true), g.self.wallet}}
	}
	if g.lookUp(who).kind != agentKind {
		diag.Fail(who.Pos, "%s is not an agent", who)
	}
	return g.locate(who)
}

// plays says that an agent picked an action in this step, with the given arguments if there are any.
func (g *Game) plays(e *syntax.Expr) *ir.Expr {
	called, args := e.Args[0], e.Args[1:]
	if !g.inBlock {
		diag.Fail(e.Pos, "plays can stand only in a block, since an action is offered before anyone has moved")
	}
	if called.Op != syntax.Field {
		diag.Fail(called.Pos, "expected an agent and its action, as in plays(alice.bid)")
	}
	found := g.b.Bool(false)
	for _, wallet := range g.walletOf(called.Args[0]) {
		p := g.playerOf[wallet.Var]
		if called.Name == idle && len(args) == 0 {
			found = g.b.Or(found, g.b.And(wallet.when, g.picks(p, 0)))
			continue
		}
		i := slices.IndexFunc(p.moves, func(m *move) bool { return m.text == called.Name })
		if i < 0 {
			panic(diag.Errorf(called.Pos, "%s has no action %s", p.Name, called.Name).Suggest(called.Name, slices.Values(p.actionNames())))
		}
		m, matches := p.moves[i], g.b.And(wallet.when, g.picks(p, i+1))
		if len(args) > 0 && len(args) != len(m.args) {
			diag.Fail(called.Pos, "%s takes %d argument(s), not %d", m.text, len(m.args), len(args))
		}
		for j, arg := range args {
			value := g.convert(arg, m.types[j])
			matches = g.b.And(matches, g.b.Not(value.Fault), g.b.Eq(m.args[j], value.Expr))
		}
		found = g.b.Or(found, matches)
	}
	return found
}

func integer(n int) ir.Int { return num.Of(int64(n)) }
