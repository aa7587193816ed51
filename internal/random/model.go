package random

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Exprs makes expressions over some variables.
type Exprs struct {
	Source
	Builder *ir.Builder
	Vars    []*ir.Var
}

// Value returns a value of a type, often one of its ends.
func (r Source) Value(t *ir.Type) ir.Int {
	values := t.Values()
	if r.OneIn(3) {
		return Pick(r, values.Lo, values.Hi, t.Zero(), num.Max(values.Lo, num.Min(values.Hi, num.Of(-1))))
	}
	return values.Lo.Add(num.OfUint64(r.Uint64()).Rem(values.Size()))
}

func (g Exprs) smallType() *ir.Type {
	lo := g.IntN(5) - 3
	return Pick(g.Source, ir.Range(num.Span(lo, lo+g.IntN(5))), ir.Word(1+g.IntN(3), g.OneIn(2)))
}

// Of returns an expression whose values lie in a type.
func (g Exprs) Of(t *ir.Type, depth int) *ir.Expr {
	switch t.Kind() {
	case ir.KindBool:
		return g.Condition(depth)
	case ir.KindEnum:
		return g.branching(depth, func(int) *ir.Expr { return g.leaf(t) })
	}
	return g.Builder.Fit(t, g.Integer(depth))
}

func (g Exprs) leaf(t *ir.Type) *ir.Expr {
	constant := g.Builder.Const(t, g.Value(t))
	fitting := slices.DeleteFunc(slices.Clone(g.Vars), func(v *ir.Var) bool { return v.Expr().Sort() != constant.Sort() })
	if len(fitting) == 0 || g.OneIn(4) || t.Kind() == ir.KindEnum && g.OneIn(2) {
		return constant
	}
	return Pick(g.Source, fitting...).Expr()
}

func (g Exprs) branching(depth int, value func(depth int) *ir.Expr) *ir.Expr {
	selector := Pick(g.Source, g.Vars...)
	switch {
	case depth == 0:
		return value(0)
	case selector.Type == ir.Bool() || g.OneIn(2):
		return g.Builder.Ite(g.Condition(depth-1), g.branching(depth-1, value), value(depth-1))
	}
	var rows []ir.Case
	for range 3 {
		rows = append(rows, ir.Case{Key: g.Value(selector.Type), Value: g.branching(depth-1, value)})
	}
	slices.SortStableFunc(rows, func(a, b ir.Case) int { return a.Key.Cmp(b.Key) })
	return g.Builder.Switch(selector.Expr(), slices.CompactFunc(rows, func(a, b ir.Case) bool { return a.Key.Eq(b.Key) }), value(depth-1))
}

func (g Exprs) Integer(depth int) *ir.Expr {
	b := g.Builder
	switch n := g.IntN(10); {
	case depth == 0 || n == 0:
		return g.leaf(ir.Range(num.Span(-4, 9)))
	case n == 1:
		return g.branching(depth, g.Integer)
	case n == 2:
		if t := Pick(g.Source, g.Vars...).Type; t.Kind() >= ir.KindRange && g.OneIn(2) {
			return b.Fit(t, g.Integer(depth-1))
		}
		return b.Fit(g.smallType(), g.Integer(depth-1))
	case n == 3:
		return b.Binary(Pick(g.Source, ir.OpShl, ir.OpShr), g.Integer(depth-1), b.Fit(ir.Word(1+g.IntN(4), false), g.Integer(depth-1)))
	}
	op := Pick(g.Source, ir.OpAdd, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpRem, ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor)
	return b.Binary(op, g.Integer(depth-1), g.Integer(depth-1))
}

func (g Exprs) Condition(depth int) *ir.Expr {
	b, v := g.Builder, Pick(g.Source, g.Vars...)
	switch n := g.IntN(8); {
	case depth == 0 || n == 0:
		return b.Eq(v.Expr(), b.Const(v.Type, g.Value(v.Type)))
	case n == 1:
		return b.Not(g.Condition(depth - 1))
	case n == 2:
		return g.branching(depth, g.Condition)
	case n < 6:
		return b.Binary(Pick(g.Source, ir.OpEq, ir.OpLess), g.Integer(depth-1), g.Integer(depth-1))
	}
	return b.Binary(Pick(g.Source, ir.OpAnd, ir.OpOr, ir.OpEq), g.Condition(depth-1), g.Condition(depth-1))
}

