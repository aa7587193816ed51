package minic

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A place is what a C lvalue designates. Behind a pointer, it is one of several targets.
type place struct {
	typ     *cc.Type
	targets []target
}

// A target is a part of one variable.
type target struct {
	when     *syntax.Expr // nil if it is the only one
	variable *variable
	path     []access
}

// An access selects a field or, with no field, an element.
type access struct {
	field  string
	index  operand // exact
	length int
}

func (f *function) whole(v *variable) place { return place{v.typ, []target{{variable: v}}} }

// extend returns the part of p that one more access selects.
func (p place) extend(a access, t *cc.Type) place {
	part := place{t, slices.Clone(p.targets)}
	for i := range part.targets {
		part.targets[i].path = append(slices.Clip(part.targets[i].path), a)
	}
	return part
}

// part follows constant element and field indices.
func (f *function) part(p place, path []int) place {
	for _, i := range path {
		if p.typ.Kind == cc.Struct {
			p = p.extend(access{field: p.typ.Fields[i].Name}, p.typ.Member(i))
		} else {
			p = p.extend(access{index: f.constant(num.Of(int64(i)), cc.Int), length: p.typ.Len}, p.typ.Elem)
		}
	}
	return p
}

// nameOf shares one node among a function's uses of a variable, which are most of a large file's nodes.
func (f *function) nameOf(v *variable) *syntax.Expr {
	if f.spelled[v] == nil {
		name := &syntax.Expr{Op: syntax.Name, Pos: f.pos, Name: v.name}
		if v.qualified || v.owner != nil && v.owner != f {
			name.Name = v.owner.c.Name
			name = &syntax.Expr{Op: syntax.Field, Pos: f.pos, Name: v.name, Args: []*syntax.Expr{name}}
		}
		f.spelled[v] = name
	}
	return f.spelled[v]
}

// spell writes a target as a PDL place. The result's typ and bounds are left to the caller.
func (f *function) spell(t target) operand {
	x := operand{expr: f.nameOf(t.variable), size: 1, varies: true}
	for _, a := range t.path {
		if a.field != "" {
			x.expr = &syntax.Expr{Op: syntax.Field, Pos: f.pos, Name: a.field, Args: []*syntax.Expr{x.expr}}
			continue
		}
		x = derive(f.apply(syntax.Index, x.expr, a.index.expr), nil, num.Interval{}, x, a.index)
		x.faults = x.faults || !a.index.bounds.Within(num.Span(0, a.length-1))
	}
	return x
}

// load reads a scalar.
func (f *function) load(p place) operand {
	var x operand
	for i, t := range slices.Backward(p.targets) {
		if cell := f.spell(t); i == len(p.targets)-1 {
			x = cell
		} else {
			x = derive(f.builtin("ite", t.when, cell.expr, x.expr), nil, num.Interval{}, cell, x)
		}
	}
	x.typ, x.bounds, x.truth = p.typ, p.typ.Values(), p.typ == cc.Bool
	return x
}

// store writes a scalar that has been converted to the place's type.
func (f *function) store(p place, x operand) {
	if len(p.targets) > 1 && x.size > maxOperandSize/len(p.targets) {
		x = f.spill(x)
	}
	f.forEachTarget(p.targets, func(t target) {
		f.emit(&syntax.Stmt{Kind: syntax.Assign, Target: f.spell(t).expr, Value: x.expr})
	})
}

// forEachTarget emits what write makes of the target that the pointer selects.
func (f *function) forEachTarget(targets []target, write func(target)) {
	switch {
	case len(targets) == 1:
		write(targets[0])
	case len(targets) == 2:
		f.branch(targets[0].when, f.block(func() { write(targets[0]) }), f.block(func() { write(targets[1]) }))
	default:
		for _, t := range targets {
			f.branch(t.when, f.block(func() { write(t) }), nil)
		}
	}
}

// forget gives every cell of a variable any value, and returns the statements that do so.
func (f *function) forget(p place) []*syntax.Stmt {
	start := len(f.code)
	for _, path := range cellsOf(p.typ) {
		f.store(f.part(p, path), operand{expr: &syntax.Expr{Op: syntax.Any, Pos: f.pos}})
	}
	return f.code[start:]
}

