package ispl

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// maxAtoms bounds the text. ISPL cannot name a subexpression, so each is written wherever it is used.
const maxAtoms = 5_000_000

// longAtoms is the length from which it pays to look for a shorter text.
const longAtoms = 1_000

var target = lower.Target{Name: "ISPL", Sums: true, Fairness: true, LinearTime: true, AgentLogics: true}

// lowerBriefly tries decision trees for a game that is long as it stands.
// One whose agents take turns within a step is, since each turn reads what the earlier ones left.
func lowerBriefly(source *ir.Model, meter *limit.Meter) *lower.Model {
	m := lower.Lower(source, target, meter)
	size := sizeOf(lower.Sizes{}, m.Roots())
	if size <= longAtoms || len(source.Agents) == 0 {
		return m
	}
	tabulated := pass.Tabulate(source, 10*min(size, 30_000), meter) // the effort is in proportion to what can be gained
	if tabulated == nil {
		return m
	}
	brief := lower.Lower(tabulated, target, meter)
	if sizeOf(lower.Sizes{}, brief.Roots()) > size/4 { // trees say less to a reader, so a small gain is none
		return m
	}
	brief.Notes = append(brief.Notes, "The rules were made from the reachable steps. Emit the model again to start it from other states.")
	return brief
}

func sizeOf(sizes lower.Sizes, parts []*ir.Expr) (size int) {
	for _, e := range parts {
		size = min(size+sizes.Of(e), 1<<30)
	}
	return size
}

// refuseIfTooLarge names the variable or the property that is the longest to write, and the operator that most likely makes it so.
func (w *writer) refuseIfTooLarge(source *ir.Model) {
	if sizeOf(w.sizes, w.Roots()) <= maxAtoms {
		return
	}
	what, pos, cause, largest := "the model's constraints", ir.Pos{}, []*ir.Expr(nil), 0
	for _, v := range w.Vars {
		if size, word := sizeOf(w.sizes, w.Parts(v)), cmp.Or(w.Bits[v].Word, v); size > largest {
			if what, pos, cause, largest = "the next value of "+word.FullName(), word.Pos, []*ir.Expr{word.Next}, size; word.Control {
				what = "the branches of " + cmp.Or(word.Component, "the program")
			}
		}
	}
	for i, p := range w.Properties {
		if size := sizeOf(w.sizes, p.Formula.Conditions()); size > largest {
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
