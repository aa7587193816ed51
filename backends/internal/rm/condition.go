package rm

import (
	"strconv"

	"github.com/modelc/modelc/backends/internal/infix"
	"github.com/modelc/modelc/ir"
)

// A context is an atom or a formula that is being written. It notes the variables that it uses.
type context struct {
	*writer
	ofNewState    bool
	defining      *ir.Expr // the wire whose own condition this is
	reads, awaits []*ir.Var
	isUsed        map[*ir.Var]bool
}

func (w *writer) newContext(ofNewState bool) *context {
	return &context{writer: w, ofNewState: ofNewState, isUsed: map[*ir.Var]bool{}}
}

func (c *context) use(v *ir.Var, isOfStep bool) string {
	list, text := &c.reads, c.names.Vars[v]
	if isOfStep || c.ofNewState {
		list, text = &c.awaits, text+"'"
	}
	if !c.isUsed[v] {
		*list, c.isUsed[v] = append(*list, v), true
	}
	return text
}

// constant writes a value of a variable's type. A range is shifted to start at 0.
func (w *writer) constant(v *ir.Var, value ir.Int) string {
	if symbols := w.symbols[v.Type]; symbols != nil {
		return symbols[value.Index()]
	}
	return v.Type.Format(value.Sub(v.Type.Values().Lo))
}

// value writes what is stored in v, or compared with it.
func (c *context) value(v *ir.Var, e *ir.Expr) string {
	if e.Op() == ir.OpConst {
		return c.constant(v, e.Value())
	}
	if v.Type == ir.Bool() {
		return c.condition(e)
	}
	return infix.Sum(e, func(leaf *ir.Expr) string {
		if leaf.Op() == ir.OpConst {
			return leaf.Value().String() // a step
		}
		return c.use(leaf.Var(), leaf.Var().IsChoice())
	})
}

func (c *context) style() infix.Style {
	return infix.Style{And: " & ", Or: " | ", Xor: " ^ ", Atom: c.atom, Short: func(e *ir.Expr, holds bool) string {
		if wire := c.wires[e]; wire != nil && e != c.defining {
			return negatedUnless(holds, c.use(wire.Var, wire.isOfStep))
		}
		return ""
	}}
}

func (c *context) condition(e *ir.Expr) string { return c.style().Condition(e, true) }

// atom brackets a comparison, which is looser than & in a specification. Mocha misreads != and ~false.
func (c *context) atom(e *ir.Expr, holds bool) string {
	switch e.Op() {
	case ir.OpConst:
		return strconv.FormatBool(e.IsTrue() == holds)
	case ir.OpVar:
		return negatedUnless(holds, c.use(e.Var(), e.Var().IsChoice()))
	}
	left, sign, right := infix.Comparison(e, holds || e.Op() == ir.OpEq)
	return negatedUnless(holds || e.Op() != ir.OpEq, "("+c.value(left.Var(), left)+" "+sign+" "+c.value(left.Var(), right)+")")
}

func negatedUnless(holds bool, operand string) string {
	if holds {
		return operand
	}
	return "~" + operand
}
