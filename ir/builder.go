package ir

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/num"
)

// A Builder makes the expressions of one model. It shares equal expressions and folds constants.
// It panics on operands of the wrong sort, which is a fault of the caller and never of a user's input.
// It is not safe for concurrent use.
type Builder struct {
	shared map[exprKey]*Expr
	rare   map[rareKey]*Expr
	count  int32
}

type exprKey struct {
	typ      *Type
	value    int64
	op       int32
	operands [3]int32
}

// A rareKey identifies the expressions that do not fit an exprKey: tables and huge constants.
type rareKey struct {
	op   Op
	text string
}

func newBuilder() *Builder {
	return &Builder{shared: map[exprKey]*Expr{}, rare: map[rareKey]*Expr{}}
}

// Count returns how many expressions have been made: one more than the highest ID.
func (b *Builder) Count() int { return int(b.count) }

func (b *Builder) number(e Expr) *Expr {
	e.id = b.count
	b.count++
	return &e
}

// Const returns a constant of the given sort: Bool, an enumeration, or for an integer any other type or nil.
func (b *Builder) Const(sort *Type, value Int) *Expr {
	if sort != nil {
		sort = sort.sort()
	}
	small, fits := value.Int64()
	if !fits {
		return b.internRare(rareKey{OpConst, value.String()}, Expr{bounds: num.Point(value)})
	}
	key := exprKey{typ: sort, value: small}
	e := b.shared[key]
	if e == nil {
		e = b.number(Expr{sort: sort, bounds: num.Point(value)})
		b.shared[key] = e
	}
	return e
}

func (b *Builder) Bool(value bool) *Expr { return b.Const(boolType, num.OfBool(value)) }
func (b *Builder) Int(value int) *Expr   { return b.Const(nil, num.Of(int64(value))) }

func (b *Builder) internRare(key rareKey, e Expr) *Expr {
	if b.rare[key] == nil {
		b.rare[key] = b.number(e)
	}
	return b.rare[key]
}

func (b *Builder) intern(op Op, sort, target *Type, bounds Interval, args ...*Expr) *Expr {
	if bounds.IsPoint() {
		return b.Const(sort, bounds.Lo)
	}
	key := exprKey{op: int32(op), typ: target}
	for i, arg := range args {
		key.operands[i] = arg.id
	}
	e := b.shared[key]
	if e == nil {
		e = b.number(Expr{op: op, sort: sort, target: target, bounds: bounds, args: slices.Clone(args)})
		b.shared[key] = e
	}
	return e
}

func requireSort(op Op, sort *Type, operands ...*Expr) {
	for _, e := range operands {
		if e.sort != sort {
			panic(fmt.Sprintf("ir: an operand of %s has the wrong sort", op))
		}
	}
}

func (b *Builder) Not(x *Expr) *Expr {
	requireSort(OpNot, boolType, x)
	if x.op == OpNot {
		return x.args[0]
	}
	return b.intern(OpNot, boolType, nil, num.SubBounds(num.Span(1, 1), x.bounds), x)
}

// And returns the conjunction of its operands, which is true if there are none.
func (b *Builder) And(operands ...*Expr) *Expr { return b.connect(OpAnd, operands) }

// Or returns the disjunction of its operands, which is false if there are none.
func (b *Builder) Or(operands ...*Expr) *Expr { return b.connect(OpOr, operands) }

func (b *Builder) connect(op Op, operands []*Expr) *Expr {
	requireSort(op, boolType, operands...)
	neutral := b.Bool(op == OpAnd)
	x := neutral
	for _, y := range operands {
		switch {
		case x == neutral:
			x = y
		case y == neutral || x == y:
		case x.op == OpConst || y.op == OpConst || x.op == OpNot && x.args[0] == y || y.op == OpNot && y.args[0] == x:
			return b.Not(neutral)
		default:
			x = b.intern(op, boolType, nil, boolType.values, x, y)
		}
	}
	return x
}

func (b *Builder) Eq(x, y *Expr) *Expr {
	requireSort(OpEq, x.sort, y)
	if x.op == OpConst {
		x, y = y, x
	}
	switch {
	case x == y:
		return b.Bool(true)
	case y.IsTrue():
		return x
	case y.IsFalse():
		return b.Not(x)
	case y.op == OpConst && x.op == OpIte && x.args[1].op == OpConst && x.args[2].op == OpConst:
		// C turns every condition into 0 or 1 and tests that again.
		return b.Ite(x.args[0], b.Bool(x.args[1] == y), b.Bool(x.args[2] == y))
	}
	return b.intern(OpEq, boolType, nil, OpEq.Bounds(x.bounds, y.bounds), x, y)
}

func (b *Builder) Less(x, y *Expr) *Expr {
	requireSort(OpLess, nil, x, y)
	if x == y {
		return b.Bool(false)
	}
	return b.intern(OpLess, boolType, nil, OpLess.Bounds(x.bounds, y.bounds), x, y)
}

// Within returns the condition that x lies in values.
func (b *Builder) Within(x *Expr, values Interval) *Expr {
	return b.And(b.Not(b.Less(x, b.Const(nil, values.Lo))), b.Not(b.Less(b.Const(nil, values.Hi), x)))
}

