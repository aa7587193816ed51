package minic

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/flow"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// maxStatements bounds the PDL programs, which copies of structs multiply.
const maxStatements = 10_000_000

type overflowRule int

const (
	wraps overflowRule = iota
	signedFails
	reverts
)

var overflowRules = map[string]overflowRule{"": wraps, "wrap": wraps, "error": signedFails, "revert": reverts}

// A unit is the translation of one file.
type unit struct {
	source        *cc.File
	file          *syntax.File
	meter         *limit.Meter
	overflow      overflowRule
	externalCalls []*syntax.Stmt         // calls with no name yet
	numbers       map[int64]*syntax.Expr // shared, like names
	topNames      map[string]bool        // of globals and functions
	variables     map[*cc.Object]*variable
	functions     map[*cc.Function]*function
	statements    int
}

// A function is the translation of one C function.
type function struct {
	*unit
	c       *cc.Function
	program *syntax.Program
	mayExit bool
	names   map[string]bool
	serials map[string]int

	code     []*syntax.Stmt // the block being written
	pos      diag.Pos       // of what is being lowered
	result   *variable      // where a struct result is left for the caller
	pointers map[*cc.Object]pointer
	callers  []*callSite
	spelled  map[*variable]*syntax.Expr
	temps    map[*cc.Type]*tempPool
	labels   map[*cc.Label]string
	breakTo  *jumpTarget
	repeatAt *jumpTarget
	guesses  []guess
}

func lowerFile(source *cc.File, overflow overflowRule, reentry int, meter *limit.Meter) *syntax.File {
	u := &unit{
		source: source, file: &syntax.File{}, meter: meter, overflow: overflow,
		numbers: map[int64]*syntax.Expr{}, topNames: map[string]bool{}, variables: map[*cc.Object]*variable{}, functions: map[*cc.Function]*function{},
	}
	for _, o := range source.Globals {
		u.topNames[o.Name] = true
		u.variables[o] = &variable{name: o.Name, typ: o.Type}
		u.file.Vars = append(u.file.Vars, u.variables[o].declarations(o.Pos, initialValues(o))...)
	}
	for _, c := range source.Functions {
		u.topNames[c.Name] = true
	}
	for _, c := range source.Functions {
		u.declareFunction(c)
	}
	// Callers come first, so that every target of a pointer parameter is known when its function is lowered.
	order := u.calleesFirst()
	for _, f := range slices.Backward(order) {
		f.lower()
	}
	for _, f := range order {
		f.dropUnusedGuesses() // only now do its calls have their arguments
	}
	if len(u.externalCalls) > 0 {
		u.expandReentry(reentry)
	}
	return u.file
}

func (u *unit) declareFunction(c *cc.Function) {
	f := &function{
		unit: u, c: c, program: &syntax.Program{Pos: c.Pos, End: c.End, Name: c.Name, Static: c.Static},
		names: map[string]bool{}, serials: map[string]int{}, pointers: map[*cc.Object]pointer{},
		spelled: map[*variable]*syntax.Expr{}, temps: map[*cc.Type]*tempPool{}, labels: map[*cc.Label]string{},
	}
	u.functions[c], u.file.Programs = f, append(u.file.Programs, f.program)
	for _, o := range slices.Concat(c.Params, c.Locals) {
		if o.Dropped() || o.Type.Kind == cc.Pointer {
			continue
		}
		v := f.newVariable(o.Name, o.Type)
		switch u.variables[o] = v; o.Storage {
		case cc.Static:
			v.qualified = true
			u.file.Vars = append(u.file.Vars, v.declarations(o.Pos, initialValues(o))...)
		case cc.Local:
			f.program.Locals = append(f.program.Locals, v.declarations(o.Pos, nil)...)
		}
	}
	switch c.Result.Kind {
	case cc.Integer:
		f.program.Result = scalarType(c.Result)
	case cc.Struct:
		f.result = f.auxiliary("_result", c.Result, c.Pos)
	}
}

// calleesFirst sorts the functions, refuses recursion, and finds those that can call exit.
func (u *unit) calleesFirst() []*function {
	sorted := flow.CalleesFirst(u.source.Functions, func(c *cc.Function) string { return c.Name }, func(c *cc.Function, visit func(*cc.Function, diag.Pos)) {
		for _, call := range c.Calls {
			visit(call.Function, call.Pos)
		}
	})
	var order []*function
	for _, c := range sorted {
		f := u.functions[c]
		f.mayExit = c.Exits || slices.ContainsFunc(c.Calls, func(call *cc.Expr) bool { return u.functions[call.Function].mayExit })
		order = append(order, f)
	}
	return order
}

func (f *function) lower() {
	f.pos = f.c.Pos
	f.declareParameters()
	f.stmt(f.c.Body)
	if last := len(f.code) - 1; f.result != nil && (last < 0 || f.code[last].Kind != syntax.Return) {
		f.pos = f.c.End
		f.forget(f.whole(f.result))
	}
	f.program.Body = f.sequence(f.code)
	f.c.Body = nil // a large file need not be in memory in both forms
}

// fresh returns a name that is new in the function and appears nowhere in the file.
func (f *function) fresh(stem string) string {
	name := stem
	for f.names[name] || f.source.Names[name] {
		f.serials[stem]++
		name = stem + "_" + strconv.Itoa(f.serials[stem]+1)
	}
	f.names[name] = true
	return name
}

func (f *function) emit(s *syntax.Stmt) *syntax.Stmt {
	f.meter.Tick()
	if f.statements++; f.statements > maxStatements {
		diag.Fail(f.pos, "the file expands to more than %d statements", maxStatements)
	}
	s.Pos = f.pos
	f.code = append(f.code, s)
	return s
}

// block returns what write emits.
func (f *function) block(write func()) []*syntax.Stmt {
	outer, pos := f.code, f.pos
	f.code = nil
	write()
	inner := f.code
	f.code, f.pos = outer, pos
	return inner
}

func (f *function) sequence(items []*syntax.Stmt) *syntax.Stmt {
	return sequenceAt(f.pos, items...)
}

func (f *function) test(cond *syntax.Expr) *syntax.Stmt {
	return &syntax.Stmt{Kind: syntax.Test, Pos: f.pos, Value: cond}
}

// branch emits (cond?; then) ∪ (¬cond?; otherwise).
func (f *function) branch(cond *syntax.Expr, then, otherwise []*syntax.Stmt) {
	arm := func(cond *syntax.Expr, body []*syntax.Stmt) *syntax.Stmt {
		if len(body) == 0 {
			body = []*syntax.Stmt{{Kind: syntax.Skip, Pos: f.pos}}
		}
		return f.sequence(append([]*syntax.Stmt{f.test(cond)}, body...))
	}
	f.emit(&syntax.Stmt{Kind: syntax.Choice, Body: []*syntax.Stmt{arm(cond, then), arm(f.apply(syntax.Not, cond), otherwise)}})
}

func (f *function) assert(cond *syntax.Expr, failure string) {
	f.emit(&syntax.Stmt{Kind: syntax.Assert, Value: cond, Name: failure})
}
