package pass

import (
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// ResetDead gives a variable a fixed value wherever it will be written before it is read, so that states that differ only
// in leftovers are one. It leaves games alone, whose strategies are read from states.
func ResetDead(m *ir.Model, meter *limit.Meter) *ir.Model {
	if len(m.Agents) > 0 {
		return m
	}
	m = Copy(m)
	b, graph := m.Builder(), control.Unfold(m, control.AffordableEdges(m), meter)
	// The steps read the first two constraints, which are Init and Legal, only where they apply.
	observed := slices.Collect(m.Constraints())[2:]
	for _, p := range m.Properties {
		observed = append(observed, p.Formula.Conditions()...)
	}
	isLive := graph.ResetDead(observed, meter)
	for _, v := range graph.Data {
		meter.Poll()
		matters := graph.Among(func(n *control.Node) bool {
			return slices.ContainsFunc(n.Out, func(e *control.Edge) bool { return isLive(e.To, v) })
		})
		v.Next = b.Ite(matters, v.Next, b.Const(v.Type, control.Rest(v)))
	}
	return m
}