func (f *function) copy(to, from place) {
	for _, path := range cellsOf(to.typ) {
		f.store(f.part(to, path), f.load(f.part(from, path)))
	}
}

// checkIndices raises now the errors that an access to p would.
func (f *function) checkIndices(p place) {
	for _, t := range p.targets {
		for _, a := range t.path {
			if a.field != "" {
				continue
			}
			if cond := f.within(a.index, num.Span(0, a.length-1)); cond != nil {
				f.assertFor(t, cond)
			} else if a.index.faults {
				f.assertFor(t, f.apply(syntax.Ge, a.index.expr, f.number(0)))
			}
		}
	}
}

// assertFor asserts a condition if t is the target that is selected.
func (f *function) assertFor(t target, cond *syntax.Expr) {
	if t.when != nil {
		cond = f.apply(syntax.Implies, t.when, cond)
	}
	f.assert(cond, "an index is out of range")
}

// pin fixes which cell p is, whatever side effects follow.
func (f *function) pin(p place) place {
	f.checkIndices(p)
	pinned := place{p.typ, slices.Clone(p.targets)}
	frozen := map[*syntax.Expr]operand{} // targets share their last indices
	for i, t := range pinned.targets {
		pinned.targets[i].path = slices.Clone(t.path)
		for j, a := range t.path {
			if a.field != "" {
				continue
			}
			if _, done := frozen[a.index.expr]; !done {
				frozen[a.index.expr] = f.freeze(a.index)
			}
			index := frozen[a.index.expr]
			if legal := index.bounds.Meet(num.Span(0, a.length-1)); !legal.IsEmpty() {
				index.bounds = legal
			}
			pinned.targets[i].path[j].index = index
		}
	}
	return pinned
}

// place lowers an lvalue, or any expression of struct type.
func (f *function) place(e *cc.Expr) place {
	switch e.Op {
	case cc.Variable:
		return f.whole(f.variables[e.Object])
	case cc.Literal:
		f.initialise(e.Object)
		return f.whole(f.variables[e.Object])
	case cc.Member:
		return f.place(e.Args[0]).extend(access{field: e.Field.Name}, e.Type)
	case cc.Element:
		return f.element(e)
	case cc.Comma:
		f.effects(e.Args[0])
		return f.place(e.Args[1])
	case cc.Assign:
		to := f.pin(f.place(e.Args[0]))
		f.copy(to, f.pin(f.place(e.Args[1])))
		return to
	}
	temp := f.whole(f.temp(e.Type))
	if e.Op == cc.Call {
		f.call(e, nil)
		f.copy(temp, f.whole(f.functions[e.Function].result))
		return temp
	}
	arm := func(e *cc.Expr) []*syntax.Stmt { return f.block(func() { f.copy(temp, f.place(e)) }) }
	f.branch(f.condition(e.Args[0]).expr, arm(e.Args[1]), arm(e.Args[2]))
	return temp
}

// element lowers a[i], p[i] and *p. An index stays within the dimension that the pointer points into.
func (f *function) element(e *cc.Expr) place {
	p := f.pointee(e.Args[0])
	if e.Args[1].Effects {
		p = f.pin(p)
	}
	offset := f.exact(f.value(e.Args[1]))
	if offset.isConstant() && offset.bounds.Lo.IsZero() {
		return p
	}
	if len(p.targets) > 1 && offset.size > 1 {
		offset = f.spill(offset)
	}
	moved := place{p.typ, slices.Clone(p.targets)}
	for i, t := range moved.targets {
		last := len(t.path) - 1
		if last < 0 || t.path[last].field != "" {
			f.assertFor(t, f.apply(syntax.Eq, offset.expr, f.number(0)))
			continue
		}
		index := offset
		if start := t.path[last].index; !start.isConstant() || !start.bounds.Lo.IsZero() {
			index = f.addIndices(start, offset, t)
		}
		moved.targets[i].path = append(t.path[:last:last], access{index: index, length: t.path[last].length})
	}
	return moved
}

// addIndices returns start + offset, where start itself must be an index of t.
func (f *function) addIndices(start, offset operand, t target) operand {
	f.checkIndices(place{targets: []target{t}})
	return derive(f.apply(syntax.Add, start.expr, offset.expr), cc.LongLong, num.AddBounds(start.bounds, offset.bounds), start, offset)
}
