package pdl

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A value is a total expression, with the condition under which computing it is an error.
type value struct {
	*ir.Expr
	fault *ir.Expr
}

func (c *compiler) safe(e *ir.Expr) value { return value{e, c.b.Bool(false)} }

func isSymbolic(e *ir.Expr) bool { return e.Sort() != nil && e.Sort() != ir.Bool() }

// condition compiles e as a truth value; an integer means that it is not zero.
func (c *compiler) condition(e *syntax.Expr, in scope) value { return c.asBool(c.expr(e, in), e.Pos) }

// integer compiles e as a number; a truth value is 0 or 1.
func (c *compiler) integer(e *syntax.Expr, in scope) value { return c.asInt(c.expr(e, in), e.Pos) }

func (c *compiler) asBool(v value, pos diag.Pos) value {
	if v.Sort() != ir.Bool() {
		v.Expr = c.b.Not(c.b.Eq(c.asInt(v, pos).Expr, c.b.Int(0)))
	}
	return v
}

func (c *compiler) asInt(v value, pos diag.Pos) value {
	if isSymbolic(v.Expr) {
		diag.Fail(pos, "a value of %s is neither a number nor a condition", v.Sort())
	}
	if v.Sort() != nil {
		v.Expr = c.b.Ite(v.Expr, c.b.Int(1), c.b.Int(0))
	}
	return v
}

// convert prepares v for a store: a word wraps, and a value outside a range or an enumeration is a fault.
func (c *compiler) convert(v value, t *ir.Type, pos diag.Pos) value {
	switch t.Kind() {
	case ir.KindBool:
		return c.asBool(v, pos)
	case ir.KindEnum:
		return c.asSymbol(v, t, pos)
	}
	v = c.asInt(v, pos)
	if t.Kind() == ir.KindRange {
		v.fault = c.b.Or(v.fault, c.hazard(c.b.Not(c.b.Within(v.Expr, t.Values())), "a value is outside its range"))
	}
	return value{c.b.Fit(t, v.Expr), v.fault}
}

// asSymbol moves a value to another enumeration, by name.
func (c *compiler) asSymbol(v value, t *ir.Type, pos diag.Pos) value {
	if !isSymbolic(v.Expr) {
		diag.Fail(pos, "expected a value of %s", t)
	}
	if v.Sort() == t {
		return v
	}
	var renamed, missing []ir.Case
	for i, symbol := range v.Sort().Symbols() {
		if j := slices.Index(t.Symbols(), symbol); j >= 0 {
			renamed = append(renamed, ir.Case{Key: num.Of(int64(i)), Value: c.b.Const(t, num.Of(int64(j)))})
		} else {
			missing = append(missing, ir.Case{Key: num.Of(int64(i)), Value: c.b.Bool(true)})
		}
	}
	return value{c.b.Switch(v.Expr, renamed, c.zero(t)), c.b.Or(v.fault, c.b.Switch(v.Expr, missing, c.b.Bool(false)))}
}

// unify gives two operands one sort.
func (c *compiler) unify(x, y value, pos diag.Pos) (value, value) {
	switch {
	case x.Sort() == y.Sort():
		return x, y
	case !isSymbolic(x.Expr) || !isSymbolic(y.Expr):
		return c.asInt(x, pos), c.asInt(y, pos)
	}
	if moved := c.asSymbol(y, x.Sort(), pos); moved.fault == y.fault {
		return x, moved
	}
	if moved := c.asSymbol(x, y.Sort(), pos); moved.fault == x.fault {
		return moved, y
	}
	symbols := slices.Sorted(slices.Values(slices.Concat(x.Sort().Symbols(), y.Sort().Symbols())))
	both := c.share(ir.Enum(slices.Compact(symbols)...))
	return c.asSymbol(x, both, pos), c.asSymbol(y, both, pos)
}

var arithmetic = map[syntax.Op]ir.Op{
	syntax.Add: ir.OpAdd, syntax.Sub: ir.OpSub, syntax.Mul: ir.OpMul, syntax.Div: ir.OpDiv, syntax.Rem: ir.OpRem,
}

func (c *compiler) expr(e *syntax.Expr, in scope) value {
	c.meter.Tick()
	b := c.b
	switch e.Op {
	case syntax.Number:
		return c.safe(b.Const(nil, e.Value))
	case syntax.Boolean:
		return c.safe(b.Const(ir.Bool(), e.Value))
	case syntax.Name, syntax.Field, syntax.Index:
		return c.read(e, in)
	case syntax.Builtin:
		return c.builtin(e, in)
	case syntax.Not:
		x := c.condition(e.Args[0], in)
		return value{b.Not(x.Expr), x.fault}
	case syntax.Neg:
		x := c.integer(e.Args[0], in)
		return value{b.Binary(ir.OpSub, b.Int(0), x.Expr), x.fault}
	case syntax.Add, syntax.Sub, syntax.Mul, syntax.Div, syntax.Rem:
		return c.arithmetic(arithmetic[e.Op], e, in)
	case syntax.Eq, syntax.Ne, syntax.Lt, syntax.Le, syntax.Gt, syntax.Ge:
		return c.comparison(e, in)
	case syntax.And, syntax.Or, syntax.Implies, syntax.Iff:
		return c.connective(e.Op, c.condition(e.Args[0], in), c.condition(e.Args[1], in))
	}
	panic(diag.Errorf(e.Pos, "a temporal operator, a modality or a quantifier cannot stand inside a comparison or a calculation"))
}

