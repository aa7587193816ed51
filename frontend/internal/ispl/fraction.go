package ispl

// This file computes with exact fractions, since ISPL's division does not round.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// A value is top / bottom. The bottom is never negative, and is nil for a whole number, a Boolean or a symbol.
// If it is 0, the value is infinite, and the top is not 0.
type value struct {
	top, bottom   *ir.Expr
	mayBeInfinite bool
}

// times multiplies numbers, of which nil is 1.
func (c compiler) times(e *expr, x, y *ir.Expr) *ir.Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	return bounded(e, c.b.Binary(ir.OpMul, x, y))
}

func bounded(e *expr, x *ir.Expr) *ir.Expr {
	if width, _ := x.Bounds().Bits(); width > ir.MaxBits {
		diag.Fail(e.Pos, "this calculation needs more than %d bits", ir.MaxBits)
	}
	return x
}

// crossMultiply returns the tops of two numbers over one bottom.
func (c compiler) crossMultiply(e *expr, x, y value) (_, _ *ir.Expr) {
	if x.mayBeInfinite && y.mayBeInfinite {
		panic(diag.Errorf(e.Pos, "'%s' between two quotients that may both be infinite is not supported", e.Text).
			WithHint("multiply out one divisor, or leave 0 out of its range"))
	}
	return c.times(e, x.top, y.bottom), c.times(e, y.top, x.bottom)
}

func (c compiler) arithmetic(e *expr, x, y value) value {
	b, zero := c.b, c.b.Int(0)
	result := value{mayBeInfinite: x.mayBeInfinite || y.mayBeInfinite}
	switch e.Text {
	case "*":
		result.top, result.bottom = c.times(e, x.top, y.top), c.times(e, x.bottom, y.bottom)
	case "/":
		top, bottom := c.crossMultiply(e, x, y)
		isNegative := b.Less(y.top, zero)
		result.top, result.bottom = b.Ite(isNegative, b.Binary(ir.OpSub, zero, top), top), b.Ite(isNegative, b.Binary(ir.OpSub, zero, bottom), bottom)
		result.mayBeInfinite = x.mayBeInfinite || y.top.Bounds().Has(ir.Int{})
	default:
		op := ir.OpAdd
		if e.Text == "-" {
			op = ir.OpSub
		}
		left, right := c.crossMultiply(e, x, y)
		result.top, result.bottom = bounded(e, b.Binary(op, left, right)), c.times(e, x.bottom, y.bottom)
		return result
	}
	if result.mayBeInfinite { // 0 / 0 is 0
		result.bottom = b.Ite(b.Eq(result.top, zero), b.Int(1), result.bottom)
	}
	return result
}

// store returns a number as a value of a range, and the condition that it is one.
func (c compiler) store(x value, t *ir.Type) (stored, fits *ir.Expr) {
	b, whole, isWhole := c.b, x.top, c.b.Bool(true)
	if x.bottom != nil {
		// The remainder by 0 is the top, so an infinite value is not whole.
		whole, isWhole = b.Binary(ir.OpDiv, x.top, x.bottom), b.Eq(b.Binary(ir.OpRem, x.top, x.bottom), b.Int(0))
	}
	return b.Fit(t, whole), b.And(isWhole, b.Within(whole, t.Values()))
}
