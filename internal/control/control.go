// Package control unfolds a model's program counters into a graph, whose edges are guarded
// assignments to the other variables. A model with no program counter is one node with one edge.
package control

import (
	"encoding/binary"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// A Graph has a node for each valuation of the counters that steps may lead to.
type Graph struct {
	Counters []*ir.Var
	Data     []*ir.Var // all other variables
	Nodes    []*Node   // in reverse postorder, so the initial one is first
	Edges    []*Edge

	model  *ir.Model
	byKey  map[string]*Node
	places *placeTree // once it is needed
	subst  *subst.Substitution
}

// A Node is a place in the program, with its call stack.
type Node struct {
	Index   int
	Values  []ir.Int // of the counters
	In, Out []*Edge
	Loops   []*Edge // those that are in both
}

// An Edge is a step that is possible where Guard holds. Its expressions read no counter.
type Edge struct {
	Index    int
	From, To *Node
	Guard    *ir.Expr
	Updates  []Update // the other variables keep their values
}

// Reads returns an edge's guard, and the values that it writes.
func (e *Edge) Reads() []*ir.Expr {
	read := append(make([]*ir.Expr, 0, 1+len(e.Updates)), e.Guard)
	for _, u := range e.Updates {
		read = append(read, u.Value)
	}
	return read
}

// IsIdle reports whether an edge changes nothing, as that of a sink does.
func (e *Edge) IsIdle() bool { return e.To == e.From && len(e.Updates) == 0 }

type Update struct {
	Var   *ir.Var
	Value *ir.Expr
}

// Unfold builds the graph, and adds expressions to m as it does. Calls multiply places, so if there
// would be more than maxEdges edges, it treats the counters as data.
func Unfold(m *ir.Model, maxEdges int, meter *limit.Meter) *Graph {
	if g := unfold(m, func(v *ir.Var) bool { return v.Control }, maxEdges, meter); g != nil {
		return g
	}
	return unfold(m, func(*ir.Var) bool { return false }, 1, meter)
}

// AffordableEdges is a maxEdges for which Unfold, which looks at each variable in each node, takes a few seconds at most.
func AffordableEdges(m *ir.Model) int { return 10_000_000 / (len(m.Vars) + 100) }

func unfold(m *ir.Model, isCounter func(*ir.Var) bool, maxEdges int, meter *limit.Meter) *Graph {
	g := &Graph{model: m, byKey: map[string]*Node{}, subst: subst.New(m.Builder())}
	var first []ir.Int
	for _, v := range m.Vars {
		if isCounter(v) {
			g.Counters, first = append(g.Counters, v), append(first, v.Init.Value())
		} else {
			g.Data = append(g.Data, v)
		}
	}
	legal := m.Legal
	for _, agent := range m.Agents {
		legal = m.Builder().And(legal, agent.Legal)
	}
	g.node(first)
	for i := 0; i < len(g.Nodes); i++ {
		meter.Poll()
		at := g.At(g.Nodes[i])
		s := branch{taken: m.Builder().Bool(true), legal: at(legal)}
		for _, v := range g.Counters {
			s.counters = append(s.counters, at(v.Next))
		}
		for _, v := range g.Data {
			if next := at(v.Next); next != v.Expr() {
				s.updates = append(s.updates, Update{v, next})
			}
		}
		if !g.split(g.Nodes[i], s, maxEdges) {
			return nil
		}
	}
	g.sort()
	return g
}

// At returns a function that specialises expressions to a node. It is valid until the next call.
func (g *Graph) At(n *Node) func(*ir.Expr) *ir.Expr {
	return g.subst.With(g.Counters, n.Values).Apply
}

// NodeOf returns the node of a reachable state.
func (g *Graph) NodeOf(state ir.Valuation) *Node {
	values := make([]ir.Int, len(g.Counters))
	for i, v := range g.Counters {
		values[i] = state[v.Index()]
	}
	return g.byKey[key(values)]
}

func key(values []ir.Int) string {
	var packed []byte
	for _, value := range values {
		packed = binary.AppendUvarint(packed, value.LowBits())
	}
	return string(packed)
}

func (g *Graph) node(values []ir.Int) *Node {
	k := key(values)
	if g.byKey[k] == nil {
		g.byKey[k] = &Node{Index: -1, Values: values}
		g.Nodes = append(g.Nodes, g.byKey[k])
	}
	return g.byKey[k]
}

func (g *Graph) sort() {
	var order []*Node
	var visit func(*Node)
	visit = func(n *Node) {
		n.Index = 0
		for _, e := range slices.Backward(n.Out) {
			if e.To.Index < 0 {
				visit(e.To)
			}
		}
		order = append(order, n)
	}
	visit(g.Nodes[0])
	slices.Reverse(order)
	for i, n := range order {
		n.Index = i
	}
	g.Nodes = order
}

// HasCycle reports whether some nodes lie on a cycle that has no others.
func (g *Graph) HasCycle(among func(*Node) bool) bool {
	const unseen, open, closed = 0, 1, 2
	marks := make([]int8, len(g.Nodes))
	var closesCycle func(*Node) bool
	closesCycle = func(n *Node) bool {
		if !among(n) || marks[n.Index] != unseen {
			return marks[n.Index] == open
		}
		marks[n.Index] = open
		defer func() { marks[n.Index] = closed }()
		return slices.ContainsFunc(n.Out, func(e *Edge) bool { return closesCycle(e.To) })
	}
	return slices.ContainsFunc(g.Nodes, closesCycle)
}
