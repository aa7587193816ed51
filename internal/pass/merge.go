package pass

// This file fuses the loop-free code between loop heads into single steps, as in "Software Model Checking via
// Large-Block Encoding". That hides states, so it is only for invariants, and a step also ends wherever one may
// become false. The program counters give way to one variable, whose values are the places where steps end.

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// A Lift turns a finite trace of a pass's result into one of its input. It reads only the first state and the choices,
// and panics if they are no path.
type Lift func(*ir.Trace) *ir.Trace

// HasOnlyInvariants reports whether a model has properties, and all are invariants.
func HasOnlyInvariants(m *ir.Model) bool {
	return len(m.Properties) > 0 && !slices.ContainsFunc(m.Properties, func(p ir.Property) bool { return !p.Invariant })
}

// Merge returns a model with fewer and larger steps, or m itself if it has agents, no program counter,
// or a property that is no invariant. The model must have no Atomic.
func Merge(m *ir.Model, meter *limit.Meter) (*ir.Model, Lift) {
	unchanged := func(t *ir.Trace) *ir.Trace { return replay(m, m, t, meter) }
	if !HasOnlyInvariants(m) || len(m.Agents) > 0 || !slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return v.Control }) {
		return m, unchanged
	}
	g := &merger{model: Copy(m), out: ir.New(m.Name), meter: meter, choices: map[choiceAt]*ir.Var{}, copies: map[*ir.Var]int{}}
	if g.graph = control.Unfold(g.model, control.AffordableEdges(m), meter); len(g.graph.Counters) == 0 {
		return m, unchanged
	}
	g.cut()
	g.declare()
	g.connect()
	// Most variables now live only inside a step.
	merged := Slice(FoldConstants(g.out, meter), meter)
	return merged, func(t *ir.Trace) *ir.Trace { return g.expand(replay(g.out, merged, t, meter)) }
}

func replay(m, reduced *ir.Model, t *ir.Trace, meter *limit.Meter) *ir.Trace {
	t, err := evidence.Lift(m, reduced, t, meter)
	if err != nil {
		panic("an engine's evidence was rejected: " + err.Error())
	}
	return t
}

type merger struct {
	model, out *ir.Model
	graph      *control.Graph
	meter      *limit.Meter
	isLive     func(*control.Node, *ir.Var) bool
	invariants [][]*ir.Expr // by node and property

	places  []place
	placeOf []int // by node, or inside
	counter *ir.Var
	data    []*ir.Var // the variables of out, by their index in model; nil for a counter
	choices map[choiceAt]*ir.Var
	copies  map[*ir.Var]int // of each choice
	subst   *subst.Substitution
}

// inside is the place of a node where no step ends.
const inside = -1

// A place is where steps end. All sinks in which the invariants say the same are one.
type place struct {
	node   *control.Node
	isSink bool // nothing that follows can matter
}

// A choiceAt is a choice as one node reads it. A step may pass several such nodes.
type choiceAt struct {
	choice *ir.Var
	node   *control.Node
}

// cut finds the places.
func (g *merger) cut() {
	const mostOrigins = 4 // a node is copied into the step of each place that leads to it
	var conditions []*ir.Expr
	for _, p := range g.model.Properties {
		conditions = append(conditions, p.Formula.Condition())
	}
	g.isLive = g.graph.ResetDead(conditions, g.meter)
	for _, n := range g.graph.Nodes {
		at, here := g.graph.At(n), slices.Clone(conditions)
		for i, condition := range conditions {
			here[i] = at(condition)
		}
		g.invariants = append(g.invariants, here)
	}
	endangered, sinks, origins := g.endangered(), map[string]int{}, make([][]int, len(g.graph.Nodes))
	for _, n := range g.graph.Nodes {
		g.meter.Tick()
		var from []int
		for _, e := range n.In {
			from = append(from, origins[e.From.Index]...)
		}
		from = slices.Compact(slices.Sorted(slices.Values(from)))
		index := len(g.places)
		switch {
		case !endangered[n.Index] || !slices.ContainsFunc(n.Out, func(e *control.Edge) bool { return !e.IsIdle() }):
			key := ""
			for _, invariant := range g.invariants[n.Index] {
				key += fmt.Sprint(invariant.ID(), " ")
			}
			if _, known := sinks[key]; !known {
				sinks[key], g.places = index, append(g.places, place{n, true})
			}
			index, from = sinks[key], nil
		case n.Index == 0 || len(from) > mostOrigins || slices.ContainsFunc(n.In, g.mustEndStep):
			from, g.places = []int{index}, append(g.places, place{n, false})
		default:
			index = inside
		}
		g.placeOf, origins[n.Index] = append(g.placeOf, index), from
	}
}

// endangered marks the nodes that lead to one where an invariant may be false.
func (g *merger) endangered() []bool {
	marks := make([]bool, len(g.graph.Nodes))
	var mark func(*control.Node)
	mark = func(n *control.Node) {
		if !marks[n.Index] {
			marks[n.Index] = true
			for _, e := range n.In {
				mark(e.From)
			}
		}
	}
	for _, n := range g.graph.Nodes {
		if slices.ContainsFunc(g.invariants[n.Index], func(e *ir.Expr) bool { return !e.IsTrue() }) {
			mark(n)
		}
	}
	return marks
}

