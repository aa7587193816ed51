package pdl

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

type value = semantics.Value

func (c *compiler) safe(e *ir.Expr) value { return value{Expr: e, Fault: c.b.Bool(false)} }

// in returns the compiler of what stands in a scope.
func (c *compiler) in(s scope) semantics.Compiler {
	return semantics.Compiler{
		Builder: c.b, Meter: c.meter, InProperty: s.property,
		Read:       func(e *syntax.Expr) value { return c.read(e, s) },
		Operator:   func(e *syntax.Expr) *ir.Formula { return c.operator(e, s) },
		IsVariable: func(name string) bool { return c.find(name, inProperty) != nil },
		Hazard:     func(when *ir.Expr, what string) { c.hazard(when, what) },
	}
}

// A reference is a place whose indices have been computed.
type reference struct {
	*array
	indices []*ir.Expr
	fault   *ir.Expr
}

func (c *compiler) reference(place *syntax.Expr, in scope) reference {
	a, indices := c.lookup(place, in)
	ref := reference{array: a, fault: c.b.Bool(false)}
	for i, e := range indices {
		index, fault := c.index(e, a.dims[i], in)
		ref.indices, ref.fault = append(ref.indices, index), c.b.Or(ref.fault, fault)
	}
	return ref
}

func (c *compiler) index(e *syntax.Expr, size int, in scope) (index, fault *ir.Expr) {
	v := c.in(in).Integer(e)
	outside := c.hazard(c.b.Not(c.b.Within(v.Expr, num.Span(0, size-1))), "an index is out of range")
	if in.property && !outside.IsFalse() {
		panic(diag.Errorf(e.Pos, "this index can lie outside 0..%d", size-1).WithHint("an index in a property is a constant, or a bound variable whose range fits"))
	}
	return v.Expr, c.b.Or(v.Fault, outside)
}

func (c *compiler) read(place *syntax.Expr, in scope) value {
	if place.IsOld() && c.olds[place] == nil {
		diag.Fail(place.Pos, "old(...) can only stand in a property")
	}
	if place.IsOld() {
		return c.old(place, in)
	}
	if bound := c.boundNames[place]; bound != nil {
		return c.safe(bound)
	}
	if v, ok := c.readLedger(place, in); ok {
		return v
	}
	if in.property && place.IsSink() {
		return c.safe(c.sink(place))
	}
	if symbol := c.symbols[place.Name]; symbol != nil && place.Op == syntax.Name {
		return c.safe(symbol)
	}
	ref := c.reference(place, in)
	return value{Expr: c.load(ref.cells, ref.dims, ref.indices), Fault: ref.fault}
}

// possible returns the first and last index that can select a cell. If none can, the access is a fault and any will do.
func possible(index *ir.Expr, size int) (first, last int) {
	span := index.Bounds().Meet(num.Span(0, size-1))
	if span.IsEmpty() {
		return 0, 0
	}
	return span.Lo.Index(), span.Hi.Index()
}

func (c *compiler) load(cells []*ir.Var, dims []int, indices []*ir.Expr) *ir.Expr {
	if len(dims) == 0 {
		return cells[0].Expr()
	}
	stride := len(cells) / dims[0]
	first, last := possible(indices[0], dims[0])
	var rows []ir.Case
	for i := first; i <= last; i++ {
		rows = append(rows, ir.Case{Key: num.Of(int64(i)), Value: c.load(cells[i*stride:(i+1)*stride], dims[1:], indices[1:])})
	}
	return c.b.Switch(indices[0], rows, rows[len(rows)-1].Value)
}

// targets calls visit on each cell that the indices can select, with the condition that they do.
func (c *compiler) targets(cells []*ir.Var, dims []int, indices []*ir.Expr, when *ir.Expr, visit func(*ir.Var, *ir.Expr)) {
	if len(dims) == 0 {
		visit(cells[0], when)
		return
	}
	stride := len(cells) / dims[0]
	first, last := possible(indices[0], dims[0])
	for i := first; i <= last; i++ {
		c.targets(cells[i*stride:(i+1)*stride], dims[1:], indices[1:], c.b.And(when, c.b.Eq(indices[0], c.b.Int(i))), visit)
	}
}
