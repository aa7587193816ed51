package smv

// This file finds program counters, which SMV does not declare. The mark is only advice to the engines: any variable
// with an initial value may carry it, and no verdict depends on it.

import (
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// markCounters marks the enumerations that jump from symbol to symbol, if together they behave as a sequential program's do:
// they reach few of their combinations, and a step from one changes little of the data.
func markCounters(m *ir.Model, meter *limit.Meter) {
	// A few interleaved processes reach most combinations, but so small a graph still beats one large relation.
	const smallGraph, edgesPerSymbol, mostWork = 1024, 16, 200_000_000
	var counters []*ir.Var
	symbols := 0
	for _, v := range m.Vars {
		if v.Type.Kind() == ir.KindEnum && v.Init != nil && jumps(v, v.Next, map[*ir.Expr]bool{}) {
			v.Control, counters, symbols = true, append(counters, v), symbols+len(v.Type.Symbols())
		}
	}
	if len(counters) == 0 {
		return
	}
	graph := control.Unfold(m, min(max(smallGraph, edgesPerSymbol*symbols), mostWork/m.Builder().Count()), meter)
	updates := 0
	for _, e := range graph.Edges {
		updates += len(e.Updates)
	}
	for _, v := range counters {
		v.Control = len(graph.Counters) > 0 && 2*updates < len(graph.Edges)*len(graph.Data)
	}
}

// jumps reports whether each value that e can give v is a constant or the one that it has.
func jumps(v *ir.Var, e *ir.Expr, known map[*ir.Expr]bool) bool {
	if e.Op() != ir.OpIte && e.Op() != ir.OpSwitch {
		return e.Op() == ir.OpConst || e.Var() == v
	}
	if !known[e] {
		for _, arm := range e.Args()[1:] {
			if !jumps(v, arm, known) {
				return false
			}
		}
		known[e] = true
	}
	return true
}
