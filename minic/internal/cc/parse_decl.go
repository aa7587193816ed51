package cc

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cpp"
)

// declaration reads one declaration or function definition, and returns the statements that declare its locals.
func (p *parser) declaration() []*Stmt {
	p.operators = 0
	if p.is("_Static_assert") {
		p.staticAssert()
		return nil
	}
	if !p.startsType(p.peek()) && !isIdentifier(p.peek()) && !p.is(";") {
		panic(p.expected("a declaration"))
	}
	var stmts []*Stmt
	spec := p.specifiers()
	for more := !p.is(";"); more; more = p.accept(",") {
		name, t := p.declarator(spec.base)
		if name == nil {
			panic(p.expected("a name"))
		}
		if p.accept("__asm__") || p.accept("__asm") { // the name for the linker
			p.index = closing(p.tokens, p.index, "(", ")") + 1
		}
		switch {
		case spec.storage == "typedef":
			if p.bind(name, symbol{typedef: t}); t.name == "struct "+untagged {
				t.name = name.Text
			}
		case t.Kind == Func:
			if p.declareFunction(name, t, spec) {
				return nil
			}
		case p.function == nil || spec.storage == "extern":
			p.declareGlobal(name, t, spec)
		default:
			if o := p.declareLocal(name, t, spec); o.Storage == Local {
				stmts = append(stmts, &Stmt{Kind: Declare, Pos: name.Pos, Object: o})
			}
		}
	}
	p.expect(";")
	return stmts
}

func (p *parser) staticAssert() {
	pos := p.next().Pos
	p.expect("(")
	if p.constant("a static assertion").IsZero() {
		diag.Fail(pos, "this static assertion fails")
	}
	if p.accept(",") {
		p.assignment()
	}
	p.expect(")")
	p.expect(";")
}

// linked returns the file's symbol for a global or a function, made by create if there is none yet.
func (p *parser) linked(name *cpp.Token, create func() symbol) *symbol {
	s := p.fileScope.symbols[name.Text]
	if s == nil {
		made := create()
		s, made.from = &made, p.index
		p.fileScope.symbols[name.Text] = s
	}
	if p.scope != p.fileScope && p.scope.symbols[name.Text] == nil {
		p.bind(name, *s)
	}
	return s
}

// declareFunction reports whether a body follows, which it skips for now.
func (p *parser) declareFunction(name *cpp.Token, t *Type, spec specifiers) bool {
	f := p.linked(name, func() symbol { return symbol{function: &Function{Name: name.Text, Result: t.Elem}} }).function
	if f == nil {
		diag.Fail(name.Pos, "%s is declared twice", name.Text)
	}
	f.Static = f.Static || spec.storage == "static"
	if p.startsType(p.peek()) && len(t.params) > 0 && p.pos().Line() <= name.Pos.Line()+1 && p.tokens[p.index-3].Kind == cpp.Punct {
		diag.Fail(p.pos(), "old-style parameter declarations are not supported")
	}
	if !p.is("{") {
		return false
	}
	switch {
	case p.function != nil:
		diag.Fail(name.Pos, "a function inside a function is not supported")
	case f.defined:
		diag.Fail(name.Pos, "%s is defined twice", name.Text)
	}
	f.bodyStart = p.index
	p.index = closing(p.tokens, p.index, "{", "}") + 1
	if b, ok := builtins[f.Name]; ok && b.builtin == Fail {
		return true
	}
	switch {
	case t.variadic:
		diag.Fail(name.Pos, "a function with a variable number of arguments is not supported")
	case t.Elem.Kind == Pointer || t.Elem.Kind == Array:
		diag.Fail(name.Pos, "a function cannot return a pointer or an array")
	case t.Elem != VoidType:
		refuse(t.Elem.memberRefusal(name.Pos))
	}
	f.defined, f.Pos, f.End, f.Result, f.Params = true, name.Pos, p.tokens[p.index-1].Pos, t.Elem, t.params
	p.file.Functions = append(p.file.Functions, f)
	return true
}

