package minic

import (
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
	"github.com/modelc/modelc/minic/internal/cc"
)

// An operand is a C value as a PDL expression without side effects.
//
// PDL's arithmetic is exact, and wrapping commutes with + - * & | ^ <<. So expr only has to agree with
// the C value in the low bits of typ, and is wrapped when an operator looks at the whole value.
type operand struct {
	expr   *syntax.Expr
	typ    *cc.Type
	bounds num.Interval // of expr
	size   int          // of expr, as a tree
	truth  bool         // expr is Boolean
	faults bool         // computing expr can be an error: a bad index or a zero divisor
	varies bool         // a later side effect can change it
}

// maxOperandSize is where an expression moves to a temporary, since checks and pointers repeat their operands.
const maxOperandSize = 400

func (x operand) isConstant() bool { return x.expr.Op == syntax.Number || x.expr.Op == syntax.Boolean }

func (f *function) constant(value num.Int, t *cc.Type) operand {
	value = t.Convert(value)
	return operand{expr: f.literal(value, t == cc.Bool), typ: t, bounds: num.Point(value), size: 1, truth: t == cc.Bool}
}

func (f *function) number(n int) *syntax.Expr { return f.literal(num.Of(int64(n)), false) }

func (f *function) literal(value num.Int, isTruth bool) *syntax.Expr {
	n, fits := value.Int64()
	if isTruth || !fits {
		return literal(value, isTruth, f.pos)
	}
	if f.numbers[n] == nil {
		f.numbers[n] = literal(value, false, f.pos)
	}
	return f.numbers[n]
}

func (f *function) apply(op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: op, Pos: f.pos, Args: args, Bracket: true}
}

func (f *function) builtin(name string, args ...*syntax.Expr) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Builtin, Pos: f.pos, Name: name, Args: args}
}

// derive makes an operand of an expression over the given parts.
func derive(e *syntax.Expr, t *cc.Type, bounds num.Interval, parts ...operand) operand {
	x := operand{expr: e, typ: t, bounds: bounds, size: 1}
	for _, part := range parts {
		x.size, x.faults, x.varies = x.size+part.size, x.faults || part.faults, x.varies || part.varies
	}
	return x
}

func deriveTruth(e *syntax.Expr, parts ...operand) operand {
	x := derive(e, cc.Bool, cc.Bool.Values(), parts...)
	x.truth = true
	return x
}

// exact returns x with an expression that is the C value itself.
func (f *function) exact(x operand) operand {
	if x.bounds.Within(x.typ.Values()) {
		return x
	}
	return derive(f.builtin(scalarType(x.typ).String(), x.expr), x.typ, num.WrapBounds(x.bounds, x.typ.Bits, x.typ.Signed), x)
}

func (f *function) convert(x operand, t *cc.Type) operand {
	switch {
	case x.isConstant():
		return f.constant(x.bounds.Lo, t)
	case t == cc.Bool && !x.truth:
		x = f.exact(x)
		return deriveTruth(f.apply(syntax.Ne, x.expr, f.number(0)), x)
	case t.Bits > x.typ.Bits:
		x = f.exact(x)
	}
	x.typ = t
	return x
}

func (f *function) not(x operand) operand {
	switch x = f.convert(x, cc.Bool); {
	case x.isConstant():
		return f.constant(num.OfBool(x.bounds.Lo.IsZero()), cc.Bool)
	case x.expr.Op == syntax.Ne:
		return deriveTruth(f.apply(syntax.Eq, x.expr.Args...), x)
	}
	return deriveTruth(f.apply(syntax.Not, x.expr), x)
}

// spill computes x now, into a temporary.
func (f *function) spill(x operand) operand {
	t := x.typ
	if x.truth {
		t = cc.Bool
	}
	temp := f.temp(t)
	f.store(f.whole(temp), f.convert(x, t))
	spilled := f.readTemp(temp)
	spilled.typ, spilled.bounds = x.typ, num.WrapBounds(x.bounds, t.Bits, t.Signed)
	return spilled
}

func (f *function) readTemp(temp *variable) operand {
	x := f.load(f.whole(temp))
	x.varies = false
	return x
}

// freeze makes x safe from the side effects that follow, and raises its errors before them.
func (f *function) freeze(x operand) operand {
	if x.varies || x.faults {
		return f.spill(x)
	}
	return x
}

// discard ignores a value, but not its errors.
func (f *function) discard(x operand) {
	if x.faults {
		f.spill(x)
	}
}

