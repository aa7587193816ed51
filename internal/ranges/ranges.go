// Package ranges bounds the reachable values of variables, by abstract interpretation over intervals.
// Each place in the program has a few boxes of intervals, so short loops are followed exactly. When it
// gets too many, they are joined into one, which loops then widen.
package ranges

import (
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

const (
	maxIntervals = 2_000_000  // in all boxes together
	maxBoxes     = 64         // at one place
	maxWork      = 30_000_000 // intervals computed before the analysis gives up
)

// Facts hold in all reachable states of a model.
type Facts struct {
	Variables []ir.Interval // by index

	model  *ir.Model
	graph  *control.Graph // nil if the model was too large, so that only the types are known
	places []place
}

// Declared returns the values of each variable's type.
func Declared(m *ir.Model) []ir.Interval {
	declared := make([]ir.Interval, len(m.Vars))
	for i, v := range m.Vars {
		declared[i] = v.Type.Values()
	}
	return declared
}

func maxEdges(m *ir.Model) int { return maxIntervals / (len(m.Vars) + 20) }

// IsTooLarge reports whether Analyse would learn nothing for want of room.
func IsTooLarge(m *ir.Model) bool {
	places := 1
	for _, v := range m.Vars {
		places += len(v.Sites)
	}
	return places > maxEdges(m)
}

// Analyse adds expressions to m.
func Analyse(m *ir.Model, meter *limit.Meter) *Facts {
	declared, initial := Declared(m), box(Declared(m))
	for i, v := range m.Vars {
		if v.Init != nil && !v.Control {
			initial[i] = v.Init.Bounds()
		}
	}
	graph := control.Unfold(m, maxEdges(m), meter)
	a := &analysis{declared: declared, places: make([]place, len(graph.Nodes)), boxes: min(maxBoxes, maxEdges(m)/len(graph.Nodes))}
	if !a.run(graph, newBoxEvaluator(m), initial, meter) {
		return &Facts{Variables: declared}
	}
	for _, p := range a.places {
		for _, b := range p.boxes {
			initial.absorb(b, declared, false)
		}
	}
	for i, v := range graph.Counters {
		initial[v.Index()] = v.Init.Bounds()
		for _, n := range graph.Nodes {
			initial[v.Index()] = initial[v.Index()].Join(num.Point(n.Values[i]))
		}
	}
	return &Facts{Variables: initial, model: m, graph: graph, places: a.places}
}

// Operands bounds the two operands of some operations, wherever a step or a property depends on their result.
// An operation on which none ever depends is left out. It reports false if nothing is known.
func (f *Facts) Operands(isWanted func(*ir.Expr) bool, meter *limit.Meter) (map[*ir.Expr][2]ir.Interval, bool) {
	if f.graph == nil {
		return nil, false
	}
	found, ev, roots := map[*ir.Expr][2]ir.Interval{}, newBoxEvaluator(f.model), f.model.Roots()
	ev.observe = func(e *ir.Expr, x, y ir.Interval) {
		if earlier, seen := found[e]; seen {
			found[e] = [2]ir.Interval{earlier[0].Join(x), earlier[1].Join(y)}
		} else if isWanted(e) {
			found[e] = [2]ir.Interval{x, y}
		}
	}
	for _, n := range f.graph.Nodes {
		for _, b := range f.places[n.Index].boxes {
			meter.Tick()
			ev.box, ev.epoch = append(ev.box[:0], b...), ev.epoch+1
			for i, v := range f.graph.Counters {
				ev.box[v.Index()] = num.Point(n.Values[i])
			}
			for _, e := range roots {
				ev.bounds(e)
			}
			if ev.work > 4*maxWork {
				return nil, false
			}
		}
	}
	return found, true
}

type analysis struct {
	declared box
	places   []place
	boxes    int // the most at one place
}

type place struct {
	boxes    []box
	followed int // how many of them have been taken along the edges
	joined   bool
}

// run reports false if it gives up.
func (a *analysis) run(graph *control.Graph, ev *boxEvaluator, initial box, meter *limit.Meter) bool {
	agenda := graph.NewAgenda(false)
	a.add(&a.places[0], initial, false)
	agenda.Add(graph.Nodes[0])
	for n := agenda.Next(); n != nil; n = agenda.Next() {
		from := &a.places[n.Index]
		fresh := from.boxes[from.followed:]
		from.followed = len(from.boxes)
		for _, before := range fresh {
			for _, e := range n.Out {
				meter.Tick()
				to := &a.places[e.To.Index]
				if ev.work += len(before) + len(to.boxes); ev.work > maxWork {
					return false
				}
				if after, ok := ev.follow(e, before); ok && a.add(to, after, e.To.Index <= n.Index) {
					agenda.Add(e.To)
				}
			}
		}
	}
	return true
}

// add reports whether a box has states that the place lacked.
func (a *analysis) add(p *place, b box, loop bool) bool {
	if slices.ContainsFunc(p.boxes, b.within) {
		return false
	}
	if !p.joined && len(p.boxes) < max(a.boxes, 1) {
		p.boxes = append(p.boxes, slices.Clone(b))
		return true
	}
	all := slices.Clone(p.boxes[0])
	for _, other := range p.boxes[1:] {
		all.absorb(other, a.declared, false)
	}
	all.absorb(b, a.declared, loop)
	*p = place{boxes: []box{all}, joined: true}
	return true
}

func (b box) within(other box) bool {
	for i := range b {
		if !b[i].Within(other[i]) {
			return false
		}
	}
	return true
}

// absorb grows b to hold other. If it is to widen, it grows by whole bits, so that a loop ends.
func (b box) absorb(other, declared box, widen bool) {
	for i, values := range other {
		if widen && values.Lo.Less(b[i].Lo) {
			values.Lo = roundUp(values.Lo.Neg()).Neg()
		}
		if widen && b[i].Hi.Less(values.Hi) {
			values.Hi = roundUp(values.Hi)
		}
		b[i] = b[i].Join(values.Meet(declared[i]))
	}
}

// roundUp returns the next of a few bounds of the form 2^k - 1.
func roundUp(n ir.Int) ir.Int {
	width := n.BitLen()
	switch {
	case n.Sign() <= 0:
		width = 0
	case width > 20:
		width = 64
	case width > 8:
		width = (width + 3) &^ 3
	}
	return num.Pow2(width).Sub(num.Of(1))
}

// OfExpressions returns a function that bounds m's expressions, given intervals for its variables.
func OfExpressions(m *ir.Model, variables []ir.Interval) func(*ir.Expr) ir.Interval {
	ev := newBoxEvaluator(m)
	ev.box, ev.epoch, ev.keepsArms = variables, 1, true
	return ev.bounds
}
