package minic

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
	"github.com/modelc/modelc/minic/internal/cc"
)

// A variable is a C object or a temporary. In PDL, it is one array for each scalar field.
type variable struct {
	name      string
	typ       *cc.Type
	owner     *function // nil for a global
	qualified bool      // always written owner.name, so that it hides nothing
	auxiliary bool
}

// newVariable keeps the user's name for the first variable that has it in the function.
func (f *function) newVariable(name string, t *cc.Type) *variable {
	v := &variable{name: name, typ: t, owner: f, auxiliary: name == ""}
	switch {
	case name == "":
		v.name = f.fresh("_unnamed")
	case f.names[name]:
		v.name = f.fresh(name)
	}
	f.names[v.name], v.qualified = true, f.topNames[v.name]
	return v
}

// auxiliary declares a local that the source does not have.
func (f *function) auxiliary(stem string, t *cc.Type, pos diag.Pos) *variable {
	v := &variable{name: f.fresh(stem), typ: t, owner: f, auxiliary: true}
	f.program.Locals = append(f.program.Locals, v.declarations(pos, nil)...)
	return v
}

// A tempPool holds a function's temporaries of one type. Each is used once in a statement.
type tempPool struct {
	all  []*variable
	used int
}

func (f *function) temp(t *cc.Type) *variable {
	if f.temps[t] == nil {
		f.temps[t] = &tempPool{}
	}
	pool := f.temps[t]
	if pool.used == len(pool.all) {
		f.serials["_t"]++
		pool.all = append(pool.all, f.auxiliary("_t"+strconv.Itoa(f.serials["_t"]), t, f.pos))
	}
	pool.used++
	return pool.all[pool.used-1]
}

func (f *function) releaseTemps() {
	for _, pool := range f.temps {
		pool.used = 0
	}
}

func scalarType(t *cc.Type) *ir.Type {
	if t == cc.Bool {
		return ir.Bool()
	}
	return ir.Word(t.Bits, t.Signed)
}

// A column is one scalar field of a type, under all indices of the arrays on the way to it.
type column struct {
	selectors []syntax.Selector
	fields    []int // for each selector that is a field, its index
	typ       *cc.Type
}

func columnsOf(t *cc.Type) []column {
	var columns []column
	var walk func(column)
	walk = func(c column) {
		down := func(s syntax.Selector, i int) {
			walk(column{append(slices.Clip(c.selectors), s), append(slices.Clip(c.fields), i), c.typ.Member(i)})
		}
		switch c.typ.Kind {
		case cc.Array:
			down(syntax.Selector{Size: c.typ.Len}, 0)
		case cc.Struct:
			for i, field := range c.typ.Fields {
				down(syntax.Selector{Name: field.Name}, i)
			}
		default:
			columns = append(columns, c)
		}
	}
	walk(column{typ: t})
	return columns
}

// paths returns the element and field indices of each of the column's cells, in row-major order.
func (c column) paths() [][]int {
	paths := [][]int{c.fields}
	for depth, s := range c.selectors {
		if s.Name != "" {
			continue
		}
		longer := make([][]int, 0, len(paths)*s.Size)
		for _, path := range paths {
			for i := range s.Size {
				cell := slices.Clone(path)
				cell[depth] = i
				longer = append(longer, cell)
			}
		}
		paths = longer
	}
	return paths
}

// cellsOf returns the paths of all of a type's scalars, in the order in which PDL flattens them.
func cellsOf(t *cc.Type) [][]int {
	var paths [][]int
	for _, c := range columnsOf(t) {
		paths = append(paths, c.paths()...)
	}
	return paths
}

func pathKey(path []int) string {
	var key []byte
	for _, i := range path {
		key = append(strconv.AppendInt(key, int64(i), 10), ' ')
	}
	return string(key)
}

// initialValues returns the cells of a global or static that its initialiser sets, by pathKey.
func initialValues(o *cc.Object) map[string]num.Int {
	values := map[string]num.Int{}
	if o.Init != nil {
		for _, item := range o.Init.Items {
			values[pathKey(item.Path)] = item.Value.Value
		}
	}
	return values
}

// declarations declares v's columns. With nil values they get no initial value.
func (v *variable) declarations(pos diag.Pos, values map[string]num.Int) []*syntax.Var {
	root := []syntax.Selector{{Name: v.name}}
	if v.qualified {
		root = []syntax.Selector{{Name: v.owner.c.Name}, {Name: v.name}}
	}
	var decls []*syntax.Var
	for _, c := range columnsOf(v.typ) {
		decl := &syntax.Var{Pos: pos, Path: slices.Concat(root, c.selectors), Type: scalarType(c.typ), Auxiliary: v.auxiliary}
		if decls = append(decls, decl); values == nil {
			continue
		}
		for _, path := range c.paths() {
			decl.Init = append(decl.Init, literal(values[pathKey(path)], c.typ == cc.Bool, pos))
		}
		if !slices.ContainsFunc(decl.Init, func(e *syntax.Expr) bool { return !e.Equal(decl.Init[0]) }) {
			decl.Init = decl.Init[:1]
		}
	}
	return decls
}

func literal(value num.Int, truth bool, pos diag.Pos) *syntax.Expr {
	if truth {
		return &syntax.Expr{Op: syntax.Boolean, Pos: pos, Value: value}
	}
	return &syntax.Expr{Op: syntax.Number, Pos: pos, Value: value}
}
