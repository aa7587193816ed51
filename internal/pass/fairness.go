package pass

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/ir"
)

// LatchFairness makes every fairness constraint a condition on states: one that reads a choice
// is stored in a variable, which holds infinitely often just if the constraint does.
func LatchFairness(m *ir.Model) *ir.Model {
	m = Copy(m)
	for i, e := range m.Fairness {
		if slices.ContainsFunc(ir.Support(e), (*ir.Var).IsChoice) {
			latch := m.AddVar("$fair", strconv.Itoa(i), ir.Bool())
			latch.Auxiliary, latch.Init, latch.Next = true, m.Builder().Bool(false), e
			m.Fairness[i] = latch.Expr()
		}
	}
	return m
}
