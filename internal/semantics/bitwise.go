package semantics

// This file catches the & and | of C in a property, where they are connectives. Read so, a test of bits would quietly hold.

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

func (c Compiler) mayBeBitwise(e *syntax.Expr) bool {
	return c.InProperty && !c.Strict && (e.Op == syntax.And || e.Op == syntax.Or)
}

func refuseBitwise(e *syntax.Expr) {
	panic(diag.Errorf(e.Pos, "in a property, & and | join conditions, and not the bits of numbers").
		WithHint("write band(x, y) or bor(x, y) for bits, and x != 0 for a condition"))
}

// operandOf is Condition for an operand of a connective. It rejects the 4 of x & 4.
func (c Compiler) operandOf(connective, e *syntax.Expr) Value {
	v := c.Expr(e)
	if c.mayBeBitwise(connective) && v.Sort() == nil && v.Op() == ir.OpConst && !num.Span(0, 1).Has(v.Value()) {
		refuseBitwise(connective)
	}
	return c.asBool(v, e.Pos)
}

// refuseAsNumber rejects x & y where a number is due, if x or y is one.
func (c Compiler) refuseAsNumber(e *syntax.Expr) {
	conditions := []syntax.Op{syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge, syntax.Not, syntax.And, syntax.Or, syntax.Implies, syntax.Iff}
	if !c.mayBeBitwise(e) {
		return
	}
	for _, operand := range e.Args {
		if c.refuseAsNumber(operand); !slices.Contains(conditions, operand.Op) && c.Expr(operand).Sort() == nil {
			refuseBitwise(e)
		}
	}
}
