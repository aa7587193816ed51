package cc

// This file builds expressions: it checks their operands' types and inserts C's conversions.

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
)

func node(op Op, pos diag.Pos, t *Type, args ...*Expr) *Expr {
	effects := op == Assign || op == Update || slices.ContainsFunc(args, func(e *Expr) bool { return e.Effects })
	return &Expr{Op: op, Pos: pos, Type: t, Args: args, Effects: effects}
}

func constant(pos diag.Pos, t *Type, value int) *Expr {
	return &Expr{Op: Constant, Pos: pos, Type: t, Value: num.Of(int64(value))}
}

func cast(e *Expr, t *Type) *Expr {
	switch {
	case e.Type == t:
		return e
	case e.Op == Constant && t.Kind == Integer:
		return &Expr{Op: Constant, Pos: e.Pos, Type: t, Value: t.Convert(e.Value)}
	}
	return node(Cast, e.Pos, t, e)
}

// truthType is the type of a comparison.
func (p *parser) truthType() *Type {
	if p.widest {
		return LongLong
	}
	return Int
}

// discarded checks an expression whose value may be ignored.
func (p *parser) discarded(e *Expr) *Expr {
	if e.Op == Text {
		diag.Fail(e.Pos, "a string can only be the argument of a built-in such as printf or require")
	}
	refuse(e.Type.refusal)
	return e
}

const pointerUses = "a pointer is used only as *p, p->f, p[i] or an argument"

// integer checks an expression whose value is used as a number.
func (p *parser) integer(e *Expr) *Expr {
	switch p.discarded(e).Type.Kind {
	case Integer:
		return e
	case Pointer, Array:
		panic(diag.Errorf(e.Pos, "pointer arithmetic, comparison and conversion are not supported").WithHint(pointerUses))
	}
	panic(diag.Errorf(e.Pos, "expected a number, found a value of type %s", e.Type))
}

// convertForStore converts a value as assignment does.
func (p *parser) convertForStore(e *Expr, t *Type) *Expr {
	switch p.discarded(e); {
	case t.Kind == Integer:
		if p.integer(e); t == Bool || e.Type.Values().Within(t.Values()) || e.Op == Constant && t.Values().Has(e.Value) {
			return cast(e, t)
		}
		stored := node(Cast, e.Pos, t, e)
		stored.Stores = true
		return stored
	case t.Kind == Pointer && (e.Type.Kind != Pointer && e.Type.Kind != Array || e.Op == Comma):
		diag.Fail(e.Pos, "a pointer must be bound to &place, an array or another pointer")
	case t.Kind == Pointer && !sameType(e.Type.Elem, t.Elem), t.Kind != Pointer && (t.Kind != Struct || e.Type != t):
		diag.Fail(e.Pos, "expected a value of type %s, found %s", t, e.Type)
	}
	return e
}

func (p *parser) explicitCast(pos diag.Pos, e *Expr, t *Type) *Expr {
	switch refuse(t.refusal); t.Kind {
	case Void:
		return node(Cast, pos, t, p.discarded(e))
	case Integer:
		if p.integer(e).Op == Constant {
			return cast(e, t)
		}
		return node(Cast, pos, t, e)
	case Pointer:
		panic(diag.Errorf(pos, "null pointers and casts to a pointer are not supported").WithHint(pointerUses))
	}
	panic(diag.Errorf(pos, "there is no cast to %s", t))
}

// IsComparison reports whether a binary operator gives a truth value.
func IsComparison(operator string) bool {
	return precedence[operator] == 6 || precedence[operator] == 7
}

// IsShift reports whether a binary operator's operands keep their own types.
func IsShift(operator string) bool { return operator == "<<" || operator == ">>" }

// operandTypes returns the types that a binary operator converts its operands to.
func operandTypes(operator string, x, y *Type) (*Type, *Type) {
	if IsShift(operator) {
		return x.promoted(), y.promoted()
	}
	return commonType(x, y), commonType(x, y)
}

