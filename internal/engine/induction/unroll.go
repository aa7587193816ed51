package induction

// This file is bounded model checking. Each depth has its own values for each place of the program that it can
// be at, so that a loop's counter stays a constant for as long as it is one there. If no run is as long as
// the unrolling, there is nothing more to find. Otherwise k-induction may end the search.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/sat"
	"github.com/modelc/modelc/ir"
)

// A visit is a node of the control graph at one depth, with circuits for whether a run is there and with which values.
type visit struct {
	node    *control.Node
	reached aig.Lit
	values  []aig.Word // by variable
}

type unrolling struct {
	*problem
	*aig.Blaster
	graph      *control.Graph
	solver     *sat.Circuit
	invariants map[*control.Node][]*ir.Expr
	first      []aig.Word
	choices    []map[*ir.Var]aig.Word // by depth
	visits     []visit                // of the present depth
}

// Unroll is the Method that finds the violations with the fewest merged steps.
func Unroll(p *problem) {
	u := &unrolling{problem: p, Blaster: aig.NewBlaster(p.meter), graph: control.Unfold(p.model, control.AffordableEdges(p.model), p.meter), invariants: map[*control.Node][]*ir.Expr{}}
	u.solver = sat.NewCircuit(sat.New(p.meter), u.Graph)
	u.start()
	step := stepCase{problem: p}
	for depth, nextEndCheck := 0, 1; len(p.open()) > 0; depth++ {
		began := p.meter.Ticks()
		u.findViolations()
		u.advance()
		if len(u.visits) == 0 {
			p.proveOpen()
		} else if depth >= nextEndCheck && len(p.open()) > 0 {
			if nextEndCheck += 1 + depth/4; u.allRunsHaveEnded() {
				p.proveOpen()
			}
		}
		step.try(depth+1, (p.meter.Ticks()-began)/4)
	}
}

func (u *unrolling) start() {
	u.first = make([]aig.Word, len(u.model.Vars))
	for _, v := range u.graph.Data {
		if width, _ := v.Type.Values().Bits(); v.Init != nil {
			u.first[v.Index()] = u.Bits(v.Init, width)
		} else {
			u.first[v.Index()] = u.AnyValue(v)
		}
	}
	first := visit{node: u.graph.Nodes[0], values: u.first}
	u.enter(first)
	first.reached = u.Condition(u.graph.At(first.node)(u.model.Init))
	u.visits = []visit{first}
}

// enter makes expressions speak of a visit. Only one visit of a depth is real, so all share their choices.
func (u *unrolling) enter(here visit) {
	u.Enter(func(v *ir.Var) aig.Word {
		if !v.IsChoice() {
			return here.values[v.Index()]
		}
		choices := u.choices[len(u.choices)-1]
		if choices[v] == nil {
			choices[v] = u.AnyValue(v)
		}
		return choices[v]
	})
}

func (u *unrolling) invariantsAt(n *control.Node) []*ir.Expr {
	if u.invariants[n] == nil {
		at := u.graph.At(n)
		for _, p := range u.model.Properties {
			u.invariants[n] = append(u.invariants[n], at(p.Formula.Condition()))
		}
	}
	return u.invariants[n]
}

func (u *unrolling) findViolations() {
	open, bad := u.open(), make([]aig.Lit, len(u.model.Properties))
	for _, here := range u.visits {
		u.enter(here)
		for _, i := range open {
			bad[i] = u.Or(bad[i], u.And(here.reached, u.Condition(u.invariantsAt(here.node)[i]).Not()))
		}
	}
	for _, i := range open {
		if bad[i] == aig.False || !u.isOpen(i) {
			continue
		}
		if l := u.solver.Lit(bad[i]); u.solver.Solve(sat.Query{Assume: []sat.Lit{l}}) == sat.Satisfiable {
			u.answer(i, u.violation())
		} else {
			u.solver.Add(l.Not())
		}
	}
}

func (u *unrolling) violation() *ir.Trace {
	value := u.solver.Model()
	t := &ir.Trace{States: []ir.Valuation{decode(u.model.Vars, func(v *ir.Var) aig.Word { return u.first[v.Index()] }, value)}}
	for _, choices := range u.choices {
		t.Choices = append(t.Choices, decode(u.model.Choices, func(v *ir.Var) aig.Word { return choices[v] }, value))
	}
	return t
}

// advance goes one step deeper. It leaves out the steps that change nothing.
func (u *unrolling) advance() {
	const bytesPerDepth = 256
	u.meter.Charge(bytesPerDepth)
	u.choices = append(u.choices, map[*ir.Var]aig.Word{})
	var next []visit
	places := map[*control.Node]int{}
	for _, from := range u.visits {
		u.enter(from)
		for _, e := range from.node.Out {
			if e.IsIdle() {
				continue
			}
			to := u.follow(e, from)
			if i, isKnown := places[e.To]; to.reached != aig.False && isKnown {
				next[i] = u.either(to, next[i])
			} else if to.reached != aig.False {
				places[e.To], next = len(next), append(next, to)
			}
		}
	}
	u.visits = next
}

func (u *unrolling) follow(e *control.Edge, from visit) visit {
	u.meter.Tick()
	to := visit{node: e.To, reached: u.And(from.reached, u.Condition(e.Guard))}
	if to.reached != aig.False {
		to.values = slices.Clone(from.values)
		for _, update := range e.Updates {
			to.values[update.Var.Index()] = u.Bits(update.Value, len(to.values[update.Var.Index()]))
		}
	}
	return to
}

// either overwrites the values of x.
func (u *unrolling) either(x, y visit) visit {
	for i, other := range y.values {
		if !slices.Equal(other, x.values[i]) {
			u.meter.Tick()
			x.values[i] = u.Choose(x.reached, x.values[i], other)
		}
	}
	return visit{x.node, u.Or(x.reached, y.reached), x.values}
}

// allRunsHaveEnded reports whether it can be shown, with no more work than was done so far, that no run is this long.
func (u *unrolling) allRunsHaveEnded() bool {
	const leastWork = 100_000
	goesOn := aig.False
	for _, here := range u.visits {
		goesOn = u.Or(goesOn, here.reached)
	}
	if goesOn == aig.True {
		return false
	}
	return u.solver.Solve(sat.Query{Assume: []sat.Lit{u.solver.Lit(goesOn)}, Work: leastWork + u.solver.Work()/4}) == sat.Unsatisfiable
}
