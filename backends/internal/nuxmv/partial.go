package nuxmv

// This file writes the operators that are total in the IR and partial in SMV.

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// divide guards every divisor but a constant: NuSMV objects to a zero in any state, reachable or not.
func (w *writer) divide(e *ir.Expr, f form, need level) {
	x, y := e.Args()[0], e.Args()[1]
	exact, operator := plain, "/"
	if f != plain {
		// The one quotient that overflows, of the minimum by -1, is still right in its low bits.
		if exact = wordFor(w.bounds(x).Join(w.bounds(y))); f.width > exact.width {
			exact = wordFor(w.bounds(x).Join(w.bounds(y)).Join(w.bounds(e)))
		}
	}
	if e.Op() == ir.OpRem {
		operator = "mod"
	}
	w.cast(exact, f, need, func(need level) {
		if y.Op() != ir.OpConst || y.Value().IsZero() {
			defer w.close(w.open(choice, need))
			w.expr(y, exact, shift)
			w.put(" = ")
			w.constant(nil, ir.Int{}, exact, shift)
			if w.put(" ? "); e.Op() == ir.OpRem {
				w.expr(x, exact, disjunction)
			} else {
				w.constant(nil, ir.Int{}, exact, disjunction)
			}
			w.put(" : ")
			need = choice
		}
		defer w.close(w.open(product, need))
		w.expr(x, exact, product)
		w.put(" ", operator, " ")
		w.rightOperand(e, exact, unary)
	})
}

// shift never lets the count pass the width, which NuSMV would object to.
func (w *writer) shift(e *ir.Expr, f form, need level) {
	count, operator := e.Args()[1], " << "
	if e.Op() == ir.OpShr {
		operator = " >> "
	}
	defer w.close(w.open(shift, need))
	w.expr(e.Args()[0], f, unary)
	w.put(operator)
	counter, most := wordFor(w.bounds(count)), num.Of(int64(f.width))
	switch {
	case count.Op() == ir.OpConst:
		w.put(num.Min(count.Value(), most).String())
	case num.Word(counter.width, false).Has(most):
		w.put("(")
		w.rightOperand(e, counter, shift)
		w.put(" < ", counter.constant(most), " ? ")
		w.rightOperand(e, counter, disjunction)
		w.put(" : ", counter.constant(most), ")")
	default:
		w.expr(count, counter, unary)
	}
}

// rightOperand writes a divisor or a shift count. While it orders variables, NuSMV calculates with
// the constants that the operands' arms hold, whatever their guards say. A variable keeps it from that.
func (w *writer) rightOperand(e *ir.Expr, f form, need level) {
	if !w.mayBeMisfolded(e) {
		w.expr(e.Args()[1], f, need)
		return
	}
	if w.zero == "" {
		w.zero = w.local(w.root, "_zero")
	}
	w.put("(")
	w.expr(e.Args()[1], f, unary)
	w.put(" | ")
	w.cast(form{width: 1}, f, unary, func(level) { w.put(w.path(w.module, w.root, w.zero)) })
	w.put(")")
}

func (w *writer) mayBeMisfolded(e *ir.Expr) bool {
	right := e.Args()[1]
	return (right.Op() != ir.OpConst || right.Value().IsZero()) && w.hasConstantArm(right) &&
		(e.Op() == ir.OpShl || e.Op() == ir.OpShr || w.hasConstantArm(e.Args()[0]))
}

// hasConstantArm reports whether the text of an integer is a constant for some choice of its arms.
func (w *writer) hasConstantArm(e *ir.Expr) bool {
	has, known := w.constantArms[e]
	if known {
		return has
	}
	switch op := e.Op(); {
	case op == ir.OpVar:
		has = formOf(e.Var().Type) == plain // as a word, it is a table
	case op == ir.OpIte || op == ir.OpSwitch:
		has = slices.ContainsFunc(e.Args()[1:], w.hasConstantArm)
	case op == ir.OpDiv || op == ir.OpFit && e.Target().Kind() == ir.KindRange:
		has = e.Args()[len(e.Args())-1].Op() != ir.OpConst || w.hasConstantArm(e.Args()[0]) // the guard's arm
	case op == ir.OpRem || op == ir.OpShl || op == ir.OpShr:
		has = w.hasConstantArm(e.Args()[0])
	case op == ir.OpMul || op == ir.OpBitAnd:
		has = slices.ContainsFunc(e.Args(), w.hasConstantArm) // a zero decides the result
	default:
		has = !slices.ContainsFunc(e.Args(), func(arg *ir.Expr) bool { return !w.hasConstantArm(arg) })
	}
	w.constantArms[e] = has
	return has
}
