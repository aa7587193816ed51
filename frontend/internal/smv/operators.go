package smv

// This file gives the operators their meaning. A word is the integer that it stands for, with its sign.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

func (v value) isNumber() bool { return v.typ == integerType || v.kind == wordKind }

func (r *Reader) unary(e *expr, x value) value {
	b := r.b
	result := func(t typ, computed *ir.Expr) value { return r.failing(scalar(t, computed), x.fault) }
	switch op, isWord := e.op, x.kind == wordKind; {
	case op == "!" && isWord:
		return result(x.typ, r.complement(x.expr, x.typ))
	case op == "!":
		return r.negate(r.require(x, booleanType, e.args[0]))
	case op == opNegate && x.isNumber():
		return result(x.typ, r.calculate(ir.OpSub, b.Int(0), r.number(x), x.typ))
	case op == "abs" && x.isNumber():
		n := r.number(x)
		return result(x.typ, b.Ite(b.Less(n, b.Int(0)), r.calculate(ir.OpSub, b.Int(0), n, x.typ), n))
	case op == "toint" && x.isNumber():
		return result(integerType, r.number(x))
	case op == "toint" && x.typ == booleanType:
		return result(integerType, r.bit(x.expr))
	case op == "bool" && x.typ == booleanType:
		return x
	case op == "bool" && (x.typ == integerType || x.typ == wordType(1, false)):
		return result(booleanType, b.Not(b.Eq(r.number(x), b.Int(0))))
	case op == "word1" && x.typ == booleanType:
		return result(wordType(1, false), r.bit(x.expr))
	case op == "signed" && isWord && !x.signed, op == "unsigned" && isWord && x.signed:
		t := wordType(x.width, !x.signed)
		return result(t, r.wrap(x.expr, t))
	case op == "sizeof" && isWord:
		return scalar(integerType, b.Int(x.width))
	}
	panic(diag.Errorf(e.pos, "%s does not apply to %s", e.op, x.typ))
}

var arithmetic = map[operator]ir.Op{"+": ir.OpAdd, "-": ir.OpSub, "*": ir.OpMul, "/": ir.OpDiv, "mod": ir.OpRem}

func (r *Reader) binary(e *expr, x, y value) value {
	var v value
	switch e.op {
	case "&", "|", "->", "<->", "xor", "xnor":
		if x.kind != wordKind {
			return r.connective(e.op, r.require(x, booleanType, e.args[0]), r.require(y, booleanType, e.args[1]))
		}
		v = scalar(join(x, y, e.pos), r.bitwise(e.op, x.expr, y.expr, x.typ))
	case "=", "!=", "in":
		v = scalar(booleanType, r.equality(e, x, y))
	case "<<", ">>":
		v = r.shift(e, x, y)
	case "::":
		v = r.concatenation(e, x, y)
	default:
		v = r.numeric(e, x, y)
	}
	return r.failing(v, x.fault, y.fault)
}

func (r *Reader) connective(op operator, x, y value) value {
	switch op {
	case "&":
		return r.conjoin(x, y)
	case "|", "->":
		if op == "->" {
			x = r.negate(x)
		}
		v := scalar(booleanType, r.b.Or(x.expr, y.expr))
		if x.fault != nil || y.fault != nil {
			v.fault = r.conjoin(r.negate(x), r.negate(y)).fault
		}
		return v
	case "xor":
		y = r.negate(y)
	}
	return r.failing(scalar(booleanType, r.b.Eq(x.expr, y.expr)), x.fault, y.fault)
}

func (r *Reader) equality(e *expr, x, y value) *ir.Expr {
	switch t := join(x, y, e.pos); {
	case t.kind == arrayKind:
		diag.Fail(e.pos, "%s does not apply to arrays", e.op)
	case t.isSet && e.op != "in":
		panic(diag.Errorf(e.pos, "%s does not apply to %s", e.op, t).WithHint("test a value with in"))
	case e.op != "in" && (x.typ == symbolType && y.typ == integerType || x.typ == integerType && y.typ == symbolType):
		panic(clash(x, y, e.pos))
	}
	holds := r.included(x.term, y.term)
	if x.options+y.options == 0 {
		r.noteEquation(holds, x.term, y.term)
	}
	if e.op == "!=" {
		return r.b.Not(holds)
	}
	return holds
}

// numeric applies an operator that takes two integers, or two words of one type.
func (r *Reader) numeric(e *expr, left, right value) value {
	t, b := join(left, right, e.pos), r.b
	if t != integerType && t.kind != wordKind {
		diag.Fail(e.pos, "%s does not apply to %s", e.op, t)
	}
	x, y := r.number(left), r.number(right)
	switch e.op {
	case "<":
		return scalar(booleanType, b.Less(x, y))
	case ">":
		return scalar(booleanType, b.Less(y, x))
	case "<=":
		return scalar(booleanType, b.Not(b.Less(y, x)))
	case ">=":
		return scalar(booleanType, b.Not(b.Less(x, y)))
	case "min":
		return scalar(t, b.Ite(b.Less(x, y), x, y))
	case "max":
		return scalar(t, b.Ite(b.Less(x, y), y, x))
	}
	v := scalar(t, r.calculate(arithmetic[e.op], x, y, t))
	if e.op == "/" || e.op == "mod" {
		v.fault = r.hazard(b.Eq(y, b.Int(0)), e.pos, "the divisor can be zero")
	}
	return v
}

// calculate is exact on integers, and wraps on words.
func (r *Reader) calculate(op ir.Op, x, y *ir.Expr, t typ) *ir.Expr {
	exact := r.b.Binary(op, x, y)
	if t.kind == wordKind {
		wrapped := r.wrap(exact, t)
		if wrapped != exact {
			r.peculiar = peculiarity{r.at, "arithmetic on words wraps in SMV, but is exact in modelc's properties", "add 0 to make it exact, or a word such as 0ud8_0 to make it wrap"}
		}
		return wrapped
	}
	if width, _ := exact.Bounds().Bits(); width > ir.MaxBits {
		diag.Fail(r.at, "this calculation needs more than %d bits", ir.MaxBits)
	}
	return exact
}
