package pass

import (
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// Cone returns the variables and choices on which the properties and the constraints depend.
// The others only follow a total function, so they cannot add or remove a path.
func Cone(m *ir.Model) map[*ir.Var]bool {
	work := slices.Collect(m.Constraints())
	for _, p := range m.Properties {
		work = append(work, p.Formula.Conditions()...)
	}
	cone, seen := map[*ir.Var]bool{}, make([]bool, m.Builder().Count())
	for len(work) > 0 {
		e := work[len(work)-1]
		if work = work[:len(work)-1]; seen[e.ID()] {
			continue
		}
		seen[e.ID()] = true
		work = append(work, e.Args()...)
		if v := e.Var(); v != nil {
			if cone[v] = true; !v.IsChoice() {
				work = append(work, v.Next)
			}
		}
	}
	return cone
}

// Slice drops what lies outside the cone of influence.
func Slice(m *ir.Model, meter *limit.Meter) *ir.Model {
	meter.Poll()
	cone, dropped := Cone(m), map[*ir.Var]bool{}
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		dropped[v] = !cone[v]
	}
	return rewrite{dropped: dropped}.apply(m)
}
