package smv

// This file gives variables their types, and writes arrays out.

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type storage struct {
	variables []*variable // without inputs, in the order of declaration
	inputs    []*ir.Var
	byVar     map[*ir.Var]*variable // by now and by later
	scalars   int
	arrays    int // with the rows of other arrays
}

// A layout is a shape with its bounds computed: a scalar, or an array if it has an element.
type layout struct {
	typ
	stored  *ir.Type
	indices ir.Interval
	element *layout
}

// A variable is one scalar of the state, or an input.
type variable struct {
	*entity
	now, later *ir.Var // in the draft; later is a choice, and nil for an input
	assigned   []assignment
}

func (r *Reader) addVariables() {
	r.addScheduler()
	declared := slices.DeleteFunc(slices.Clone(r.declared), func(e *entity) bool { return e.kind != variableEntity })
	for _, e := range declared {
		r.layOut(e) // all sizes come before any array is made
	}
	r.byVar = map[*ir.Var]*variable{}
	var list func(*entity)
	list = func(e *entity) {
		r.expand(e)
		for _, cell := range e.cells {
			list(cell)
		}
		if v := e.variable; v != nil && v.later == nil {
			r.inputs = append(r.inputs, v.now)
		} else if v != nil {
			r.variables, r.byVar[v.now], r.byVar[v.later] = append(r.variables, v), v, v
		}
	}
	for _, e := range declared {
		list(e)
	}
}

// addScheduler adds the input that picks a process, and each one's define running.
func (r *Reader) addScheduler() {
	if len(r.processes) == 1 {
		return
	}
	var names []string
	for _, p := range r.processes {
		names = append(names, p.String())
	}
	if slices.Contains(names[1:], "main") {
		names[0] = "$main"
	}
	scheduler := r.draft.AddChoice("", "$process", ir.Enum(names...))
	r.inputs = append(r.inputs, scheduler)
	for i, p := range r.processes {
		if own := p.children["running"]; own != nil {
			diag.Fail(own.pos, "running is already declared: it says that the process %s is picked", p)
		}
		running := &entity{kind: defineEntity, pos: p.pos}
		isPicked := r.b.Eq(scheduler.Expr(), r.b.Const(scheduler.Type, num.Of(int64(i))))
		picked := &reading{scalar(booleanType, isPicked), footprint{input: running, isStep: true}}
		running.readings = [2]*reading{picked, picked}
		p.adopt("running", running)
	}
}

func (r *Reader) layOut(e *entity) {
	if e.layout != nil {
		return
	}
	defer r.enter(e)()
	e.layout = r.layoutOf(e.shape)
	count, rows := num.Of(1), num.Of(0)
	for l := e.layout; l.element != nil; l = l.element {
		count, rows = count.Mul(l.indices.Size()), rows.Add(count)
	}
	add := func(total *int, more ir.Int, what string) {
		if num.Of(int64(maxCopies - *total)).Less(more) {
			diag.Fail(e.pos, "with %s written out, the model has more than %d %s", e, maxCopies, what)
		}
		*total += more.Index()
	}
	add(&r.scalars, count, "variables")
	add(&r.arrays, rows, "arrays")
}

func (r *Reader) layoutOf(s *shape) *layout {
	switch s.kind {
	case rangeShape:
		return &layout{typ: integerType, stored: ir.Range(r.interval(s.args))}
	case enumerationShape:
		return r.enumerationOf(s.args)
	case wordShape:
		t := wordType(r.width(r.constant(s.args[0]), s.pos), s.signed)
		if t.width > 64 {
			diag.Fail(s.pos, "variables of words over 64 bits are not supported")
		}
		return &layout{typ: t, stored: ir.Word(t.width, t.signed)}
	case arrayShape:
		return &layout{typ: arrayType, indices: r.interval(s.args), element: r.layoutOf(s.element)}
	}
	return &layout{typ: booleanType, stored: ir.Bool()}
}

func (r *Reader) interval(ends []*expr) ir.Interval {
	values := ir.Interval{Lo: r.constant(ends[0]), Hi: r.constant(ends[1])}
	if width, _ := values.Bits(); values.IsEmpty() || width > 64 {
		diag.Fail(ends[0].pos, "the range %s is empty or does not fit in 64 bits", values)
	}
	return values
}

// enumerationOf makes a range of integers without a gap. Otherwise an integer is a symbol that is spelt with digits.
func (r *Reader) enumerationOf(members []*expr) *layout {
	var names []string
	var numbers []ir.Int
	listed := map[string]bool{}
	for _, member := range members {
		name := member.dotted()
		if member.op == "TRUE" || member.op == "FALSE" {
			panic(diag.Errorf(member.pos, "an enumeration cannot hold %s", member.op).WithHint("use the type boolean"))
		}
		if name == "" {
			n := r.literal(member)
			name, numbers = n.String(), append(numbers, n)
		}
		if listed[name] {
			diag.Fail(member.pos, "this enumeration has %s twice", name)
		}
		names, listed[name] = append(names, name), true
	}
	if len(numbers) == 0 {
		return &layout{typ: symbolType, stored: r.enumeration(names)}
	}
	if len(numbers) < len(names) {
		return &layout{typ: mixedType, stored: r.enumeration(names)}
	}
	span := ir.Interval{Lo: slices.MinFunc(numbers, ir.Int.Cmp), Hi: slices.MaxFunc(numbers, ir.Int.Cmp)}
	if width, _ := span.Bits(); width <= 64 && span.Size().Eq(num.Of(int64(len(numbers)))) {
		return &layout{typ: integerType, stored: ir.Range(span)}
	}
	return &layout{typ: integerType, stored: r.enumeration(names)}
}

// expand makes the cells of an array, or the variable of a scalar.
func (r *Reader) expand(e *entity) {
	if e.cells != nil || e.variable != nil {
		return
	}
	r.spend(1, e.pos)
	if r.layOut(e); e.layout.element != nil {
		for i := range e.layout.indices.All() {
			e.cells = append(e.cells, &entity{kind: variableEntity, pos: e.pos, parent: e, key: indexKey(i), section: e.section, layout: e.layout.element})
		}
		return
	}
	v := &variable{entity: e}
	component, name := e.irName()
	if e.section == "IVAR" {
		v.now = r.draft.AddChoice(component, name, e.layout.stored)
	} else {
		v.now, v.later = r.draft.AddVar(component, name, e.layout.stored), r.draft.AddChoice(component, "$next_"+name, e.layout.stored)
	}
	e.variable, v.now.Pos = v, e.pos
}

func (r *Reader) readVariable(e *entity) value {
	switch v := e.variable; {
	case v == nil:
		array := value{typ: arrayType, array: &array{first: e.layout.indices.Lo}}
		for _, cell := range e.cells {
			array.cells = append(array.cells, r.read(cell, e.pos))
		}
		return array
	case v.later == nil:
		r.input, r.isStep = e, !v.now.Type.Values().IsPoint()
	case r.underNext && e.section != "FROZENVAR":
		r.isStep = !v.now.Type.Values().IsPoint()
		return scalar(e.layout.typ, v.later.Expr())
	}
	return scalar(e.layout.typ, e.variable.now.Expr())
}
