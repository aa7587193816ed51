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
	const mostWork = 20_000_000 // edges times variables
	if len(m.Agents) > 0 {
		return m
	}
	m = Copy(m)
	b, graph := m.Builder(), control.Unfold(m, mostWork/(len(m.Vars)+100), meter)
	// The steps read the first two constraints, which are Init and Legal, only where they apply.
	observed := slices.Collect(m.Constraints())[2:]
	for _, p := range m.Properties {
		observed = append(observed, p.Formula.Conditions()...)
	}
	isLive, places := graph.ResetDead(observed, meter), sortPlaces(graph.Nodes, 0)
	for _, v := range graph.Data {
		meter.Poll()
		matters := places.table(b, graph.Counters, func(n *control.Node) *ir.Expr {
			return b.Bool(slices.ContainsFunc(n.Out, func(e *control.Edge) bool { return isLive(e.To, v) }))
		})
		v.Next = b.Ite(matters, v.Next, b.Const(v.Type, control.Rest(v)))
	}
	return m
}

// A placeTree tells nodes apart by their counters.
type placeTree struct {
	node     *control.Node // one of them
	counter  int
	children []*placeTree // by the counter's value
}

func sortPlaces(nodes []*control.Node, counter int) *placeTree {
	t := &placeTree{node: nodes[0], counter: counter}
	if len(nodes) == 1 {
		return t
	}
	nodes = slices.SortedFunc(slices.Values(nodes), func(a, b *control.Node) int { return a.Values[counter].Cmp(b.Values[counter]) })
	for len(nodes) > 0 {
		same := 1
		for same < len(nodes) && nodes[same].Values[counter].Eq(nodes[0].Values[counter]) {
			same++
		}
		t.children, nodes = append(t.children, sortPlaces(nodes[:same], counter+1)), nodes[same:]
	}
	if len(t.children) == 1 {
		return t.children[0]
	}
	return t
}

// table returns an expression over the counters that has a given value at each node.
func (t *placeTree) table(b *ir.Builder, counters []*ir.Var, value func(*control.Node) *ir.Expr) *ir.Expr {
	if t.children == nil {
		return value(t.node)
	}
	var cases []ir.Case
	for _, child := range t.children {
		cases = append(cases, ir.Case{Key: child.node.Values[t.counter], Value: child.table(b, counters, value)})
	}
	counter := counters[t.counter]
	if counter.Type == ir.Bool() {
		return b.Ite(counter.Expr(), cases[1].Value, cases[0].Value)
	}
	return b.Switch(counter.Expr(), cases[1:], cases[0].Value)
}