func (p *parser) binary(operator string, pos diag.Pos, x, y *Expr) *Expr {
	left, right := operandTypes(operator, p.integer(x).Type, p.integer(y).Type)
	var e *Expr
	switch {
	case operator == "&&" || operator == "||":
		e = node(Logical, pos, p.truthType(), x, y)
	case IsComparison(operator):
		e = node(Binary, pos, p.truthType(), cast(x, left), cast(y, right))
	default:
		e = node(Binary, pos, left, cast(x, left), cast(y, right))
	}
	e.Operator = operator
	return e
}

func (p *parser) choose(pos diag.Pos, cond, x, y *Expr) *Expr {
	p.integer(cond)
	switch {
	case x.Type == VoidType || y.Type == VoidType:
		return node(Choose, pos, VoidType, cond, p.discarded(x), p.discarded(y))
	case x.Type.Kind == Struct:
		return node(Choose, pos, x.Type, cond, x, p.convertForStore(y, x.Type))
	}
	t := commonType(p.integer(x).Type, p.integer(y).Type)
	return node(Choose, pos, t, cond, cast(x, t), cast(y, t))
}

// root returns the variable or literal that a place is part of, or nil if it is reached through a pointer.
func root(e *Expr) *Object {
	for e.Op == Member || e.Op == Element && e.Args[0].Type.Kind == Array {
		e = e.Args[0]
	}
	if e.Op != Variable && e.Op != Literal && e.Op != Element {
		diag.Fail(e.Pos, "expected a variable, an element or a field")
	}
	return e.Object
}

func (p *parser) checkWritable(target *Expr) {
	o := root(target)
	switch {
	case target.Type.Kind == Pointer:
		panic(diag.Errorf(target.Pos, "a pointer cannot be assigned or moved after it is bound").WithHint(pointerUses))
	case target.Type.Kind == Array:
		diag.Fail(target.Pos, "an array cannot be assigned")
	case o != nil && o.readOnly:
		diag.Fail(target.Pos, "%s is const", o.Name)
	}
}

func (p *parser) assign(target, value *Expr) *Expr {
	p.checkWritable(target)
	return node(Assign, target.Pos, target.Type, target, p.convertForStore(value, target.Type))
}

func (p *parser) update(operator string, target, operand *Expr) *Expr {
	p.checkWritable(target)
	left, right := operandTypes(operator, p.integer(target).Type, p.integer(operand).Type)
	e := node(Update, target.Pos, target.Type, target, cast(operand, right))
	e.Operator, e.Within = operator, left
	return e
}

func (p *parser) address(pos diag.Pos, place *Expr) *Expr {
	if place.Type.Kind == Pointer {
		diag.Fail(pos, "a pointer to a pointer is not supported")
	}
	if o := root(place); o != nil && p.unevaluated == 0 {
		o.AddressTaken = true
	}
	return node(Address, pos, pointerTo(place.Type), place)
}

func (p *parser) element(pos diag.Pos, base, index *Expr) *Expr {
	if base.Type.Kind == Integer && index.Type.Kind != Integer {
		base, index = index, base
	}
	if kind := p.discarded(base).Type.Kind; kind != Array && kind != Pointer {
		diag.Fail(base.Pos, "expected an array or a pointer, found a value of type %s", base.Type)
	}
	p.convertForStore(base, pointerTo(base.Type.Elem))
	return node(Element, pos, base.Type.Elem, base, p.integer(index))
}

// member reads the name of a field of e.
func (p *parser) member(e *Expr) *Expr {
	if p.discarded(e).Type.Kind != Struct {
		diag.Fail(e.Pos, "expected a struct, found a value of type %s", e.Type)
	}
	field := p.fieldOf(e.Type)
	selected := node(Member, e.Pos, field.Type, e)
	selected.Field = field
	return selected
}

func (p *parser) fieldOf(t *Type) *Field {
	name := p.identifier()
	if field := t.field(name.Text); field != nil {
		return field
	}
	panic(diag.Errorf(name.Pos, "%s has no field %s", t, name.Text).Suggest(name.Text, func(yield func(string) bool) {
		for _, f := range t.Fields {
			if !yield(f.Name) {
				return
			}
		}
	}))
}