func refuse(err *diag.Error) {
	if err != nil {
		panic(err)
	}
}

func (p *parser) declareGlobal(name *cpp.Token, t *Type, spec specifiers) {
	o := p.linked(name, func() symbol { return symbol{object: &Object{Name: name.Text, Type: t, Pos: name.Pos}} }).object
	if o == nil {
		diag.Fail(name.Pos, "%s is declared twice", name.Text)
	}
	if t.Kind == Array && o.Type.Kind == Array && (t.Len == 0 || o.Type.Len == 0) && sameType(t.Elem, o.Type.Elem) {
		if t.Len > 0 {
			o.Type = t
		}
	} else if t.Kind != Unsupported && t.Kind != Pointer && !sameType(t, o.Type) {
		diag.Fail(name.Pos, "%s was declared as %s on line %d", name.Text, o.Type, o.Pos.Line())
	}
	if !o.defined && (spec.storage != "extern" || p.is("=")) && p.function == nil {
		o.defined, o.readOnly, o.Pos = true, spec.readOnly, name.Pos
		p.file.Globals = append(p.file.Globals, o)
	}
	if p.is("=") {
		if o.Init != nil || p.function != nil {
			diag.Fail(name.Pos, "%s is defined twice", name.Text)
		}
		p.next()
		p.initialise(o)
	}
}

// finishGlobals checks types that a later declaration could still have completed.
func (p *parser) finishGlobals() {
	for _, o := range p.file.Globals {
		refuse(o.Type.memberRefusal(o.Pos))
		p.countCells(o)
	}
}

func (p *parser) countCells(o *Object) {
	if p.cells += o.Type.Cells; p.cells > syntax.MaxCells {
		diag.Fail(o.Pos, "with %s, the model has more than %d variables", o.Name, syntax.MaxCells)
	}
}

func (p *parser) declareLocal(name *cpp.Token, t *Type, spec specifiers) *Object {
	o := &Object{Name: name.Text, Type: t, Pos: name.Pos, Storage: Local, Owner: p.function, defined: true, readOnly: spec.readOnly}
	p.bind(name, symbol{object: o})
	p.function.Locals = append(p.function.Locals, o)
	if spec.storage == "static" {
		o.Storage = Static
	} else {
		o.Outermost, o.Previous, o.Depth = p.scope.outer == p.fileScope, p.newest, 1
		if p.newest != nil {
			o.Depth += p.newest.Depth
		}
		p.newest, o.loops = o, p.loops
	}
	if p.accept("=") {
		p.initialise(o)
		o.ReadsItself = o.Used
	} else {
		refuse(t.memberRefusal(o.Pos))
	}
	p.countCells(o)
	return o
}

// initialise reads the initialiser of o, which may also fix the length of its array.
func (p *parser) initialise(o *Object) {
	switch t := o.Type; {
	case t.Kind == Array && t.Len == 0:
		refuse(t.refusal)
	case o.Storage == Local:
		refuse(t.referenceRefusal(o.Pos))
	default:
		refuse(t.memberRefusal(o.Pos))
	}
	in := &initReader{parser: p}
	if p.is("{") {
		if length := in.braced(o.Type, nil); o.Type.Kind == Array && o.Type.Len == 0 {
			o.Type = arrayOf(o.Type.Elem, length, o.Pos)
			refuse(o.Type.memberRefusal(o.Pos))
		}
	} else {
		in.items = []InitItem{{Value: p.convertForStore(p.assignment(), o.Type)}}
	}
	if o.Storage == Global || o.Storage == Static {
		for i, item := range in.items {
			value, ok := fold(item.Value, true)
			if !ok {
				diag.Fail(item.Value.Pos, "the initial value of %s must be a constant", o.Name)
			}
			in.items[i].Value = &Expr{Op: Constant, Pos: item.Value.Pos, Type: item.Value.Type, Value: value}
		}
	}
	o.Init = &Initialiser{in.items}
}

