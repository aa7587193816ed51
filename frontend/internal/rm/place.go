package rm

// This file reads variables, their elements and their bits, as far as an atom may.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// index compiles the index of a place. A plain number does not wrap.
func (c *compiler) index(place *expr, of *dataType) *ir.Expr {
	e, t := place.args[0], of.index
	if e.op == numberOp && t.kind != enumKind && !e.value.Less(t.count()) {
		diag.Fail(e.Pos, "%s has no index %s", place.Text, e.value)
	}
	// A bitvector names no type for its index, so any range of the right size will do.
	if own := c.typeOf(e); of.kind == bitsKind && own != nil && own.kind == rangeKind && own.count().Eq(t.count()) {
		t = own
	}
	return c.value(e, t, 0)
}

// locate returns the cells of a place whose index is constant, the bits that it takes of each, and its type.
func (c *compiler) locate(place *expr) ([]*cell, mask, *dataType) {
	v := c.variable(place)
	cells, bits, t := v.cells, v.cells[0].whole(), v.dataType
	if place.args != nil {
		index := c.index(place, t)
		if index.Op() != ir.OpConst {
			panic(diag.Errorf(place.args[0].Pos, "this index must be a constant").WithHint("to assign to a computed element, use forall"))
		}
		if i := index.Value().Index(); t.kind == bitsKind {
			bits = 1 << i
		} else {
			cells = cells[i*t.element.cells:][:t.element.cells]
		}
		t = t.element
	}
	c.file.spend(len(cells), place.Pos)
	return cells, bits, t
}

// read compiles a name, with its index if it has one. Of an array it gives the nth cell.
func (c *compiler) read(e *expr, n int) *ir.Expr {
	if s, isConstant := c.constant(e); isConstant {
		return c.b.Const(s.of.cell, s.value)
	}
	v := c.variable(e)
	t, whole := v.dataType, v.cells[0].whole()
	if e.args == nil {
		return c.look(e, v.cells[n], whole)
	}
	index := c.index(e, t)
	isConstant := index.Op() == ir.OpConst
	switch {
	case !isConstant && c.process == nil:
		diag.Fail(e.args[0].Pos, "this index must be a constant")
	case t.kind == bitsKind && isConstant:
		return c.bit(c.look(e, v.cells[0], 1<<index.Value().Index()), index)
	case t.kind == bitsKind:
		return c.bit(c.look(e, v.cells[0], whole), index)
	case isConstant:
		return c.look(e, v.cells[index.Value().Index()*t.element.cells+n], whole)
	}
	var table []ir.Case
	c.file.spend(t.index.count().Index(), e.Pos)
	for i := range t.index.cell.Values().All() {
		table = append(table, ir.Case{Key: i, Value: c.look(e, v.cells[i.Index()*t.element.cells+n], whole)})
	}
	return c.b.Switch(index, table[1:], table[0].Value)
}

func (s *System) bit(word, index *ir.Expr) *ir.Expr {
	return s.b.Eq(s.b.Fit(ir.Word(1, false), s.b.Binary(ir.OpShr, word, index)), s.b.Int(1))
}

// look returns the old or the new value of a cell. Only the given bits of it are sure to be right.
func (c *compiler) look(e *expr, at *cell, bits mask) *ir.Expr {
	switch p := c.process; {
	case p == nil && c.Scope == nil:
		diag.Fail(e.Pos, "this index must be a constant")
	case p == nil:
	case e.isPrimed && p.awaited[at]&bits != bits:
		panic(diag.Errorf(e.Pos, "the atom does not await %s", e.Text).WithHint("%s' is the new value, which needs 'awaits %[1]s'", e.Text))
	case e.isPrimed:
		return c.fresh(at, bits)
	case c.isFirst:
		diag.Fail(e.Pos, "%s has no old value in the first round", e.Text)
	case p.read[at]&bits != bits:
		panic(diag.Errorf(e.Pos, "the atom does not read %s", e.Text).WithHint("%s is the old value, which needs 'reads %[1]s'", e.Text))
	}
	return at.Expr()
}

// fresh returns the value that some bits of a cell get in this round.
func (c *compiler) fresh(at *cell, bits mask) *ir.Expr {
	switch {
	case !c.isFirst:
		return c.next(at, bits)
	case at.Init != nil:
		return at.Init
	}
	return at.Expr()
}

// occurs compiles e?.
func (c *compiler) occurs(e *expr) *ir.Expr {
	v := c.variable(e)
	if v.dataType != eventType {
		diag.Fail(e.Pos, "%s is not an event", e.Text)
	}
	if !c.process.listensTo(v.cells[0]) {
		diag.Fail(e.Pos, "to ask for %s?, the atom must both read and await it", e.Text)
	}
	return c.fresh(v.cells[0], 1)
}

func (p *process) listensTo(c *cell) bool {
	return c.dataType == eventType && p.read[c] != 0 && p.awaited[c] != 0
}

// overlay returns base with some bits taken from value. A nil base is 0.
func (s *System) overlay(at *cell, base, value *ir.Expr, bits mask) *ir.Expr {
	only := func(e *ir.Expr, bits mask) *ir.Expr {
		return s.b.Binary(ir.OpBitAnd, e, s.b.Const(nil, bits.value()))
	}
	switch {
	case bits == at.whole():
		return value
	case bits == 0:
		return base
	case base == nil:
		return only(value, bits)
	}
	return s.b.Fit(at.Type, s.b.Binary(ir.OpBitOr, only(base, at.whole()&^bits), only(value, bits)))
}