// mustEndStep reports whether an edge closes a loop, or may make an invariant false.
func (g *merger) mustEndStep(e *control.Edge) bool {
	for i, after := range g.invariants[e.To.Index] {
		if after.IsTrue() {
			continue
		}
		read := ir.Support(after)
		if after != g.invariants[e.From.Index][i] || slices.ContainsFunc(e.Updates, func(u control.Update) bool { return slices.Contains(read, u.Var) }) {
			return true
		}
	}
	return e.ClosesLoop()
}

// declare gives out its variables, its initial states and its properties.
func (g *merger) declare() {
	b, symbols := g.out.Builder(), make([]string, len(g.places))
	for i := range symbols {
		symbols[i] = fmt.Sprint("place", i)
	}
	g.counter = g.out.AddVar("", unusedName(g.model, "$place"), ir.Enum(symbols...))
	g.counter.Init, g.counter.Control, g.counter.Auxiliary = b.Const(g.counter.Type, ir.IntOf(0)), true, true
	g.subst, g.data = subst.New(b), make([]*ir.Var, len(g.model.Vars))
	for _, v := range g.graph.Data {
		copied := rewrite{}.declare(g.out, v)
		if g.data[v.Index()] = copied; v.Init != nil {
			copied.Init = b.Const(v.Type, v.Init.Value())
		}
		g.subst.Bind(v.Expr(), copied.Expr())
	}
	g.out.Init = g.subst.Apply(g.graph.At(g.graph.Nodes[0])(g.model.Init))
	for i, p := range g.model.Properties {
		p.Formula = ir.NewAtom(g.byPlace(b.Bool(true), func(at int) *ir.Expr { return g.subst.Apply(g.invariants[g.places[at].node.Index][i]) }))
		g.out.Properties = append(g.out.Properties, p)
	}
}

// unusedName returns a name that no global of m has. The model may be the result of an earlier run, read back.
func unusedName(m *ir.Model, name string) string {
	for slices.ContainsFunc(slices.Concat(m.Vars, m.Choices), func(v *ir.Var) bool { return v.FullName() == name }) {
		name += "_"
	}
	return name
}

// byPlace returns a table over the places, in which nil stands for the usual value.
func (g *merger) byPlace(usual *ir.Expr, value func(place int) *ir.Expr) *ir.Expr {
	var cases []ir.Case
	for i := range g.places {
		if e := value(i); e != nil {
			cases = append(cases, ir.Case{Key: ir.IntOf(int64(i)), Value: e})
		}
	}
	return g.out.Builder().Switch(g.counter.Expr(), cases, usual)
}

// connect gives out its steps.
func (g *merger) connect() {
	steps := make([]arrival, len(g.places))
	for i, p := range g.places {
		if steps[i].values = make([]*ir.Expr, len(g.out.Vars)); !p.isSink {
			steps[i] = g.step(p.node)
		}
	}
	for i, v := range g.out.Vars {
		v.Next = g.byPlace(v.Expr(), func(at int) *ir.Expr { return steps[at].values[i] })
	}
	if b := g.out.Builder(); !g.model.Legal.IsTrue() {
		g.out.Legal = g.byPlace(b.Bool(true), func(at int) *ir.Expr { return steps[at].path.since(nil, b) })
	}
}

// expand replays a trace of out in the model's own steps.
func (g *merger) expand(large *ir.Trace) *ir.Trace {
	state := make(ir.Valuation, len(g.model.Vars))
	for i, v := range g.model.Vars {
		if state[i] = control.Rest(v); g.data[i] != nil {
			state[i] = large.States[0][g.data[i].Index()]
		}
	}
	small, ev, n := &ir.Trace{States: []ir.Valuation{state}}, ir.NewEvaluator(g.model), g.graph.Nodes[0]
	for _, chosen := range large.Choices {
		for isOver := g.places[g.placeOf[n.Index]].isSink; !isOver; isOver = g.placeOf[n.Index] != inside {
			g.meter.Tick()
			g.meter.Charge(16 * (len(state) + len(g.model.Choices)))
			choices, next := make(ir.Valuation, len(g.model.Choices)), make(ir.Valuation, len(state))
			for i, v := range g.model.Choices {
				if choices[i] = v.Type.Zero(); g.choices[choiceAt{v, n}] != nil {
					choices[i] = chosen[g.choices[choiceAt{v, n}].Index()]
				}
			}
			if ev.Enter(state, func(v *ir.Var) ir.Int { return choices[v.Index()] }); !ev.Step(next) {
				panic("a part of a merged step is not legal")
			}
			state, n = next, g.graph.NodeOf(next)
			small.States, small.Choices = append(small.States, next), append(small.Choices, choices)
		}
	}
	return small
}
