package pass

import (
	"math/bits"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/ranges"
	"github.com/modelc/modelc/ir"
)

// NarrowOperands helps tools that build one diagram of the whole step. A wide product, quotient or shift has
// none of a usable size, so it is given only the bits that its operands can have where its result is used.
func NarrowOperands(m *ir.Model, meter *limit.Meter) *ir.Model {
	if ranges.IsTooLarge(m) {
		return m
	}
	m = Copy(m)
	var costly []*ir.Expr
	ir.Walk(func(e *ir.Expr) {
		if isCostly(e, (*ir.Expr).Bounds) {
			costly = append(costly, e)
		}
	}, m.Roots()...)
	if len(costly) == 0 {
		return m
	}
	facts := ranges.Analyse(m, meter)
	bounds := ranges.OfExpressions(m, facts.Variables)
	operands, known := facts.Operands(func(e *ir.Expr) bool { return isCostly(e, (*ir.Expr).Bounds) }, meter)
	if !known {
		return m
	}
	return rewrite{rebuilt: costly, rebuild: func(e *ir.Expr, b *ir.Builder, copied func(*ir.Expr) *ir.Expr) *ir.Expr {
		x, y := copied(e.Args()[0]), copied(e.Args()[1])
		if isCostly(e, bounds) {
			x, y = confine(b, x, operands[e][0]), confine(b, y, operands[e][1])
		}
		return b.Binary(e.Op(), x, y)
	}}.apply(m)
}

func isCostly(e *ir.Expr, bounds func(*ir.Expr) ir.Interval) bool {
	const affordable = 12 // bits
	op := e.Op()
	if op != ir.OpMul && op != ir.OpDiv && op != ir.OpRem && op != ir.OpShl && op != ir.OpShr {
		return false
	}
	x, y := e.Args()[0], e.Args()[1]
	if x.Op() == ir.OpConst && op == ir.OpMul {
		x, y = y, x
	}
	xWidth, _ := bounds(x).Bits()
	yWidth, _ := bounds(y).Bits()
	switch {
	case y.Op() != ir.OpConst:
		return xWidth+yWidth > affordable
	case op == ir.OpShl || op == ir.OpShr:
		// Interleaved words are far apart once one of them is shifted.
		return min(xWidth, y.Value().Index()) > affordable/2
	}
	isMask := op == ir.OpRem && bits.OnesCount64(y.Value().Abs().LowBits()) == 1
	return !isMask && xWidth > affordable && yWidth > affordable/3
}

// confine returns an expression with few bits that equals e whenever e lies in values.
func confine(b *ir.Builder, e *ir.Expr, values ir.Interval) *ir.Expr {
	const worthAnOffset = 6 // bits
	width, signed := values.Bits()
	declared, _ := e.Bounds().Bits()
	spread, _ := num.SubBounds(values, num.Point(values.Lo)).Bits()
	lowest := b.Const(nil, values.Lo)
	switch {
	case e.Op() == ir.OpConst:
		return e
	case width-spread >= worthAnOffset && spread <= 64:
		return b.Binary(ir.OpAdd, b.Fit(ir.Word(spread, false), b.Binary(ir.OpSub, e, lowest)), lowest)
	case width < declared && width <= 64:
		return b.Fit(ir.Word(width, signed), e)
	}
	return e
}
