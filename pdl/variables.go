package pdl

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// An array is a declared variable, flattened. A scalar is an array with no dimensions.
type array struct {
	decl  *syntax.Var
	owner *routine // nil if it outlives calls
	dims  []int
	cells []*ir.Var  // in row-major order
	first []*ir.Expr // each cell's declared value, nil for any; empty if it has none
}

func (c *compiler) declareVariables() {
	for _, v := range c.file.Vars {
		c.declare(v, nil)
	}
	for _, r := range c.routines {
		for _, v := range r.Params {
			r.params = append(r.params, c.declare(v, r).cells...)
		}
		for _, v := range r.Locals {
			r.locals = append(r.locals, c.declare(v, r))
		}
		if r.Result != nil {
			r.Result = c.share(r.Result)
			r.result = c.resultOf(r)
		}
	}
	for _, a := range c.declared {
		c.initialise(a)
	}
	if c.main != nil {
		for _, param := range c.main.params {
			param.Init = nil
		}
	}
}

func (c *compiler) resultOf(r *routine) *ir.Var {
	if !r.resultUsed {
		return nil
	}
	v := c.model.AddVar(r.Name, "$result", r.Result)
	v.Pos, v.Auxiliary, v.Init = r.Pos, true, c.zero(v.Type)
	return v
}

// share makes enumerations with the same symbols one type, and registers the symbols.
func (c *compiler) share(t *ir.Type) *ir.Type {
	if t.Kind() != ir.KindEnum {
		return t
	}
	text := t.String()
	if c.enums[text] == nil {
		c.enums[text] = t
		for i, symbol := range t.Symbols() {
			if c.symbols[symbol] == nil {
				c.symbols[symbol] = c.b.Const(t, num.Of(int64(i)))
			}
		}
	}
	return c.enums[text]
}

func (c *compiler) zero(t *ir.Type) *ir.Expr { return c.b.Const(t, t.Zero()) }

// declare adds a global, or with an owner, a local. A name that starts with a program's name
// belongs to that program's component, and is only ever written in full.
func (c *compiler) declare(v *syntax.Var, owner *routine) *array {
	a := &array{decl: v, owner: owner}
	key, path, component := v.Key(), v.Path, ""
	prefix := c.byName[path[0].Name]
	switch {
	case prefix != nil && len(path) > 1 && path[1].Name != "" && (owner == nil || owner == prefix):
		component, path = prefix.Name, path[1:]
	case owner != nil:
		owner.visible[key] = a
		component, key = owner.Name, owner.Name+"."+key
	}
	if c.arrays[key] != nil {
		diag.Fail(v.Pos, "%s is declared twice", strings.ReplaceAll(key, "[]", ""))
	}
	c.arrays[key], c.declared = a, append(c.declared, a)

	size := 1
	for _, s := range path {
		if s.Name == "" {
			a.dims, size = append(a.dims, s.Size), min(size*s.Size, syntax.MaxCells+1)
		}
	}
	if c.cells += size; c.cells > syntax.MaxCells {
		diag.Fail(v.Pos, "with %s, the model has more than %d variables", path[0].Name, syntax.MaxCells)
	}
	t := c.share(v.Type)
	for _, name := range cellNames(path) {
		cell := c.model.AddVar(component, name, t)
		cell.Pos, cell.Auxiliary, cell.Init = v.Pos, v.Auxiliary || owner != nil && c.main == nil, c.zero(t)
		a.cells = append(a.cells, cell)
	}
	return a
}

func cellNames(path []syntax.Selector) []string {
	names := []string{path[0].Name}
	for _, s := range path[1:] {
		var longer []string
		for _, name := range names {
			if s.Name != "" {
				longer = append(longer, name+"."+s.Name)
			}
			for i := range s.Size {
				longer = append(longer, name+"["+strconv.Itoa(i)+"]")
			}
		}
		names = longer
	}
	return names
}