// An initReader reads braces, which may be left out round inner aggregates, and designators.
type initReader struct {
	*parser
	items       []InitItem
	overridable bool // overwriting an earlier item may do more than replace a number
	designated  bool // so an item may overwrite an earlier one
}

func typeAt(t *Type, path []int) *Type {
	for _, i := range path {
		t = t.Member(i)
	}
	return t
}

// braced reads the braces of the part at base, and returns how many of its members they reach.
func (in *initReader) braced(t *Type, base []int) (length int) {
	in.enter()
	defer in.leave()
	in.expect("{")
	if t.Kind != Array && t.Kind != Struct {
		if !in.is("}") {
			in.add(base, in.convertForStore(in.assignment(), t))
			in.accept(",")
		}
		in.expect("}")
		return 1
	}
	limit := t.Members()
	if limit == 0 {
		limit = syntax.MaxCells
	}
	cursor := []int{0}
	for more := !in.is("}"); more; more = in.accept(",") && !in.is("}") {
		in.operators = 0
		if in.is(".") || in.is("[") {
			cursor, in.designated = in.designator(t, limit), true
		}
		if cursor[0] >= limit {
			diag.Fail(in.pos(), "there are too many initial values for %s", t)
		}
		cursor = in.item(t, base, cursor)
		length = max(length, cursor[0]+1)
		for cursor[len(cursor)-1]++; len(cursor) > 1 && cursor[len(cursor)-1] == typeAt(t, cursor[:len(cursor)-1]).Members(); {
			cursor = cursor[:len(cursor)-1]
			cursor[len(cursor)-1]++
		}
	}
	in.expect("}")
	return length
}

// item reads the value at the cursor, and returns the cursor moved down to the part that the value fills.
func (in *initReader) item(t *Type, base, cursor []int) []int {
	part := typeAt(t, cursor)
	if in.is("{") {
		path := slices.Concat(base, cursor)
		in.forget(path)
		in.braced(part, path)
		return cursor
	}
	value := in.assignment()
	for part.Kind == Array || part.Kind == Struct && part != value.Type {
		cursor, part = append(cursor, 0), part.Member(0)
	}
	in.add(slices.Concat(base, cursor), in.convertForStore(value, part))
	return cursor
}

func (in *initReader) add(path []int, value *Expr) {
	if in.overridable || value.Op != Constant || value.Type.Kind != Integer {
		in.forget(path) // an overwritten constant is harmless, and looking for it would be quadratic
	}
	in.items, in.overridable = append(in.items, InitItem{path, value}), in.overridable || value.Effects || value.Type.Kind == Struct
}

// forget drops the earlier values inside the part at path, unevaluated, and as gcc does, a struct value round it.
func (in *initReader) forget(path []int) {
	if in.designated {
		in.items = slices.DeleteFunc(in.items, func(item InitItem) bool {
			shared := min(len(item.Path), len(path))
			return slices.Equal(item.Path[:shared], path[:shared])
		})
	}
}

func (in *initReader) designator(t *Type, limit int) (cursor []int) {
	for !in.accept("=") {
		pos, i := in.pos(), 0
		switch {
		case t.Kind == Struct && in.accept("."):
			i = in.fieldOf(t).Index
		case t.Kind == Array && in.accept("["):
			index := in.constant("an index")
			if small, fits := index.Int64(); !fits || small < 0 || small >= int64(limit) {
				diag.Fail(pos, "the index %s is outside the array", index)
			}
			i = index.Index()
			in.expect("]")
		default:
			panic(in.expected("'=', or a part of " + t.String()))
		}
		cursor, t = append(cursor, i), t.Member(i)
		limit = t.Members()
	}
	return cursor
}
