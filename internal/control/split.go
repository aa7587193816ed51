package control

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A branch is the step from one node, under the conditions taken so far.
type branch struct {
	taken, legal *ir.Expr
	counters     []*ir.Expr
	updates      []Update
}

// An assumption is one way that a branch can go: under cond, part has the given value.
type assumption struct{ cond, part, value *ir.Expr }

// split distinguishes cases until the next value of every counter is a constant.
// It reports false if that makes too many edges.
func (g *Graph) split(from *Node, s branch, maxEdges int) bool {
	b := g.model.Builder()
	guard := b.And(s.taken, s.legal)
	if guard.IsFalse() {
		return true
	}
	if open := slices.IndexFunc(s.counters, func(e *ir.Expr) bool { return e.Op() != ir.OpConst }); open >= 0 {
		ways := cases(b, s.counters[open], maxEdges)
		return ways != nil && !slices.ContainsFunc(ways, func(a assumption) bool { return !g.split(from, g.assume(s, a), maxEdges) })
	}
	values := make([]ir.Int, len(s.counters))
	for i, e := range s.counters {
		values[i] = e.Value()
	}
	g.add(&Edge{From: from, To: g.node(values), Guard: guard, Updates: s.updates})
	return len(g.Edges) <= maxEdges
}

func (g *Graph) add(e *Edge) {
	e.Index = len(g.Edges)
	g.Edges, e.From.Out, e.To.In = append(g.Edges, e), append(e.From.Out, e), append(e.To.In, e)
	if e.From == e.To {
		e.From.Loops = append(e.From.Loops, e)
	}
}

func (g *Graph) assume(s branch, a assumption) branch {
	g.subst.Reset()
	g.subst.Bind(a.part, a.value)
	narrower := branch{taken: g.model.Builder().And(s.taken, a.cond), legal: g.subst.Apply(s.legal)}
	for _, e := range s.counters {
		narrower.counters = append(narrower.counters, g.subst.Apply(e))
	}
	for _, u := range s.updates {
		if value := g.subst.Apply(u.Value); value != u.Var.Expr() {
			narrower.updates = append(narrower.updates, Update{u.Var, value})
		}
	}
	return narrower
}

// cases returns disjoint assumptions that cover all valuations and each simplify e, or nil if there are too many.
func cases(b *ir.Builder, e *ir.Expr, most int) []assumption {
	if e.Op() == ir.OpIte {
		e = e.Args()[0]
	} else if e.Op() == ir.OpSwitch {
		return tableCases(b, e)
	}
	if e.Op() == ir.OpNot {
		e = e.Args()[0]
	}
	if num.Of(int64(most)).Less(e.Bounds().Size()) {
		return nil
	}
	var ways []assumption
	for value := e.Bounds().Hi; !value.Less(e.Bounds().Lo); value = value.Sub(num.Of(1)) {
		ways = append(ways, equal(b, e, value))
	}
	return ways
}

func equal(b *ir.Builder, e *ir.Expr, value ir.Int) assumption {
	constant := b.Const(e.Sort(), value)
	return assumption{b.Eq(e, constant), e, constant}
}

func tableCases(b *ir.Builder, table *ir.Expr) []assumption {
	const fewOthers = 64
	selector, keys := table.Args()[0], table.Keys()
	var ways []assumption
	// Naming each value simplifies the other tables on this selector too.
	if span := selector.Bounds(); span.Size().Less(num.Of(int64(len(keys) + fewOthers))) {
		for value := span.Lo; !span.Hi.Less(value); value = value.Add(num.Of(1)) {
			ways = append(ways, equal(b, selector, value))
		}
		return ways
	}
	other := b.Bool(true)
	for i, key := range keys {
		ways = append(ways, equal(b, selector, key))
		other = b.And(other, b.Not(ways[i].cond))
	}
	return append(ways, assumption{other, table, table.Args()[len(keys)+1]})
}