func (c *compiler) initialise(a *array) {
	if name := a.decl.Key(); c.symbols[name] != nil {
		diag.Fail(a.decl.Pos, "%s is both a variable and a value of an enumeration", name)
	}
	values := a.decl.Init
	if len(values) == 0 {
		return
	}
	if len(values) != 1 && len(values) != len(a.cells) {
		diag.Fail(a.decl.Pos, "expected 1 or %d initial values, found %d", len(a.cells), len(values))
	}
	for i, cell := range a.cells {
		a.first = append(a.first, c.constant(values[i%len(values)], cell.Type))
		if a.owner == nil || a.owner == c.main {
			cell.Init = a.first[i]
		}
	}
}

// constant returns an initial value, or nil for any.
func (c *compiler) constant(e *syntax.Expr, t *ir.Type) *ir.Expr {
	if e.Op == syntax.Any {
		return nil
	}
	v := c.in(scope{}).Convert(c.in(scope{}).Expr(e), t, e.Pos)
	if v.Op() != ir.OpConst {
		diag.Fail(e.Pos, "an initial value must be a constant")
	}
	if !v.Fault.IsFalse() {
		diag.Fail(e.Pos, "%s is not a value of type %s", e, t)
	}
	return v.Expr
}

// anyValue returns the choice that gives a variable any value.
func (c *compiler) anyValue(v *ir.Var) *ir.Expr {
	if c.anyChoices[v] == nil {
		c.anyChoices[v] = c.model.AddChoice(v.Component, "$any_"+strings.TrimPrefix(v.Name, "$"), v.Type)
	}
	return c.anyChoices[v].Expr()
}

// A scope says where names are looked up.
type scope struct {
	routine   *routine // nil in a property or an initial value
	property  bool
	afterCall bool // in the formula that follows a contract's modality
}

func (in scope) inModality() bool { return in.routine != nil && in.routine.modality != "" }

func (c *compiler) find(key string, in scope) *array {
	if in.routine != nil && in.routine.visible[key] != nil {
		return in.routine.visible[key]
	}
	if a := c.arrays[key]; a != nil || !in.property {
		return a
	}
	return c.arrays["main."+key]
}

// lookup returns the variable of a place, and the place's indices.
func (c *compiler) lookup(place *syntax.Expr, in scope) (*array, []*syntax.Expr) {
	key, indices := place.Path()
	a := c.find(key, in)
	if a == nil {
		panic(c.unknown(place, key))
	}
	if outside := in.property || in.inModality(); outside && a.owner != nil && c.main == nil {
		panic(diag.Errorf(place.Pos, "%s exists only during a call", place).
			WithHint("a contract's properties name its globals and static locals"))
	}
	return a, indices
}

func (c *compiler) unknown(place *syntax.Expr, key string) *diag.Error {
	err := diag.Errorf(place.Pos, "unknown name %s", place)
	if place.Op != syntax.Name && isLedgerName(place.Root().Name) && c.chain == nil {
		return diag.Errorf(place.Pos, "names that start with %s exist only with --chain", place.Root())
	}
	bare := strings.NewReplacer("[]", "")
	known := slices.Collect(maps.Keys(c.symbols))
	for _, full := range slices.Sorted(maps.Keys(c.arrays)) {
		a, short := c.arrays[full], strings.TrimPrefix(full, "main.")
		switch {
		case a.decl.Auxiliary:
		case strings.HasPrefix(bare.Replace(full)+".", bare.Replace(key)+"."), strings.HasPrefix(bare.Replace(short)+".", bare.Replace(key)+"."):
			return diag.Errorf(place.Pos, "%s is not one value", place).WithHint("name one, such as %s", a.cells[0].FullName())
		case strings.HasSuffix(full, "."+key):
			return err.WithHint("did you mean %s?", full)
		default:
			known = append(known, bare.Replace(full), bare.Replace(short), bare.Replace(a.decl.Key()))
		}
	}
	return err.Suggest(bare.Replace(key), slices.Values(known))
}
