package semantics

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

var connectives = map[syntax.Op]ir.Connective{
	syntax.Not: ir.Not, syntax.And: ir.And, syntax.Or: ir.Or, syntax.Implies: ir.Implies, syntax.Iff: ir.Iff,
	syntax.Next: ir.Next, syntax.Eventually: ir.Eventually, syntax.Always: ir.Always,
	syntax.Until: ir.Until, syntax.Release: ir.Release, syntax.All: ir.All, syntax.Exists: ir.Exists,
}

var written = [...]syntax.Op{ir.And: syntax.And, ir.Or: syntax.Or, ir.Implies: syntax.Implies, ir.Iff: syntax.Iff}

// StateFormula puts a bare path formula under A.
func (c Compiler) StateFormula(e *syntax.Expr) *ir.Formula {
	f := c.Formula(e)
	if f.IsPath() {
		return ir.NewFormula(ir.All, f)
	}
	return f
}

func (c Compiler) Formula(e *syntax.Expr) *ir.Formula { return c.subformula(e, e) }

func (c Compiler) subformula(parent, e *syntax.Expr) *ir.Formula {
	if f := c.Operator(e); f != nil {
		return f
	}
	op, ok := connectives[e.Op]
	if !ok {
		return ir.NewAtom(c.operandOf(parent, e).Expr)
	}
	if e.Name != "" && c.IsVariable(e.Name) {
		panic(diag.Errorf(e.Pos, "%s could be the operator or the variable", e.Name).
			WithHint(`write "%s" for the variable, or put the operand in parentheses`, e.Name))
	}
	var args []*ir.Formula
	for _, arg := range e.Args {
		args = append(args, c.subformula(e, arg))
	}
	return c.Connect(op, args...)
}

// Connect applies a connective, and keeps a formula with nothing temporal in it one atom.
func (c Compiler) Connect(op ir.Connective, args ...*ir.Formula) *ir.Formula {
	switch {
	case op == ir.Not && args[0].Op() == ir.Atom:
		return ir.NewAtom(c.Builder.Not(args[0].Condition()))
	case op >= ir.And && op <= ir.Iff && args[0].Op() == ir.Atom && args[1].Op() == ir.Atom:
		return ir.NewAtom(c.connective(written[op], c.Safe(args[0].Condition()), c.Safe(args[1].Condition())).Expr)
	}
	return ir.NewFormula(op, args...)
}
