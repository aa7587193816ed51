package lower

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// condition lowers a Boolean expression.
func (t *terms) condition(e *ir.Expr) *ir.Expr {
	if t.lowered[e] == nil {
		t.tick()
		t.lowered[e] = t.lowerCondition(e)
	}
	return t.lowered[e]
}

func (t *terms) lowerCondition(e *ir.Expr) *ir.Expr {
	b, args := t.b, e.Args()
	switch {
	case !IsAtom(e) || len(args) == 0:
		return b.Rebuild(e, t.condition)
	case e.Op() != ir.OpSwitch:
		return t.comparison(e)
	case len(args) == len(e.Keys())+2 && args[len(args)-1].IsFalse() && !slices.ContainsFunc(args[1:len(args)-1], func(arm *ir.Expr) bool { return !arm.IsTrue() }):
		return t.member(args[0], e.Keys())
	}
	some := b.Bool(false)
	for _, a := range t.fork(e) {
		if !a.leaf.IsFalse() {
			some = b.Or(some, b.And(t.condition(a.guard), t.condition(a.leaf)))
		}
	}
	return some
}

// somewhere says that in some arm the leaf passes a test.
func (t *terms) somewhere(arms []arm, test func(leaf *ir.Expr) *ir.Expr) *ir.Expr {
	some, always := t.b.Bool(false), true
	for _, a := range arms {
		passes := test(a.leaf)
		if always = always && passes.IsTrue(); !passes.IsFalse() {
			some = t.b.Or(some, t.b.And(t.condition(a.guard), passes))
		}
	}
	return t.b.Or(some, t.b.Bool(always))
}

func (t *terms) member(selector *ir.Expr, keys []ir.Int) *ir.Expr {
	if v := selector.Var(); v != nil && t.words[v] == nil {
		return t.among(v, keys)
	}
	arms := t.cases(selector)
	if arms == nil {
		arms = []arm{t.always(selector)}
	}
	return t.somewhere(arms, func(leaf *ir.Expr) *ir.Expr {
		if leaf.Op() == ir.OpConst {
			_, found := slices.BinarySearchFunc(keys, leaf.Value(), ir.Int.Cmp)
			return t.b.Bool(found)
		}
		if v := leaf.Var(); v != nil && t.words[v] == nil {
			return t.among(v, keys)
		}
		some := t.b.Bool(false)
		for _, key := range keys {
			some = t.b.Or(some, t.condition(t.b.Eq(leaf, t.b.Const(nil, key))))
		}
		return some
	})
}

// among says that a variable that is not split has one of some values, which increase.
func (t *terms) among(v *ir.Var, keys []ir.Int) *ir.Expr {
	b, values := t.b, v.Type.Values()
	keys = slices.DeleteFunc(slices.Clone(keys), func(key ir.Int) bool { return !values.Has(key) })
	isOrdered := v.Expr().Sort() == nil && !v.IsChoice()
	if size := values.Size().Index(); len(keys) == size || !isOrdered && 2*len(keys) > size {
		return b.Not(t.among(v, t.where(v, func(value ir.Int) bool {
			_, found := slices.BinarySearchFunc(keys, value, ir.Int.Cmp)
			return !found
		})))
	}
	some := b.Bool(false)
	for len(keys) > 0 {
		run := 1
		for isOrdered && run < len(keys) && keys[run].Eq(keys[run-1].Add(num.Of(1))) {
			run++
		}
		if run == 1 {
			some = b.Or(some, b.Eq(v.Expr(), b.Const(v.Type, keys[0])))
		} else {
			some = b.Or(some, b.Within(v.Expr(), ir.Interval{Lo: keys[0], Hi: keys[run-1]}))
		}
		keys = keys[run:]
	}
	return some
}

// where returns the values of a variable that pass a test.
func (t *terms) where(v *ir.Var, test func(ir.Int) bool) (keys []ir.Int) {
	for value := range v.Type.Values().All() {
		if test(value) {
			keys = append(keys, value)
		}
	}
	return keys
}

// difference returns the cases of the left operand of a comparison of integers, less the right one.
func (t *terms) difference(e *ir.Expr) []arm {
	return t.combine(ir.OpSub, t.cases(e.Args()[0]), t.cases(e.Args()[1]))
}

func (t *terms) comparison(e *ir.Expr) *ir.Expr {
	b, x, y := t.b, e.Args()[0], e.Args()[1]
	if v := x.Var(); e.Op() == ir.OpEq && y.Op() == ir.OpConst && (x.Sort() != nil || v != nil && t.words[v] == nil) {
		return t.member(x, []ir.Int{y.Value()})
	}
	if x.Sort() != nil {
		return t.somewhere(t.cases(x), func(left *ir.Expr) *ir.Expr {
			if left.Op() == ir.OpConst {
				return t.member(y, []ir.Int{left.Value()})
			}
			return t.somewhere(t.cases(y), func(right *ir.Expr) *ir.Expr { return b.Eq(left, right) })
		})
	}
	arms := t.difference(e)
	if arms == nil {
		return t.circuits.comparison(e)
	}
	return t.somewhere(arms, func(leaf *ir.Expr) *ir.Expr {
		sum, _ := linearOf(leaf)
		if vars := sum.vars(); len(vars) == 1 {
			return t.among(vars[0], t.where(vars[0], func(value ir.Int) bool {
				return sum.constant.Add(sum.factors[vars[0]].Mul(value)).Sign() == map[ir.Op]int{ir.OpEq: 0, ir.OpLess: -1}[e.Op()]
			}))
		}
		plus, minus := sum.sides(b)
		return b.Binary(e.Op(), plus, minus)
	})
}