// connective skips the right operand, and so its faults, when the left one decides.
func (c *compiler) connective(op syntax.Op, x, y value) value {
	b := c.b
	switch op {
	case syntax.And:
		return value{b.And(x.Expr, y.Expr), b.Or(x.fault, b.And(x.Expr, y.fault))}
	case syntax.Iff:
		return value{b.Eq(x.Expr, y.Expr), b.Or(x.fault, y.fault)}
	case syntax.Implies:
		x.Expr = b.Not(x.Expr)
	}
	return value{b.Or(x.Expr, y.Expr), b.Or(x.fault, b.And(b.Not(x.Expr), y.fault))}
}

func (c *compiler) arithmetic(op ir.Op, e *syntax.Expr, in scope) value {
	b := c.b
	x, y := c.integer(e.Args[0], in), c.integer(e.Args[1], in)
	undefined := b.Bool(false)
	switch op {
	case ir.OpDiv, ir.OpRem:
		if undefined = c.hazard(b.Eq(y.Expr, b.Int(0)), "division by zero"); in.property && !undefined.IsFalse() {
			diag.Fail(e.Args[1].Pos, "a divisor in a property must be a constant other than 0")
		}
	case ir.OpShl, ir.OpShr:
		if undefined = c.hazard(b.Not(b.Within(y.Expr, num.Span(0, 63))), "a shift count is out of range"); in.property && !undefined.IsFalse() {
			diag.Fail(e.Args[1].Pos, "a shift count in a property must be a constant from 0 to 63")
		}
	}
	result := b.Binary(op, x.Expr, y.Expr)
	if width, _ := result.Bounds().Bits(); width > ir.MaxBits {
		diag.Fail(e.Pos, "this calculation needs more than %d bits", ir.MaxBits)
	}
	return value{result, b.Or(x.fault, y.fault, undefined)}
}

func (c *compiler) comparison(e *syntax.Expr, in scope) value {
	b := c.b
	x, y := c.expr(e.Args[0], in), c.expr(e.Args[1], in)
	equality := e.Op == syntax.Eq || e.Op == syntax.Ne
	if left := e.Args[0]; left.Op == syntax.Not && !left.Bracket {
		// On truth values, (!a) = b and !(a = b) agree.
		if !equality || y.Sort() != ir.Bool() || c.expr(left.Args[0], in).Sort() != ir.Bool() {
			panic(diag.Errorf(left.Pos, "'!' before a comparison can be read in two ways").WithHint("add parentheses"))
		}
	}
	if equality {
		x, y = c.unify(x, y, e.Pos)
	} else {
		x, y = c.asInt(x, e.Pos), c.asInt(y, e.Pos)
	}
	var result *ir.Expr
	switch e.Op {
	case syntax.Eq, syntax.Ne:
		result = b.Eq(x.Expr, y.Expr)
	case syntax.Lt, syntax.Ge:
		result = b.Less(x.Expr, y.Expr)
	default:
		result = b.Less(y.Expr, x.Expr)
	}
	if e.Op == syntax.Ne || e.Op == syntax.Ge || e.Op == syntax.Le {
		result = b.Not(result)
	}
	return value{result, b.Or(x.fault, y.fault)}
}

func (c *compiler) builtin(e *syntax.Expr, in scope) value {
	if e.IsOld() {
		if c.olds[e] == nil {
			diag.Fail(e.Pos, "old(...) can only stand in a property")
		}
		return c.old(e, in)
	}
	if t := syntax.WordTypes[e.Name]; t != nil {
		return c.convert(c.expr(e.Args[0], in), t, e.Pos)
	}
	if op, ok := syntax.BitOps[e.Name]; ok {
		return c.arithmetic(op, e, in)
	}
	cond := c.condition(e.Args[0], in)
	x, y := c.unify(c.expr(e.Args[1], in), c.expr(e.Args[2], in), e.Pos)
	return value{c.b.Ite(cond.Expr, x.Expr, y.Expr), c.b.Or(cond.fault, c.b.Ite(cond.Expr, x.fault, y.fault))}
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
	v := c.integer(e, in)
	outside := c.hazard(c.b.Not(c.b.Within(v.Expr, num.Span(0, size-1))), "an index is out of range")
	if in.property && !outside.IsFalse() {
		panic(diag.Errorf(e.Pos, "this index can lie outside 0..%d", size-1).WithHint("an index in a property is a constant, or a bound variable whose range fits"))
	}
	return v.Expr, c.b.Or(v.fault, outside)
}

func (c *compiler) read(place *syntax.Expr, in scope) value {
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
	return value{c.load(ref.cells, ref.dims, ref.indices), ref.fault}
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
