// Package semantics gives the expressions and formulas that our languages share their meaning in the IR.
package semantics

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Value is a total expression, with the condition under which computing it is an error.
type Value struct {
	*ir.Expr
	Fault *ir.Expr
}

// A Compiler compiles what stands in one scope. It panics with a *diag.Error, for limit.Catch.
type Compiler struct {
	Builder *ir.Builder
	Meter   *limit.Meter
	// Read gives the value of what only the language knows: a place, a function such as old, or if Strict a fold.
	Read func(*syntax.Expr) Value
	// Operator gives the meaning of a modality, a quantifier or a coalition. It sees every subformula, and returns nil for the others.
	Operator func(*syntax.Expr) *ir.Formula
	// IsVariable reports whether a name that is spelt like an operator could mean a variable.
	IsVariable func(name string) bool
	// Hazard, if it is not nil, is told what each fault means.
	Hazard     func(when *ir.Expr, what string)
	InProperty bool // where nothing may fault
	// Strict keeps conditions and numbers apart, and wants every divisor constant.
	Strict bool
	// Unreached says that the result will be dropped, so a fault that depends on a constant's value is none.
	Unreached bool
}

func (c Compiler) hazard(when *ir.Expr, what string) *ir.Expr {
	if c.Hazard != nil && !when.IsFalse() {
		c.Hazard(when, what)
	}
	return when
}

func (c Compiler) Safe(e *ir.Expr) Value { return Value{e, c.Builder.Bool(false)} }

func isSymbolic(e *ir.Expr) bool { return e.Sort() != nil && e.Sort() != ir.Bool() }

// Condition compiles e as a truth value; an integer means that it is not zero.
func (c Compiler) Condition(e *syntax.Expr) Value { return c.asBool(c.Expr(e), e.Pos) }

// Integer compiles e as a number; a truth value is 0 or 1.
func (c Compiler) Integer(e *syntax.Expr) Value {
	c.refuseAsNumber(e)
	return c.asInt(c.Expr(e), e.Pos)
}

func (c Compiler) asBool(v Value, pos diag.Pos) Value {
	if c.Strict && v.Sort() == nil {
		panic(diag.Errorf(pos, "expected a condition, found a number").WithHint("compare it, as in x != 0"))
	}
	if v.Sort() != ir.Bool() {
		v.Expr = c.Builder.Not(c.Builder.Eq(c.asInt(v, pos).Expr, c.Builder.Int(0)))
	}
	return v
}

func (c Compiler) asInt(v Value, pos diag.Pos) Value {
	if isSymbolic(v.Expr) {
		diag.Fail(pos, "a value of %s is neither a number nor a condition", v.Sort())
	}
	if c.Strict && v.Sort() != nil {
		diag.Fail(pos, "expected a number, found a condition")
	}
	if v.Sort() != nil {
		v.Expr = c.Builder.Ite(v.Expr, c.Builder.Int(1), c.Builder.Int(0))
	}
	return v
}

// Convert prepares v for a store: a word wraps, and a value outside a range or an enumeration is a fault.
func (c Compiler) Convert(v Value, t *ir.Type, pos diag.Pos) Value {
	switch t.Kind() {
	case ir.KindBool:
		return c.asBool(v, pos)
	case ir.KindEnum:
		return c.asSymbol(v, t, pos)
	}
	v = c.asInt(v, pos)
	if t.Kind() == ir.KindRange {
		v.Fault = c.Builder.Or(v.Fault, c.hazard(c.Builder.Not(c.Builder.Within(v.Expr, t.Values())), "a value is outside its range"))
	}
	return Value{c.Builder.Fit(t, v.Expr), v.Fault}
}

// asSymbol moves a value to another enumeration, by name.
func (c Compiler) asSymbol(v Value, t *ir.Type, pos diag.Pos) Value {
	if !isSymbolic(v.Expr) {
		diag.Fail(pos, "expected a value of %s", t)
	}
	if v.Sort() == t {
		return v
	}
	var renamed, missing []ir.Case
	for i, symbol := range v.Sort().Symbols() {
		if j := slices.Index(t.Symbols(), symbol); j >= 0 {
			renamed = append(renamed, ir.Case{Key: num.Of(int64(i)), Value: c.Builder.Const(t, num.Of(int64(j)))})
		} else {
			missing = append(missing, ir.Case{Key: num.Of(int64(i)), Value: c.Builder.Bool(true)})
		}
	}
	return Value{c.Builder.Switch(v.Expr, renamed, c.Builder.Const(t, t.Zero())), c.Builder.Or(v.Fault, c.Builder.Switch(v.Expr, missing, c.Builder.Bool(false)))}
}

