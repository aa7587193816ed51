package vacuity

// This file compares properties of two loads of one file. A file's own syntax may have other precedences or
// scopes than the common one, and a warning about a formula that the user did not write would be false.

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

// invariantBody returns the condition that p claims of all states, or nil if it claims something else.
func invariantBody(p ir.Property) *ir.Formula {
	f := p.Formula
	if p.Invariant {
		return f
	}
	if f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
		return f.Args()[0].Args()[0]
	}
	return nil
}

func sameClaim(p, q ir.Property) bool {
	c := comparison{map[[2]*ir.Formula]bool{}, map[[2]*ir.Expr]bool{}}
	if f, g := invariantBody(p), invariantBody(q); f != nil && g != nil {
		return c.formulas(f, g)
	}
	return p.Invariant == q.Invariant && c.formulas(p.Formula, q.Formula)
}

// A comparison remembers the pairs that it has met. One difference ends it, so all of those were equal.
type comparison struct {
	metFormulas map[[2]*ir.Formula]bool
	metExprs    map[[2]*ir.Expr]bool
}

func (c comparison) formulas(f, g *ir.Formula) bool {
	if c.metFormulas[[2]*ir.Formula{f, g}] {
		return true
	}
	c.metFormulas[[2]*ir.Formula{f, g}] = true
	return f.Op() == g.Op() && (f.Op() != ir.Atom || c.exprs(f.Condition(), g.Condition())) && slices.EqualFunc(f.Args(), g.Args(), c.formulas)
}

func (c comparison) exprs(a, b *ir.Expr) bool {
	if c.metExprs[[2]*ir.Expr{a, b}] {
		return true
	}
	switch c.metExprs[[2]*ir.Expr{a, b}] = true; {
	case a.Op() != b.Op():
		return false
	case a.Op() == ir.OpConst:
		return a.Value().Eq(b.Value())
	case a.Op() == ir.OpVar: // what properties add is numbered afresh
		return a.Var().FullName() == b.Var().FullName() || a.Var().Auxiliary && b.Var().Auxiliary
	}
	return slices.EqualFunc(a.Args(), b.Args(), c.exprs)
}
