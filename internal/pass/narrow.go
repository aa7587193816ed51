package pass

// This file gives each integer only the bits that its reachable values need. It finds them by
// abstract interpretation over intervals, with one box of intervals for each place in the program.

import (
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

const (
	maxIntervals = 4_000_000   // in all boxes together
	maxNarrowing = 100_000_000 // intervals computed before the analysis gives up
)

// Narrow shrinks the types of integer variables, and replaces the variables that have only one value.
func Narrow(m *ir.Model, meter *limit.Meter) *ir.Model {
	if len(m.Vars) == 0 {
		return m
	}
	m = Copy(m)
	graph := control.Unfold(m, maxIntervals/(len(m.Vars)+20), meter)
	boxes := reachableBoxes(m, graph, meter)
	if boxes == nil {
		return m
	}
	r := rewrite{fixed: map[*ir.Var]ir.Int{}, retyped: map[*ir.Var]*ir.Type{}}
	for _, v := range graph.Data {
		values := boxes[0][v.Index()]
		for _, b := range boxes {
			if b != nil {
				values = values.Join(b[v.Index()])
			}
		}
		width, signed := values.Bits()
		declaredWidth, _ := v.Type.Values().Bits()
		switch {
		case v.Control:
		case values.IsPoint():
			r.fixed[v] = values.Lo
		case v.Type.Kind() == ir.KindRange:
			r.retyped[v] = ir.Range(values)
		case v.Type.Kind() == ir.KindWord && width < declaredWidth:
			r.retyped[v] = ir.Word(width, signed)
		}
	}
	return r.apply(m)
}

// reachableBoxes returns a box for each node, nil where no state is reachable. It returns nil if it gives up.
func reachableBoxes(m *ir.Model, graph *control.Graph, meter *limit.Meter) []box {
	boxes := make([]box, len(graph.Nodes))
	for _, v := range m.Vars {
		values := v.Type.Values()
		if v.Init != nil {
			values = v.Init.Bounds()
		}
		boxes[0] = append(boxes[0], values)
	}
	agenda := graph.NewAgenda(false)
	agenda.Add(graph.Nodes[0])
	ev := newBoxEvaluator(m)
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		meter.Tick()
		for _, e := range n.Out {
			if ev.work += len(m.Vars); ev.work > maxNarrowing {
				return nil
			}
			after, ok := ev.follow(e, boxes[n.Index])
			if !ok {
				continue
			}
			if boxes[e.To.Index] == nil {
				boxes[e.To.Index] = slices.Clone(after)
				agenda.Add(e.To)
			} else if boxes[e.To.Index].absorb(after, m.Vars, e.To.Index <= n.Index) {
				agenda.Add(e.To)
			}
		}
	}
	return boxes
}

// absorb grows b to hold other, and reports whether it had to. On a loop it grows by whole bits, so that it ends.
func (b box) absorb(other box, vars []*ir.Var, loop bool) (grew bool) {
	for i, values := range other {
		if values.Within(b[i]) {
			continue
		}
		if loop {
			if values.Lo.Less(b[i].Lo) {
				values.Lo = num.Min(num.Int{}, roundUp(values.Lo.Neg()).Neg())
			}
			if b[i].Hi.Less(values.Hi) {
				values.Hi = roundUp(values.Hi)
			}
		}
		b[i], grew = b[i].Join(values.Meet(vars[i].Type.Values())), true
	}
	return grew
}

// roundUp returns the next of a few bounds of the form 2^k - 1.
func roundUp(n ir.Int) ir.Int {
	if n.Sign() <= 0 {
		return num.Int{}
	}
	width := n.BitLen()
	if width > 8 {
		width = (width + 3) &^ 3
	}
	if width > 20 {
		width = 64
	}
	return num.Pow2(width).Sub(num.Of(1))
}