// unify gives two operands one sort.
func (c Compiler) unify(x, y Value, pos diag.Pos) (Value, Value) {
	switch {
	case x.Sort() == y.Sort():
		return x, y
	case !isSymbolic(x.Expr) || !isSymbolic(y.Expr):
		return c.asInt(x, pos), c.asInt(y, pos)
	}
	if moved := c.asSymbol(y, x.Sort(), pos); moved.Fault == y.Fault {
		return x, moved
	}
	if moved := c.asSymbol(x, y.Sort(), pos); moved.Fault == x.Fault {
		return moved, y
	}
	symbols := slices.Sorted(slices.Values(slices.Concat(x.Sort().Symbols(), y.Sort().Symbols())))
	both := ir.Enum(slices.Compact(symbols)...)
	return c.asSymbol(x, both, pos), c.asSymbol(y, both, pos)
}

var arithmetic = map[syntax.Op]ir.Op{
	syntax.Add: ir.OpAdd, syntax.Sub: ir.OpSub, syntax.Mul: ir.OpMul, syntax.Div: ir.OpDiv, syntax.Rem: ir.OpRem,
}

func (c Compiler) Expr(e *syntax.Expr) Value {
	c.Meter.Tick()
	b := c.Builder
	switch e.Op {
	case syntax.Number:
		return c.Safe(b.Const(nil, e.Value))
	case syntax.Boolean:
		return c.Safe(b.Const(ir.Bool(), e.Value))
	case syntax.Name, syntax.Field, syntax.Index:
		return c.Read(e)
	case syntax.ForAll, syntax.Some, syntax.Sum, syntax.Count:
		if c.Strict {
			return c.Read(e)
		}
	case syntax.Builtin:
		return c.builtin(e)
	case syntax.Not:
		x := c.Condition(e.Args[0])
		return Value{b.Not(x.Expr), x.Fault}
	case syntax.Neg:
		x := c.Integer(e.Args[0])
		return Value{b.Binary(ir.OpSub, b.Int(0), x.Expr), x.Fault}
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.Rem:
		return c.arithmetic(arithmetic[e.Op], e)
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return c.comparison(e)
	case syntax.And, syntax.Or, syntax.Implies, syntax.Iff:
		return c.connective(e.Op, c.operandOf(e, e.Args[0]), c.operandOf(e, e.Args[1]))
	}
	panic(diag.Errorf(e.Pos, "a temporal operator, a modality or a quantifier cannot stand inside a comparison or a calculation"))
}

// connective skips the right operand, and so its faults, when the left one decides.
func (c Compiler) connective(op syntax.Op, x, y Value) Value {
	b := c.Builder
	switch op {
	case syntax.And:
		return Value{b.And(x.Expr, y.Expr), b.Or(x.Fault, b.And(x.Expr, y.Fault))}
	case syntax.Iff:
		return Value{b.Eq(x.Expr, y.Expr), b.Or(x.Fault, y.Fault)}
	case syntax.Implies:
		x.Expr = b.Not(x.Expr)
	}
	return Value{b.Or(x.Expr, y.Expr), b.Or(x.Fault, b.And(b.Not(x.Expr), y.Fault))}
}

func (c Compiler) arithmetic(op ir.Op, e *syntax.Expr) Value {
	b := c.Builder
	x, y := c.Integer(e.Args[0]), c.Integer(e.Args[1])
	undefined := b.Bool(false)
	switch op {
	case ir.OpDiv, ir.OpRem:
		if c.Unreached && y.Op() == ir.OpConst {
			return x
		}
		if c.Strict && (y.Op() != ir.OpConst || y.Value().IsZero()) {
			diag.Fail(e.Args[1].Pos, "a divisor must be a constant other than 0")
		}
		if undefined = c.hazard(b.Eq(y.Expr, b.Int(0)), "division by zero"); c.InProperty && !undefined.IsFalse() {
			diag.Fail(e.Args[1].Pos, "a divisor in a property must be a constant other than 0")
		}
	case ir.OpShl, ir.OpShr:
		if undefined = c.hazard(b.Not(b.Within(y.Expr, num.Span(0, 63))), "a shift count is out of range"); c.InProperty && !undefined.IsFalse() {
			diag.Fail(e.Args[1].Pos, "a shift count in a property must be a constant from 0 to 63")
		}
	}
	result := b.Binary(op, x.Expr, y.Expr)
	checkWidth(result, e.Pos)
	return Value{result, b.Or(x.Fault, y.Fault, undefined)}
}

func checkWidth(e *ir.Expr, pos diag.Pos) {
	if width, _ := e.Bounds().Bits(); width > ir.MaxBits {
		diag.Fail(pos, "this calculation needs more than %d bits", ir.MaxBits)
	}
}