// Binary applies any operator of two operands. A shift takes the low six bits of its count.
func (b *Builder) Binary(op Op, x, y *Expr) *Expr {
	switch op {
	case OpAnd, OpOr:
		return b.connect(op, []*Expr{x, y})
	case OpEq:
		return b.Eq(x, y)
	case OpLess:
		return b.Less(x, y)
	case OpShl, OpShr:
		y = b.Fit(Word(6, false), y)
	}
	requireSort(op, nil, x, y)
	switch {
	case isNeutral(op, y):
		return x
	case (op == OpAdd || op == OpMul || op == OpBitOr || op == OpBitXor) && isNeutral(op, x):
		return y
	case x == y && (op == OpSub || op == OpBitXor):
		return b.Int(0)
	}
	return b.intern(op, nil, nil, op.Bounds(x.bounds, y.bounds), x, y)
}

// isNeutral reports whether e as the right operand leaves the left one unchanged.
func isNeutral(op Op, e *Expr) bool {
	if e.op != OpConst {
		return false
	}
	switch op {
	case OpMul, OpDiv:
		return e.Value().Eq(num.Of(1))
	case OpBitAnd:
		return e.Value().Eq(num.Of(-1))
	}
	return e.Value().IsZero()
}

// Fit brings an integer into a word or range type, as OpFit says.
func (b *Builder) Fit(target *Type, x *Expr) *Expr {
	requireSort(OpFit, nil, x)
	if x.bounds.Within(target.values) {
		return x
	}
	if target.kind == KindWord && x.op == OpFit && x.target.kind == KindWord {
		outer, _ := target.values.Bits()
		if inner, _ := x.target.values.Bits(); inner >= outer {
			return b.Fit(target, x.args[0])
		}
	}
	return b.intern(OpFit, nil, target, target.FitBounds(x.bounds), x)
}

func (b *Builder) Ite(cond, then, otherwise *Expr) *Expr {
	requireSort(OpIte, boolType, cond)
	requireSort(OpIte, then.sort, otherwise)
	switch {
	case cond.IsTrue() || then == otherwise:
		return then
	case cond.IsFalse():
		return otherwise
	case then.IsTrue():
		return b.Or(cond, otherwise)
	case then.IsFalse():
		return b.And(b.Not(cond), otherwise)
	case otherwise.IsTrue():
		return b.Or(b.Not(cond), then)
	case otherwise.IsFalse():
		return b.And(cond, then)
	}
	return b.intern(OpIte, then.sort, nil, then.bounds.Join(otherwise.bounds), cond, then, otherwise)
}

// A Case is one row of a table.
type Case struct {
	Key   Int
	Value *Expr
}

// Switch looks up an integer or a symbol in a table whose keys increase.
func (b *Builder) Switch(selector *Expr, cases []Case, otherwise *Expr) *Expr {
	if selector.sort == boolType {
		panic("ir: the selector of a switch is Boolean")
	}
	e := Expr{op: OpSwitch, sort: otherwise.sort, bounds: otherwise.bounds, args: []*Expr{selector}}
	identity := binary.AppendUvarint(nil, uint64(selector.id))
	identity = binary.AppendUvarint(identity, uint64(otherwise.id))
	for i, c := range cases {
		requireSort(OpSwitch, e.sort, c.Value)
		if i > 0 && !cases[i-1].Key.Less(c.Key) {
			panic("ir: the keys of a switch do not increase")
		}
		if !selector.bounds.Has(c.Key) || c.Value == otherwise {
			continue
		}
		if selector.op == OpConst {
			return c.Value
		}
		e.keys, e.args, e.bounds = append(e.keys, c.Key), append(e.args, c.Value), e.bounds.Join(c.Value.bounds)
		identity = binary.AppendUvarint(identity, uint64(c.Value.id))
		identity = append(append(identity, c.Key.String()...), ';')
	}
	if len(e.keys) == 0 {
		return otherwise
	}
	e.args = append(e.args, otherwise)
	return b.internRare(rareKey{OpSwitch, string(identity)}, e)
}

// Rebuild makes an expression with the operator of e, which may belong to another model, and with
// each operand replaced. It does not ask for an operand that a constant has made irrelevant.
func (b *Builder) Rebuild(e *Expr, replace func(*Expr) *Expr) *Expr {
	switch e.op {
	case OpConst:
		return b.Const(e.sort, e.Value())
	case OpVar:
		return e
	}
	first := replace(e.args[0])
	switch {
	case e.op == OpNot:
		return b.Not(first)
	case e.op == OpFit:
		return b.Fit(e.target, first)
	case e.op == OpAnd && first.IsFalse(), e.op == OpOr && first.IsTrue():
		return first
	case e.op == OpIte && first.op == OpConst:
		return replace(e.args[2-first.Value().Index()])
	case e.op == OpIte:
		return b.Ite(first, replace(e.args[1]), replace(e.args[2]))
	case e.op == OpSwitch && first.op == OpConst:
		return replace(e.Arm(first.Value()))
	case e.op == OpSwitch:
		cases := make([]Case, len(e.keys))
		for i, key := range e.keys {
			cases[i] = Case{key, replace(e.args[i+1])}
		}
		return b.Switch(first, cases, replace(e.args[len(e.args)-1]))
	}
	return b.Binary(e.op, first, replace(e.args[1]))
}
