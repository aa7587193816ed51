package srml

// This file makes and prints formulas.

import (
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
)

func constant(value bool) *syntax.Expr {
	return &syntax.Expr{Op: syntax.Boolean, Value: num.OfBool(value)}
}

func is(e *syntax.Expr, value bool) bool { return e.Op == syntax.Boolean && e.Value.IsZero() != value }

func not(e *syntax.Expr) *syntax.Expr { return apply(syntax.Not, e) }

// apply makes a formula, and folds its constants.
func apply(op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
	switch first := args[0]; {
	case len(args) == 1 && first.Op == syntax.Boolean:
		return constant(is(first, op != syntax.Not))
	case op == syntax.Not && first.Op == syntax.Not:
		return first.Args[0]
	case op == syntax.Implies && (first.Op == syntax.Boolean || args[1].Op == syntax.Boolean):
		return apply(syntax.Or, not(first), args[1])
	}
	for i, arg := range args {
		switch other := args[len(args)-1-i]; {
		case arg.Op != syntax.Boolean || op != syntax.And && op != syntax.Or && op != syntax.Iff:
		case is(arg, op != syntax.Or):
			return other
		case op == syntax.Iff:
			return not(other)
		default:
			return arg
		}
	}
	return &syntax.Expr{Op: op, Args: args}
}

// atStart returns the value of a condition where every variable is false.
func atStart(e *syntax.Expr) *syntax.Expr {
	if len(e.Args) == 0 {
		return constant(is(e, true))
	}
	var args []*syntax.Expr
	for _, arg := range e.Args {
		args = append(args, atStart(arg))
	}
	return apply(e.Op, args...)
}

var spellings = map[syntax.Op]string{
	syntax.Iff: " <-> ", syntax.Eq: " <-> ", syntax.Ne: " <-> !", syntax.Implies: " -> ", syntax.Or: " | ", syntax.And: " & ",
	syntax.Until: " U ", syntax.Release: " R ", syntax.Not: "!", syntax.Next: "X ", syntax.Eventually: "F ", syntax.Always: "G ",
}

// write brackets every mix of binary operators, so the text means the same in both readings.
func write(out *strings.Builder, e *syntax.Expr) {
	operand := func(arg *syntax.Expr) {
		if isChain := arg.Op == e.Op && (e.Op == syntax.And || e.Op == syntax.Or); len(arg.Args) == 2 && !isChain {
			out.WriteByte('(')
			defer out.WriteByte(')')
		}
		write(out, arg)
	}
	switch sign := spellings[e.Op]; {
	case e.Op == syntax.Boolean:
		out.WriteString(strconv.FormatBool(is(e, true)))
	case e.Op == syntax.Name:
		out.WriteString(e.Name)
	case isQuestion(e):
		out.WriteString(e.Name + "(")
		write(out, e.Args[0])
		out.WriteByte(')')
	case sign == "":
		diag.Fail(e.Pos, "an iterated Boolean game cannot express %s", e)
	case len(e.Args) == 1:
		out.WriteString(sign)
		operand(e.Args[0])
	default:
		operand(e.Args[0])
		out.WriteString(sign)
		operand(e.Args[1])
	}
}