// Expecting compiles e where a value of some sort is due. A symbol of that sort outranks every other meaning of its name,
// unless the name is in parentheses.
func (c Compiler) Expecting(sort *ir.Type, e *syntax.Expr) Value {
	if sort != nil && (e.Op == syntax.Name && !(e.Bracket && c.isSymbolicVariable(e)) || e.Op == syntax.Number) {
		if i := slices.Index(sort.Symbols(), cmp.Or(e.Name, e.Value.String())); i >= 0 {
			return c.Safe(c.Builder.Const(sort, num.Of(int64(i))))
		}
	}
	return c.Expr(e)
}

func (c Compiler) isSymbolicVariable(e *syntax.Expr) bool {
	if e.Op != syntax.Name || !c.IsVariable(e.Name) {
		return false
	}
	v := c.Expr(e)
	return v.Op() == ir.OpVar && isSymbolic(v.Expr)
}

// refuseNamesake rejects an operand that could be a variable, or a value of the other operand.
func (c Compiler) refuseNamesake(e *syntax.Expr, other Value, isLeft bool) {
	if !e.Bracket && (isLeft || !e.Quoted) && isSymbolic(other.Expr) && other.Op() != ir.OpConst && slices.Contains(other.Sort().Symbols(), e.Name) && c.isSymbolicVariable(e) {
		panic(diag.Errorf(e.Pos, "%s could be the variable or the value", e.Name).WithHint(`write (%s) for the variable, or "%[1]s" on the right for the value`, e.Name))
	}
}

// refuseStranger rejects the comparison of a variable with a symbol that it can never be.
func refuseStranger(symbol, variable Value, written *syntax.Expr) {
	if written.Op != syntax.Name || symbol.Op() != ir.OpConst || variable.Op() != ir.OpVar || !isSymbolic(symbol.Expr) || !isSymbolic(variable.Expr) {
		return
	}
	if name, known := symbol.Sort().Format(symbol.Value()), variable.Sort().Symbols(); !slices.Contains(known, name) {
		panic(diag.Errorf(written.Pos, "%s is not a value of %s", name, variable.Var().FullName()).Suggest(name, slices.Values(known)))
	}
}

func (c Compiler) comparison(e *syntax.Expr) Value {
	b := c.Builder
	x := c.Expr(e.Args[0])
	y := c.Expecting(x.Sort(), e.Args[1])
	equality := e.Op == syntax.Eq || e.Op == syntax.Ne
	if left := e.Args[0]; left.Op == syntax.Not && !left.Bracket {
		// On truth values, (!a) = b and !(a = b) agree.
		if !equality || y.Sort() != ir.Bool() || c.Expr(left.Args[0]).Sort() != ir.Bool() {
			panic(diag.Errorf(left.Pos, "'!' before a comparison can be read in two ways").WithHint("add parentheses"))
		}
	}
	if !equality || x.Sort() == nil || y.Sort() == nil {
		c.refuseAsNumber(e.Args[0])
		c.refuseAsNumber(e.Args[1])
	}
	if equality {
		c.refuseNamesake(e.Args[0], y, true)
		c.refuseNamesake(e.Args[1], x, false)
		refuseStranger(x, y, e.Args[0])
		refuseStranger(y, x, e.Args[1])
		x, y = c.unify(x, y, e.Pos)
	} else {
		x, y = c.asInt(x, e.Pos), c.asInt(y, e.Pos)
	}
	var result *ir.Expr
	switch e.Op {
	case syntax.Eq, syntax.Ne:
		result = b.Eq(x.Expr, y.Expr)
	case syntax.Lt, syntax.Ge:
		result = b.Less(x.Expr, y.Expr)
	default:
		result = b.Less(y.Expr, x.Expr)
	}
	if e.Op == syntax.Ne || e.Op == syntax.Ge || e.Op == syntax.Le {
		result = b.Not(result)
	}
	return Value{result, b.Or(x.Fault, y.Fault)}
}

func (c Compiler) builtin(e *syntax.Expr) Value {
	if t := syntax.WordTypes[e.Name]; t != nil {
		return c.Convert(c.Expr(e.Args[0]), t, e.Pos)
	}
	if op, ok := syntax.BitOps[e.Name]; ok {
		return c.arithmetic(op, e)
	}
	if e.Name != "ite" {
		return c.Read(e)
	}
	cond := c.Condition(e.Args[0])
	x, y := c.unify(c.Expr(e.Args[1]), c.Expr(e.Args[2]), e.Pos)
	return Value{c.Builder.Ite(cond.Expr, x.Expr, y.Expr), c.Builder.Or(cond.Fault, c.Builder.Ite(cond.Expr, x.Fault, y.Fault))}
}
