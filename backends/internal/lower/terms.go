package lower

// This file splits an integer or a symbol into cases, each of which is a constant, a variable or a sum.
// It gives up where that would take too many, or too large a table in the target; bits are used then.

import (
	"maps"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

const (
	maxRange   = 256  // values of a variable that stays an integer
	maxTable   = 64   // valuations over which an operation, or a choice, is written out
	maxOperand = 4096 // valuations of the variables of one sum, which the target tabulates
	maxCases   = 4096 // pairs of cases that one operation combines
)

// smallNumbers are those that every target reads as they are.
var smallNumbers = num.Word(31, true)

// An arm says that an expression is leaf where guard holds. The guards of one expression are disjoint, cover all, and are not lowered yet.
type arm struct {
	guard, leaf *ir.Expr
	values      ir.Interval // of the leaf, where the guard holds
}

type terms struct {
	b        *ir.Builder
	meter    *limit.Meter
	hasSums  bool
	words    map[*ir.Var][]*ir.Expr // the bits of the variables that are split
	subst    *subst.Substitution
	branches map[*ir.Expr][]arm
	known    map[*ir.Expr][]arm // nil where it gave up
	lowered  map[*ir.Expr]*ir.Expr
	circuits *circuits
}

func newTerms(b *ir.Builder, hasSums bool, words map[*ir.Var][]*ir.Expr, meter *limit.Meter) *terms {
	t := &terms{
		b: b, meter: meter, hasSums: hasSums, words: words, subst: subst.New(b),
		branches: map[*ir.Expr][]arm{}, known: map[*ir.Expr][]arm{}, lowered: map[*ir.Expr]*ir.Expr{},
	}
	t.circuits = newCircuits(t)
	return t
}

// An armList merges the arms that have one leaf.
type armList struct {
	t     *terms
	arms  []arm
	index map[*ir.Expr]int
}

func (t *terms) newList() *armList { return &armList{t: t, index: map[*ir.Expr]int{}} }

// add adds arms that apply only where a condition holds.
func (l *armList) add(where *ir.Expr, arms ...arm) {
	for _, a := range arms {
		l.t.tick()
		if a.guard = l.t.b.And(where, a.guard); a.guard.IsFalse() {
			continue
		}
		if i, known := l.index[a.leaf]; known {
			l.arms[i] = arm{l.t.b.Or(l.arms[i].guard, a.guard), a.leaf, l.arms[i].values.Join(a.values)}
		} else {
			l.index[a.leaf], l.arms = len(l.arms), append(l.arms, a)
		}
	}
}

func (t *terms) tick() {
	const mostNodes = 20_000_000
	if t.meter.Tick(); t.b.Count() > mostNodes {
		panic(diag.Errorf(diag.Pos{}, "written as guarded assignments, the model has more than %d expressions", mostNodes).WithHint("emit it with --to smv"))
	}
}

func (t *terms) always(leaf *ir.Expr) arm { return arm{t.b.Bool(true), leaf, leaf.Bounds()} }

// oneOf says that a selector is among some keys, which increase.
func (t *terms) oneOf(selector *ir.Expr, keys []ir.Int) *ir.Expr {
	cases := make([]ir.Case, len(keys))
	for i, key := range keys {
		cases[i] = ir.Case{Key: key, Value: t.b.Bool(true)}
	}
	return t.b.Switch(selector, cases, t.b.Bool(false))
}

// fork returns the operands that an Ite or a Switch selects among, or nil for any other expression.
func (t *terms) fork(e *ir.Expr) (arms []arm) {
	args := e.Args()
	switch e.Op() {
	case ir.OpIte:
		return []arm{{guard: args[0], leaf: args[1]}, {guard: t.b.Not(args[0]), leaf: args[2]}}
	case ir.OpSwitch:
		keys := map[*ir.Expr][]ir.Int{}
		for i, key := range e.Keys() {
			if keys[args[i+1]] = append(keys[args[i+1]], key); len(keys[args[i+1]]) == 1 {
				arms = append(arms, arm{leaf: args[i+1]})
			}
		}
		for i, a := range arms {
			arms[i].guard = t.oneOf(args[0], keys[a.leaf])
		}
		return append(arms, arm{guard: t.b.Not(t.oneOf(args[0], e.Keys())), leaf: args[len(args)-1]})
	}
	return nil
}

// leaves follows forks for as long as there are any.
func (t *terms) leaves(e *ir.Expr, fork func(*ir.Expr) []arm, memo map[*ir.Expr][]arm) []arm {
	if memo[e] == nil {
		list := t.newList()
		for _, a := range fork(e) {
			list.add(a.guard, t.leaves(a.leaf, fork, memo)...)
		}
		if memo[e] = list.arms; list.arms == nil {
			memo[e] = []arm{t.always(e)}
		}
	}
	return memo[e]
}

// cases returns nil if it gives up.
func (t *terms) cases(e *ir.Expr) []arm {
	arms, known := t.known[e]
	if !known {
		arms = t.findCases(e)
		t.known[e] = arms
	}
	return arms
}

// each replaces every arm by some that apply within it. It gives up if one replacement does.
func (t *terms) each(arms []arm, replace func(arm) []arm) []arm {
	list := t.newList()
	for _, a := range arms {
		inner := replace(a)
		if inner == nil {
			return nil
		}
		list.add(a.guard, inner...)
	}
	return list.arms
}

func (t *terms) findCases(e *ir.Expr) []arm {
	switch args := e.Args(); e.Op() {
	case ir.OpConst:
		return []arm{t.always(e)}
	case ir.OpVar:
		return t.variable(e.Var())
	case ir.OpIte, ir.OpSwitch:
		return t.each(t.leaves(e, t.fork, t.branches), func(a arm) []arm { return t.cases(a.leaf) })
	case ir.OpFit:
		return t.each(t.cases(args[0]), func(a arm) []arm { return t.fit(e.Target(), a) })
	case ir.OpAdd:
		return t.total(addends(e, nil))
	default:
		return t.combine(e.Op(), t.cases(args[0]), t.cases(args[1]))
	}
}

func isShort(v *ir.Var) bool {
	return v.Expr().Sort() != nil || !choose.Exceeds([]*ir.Var{v}, maxRange) && v.Type.Values().Within(smallNumbers)
}

func (t *terms) variable(v *ir.Var) []arm {
	whole := t.always(v.Expr())
	switch isSymbolic := v.Expr().Sort() != nil; {
	case t.words[v] != nil || !isShort(v) && !v.IsChoice():
		return nil
	case v.IsChoice() && isSymbolic, v.Type.Values().IsPoint():
		return t.tabulate(whole, math.MaxInt32)
	case v.IsChoice() && v.Owner != nil:
		return t.tabulate(whole, maxRange)
	case v.IsChoice():
		return t.tabulate(whole, maxTable)
	}
	return []arm{whole}
}

// tabulate gives a leaf's value for each valuation of its variables.
func (t *terms) tabulate(a arm, most int) []arm {
	vars, list := ir.Support(a.leaf), t.newList()
	if choose.Exceeds(vars, most) {
		return nil
	}
	for values := range choose.Valuations(vars) {
		guard := t.b.Bool(true)
		for i, v := range vars {
			guard = t.b.And(guard, t.b.Eq(v.Expr(), t.b.Const(v.Type, values[i])))
		}
		list.add(guard, t.always(t.subst.With(vars, values).Apply(a.leaf)))
	}
	return list.arms
}

func addends(e *ir.Expr, before []*ir.Expr) []*ir.Expr {
	if e.Op() == ir.OpAdd {
		return append(addends(e.Args()[0], before), e.Args()[1])
	}
	return append(before, e)
}

// total adds in halves. Written out, a count of n conditions then has n^(log n) atoms, and not 2^n.
func (t *terms) total(addends []*ir.Expr) []arm {
	if len(addends) == 1 {
		return t.cases(addends[0])
	}
	half := len(addends) / 2
	return t.combine(ir.OpAdd, t.total(addends[:half]), t.total(addends[half:]))
}

func (t *terms) combine(op ir.Op, xs, ys []arm) []arm {
	if ys == nil || len(xs)*len(ys) > maxCases {
		return nil
	}
	return t.each(xs, func(x arm) []arm {
		return t.each(ys, func(y arm) []arm {
			result := t.always(t.b.Binary(op, x.leaf, y.leaf))
			sum, isLinear := linearOf(result.leaf)
			switch vars := sum.vars(); {
			case !isLinear || len(vars) > 1 && !t.hasSums || len(vars) > 0 && !result.values.Within(smallNumbers):
				return t.tabulate(result, maxTable)
			case choose.Exceeds(vars, maxOperand):
				return nil
			}
			result.leaf = sum.expr(t.b)
			result.values = result.leaf.Bounds().Meet(op.Bounds(x.values, y.values))
			return []arm{result}
		})
	})
}

// fit wraps by a case for each time round, if they are few.
func (t *terms) fit(target *ir.Type, a arm) (arms []arm) {
	const mostRounds = 3
	b, values := t.b, target.Values()
	switch {
	case a.leaf.Op() == ir.OpConst:
		return []arm{t.always(b.Fit(target, a.leaf))}
	case a.values.Within(values):
		return []arm{{b.Bool(true), a.leaf, a.values}}
	case target.Kind() == ir.KindRange:
		inside := t.clip(a, values)
		return []arm{inside, {b.Not(inside.guard), b.Const(nil, values.Lo), num.Point(values.Lo)}}
	}
	width, _ := values.Bits()
	first, last := a.values.Lo.Sub(values.Lo).Shr(width), a.values.Hi.Sub(values.Lo).Shr(width)
	if !last.Sub(first).Less(num.Of(mostRounds)) || !values.Within(smallNumbers) {
		return t.tabulate(t.always(b.Fit(target, a.leaf)), maxTable)
	}
	for round := first; !last.Less(round); round = round.Add(num.Of(1)) {
		offset := num.Point(round.Shl(width))
		part := t.clip(a, num.AddBounds(values, offset))
		sum, _ := linearOf(b.Binary(ir.OpSub, a.leaf, b.Const(nil, offset.Lo)))
		arms = append(arms, arm{part.guard, sum.expr(b), num.SubBounds(part.values, offset)})
	}
	return arms
}

// clip returns the part of an arm in which its leaf has some values, without the arm's own guard.
func (t *terms) clip(a arm, values ir.Interval) arm {
	b, guard := t.b, t.b.Bool(!a.values.Meet(values).IsEmpty())
	if a.values.Lo.Less(values.Lo) {
		guard = b.And(guard, b.Not(b.Less(a.leaf, b.Const(nil, values.Lo))))
	}
	if values.Hi.Less(a.values.Hi) {
		guard = b.And(guard, b.Not(b.Less(b.Const(nil, values.Hi), a.leaf)))
	}
	return arm{guard, a.leaf, a.values.Meet(values)}
}

// A linear expression is a constant and a multiple of each of some variables.
type linear struct {
	constant ir.Int
	factors  map[*ir.Var]ir.Int
}

func linearOf(e *ir.Expr) (sum linear, ok bool) {
	sum.factors = map[*ir.Var]ir.Int{}
	var add func(e *ir.Expr, times ir.Int) bool
	add = func(e *ir.Expr, times ir.Int) bool {
		switch op, args := e.Op(), e.Args(); {
		case op == ir.OpConst:
			sum.constant = sum.constant.Add(e.Value().Mul(times))
		case op == ir.OpVar:
			sum.factors[e.Var()] = sum.factors[e.Var()].Add(times)
		case op == ir.OpAdd:
			return add(args[0], times) && add(args[1], times)
		case op == ir.OpSub:
			return add(args[0], times) && add(args[1], times.Neg())
		case op == ir.OpMul && args[0].Op() == ir.OpConst:
			return add(args[1], times.Mul(args[0].Value()))
		case op == ir.OpMul && args[1].Op() == ir.OpConst:
			return add(args[0], times.Mul(args[1].Value()))
		default:
			return false
		}
		return true
	}
	ok = add(e, num.Of(1))
	maps.DeleteFunc(sum.factors, func(_ *ir.Var, factor ir.Int) bool { return factor.IsZero() })
	return sum, ok
}

func (l linear) vars() []*ir.Var {
	return slices.SortedFunc(maps.Keys(l.factors), func(a, b *ir.Var) int { return a.Index() - b.Index() })
}

// sides returns what is added and what is subtracted.
func (l linear) sides(b *ir.Builder) (plus, minus *ir.Expr) {
	plus, minus = b.Int(0), b.Int(0)
	put := func(factor ir.Int, e *ir.Expr) {
		side := &plus
		if factor.Sign() < 0 {
			side = &minus
		}
		*side = b.Binary(ir.OpAdd, *side, b.Binary(ir.OpMul, b.Const(nil, factor.Abs()), e))
	}
	for _, v := range l.vars() {
		put(l.factors[v], v.Expr())
	}
	put(l.constant, b.Int(1))
	return plus, minus
}

func (l linear) expr(b *ir.Builder) *ir.Expr {
	plus, minus := l.sides(b)
	return b.Binary(ir.OpSub, plus, minus)
}