// within returns the condition that an exact operand lies in values, or nil if it always does.
func (f *function) within(x operand, values num.Interval) *syntax.Expr {
	var cond *syntax.Expr
	if x.bounds.Lo.Less(values.Lo) {
		cond = f.apply(syntax.Ge, x.expr, literal(values.Lo, false, f.pos))
	}
	if values.Hi.Less(x.bounds.Hi) {
		upper := f.apply(syntax.Le, x.expr, literal(values.Hi, false, f.pos))
		if cond == nil {
			return upper
		}
		cond = f.apply(syntax.And, cond, upper)
	}
	return cond
}

var (
	infixOps = map[string]syntax.Op{
		"+": syntax.Add, "-": syntax.Sub, "*": syntax.Mul, "/": syntax.Div, "%": syntax.Rem,
		"==": syntax.Eq, "!=": syntax.Ne, "<": syntax.Lt, "<=": syntax.Le, ">": syntax.Gt, ">=": syntax.Ge,
	}
	bitFunctions = map[string]string{"&": "band", "|": "bor", "^": "bxor", "<<": "shl", ">>": "shr"}
)

func (f *function) compare(operator string, x, y operand) operand {
	if x.isConstant() && y.isConstant() {
		return f.constant(num.OfBool(cc.Compare(operator, x.bounds.Lo, y.bounds.Lo)), cc.Bool)
	}
	x, y = f.exact(x), f.exact(y)
	return deriveTruth(f.apply(infixOps[operator], x.expr, y.expr), x, y)
}

// arithmetic applies a binary operator to converted operands, after the checks that PDL does not make itself.
func (f *function) arithmetic(operator string, x, y operand) operand {
	op, t := cc.Arithmetic[operator], x.typ
	checked := (f.overflow == reverts || f.overflow == signedFails && t.Signed) && (op == ir.OpAdd || op == ir.OpSub || op == ir.OpMul)
	divides := op == ir.OpDiv || op == ir.OpRem
	const widest = 128 // an unwrapped product would keep doubling in width
	if width, _ := x.bounds.Join(y.bounds).Bits(); checked || divides || op == ir.OpShr || width > widest {
		x, y = f.exact(x), f.exact(y)
	}
	switch {
	case cc.IsShift(operator):
		y = f.shiftCount(f.exact(y), t)
	case divides && t.Signed && x.bounds.Has(t.Values().Lo) && y.bounds.Has(num.Of(-1)):
		lowest := literal(t.Values().Lo, false, f.pos)
		f.assert(f.apply(syntax.Or, f.apply(syntax.Ne, x.expr, lowest), f.apply(syntax.Ne, y.expr, f.number(-1))), "the lowest value is divided by -1")
	}
	var e *syntax.Expr
	switch name := bitFunctions[operator]; {
	case name != "":
		e = f.builtin(name, x.expr, y.expr)
	case op == ir.OpSub && x.isConstant() && x.bounds.Lo.IsZero():
		e = f.apply(syntax.Neg, y.expr)
	default:
		e = f.apply(infixOps[operator], x.expr, y.expr)
	}
	result := derive(e, t, op.Bounds(x.bounds, y.bounds), x, y)
	result.faults = result.faults || divides && y.bounds.Has(num.Int{})
	if checked {
		f.guardRange(result, t)
	}
	if x.isConstant() && y.isConstant() && !result.faults {
		return f.constant(result.bounds.Lo, t)
	}
	return result
}

// guardRange fails or reverts if an exact operand lies outside a type.
func (f *function) guardRange(x operand, t *cc.Type) {
	switch cond := f.within(x, t.Values()); {
	case cond == nil:
	case f.overflow == reverts:
		f.emit(&syntax.Stmt{Kind: syntax.Require, Value: cond})
	default:
		f.assert(cond, "signed overflow")
	}
}

// convertForStore converts as assignment does. A _Bool takes the truth of a value, which loses nothing.
func (f *function) convertForStore(x operand, t *cc.Type) operand {
	if f.overflow == reverts && t != cc.Bool {
		x = f.exact(x)
		f.guardRange(x, t)
	}
	return f.convert(x, t)
}

func (f *function) shiftCount(count operand, shifted *cc.Type) operand {
	legal := num.Span(0, shifted.Bits-1)
	if cond := f.within(count, legal); cond != nil {
		f.assert(cond, "a shift count is out of range")
		if count.bounds = count.bounds.Meet(legal); count.bounds.IsEmpty() {
			return f.constant(num.Int{}, count.typ)
		}
	}
	return count
}