// Model returns a small transition system, which may have counters, dead ends and fairness,
// with invariants and properties in CTL, LTL and CTL*.
func Model(seed int) *ir.Model {
	m := ir.New("random")
	g := Exprs{Source: New(seed), Builder: m.Builder()}
	b, place := m.Builder(), ir.Enum("start", "middle", "next", "end")
	for i := range 2 + g.IntN(3) {
		t := Pick(g.Source, ir.Bool(), place, g.smallType(), g.smallType())
		if i == 0 && g.OneIn(3) {
			t = Pick(g.Source, ir.Word(6, g.OneIn(2)), ir.Word(16, g.OneIn(2)), ir.Range(num.Span(-2, 300)))
		}
		v := m.AddVar(Pick(g.Source, "", "part"), "v"+strconv.Itoa(i), t)
		if isWide := num.Of(8).Less(t.Values().Size()); isWide {
			v.Init = b.Int(g.IntN(3))
		} else if !g.OneIn(4) {
			v.Init, v.Control = b.Const(t, g.Value(t)), t.Kind() != ir.KindWord && g.OneIn(2)
		}
	}
	for i := range g.IntN(3) {
		m.AddChoice(Pick(g.Source, "", "part"), "c"+strconv.Itoa(i), Pick(g.Source, ir.Bool(), place, g.smallType()))
	}
	onStates := g
	onStates.Vars, g.Vars = m.Vars, slices.Concat(m.Vars, m.Choices, m.Choices)
	for _, v := range m.Vars {
		if num.Of(64).Less(v.Type.Values().Size()) {
			v.Next = b.Fit(v.Type, b.Binary(ir.OpRem, g.Integer(2), b.Int(20))) // keeps the states few
		} else if !g.OneIn(8) {
			v.Next = g.Of(v.Type, 2)
		}
	}
	if g.OneIn(4) {
		m.Init = b.Not(onStates.Condition(1))
	}
	if g.OneIn(3) {
		m.Legal = b.Not(g.Condition(1))
	}
	for g.OneIn(3) {
		m.Fairness = append(m.Fairness, b.Or(g.Condition(1), g.Condition(0)))
	}
	atom := func() *ir.Formula { return ir.NewAtom(onStates.Condition(g.IntN(2))) }
	formulas := []*ir.Formula{
		atom(), g.CTL(3, atom), g.CTL(2, atom), logic.A(ir.Always, g.CTL(2, atom)), ir.NewFormula(ir.All, g.Path(3, atom)), g.CTLStar(atom),
	}
	for i, f := range formulas {
		m.Properties = append(m.Properties, ir.Property{Name: "p" + strconv.Itoa(i), Formula: f, Invariant: i == 0})
	}
	return m
}

func (r Source) apply(operand func() *ir.Formula, ops ...ir.Connective) *ir.Formula {
	op := Pick(r, ops...)
	if op == ir.Not || op == ir.Next || op == ir.Eventually || op == ir.Always {
		return ir.NewFormula(op, operand())
	}
	return ir.NewFormula(op, operand(), operand())
}

var (
	boolean  = []ir.Connective{ir.Not, ir.And, ir.Or, ir.Implies, ir.Iff}
	temporal = []ir.Connective{ir.Next, ir.Eventually, ir.Always, ir.Until, ir.Release}
)

// CTL returns a formula whose leaves come from atom.
func (r Source) CTL(depth int, atom func() *ir.Formula) *ir.Formula {
	operand := func() *ir.Formula { return r.CTL(r.IntN(depth), atom) }
	switch {
	case depth == 0:
		return atom()
	case r.OneIn(4):
		return r.apply(operand, boolean...)
	}
	return ir.NewFormula(Pick(r, ir.All, ir.Exists), r.apply(operand, temporal...))
}

// Path returns a formula of linear time.
func (r Source) Path(depth int, atom func() *ir.Formula) *ir.Formula {
	if depth == 0 {
		return atom()
	}
	return r.apply(func() *ir.Formula { return r.Path(max(depth-1-r.IntN(2), 0), atom) }, slices.Concat(boolean, temporal, temporal)...)
}

// CTLStar returns a state formula that mixes the two.
func (r Source) CTLStar(atom func() *ir.Formula) *ir.Formula {
	return ir.NewFormula(Pick(r, ir.All, ir.Exists), r.Path(2, func() *ir.Formula { return r.CTL(r.IntN(2), atom) }))
}
