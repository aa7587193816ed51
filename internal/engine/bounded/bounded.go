// Package bounded decides reachability in a model with no loop, by SAT. It runs the control graph once on
// circuits, and merges the values where paths join, so one circuit stands for all runs.
package bounded

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/ir"
)

var (
	errLoops   = errors.New("the model has a loop")
	errTooHard = errors.New("the SAT solver gave up")
)

// A visit is a node of the control graph, with circuits for whether a run comes there and with which values.
type visit struct {
	reached aig.Lit
	values  []aig.Word // by variable
	choices map[*ir.Var]aig.Word
}

type unrolling struct {
	*aig.Blaster
	model  *ir.Model
	graph  *control.Graph
	visits []visit
	taken  []aig.Lit // by edge
}

// target returns the condition whose reachability decides a property, and whether the property then holds.
func target(m *ir.Model, p ir.Property) (condition *ir.Expr, holds bool) {
	if p.Invariant {
		return m.Builder().Not(p.Formula.Condition()), false
	}
	// EF p is reachability if there is one initial state, and every state starts a path.
	isPlain := len(m.Fairness) == 0 && len(m.Agents) == 0 && m.Legal.IsTrue() && m.Init.IsTrue() &&
		!slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return v.Init == nil })
	if f := p.Formula; isPlain && f.Op() == ir.Exists && f.Args()[0].Op() == ir.Eventually {
		return f.Args()[0].Args()[0].Condition(), true
	}
	return nil, false
}

// Decide reports the properties that are questions of reachability, and passes over the others.
// It stops with limit.Stop if the model has a loop, or after so many conflicts.
func Decide(m *ir.Model, conflicts int64, meter *limit.Meter, report func(index int, result engine.Result)) {
	const maxEdges = 20_000
	conditions, holdsIfReached := make([]*ir.Expr, len(m.Properties)), make([]bool, len(m.Properties))
	for i, p := range m.Properties {
		conditions[i], holdsIfReached[i] = target(m, p)
	}
	if !slices.ContainsFunc(conditions, func(e *ir.Expr) bool { return e != nil }) {
		return
	}
	u := &unrolling{Blaster: aig.NewBlaster(meter), model: m, graph: control.Unfold(m, maxEdges, meter)}
	if slices.ContainsFunc(u.graph.Edges, func(e *control.Edge) bool { return e.To.Index <= e.From.Index && !isIdle(e) }) {
		limit.Stop(errLoops)
	}
	hits := u.run(conditions)
	solver := sat.NewCircuit(sat.New(meter), u.Graph)
	for i, condition := range conditions {
		if condition == nil {
			continue
		}
		anywhere := aig.False
		for _, hit := range hits[i] {
			anywhere = u.Or(anywhere, hit)
		}
		switch solver.Solve(sat.Query{Assume: []sat.Lit{solver.Lit(anywhere)}, Work: max(1, 500*conflicts-solver.Work())}) {
		case sat.Satisfiable:
			report(i, engine.Result{Holds: holdsIfReached[i], Trace: u.trace(solver.Model(), hits[i], meter)})
		case sat.Unsatisfiable:
			report(i, engine.Result{Holds: !holdsIfReached[i], Trace: u.refutation(holdsIfReached[i])})
		default:
			limit.Stop(errTooHard)
		}
	}
}

// isIdle reports whether an edge changes nothing, as that of a sink does.
func isIdle(e *control.Edge) bool { return e.To == e.From && len(e.Updates) == 0 }

// run returns for each condition and node whether a run comes there with the condition true.
func (u *unrolling) run(conditions []*ir.Expr) (hits [][]aig.Lit) {
	u.visits, u.taken, hits = make([]visit, len(u.graph.Nodes)), make([]aig.Lit, len(u.graph.Edges)), make([][]aig.Lit, len(conditions))
	u.visits[0] = u.start()
	for _, n := range u.graph.Nodes {
		here, at := &u.visits[n.Index], u.graph.At(n)
		here.choices = map[*ir.Var]aig.Word{}
		u.Enter(func(v *ir.Var) aig.Word {
			if !v.IsChoice() {
				return here.values[v.Index()]
			}
			if here.choices[v] == nil {
				here.choices[v] = u.AnyValue(v)
			}
			return here.choices[v]
		})
		for i, condition := range conditions {
			if condition != nil {
				hits[i] = append(hits[i], u.And(here.reached, u.Condition(at(condition))))
			}
		}
		for _, e := range n.Out {
			if !isIdle(e) {
				u.follow(e, here)
			}
		}
		if n.Index > 0 {
			here.values = nil
		}
	}
	return hits
}

func (u *unrolling) start() visit {
	first := visit{values: make([]aig.Word, len(u.model.Vars))}
	for _, v := range u.graph.Data {
		if width, _ := v.Type.Values().Bits(); v.Init != nil {
			first.values[v.Index()] = u.Bits(v.Init, width)
		} else {
			first.values[v.Index()] = u.AnyValue(v)
		}
	}
	u.Enter(func(v *ir.Var) aig.Word { return first.values[v.Index()] })
	first.reached = u.Condition(u.graph.At(u.graph.Nodes[0])(u.model.Init))
	return first
}

func (u *unrolling) follow(e *control.Edge, from *visit) {
	taken, values, to := u.And(from.reached, u.Condition(e.Guard)), slices.Clone(from.values), &u.visits[e.To.Index]
	for _, update := range e.Updates {
		values[update.Var.Index()] = u.Bits(update.Value, len(values[update.Var.Index()]))
	}
	for i, earlier := range to.values {
		if !slices.Equal(earlier, values[i]) {
			values[i] = u.Choose(taken, values[i], earlier)
		}
	}
	u.taken[e.Index], to.reached, to.values = taken, u.Or(to.reached, taken), values
}

func (u *unrolling) initialState(value func(aig.Lit) bool) ir.Valuation {
	state := make(ir.Valuation, len(u.model.Vars))
	for i, v := range u.model.Vars {
		if v.Init != nil {
			state[i] = v.Init.Value()
		} else {
			state[i] = aig.Decode(v, func(bit int) bool { return value(u.visits[0].values[i][bit]) })
		}
	}
	return state
}

// refutation returns the trace of an EF that fails, which is the initial state.
func (u *unrolling) refutation(isExistential bool) *ir.Trace {
	if !isExistential {
		return nil
	}
	return &ir.Trace{States: []ir.Valuation{u.initialState(nil)}}
}

// trace follows the run of a model of the circuit up to its first hit.
func (u *unrolling) trace(value func(aig.Lit) bool, hits []aig.Lit, meter *limit.Meter) *ir.Trace {
	t, ev := &ir.Trace{States: []ir.Valuation{u.initialState(value)}}, ir.NewEvaluator(u.model)
	for n := u.graph.Nodes[0]; !value(hits[n.Index]); {
		meter.Tick()
		choices, next := make(ir.Valuation, len(u.model.Choices)), make(ir.Valuation, len(u.model.Vars))
		for i, v := range u.model.Choices {
			if bits := u.visits[n.Index].choices[v]; bits != nil {
				choices[i] = aig.Decode(v, func(bit int) bool { return value(bits[bit]) })
			} else {
				choices[i] = v.Type.Zero()
			}
		}
		ev.Enter(t.States[len(t.States)-1], func(v *ir.Var) ir.Int { return choices[v.Index()] })
		ev.Step(next)
		t.States, t.Choices = append(t.States, next), append(t.Choices, choices)
		n = n.Out[slices.IndexFunc(n.Out, func(e *control.Edge) bool { return value(u.taken[e.Index]) })].To
	}
	return t
}
