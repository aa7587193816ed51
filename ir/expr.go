package ir

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
)

// An Op is an expression's operator. Arithmetic is on mathematical integers, and every operator is total.
type Op uint8

const (
	OpConst  Op = iota
	OpVar       // a state variable or a choice
	OpNot       // !a
	OpAnd       // a & b
	OpOr        // a | b
	OpEq        // a = b, on two Booleans, two integers or two values of one enumeration
	OpLess      // a < b
	OpAdd       // a + b
	OpSub       // a - b
	OpMul       // a * b
	OpDiv       // a / b, rounded towards zero; 0 if b is 0
	OpRem       // a - a/b*b
	OpBitAnd    // on two's complement
	OpBitOr     // on two's complement
	OpBitXor    // on two's complement
	OpShl       // a * 2^b, where b is in 0..63
	OpShr       // a / 2^b rounded down, where b is in 0..63
	OpFit       // a in the Target type: a word keeps the low bits, a range gives its lowest value if a is outside
	OpIte       // if a then b else c
	OpSwitch    // a table: selector, one value for each of Keys, and the value for all other keys
)

var opNames = [...]string{
	"const", "var", "not", "and", "or", "eq", "less", "add", "sub", "mul", "div", "rem",
	"band", "bor", "bxor", "shl", "shr", "fit", "ite", "switch",
}

func (op Op) String() string { return opNames[op] }

// An Expr is an immutable expression. Within one model, equal expressions are the same pointer.
type Expr struct {
	op       Op
	id       int32
	sort     *Type // Bool, an enumeration, or nil for an integer
	args     []*Expr
	bounds   Interval
	variable *Var
	target   *Type
	keys     []Int
}

func (e *Expr) Op() Op { return e.op }

// ID numbers a model's expressions densely from 0, operands first.
func (e *Expr) ID() int { return int(e.id) }

// Args returns the operands. The caller must not change them.
func (e *Expr) Args() []*Expr { return e.args }

// Bounds holds every value that e takes on any valuation, reachable or not.
func (e *Expr) Bounds() Interval { return e.bounds }

// Value returns the value of an OpConst.
func (e *Expr) Value() Int { return e.bounds.Lo }

// Var returns the variable of an OpVar.
func (e *Expr) Var() *Var { return e.variable }

// Target returns the type of an OpFit.
func (e *Expr) Target() *Type { return e.target }

// Keys returns the keys of an OpSwitch, in increasing order. The caller must not change them.
func (e *Expr) Keys() []Int { return e.keys }

// Sort returns Bool, the expression's enumeration, or nil for an integer.
func (e *Expr) Sort() *Type { return e.sort }

func (e *Expr) IsTrue() bool  { return e.op == OpConst && e.sort == boolType && !e.Value().IsZero() }
func (e *Expr) IsFalse() bool { return e.op == OpConst && e.sort == boolType && e.Value().IsZero() }

// Arm returns the operand that an OpSwitch gives when its selector is key.
func (e *Expr) Arm(key Int) *Expr {
	if i, found := slices.BinarySearchFunc(e.keys, key, Int.Cmp); found {
		return e.args[i+1]
	}
	return e.args[len(e.args)-1]
}

// Bounds returns an interval that holds the result of a binary arithmetic operator or comparison.
func (op Op) Bounds(a, b Interval) Interval {
	switch op {
	case OpEq:
		return Interval{Lo: num.OfBool(a.IsPoint() && b.Within(a)), Hi: num.OfBool(!a.Meet(b).IsEmpty())}
	case OpLess:
		return Interval{Lo: num.OfBool(a.Hi.Less(b.Lo)), Hi: num.OfBool(a.Lo.Less(b.Hi))}
	case OpAdd:
		return num.AddBounds(a, b)
	case OpSub:
		return num.SubBounds(a, b)
	case OpMul:
		return num.MulBounds(a, b)
	case OpDiv:
		return num.DivBounds(a, b)
	case OpRem:
		return num.RemBounds(a, b)
	case OpAnd, OpBitAnd:
		return num.AndBounds(a, b)
	case OpOr:
		return Interval{Lo: num.Max(a.Lo, b.Lo), Hi: num.Max(a.Hi, b.Hi)}
	case OpBitOr:
		return num.OrBounds(a, b)
	case OpBitXor:
		return num.XorBounds(a, b)
	case OpShl:
		return num.ShlBounds(a, b)
	case OpShr:
		return num.ShrBounds(a, b)
	}
	panic("ir: " + op.String() + " is not a binary operator")
}

// FitBounds returns an interval that holds the result of fitting a value of a into t.
func (t *Type) FitBounds(a Interval) Interval {
	switch {
	case a.Within(t.values):
		return a
	case t.kind == KindWord:
		width, signed := t.values.Bits()
		return num.WrapBounds(a, width, signed)
	}
	lowest := num.Point(t.values.Lo)
	if inside := a.Meet(t.values); !inside.IsEmpty() {
		return inside.Join(lowest)
	}
	return lowest
}
