package lower

import (
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// longAtoms is the length from which it pays to look for a shorter text.
const longAtoms = 1_000

// Briefly is Lower, but tries decision trees for a game that is long as it stands.
// One whose agents take turns within a step is, since each turn reads what the earlier ones left.
func Briefly(source *ir.Model, target Target, meter *limit.Meter) *Model {
	m := Lower(source, target, meter)
	if len(source.Agents) == 0 {
		return m
	}
	length := m.length(target)
	if length <= longAtoms {
		return m
	}
	tabulated := pass.Tabulate(source, 10*min(length, 30_000), meter) // the effort is in proportion to what can be gained
	if tabulated == nil {
		return m
	}
	brief := Lower(tabulated, target, meter)
	if brief.length(target) > length/4 { // trees say less to a reader, so a small gain is none
		return m
	}
	brief.Notes = append(brief.Notes, "The rules were made from the reachable steps. Emit the model again to start it from other states.")
	return brief
}

// length estimates the atoms of a model's text.
func (m *Model) length(target Target) int {
	length := Sizes{}.Total(m.Roots())
	if target.Wires {
		const copies = 10 // of a condition, since only long ones are named
		distinct := 0
		ir.Walk(func(*ir.Expr) { distinct++ }, m.Roots()...)
		length = min(length, copies*distinct)
	}
	return length
}
