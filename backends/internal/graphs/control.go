// Package graphs draws a model's control flow, or its states.
package graphs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/dot"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

const maxControlEdges = 500_000

// HasControl reports whether a model has a program counter.
func HasControl(m *ir.Model) bool {
	return slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return v.Control })
}

// A key is one value of one counter.
type key struct {
	counter *ir.Var
	value   string
}

// Control draws each program counter as a cluster. A solid edge is a step, and a dashed one a call.
func Control(source *ir.Model, meter *limit.Meter) *dot.Graph {
	if !HasControl(source) {
		panic(diag.Errorf(diag.Pos{}, "the model %s has no programs, so it has no control flow", source.Name).WithHint("draw its states with --graph states"))
	}
	flow := control.Unfold(pass.Copy(source), maxControlEdges, meter)
	if len(flow.Counters) == 0 {
		diag.Fail(diag.Pos{}, "with its calls unfolded, the control flow of %s has more than %d edges", source.Name, maxControlEdges)
	}
	d := &drawing{Graph: &dot.Graph{Name: source.Name}, flow: flow, ids: map[key]int{}, edges: map[[2]int]int{}}
	// Counters that are not in the source are left out, unless there are no others.
	hasSites := slices.ContainsFunc(flow.Counters, func(v *ir.Var) bool { return len(v.Sites) > 0 })
	var drawn []int
	for i, v := range flow.Counters {
		if len(v.Sites) > 0 || !hasSites {
			drawn = append(drawn, i)
			d.addPlaces(i)
		}
	}
	for _, e := range flow.Edges {
		meter.Tick()
		d.addStep(e, drawn)
	}
	return d.Graph
}

type drawing struct {
	*dot.Graph
	flow  *control.Graph
	ids   map[key]int
	edges map[[2]int]int
}

func (d *drawing) addPlaces(counter int) {
	v := d.flow.Counters[counter]
	var values []ir.Int
	for _, n := range d.flow.Nodes {
		values = append(values, n.Values[counter])
	}
	for _, value := range slices.CompactFunc(slices.SortedFunc(slices.Values(values), ir.Int.Cmp), ir.Int.Eq) {
		node := dot.Node{Label: []string{v.Type.Format(value)}, Cluster: v.FullName(), Initial: value.Eq(v.Init.Value())}
		if len(v.Sites) > 0 {
			node.Cluster = strings.TrimPrefix(v.Component, "$")
			if site := v.Sites[value.Index()]; site.Pos.Line() > 0 {
				node.Label = []string{fmt.Sprintf("%d: %s", site.Pos.Line(), site.Text)}
			}
		}
		d.ids[key{v, value.String()}], d.Nodes = len(d.Nodes), append(d.Nodes, node)
	}
}

func (d *drawing) id(n *control.Node, counter int) int {
	return d.ids[key{d.flow.Counters[counter], n.Values[counter].String()}]
}

// addStep draws the move of each counter. A counter that leaves its first value while another moves has been called by that.
func (d *drawing) addStep(e *control.Edge, counters []int) {
	var label []string
	if len(e.From.Out) > 1 {
		label = []string{describe(e.Guard, 0)}
	}
	moved := slices.DeleteFunc(slices.Clone(counters), func(i int) bool { return e.From.Values[i].Eq(e.To.Values[i]) })
	isIdle := func(i int) bool { return len(d.flow.Counters[i].Sites) > 0 && e.From.Values[i].IsZero() }
	caller := slices.IndexFunc(moved, func(i int) bool { return !isIdle(i) })
	for _, i := range moved {
		switch edge := (dot.Edge{From: d.id(e.From, i), To: d.id(e.To, i), Label: label}); {
		case isIdle(i) && caller >= 0:
			d.addEdge(dot.Edge{From: d.id(e.From, moved[caller]), To: edge.To, Dashed: true})
		case isIdle(i):
			d.addEdge(dot.Edge{From: edge.From, To: edge.To})
		default:
			d.addEdge(edge)
		}
	}
}

// addEdge joins two nodes once, with all the guards that lead that way.
func (d *drawing) addEdge(e dot.Edge) {
	ends := [2]int{e.From, e.To}
	i, known := d.edges[ends]
	switch {
	case !known:
		d.edges[ends], d.Edges = len(d.Edges), append(d.Edges, e)
	case len(e.Label) == 0 || len(d.Edges[i].Label) == 0:
		d.Edges[i].Label = nil
	case !slices.Contains(d.Edges[i].Label, e.Label[0]):
		d.Edges[i].Label = append(slices.Clip(d.Edges[i].Label), e.Label[0])
	}
}

var signs = map[ir.Op]string{
	ir.OpAnd: "&", ir.OpOr: "|", ir.OpEq: "=", ir.OpLess: "<", ir.OpAdd: "+", ir.OpSub: "-", ir.OpMul: "*", ir.OpDiv: "/", ir.OpRem: "%",
}

// describe writes a guard for people, without its deeper parts.
func describe(e *ir.Expr, depth int) string {
	const deepest = 4
	op, sign := e.Op(), ""
	if op == ir.OpNot {
		if sign = map[ir.Op]string{ir.OpEq: "!=", ir.OpLess: ">="}[e.Args()[0].Op()]; sign == "" {
			return "!" + describe(e.Args()[0], depth+1)
		}
		e = e.Args()[0]
	}
	switch sign = cmp.Or(sign, signs[op]); {
	case op == ir.OpVar:
		return strings.ReplaceAll(e.Var().Name, "$", "")
	case op == ir.OpConst && e.Sort() == nil:
		return e.Value().String()
	case op == ir.OpConst:
		return e.Sort().Format(e.Value())
	case op == ir.OpFit:
		return describe(e.Args()[0], depth)
	case sign == "" || depth >= deepest:
		return "..."
	}
	text := describe(e.Args()[0], depth+1) + " " + sign + " " + describe(e.Args()[1], depth+1)
	if depth > 0 {
		return "(" + text + ")"
	}
	return text
}
