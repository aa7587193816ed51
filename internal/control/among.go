package control

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

// Among returns a condition on the counters, which holds in the reachable states of just the wanted nodes.
func (g *Graph) Among(isWanted func(*Node) bool) *ir.Expr {
	if g.places == nil {
		g.places = sortPlaces(g.Nodes, 0)
	}
	return g.condition(g.places, isWanted)
}

// ClosesLoop reports whether an edge leads backwards. Every cycle has one that does.
func (e *Edge) ClosesLoop() bool { return e.To.Index <= e.From.Index }

// A placeTree tells nodes apart by their counters.
type placeTree struct {
	node     *Node // one of them
	counter  int
	children []*placeTree // by the counter's value
}

func sortPlaces(nodes []*Node, counter int) *placeTree {
	t := &placeTree{node: nodes[0], counter: counter}
	if len(nodes) == 1 {
		return t
	}
	nodes = slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return a.Values[counter].Cmp(b.Values[counter]) })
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

func (g *Graph) condition(t *placeTree, isWanted func(*Node) bool) *ir.Expr {
	b := g.model.Builder()
	if t.children == nil {
		return b.Bool(isWanted(t.node))
	}
	var cases []ir.Case
	for _, child := range t.children {
		cases = append(cases, ir.Case{Key: child.node.Values[t.counter], Value: g.condition(child, isWanted)})
	}
	counter := g.Counters[t.counter]
	if counter.Type == ir.Bool() {
		return b.Ite(counter.Expr(), cases[1].Value, cases[0].Value)
	}
	return b.Switch(counter.Expr(), cases[1:], cases[0].Value)
}
