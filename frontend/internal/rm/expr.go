package rm

// This file types and compiles expressions. A literal takes the type of its context, and wraps in it as arithmetic does.

import (
	"cmp"
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A compiler compiles what stands in one atom, or in a specification.
type compiler struct {
	*System
	names   map[string]*variable
	process *process // nil in a specification
	isFirst bool     // it is the first round
	// The name that a forall binds, and its value.
	boundName string
	bound     symbol
}

// constant returns what a name means if it is no variable.
func (c *compiler) constant(e *expr) (s symbol, exists bool) {
	if e.isPrimed || e.args != nil {
		return s, false
	}
	if e.Text == c.boundName {
		return c.bound, true
	}
	s, exists = c.file.symbols[e.Text]
	return s, exists
}

func (c *compiler) variable(e *expr) *variable {
	v := c.names[e.Text]
	switch {
	case v == nil && c.process == nil && c.Scope != nil && c.hidden[e.Text]:
		diag.Fail(e.Pos, "%s is private to a part of %s, so a specification cannot name it", e.Text, c.top.name.Text)
	case v == nil:
		panic(scan.Unknown("name", e.Token, c.names))
	case e.args != nil && v.dataType.element == nil:
		diag.Fail(e.Pos, "%s is neither an array nor a bitvector", e.Text)
	}
	return v
}

func isComparison(operator string) bool {
	return modelGrammar.infix[operator] == 4 || isOrder(operator)
}
func isOrder(operator string) bool { return modelGrammar.infix[operator] == 5 }

// typeOf returns the type that e has by itself, or nil if that is left to its context. It is the same in every instance.
func (c *compiler) typeOf(e *expr) *dataType {
	if !e.isTyped {
		e.dataType, e.isTyped = c.infer(e), true
	}
	return e.dataType
}

func (c *compiler) infer(e *expr) *dataType {
	switch {
	case e.op == numberOp:
		return nil
	case e.op == nameOp:
		if s, isConstant := c.constant(e); isConstant {
			return s.of
		}
		if t := c.variable(e).dataType; e.args == nil {
			return t
		}
		return c.variable(e).dataType.element
	case e.op == prefixOp && e.Text == "~":
		return c.typeOf(e.args[0])
	case e.op == ifOp, e.op == infixOp && !isComparison(e.Text):
		last := len(e.args) - 1
		return cmp.Or(c.typeOf(e.args[last-1]), c.typeOf(e.args[last]))
	}
	return boolType
}

func (c *compiler) condition(e *expr) *ir.Expr { return c.value(e, boolType, 0) }

// value compiles e as a value of type t. Of an array it gives the nth cell.
func (c *compiler) value(e *expr, t *dataType, n int) *ir.Expr {
	c.file.spend(1, e.Pos)
	own := c.typeOf(e)
	if own == eventType && c.process != nil {
		panic(diag.Errorf(e.Pos, "an event is not a value").WithHint("write e? for 'e occurs'"))
	}
	if own == eventType || e.op == queryOp && c.process == nil {
		diag.Fail(e.Pos, "a property cannot name an event")
	}
	if own != nil && own != t {
		diag.Fail(e.Pos, "expected a value of type %s, found one of type %s", t.name, own.name)
	}
	switch e.op {
	case numberOp:
		return c.literal(e, t)
	case truthOp:
		return c.b.Bool(strings.EqualFold(e.Text, "true"))
	case nameOp:
		return c.read(e, n)
	case queryOp:
		return c.occurs(e)
	case ifOp:
		return c.b.Ite(c.condition(e.args[0]), c.value(e.args[1], t, n), c.value(e.args[2], t, n))
	case prefixOp:
		return c.prefix(e, t)
	case quantifierOp:
		diag.Fail(e.Pos, "a temporal formula cannot stand inside a comparison or a calculation")
	}
	switch {
	case isComparison(e.Text):
		return c.comparison(e)
	case e.Text == "+" || e.Text == "-":
		return c.sum(e, t)
	}
	return c.connective(e, t)
}

func (c *compiler) literal(e *expr, t *dataType) *ir.Expr {
	switch {
	case t == integerType:
		return c.b.Const(nil, e.value)
	case t == boolType && e.value.BitLen() <= 1:
		return c.b.Bool(!e.value.IsZero())
	case t.kind != rangeKind && t.kind != bitsKind:
		diag.Fail(e.Pos, "expected a value of type %s, found the number %s", t.name, e.value)
	}
	wrapped := e.value.Rem(t.count())
	if !wrapped.Eq(e.value) {
		c.warn(e.Pos, "%s is outside %s, so it means %s", e.value, t.name, wrapped)
	}
	return c.b.Const(nil, wrapped)
}

func refuseOperator(e *expr, t *dataType) {
	diag.Fail(e.Pos, "'%s' does not apply to values of type %s", e.Text, t.name)
}

func (c *compiler) complement(x *ir.Expr, t *dataType) *ir.Expr {
	if t == boolType {
		return c.b.Not(x)
	}
	return c.b.Binary(ir.OpBitXor, x, c.b.Const(nil, t.cell.Values().Hi))
}

func (c *compiler) prefix(e *expr, t *dataType) *ir.Expr {
	if e.Text != "~" {
		t = cmp.Or(c.typeOf(e.args[0]), integerType)
	}
	if t.kind != bitsKind && (t != boolType || e.Text != "~") {
		refuseOperator(e, t)
	}
	x := c.value(e.args[0], t, 0)
	if e.Text == "~" {
		return c.complement(x, t)
	}
	reduced := c.b.Bool(e.Text == "&")
	for i := range t.index.cell.Values().All() {
		reduced = c.connect(e.Text, reduced, c.bit(x, c.b.Const(nil, i)), boolType)
	}
	return reduced
}

func (c *compiler) connective(e *expr, t *dataType) *ir.Expr {
	if t != boolType && t.kind != bitsKind {
		refuseOperator(e, t)
	}
	return c.connect(e.Text, c.value(e.args[0], t, 0), c.value(e.args[1], t, 0), t)
}

var connectives = map[string]struct{ logical, bitwise ir.Op }{"&": {ir.OpAnd, ir.OpBitAnd}, "|": {ir.OpOr, ir.OpBitOr}, "^": {ir.OpEq, ir.OpBitXor}}

func (c *compiler) connect(operator string, x, y *ir.Expr, t *dataType) *ir.Expr {
	switch {
	case operator == "=>":
		return c.connect("|", c.complement(x, t), y, t)
	case operator == "<=>":
		return c.complement(c.connect("^", x, y, t), t)
	case t != boolType:
		return c.b.Fit(t.cell, c.b.Binary(connectives[operator].bitwise, x, y))
	case operator == "^":
		return c.b.Not(c.b.Eq(x, y))
	}
	return c.b.Binary(connectives[operator].logical, x, y)
}

func (c *compiler) comparison(e *expr) *ir.Expr {
	t := cmp.Or(c.typeOf(e.args[0]), c.typeOf(e.args[1]), integerType)
	if t == boolType && isOrder(e.Text) && c.process == nil {
		panic(diag.Errorf(e.Pos, "'%s' does not apply to conditions", e.Text).WithHint("in a specification it is the loosest operator, so put the comparison in parentheses"))
	}
	if t.kind == arrayKind || isOrder(e.Text) && (t == boolType || t.kind == enumKind) {
		refuseOperator(e, t)
	}
	x, y := c.value(e.args[0], t, 0), c.value(e.args[1], t, 0)
	switch b := c.b; e.Text {
	case "=":
		return b.Eq(x, y)
	case "!=":
		return b.Not(b.Eq(x, y))
	case "<":
		return b.Less(x, y)
	case ">":
		return b.Less(y, x)
	case "<=":
		return b.Not(b.Less(y, x))
	default:
		return b.Not(b.Less(x, y))
	}
}

func (c *compiler) sum(e *expr, t *dataType) *ir.Expr {
	if t != integerType && t.kind != rangeKind && t.kind != bitsKind {
		refuseOperator(e, t)
	}
	b, op := c.b, ir.OpAdd
	if e.Text == "-" {
		op = ir.OpSub
	}
	exact := b.Binary(op, c.value(e.args[0], t, 0), c.value(e.args[1], t, 0))
	if t == integerType || exact.Bounds().Within(t.cell.Values()) {
		return exact
	}
	count := b.Const(nil, t.count())
	switch width := t.cell.Values().Hi.BitLen(); {
	case t.count().Eq(num.Pow2(width)):
		return b.Fit(ir.Word(width, false), exact)
	case op == ir.OpAdd:
		return b.Fit(t.cell, b.Ite(b.Less(exact, count), exact, b.Binary(ir.OpSub, exact, count)))
	}
	return b.Fit(t.cell, b.Ite(b.Less(exact, b.Int(0)), b.Binary(ir.OpAdd, exact, count), exact))
}
