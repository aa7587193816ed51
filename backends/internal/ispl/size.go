package ispl

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// maxAtoms bounds the text. ISPL cannot name a subexpression, so each is written wherever it is used.
const maxAtoms = 5_000_000

// refuseIfTooLarge names the variable or the property that is the longest to write, and the operator that most likely makes it so.
func (w *writer) refuseIfTooLarge(source *ir.Model) {
	if w.sizes.Total(w.Roots()) <= maxAtoms {
		return
	}
	what, pos, cause, largest := "the model's constraints", ir.Pos{}, []*ir.Expr(nil), 0
	for _, v := range w.Vars {
		if size, word := w.sizes.Total(w.Parts(v)), cmp.Or(w.Bits[v].Word, v); size > largest {
			if what, pos, cause, largest = "the next value of "+word.FullName(), word.Pos, []*ir.Expr{word.Next}, size; word.Control {
				what = "the branches of " + cmp.Or(word.Component, "the program")
			}
		}
	}
	for i, p := range w.Properties {
		if size := w.sizes.Total(p.Formula.Conditions()); size > largest {
			what, pos, cause, largest = "property "+p.Name, p.Pos, source.Properties[i].Formula.Conditions(), size
		}
	}
	panic(diag.Errorf(pos, "ISPL cannot name subexpressions, so the %s in %s would make the text longer than %d comparisons", hardest(cause), what, maxAtoms).
		WithHint("emit it with --to smv, or use narrower types"))
}

func hardest(roots []*ir.Expr) string {
	ops := []ir.Op{ir.OpAdd, ir.OpSub, ir.OpShl, ir.OpShr, ir.OpMul, ir.OpRem, ir.OpDiv}
	names, worst := []string{"logic", "addition", "subtraction", "shift", "shift", "multiplication", "remainder", "division"}, -1
	ir.Walk(func(e *ir.Expr) { worst = max(worst, slices.Index(ops, e.Op())) }, roots...)
	return names[worst+1]
}
