package smv

// This file has what only words can do. A variable has at most 64 bits, but a result on the way may be wider.

import (
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// maxWidth keeps a product of two words within ir.MaxBits.
const maxWidth = ir.MaxBits / 2

func (r *Reader) width(bits ir.Int, pos diag.Pos) int {
	if !num.Span(1, maxWidth).Has(bits) {
		diag.Fail(pos, "a word of %s bits is not supported: a variable has 1 to 64, and a result up to %d", bits, maxWidth)
	}
	return bits.Index()
}

func (t typ) values() ir.Interval { return num.Word(t.width, t.signed) }

// wrap keeps the low bits of an integer.
func (r *Reader) wrap(e *ir.Expr, t typ) *ir.Expr {
	b := r.b
	switch {
	case t.width <= 64:
		return b.Fit(ir.Word(t.width, t.signed), e)
	case e.Bounds().Within(t.values()):
		return e
	}
	lowest, mask := b.Const(nil, t.values().Lo), b.Const(nil, num.Word(t.width, false).Hi)
	return b.Binary(ir.OpAdd, b.Binary(ir.OpBitAnd, b.Binary(ir.OpSub, e, lowest), mask), lowest)
}

var (
	wordConstant = regexp.MustCompile(`^0([us]?)([bodh])([0-9]*)_([0-9a-f_]*[0-9a-f][0-9a-f_]*)$`)
	bitsPerDigit = map[string]int{"b": 1, "o": 3, "h": 4}
)

func (r *Reader) numeral(e *expr) value {
	if n, isInteger := integerSpelt(e.text); isInteger {
		return scalar(integerType, r.b.Const(nil, n))
	}
	parts := wordConstant.FindStringSubmatch(strings.ToLower(e.text))
	if parts == nil || len(e.text) > ir.MaxBits {
		diag.Fail(e.pos, "%.60s is neither an integer nor a word such as 0ud8_255, or it is too long", e.text)
	}
	signed, perDigit, digits := parts[1] == "s", bitsPerDigit[parts[2]], strings.ReplaceAll(parts[4], "_", "")
	bits, hasWidth := integerSpelt(parts[3])
	if !hasWidth {
		if bits = num.Of(int64(perDigit * len(digits))); perDigit == 0 {
			diag.Fail(e.pos, "a decimal word needs its width, as in 0ud8_255")
		}
	}
	t, base := wordType(r.width(bits, e.pos), signed), 1<<perDigit
	most := num.Word(t.width, false).Hi
	if perDigit == 0 {
		// The lowest signed value is written as the negation of one that is too high.
		if base = 10; signed {
			most = t.values().Lo.Neg()
		}
	}
	n, ok := num.Parse(digits, base)
	if !ok || most.Less(n) {
		diag.Fail(e.pos, "%.60s has a digit outside its base, or does not fit in %s", e.text, t)
	}
	return scalar(t, r.b.Const(nil, n.Wrap(t.width, signed)))
}

func (r *Reader) complement(x *ir.Expr, t typ) *ir.Expr {
	return r.wrap(r.b.Binary(ir.OpBitXor, x, r.b.Const(nil, num.Of(-1).Wrap(t.width, t.signed))), t)
}

func (r *Reader) bitwise(op operator, x, y *ir.Expr, t typ) *ir.Expr {
	if op == "->" || op == "<->" || op == "xnor" {
		x = r.complement(x, t)
	}
	switch op {
	case "&":
		return r.b.Binary(ir.OpBitAnd, x, y)
	case "|", "->":
		return r.b.Binary(ir.OpBitOr, x, y)
	}
	return r.b.Binary(ir.OpBitXor, x, y)
}

func requireWord(v value, e *expr) value {
	if v.kind != wordKind {
		diag.Fail(e.pos, "%s takes a word, not %s", e.op, v.typ)
	}
	return v
}

func (r *Reader) shift(e *expr, x, amount value) value {
	if requireWord(x, e); !amount.isNumber() || amount.signed {
		diag.Fail(e.args[1].pos, "a shift amount is an integer or an unsigned word, not %s", amount.typ)
	}
	op, allowed := ir.OpShr, num.Span(0, x.width)
	if e.op == "<<" {
		op = ir.OpShl
	}
	v := scalar(x.typ, r.shifted(op, x.expr, r.b.Fit(ir.Range(allowed), r.number(amount)), x.typ))
	v.fault = r.hazard(r.b.Not(r.b.Within(r.number(amount), allowed)), e.pos, "the shift amount can be outside "+allowed.String())
	return v
}

// shifted shifts in strides that the IR allows.
func (r *Reader) shifted(op ir.Op, x, amount *ir.Expr, t typ) *ir.Expr {
	const stride = 63
	b := r.b
	for most := amount.Bounds().Hi.Index(); most > stride; most -= stride {
		step := b.Ite(b.Less(amount, b.Int(stride)), amount, b.Int(stride))
		x, amount = r.wrap(b.Binary(op, x, step), t), b.Binary(ir.OpSub, amount, step)
	}
	return r.wrap(b.Binary(op, x, amount), t)
}

func (r *Reader) concatenation(e *expr, high, low value) value {
	t := wordType(r.width(num.Of(int64(requireWord(high, e).width+requireWord(low, e).width)), e.pos), false)
	return scalar(t, r.adjoin(high.expr, low.expr, low.width, t))
}

// adjoin puts high above the lowest bits of low.
func (r *Reader) adjoin(high, low *ir.Expr, lowBits int, t typ) *ir.Expr {
	if lowBits == 0 {
		return r.wrap(high, t)
	}
	return r.b.Binary(ir.OpBitOr, r.shifted(ir.OpShl, high, r.b.Int(lowBits), t), r.wrap(low, wordType(lowBits, false)))
}

// resized computes the operators whose width is a constant argument.
func (r *Reader) resized(e *expr) value {
	size := r.constant(e.args[1])
	if e.op == "uwconst" || e.op == "swconst" {
		t, n := wordType(r.width(size, e.pos), e.op == "swconst"), r.constant(e.args[0])
		if !t.values().Has(n) {
			diag.Fail(e.pos, "%s does not fit in %s", n, t)
		}
		return scalar(t, r.b.Const(nil, n))
	}
	x := requireWord(r.eval(e.args[0]), e)
	t, result := x.typ, x.expr
	switch e.op {
	case opBits:
		bits := ir.Interval{Lo: r.constant(e.args[2]), Hi: size}
		if bits.IsEmpty() || !bits.Within(num.Span(0, x.width-1)) {
			diag.Fail(e.args[1].pos, "%s has no bits [%s:%s]", x.typ, bits.Hi, bits.Lo)
		}
		t = wordType(bits.Size().Index(), false)
		result = r.wrap(r.shifted(ir.OpShr, x.expr, r.b.Const(nil, bits.Lo), x.typ), t)
	case "extend":
		if t.width = r.width(size.Add(num.Of(int64(x.width))), e.pos); size.Sign() < 0 {
			diag.Fail(e.args[1].pos, "a word cannot be extended by %s bits", size)
		}
	default:
		if t.width = r.width(size, e.pos); t.signed && t.width < x.width {
			sign := r.b.Ite(r.b.Less(x.expr, r.b.Int(0)), r.b.Int(-1), r.b.Int(0))
			result = r.adjoin(sign, x.expr, t.width-1, t)
		}
		result = r.wrap(result, t)
	}
	return r.failing(scalar(t, result), x.fault)
}
