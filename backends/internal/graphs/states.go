package graphs

import (
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/dot"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

const (
	maxStates = 1000
	maxSteps  = 1_000_000
)

type explorer struct {
	*dot.Graph
	model  *ir.Model
	ev     *ir.Evaluator
	meter  *limit.Meter
	states []ir.Valuation
	ids    map[string]int
	edges  map[[2]int]int
	steps  int
}

// States draws the reachable states, with the choices that lead from one to the next.
// Of a contract it draws those between calls, and no run of a modality.
func States(m *ir.Model, meter *limit.Meter) *dot.Graph {
	x := &explorer{Graph: &dot.Graph{Name: m.Name}, model: m, ev: ir.NewEvaluator(m), meter: meter, ids: map[string]int{}, edges: map[[2]int]int{}}
	state := make(ir.Valuation, len(m.Vars))
	choose.Each(func(pick choose.Pick) bool {
		x.spend()
		if choose.Start(m, x.ev, state, pick) {
			id := x.id(state)
			x.Nodes[id].Initial = true
		}
		return true
	})
	for from := 0; from < len(x.states); from++ {
		x.follow(from, x.states[from], nil, map[string]bool{})
	}
	x.label()
	return x.Graph
}

// label writes on each node the user's variables, and the control variables that tell nodes apart.
func (x *explorer) label() {
	var watches []story.Watch
	for i, v := range x.model.Vars {
		shown := !v.Auxiliary
		if v.Control {
			varies := slices.ContainsFunc(x.states, func(s ir.Valuation) bool { return s[i].Cmp(x.states[0][i]) != 0 })
			shown = varies && (shown || x.model.Atomic == nil)
		}
		if shown {
			watches = append(watches, story.WatchVar(v.FullName(), v))
		}
	}
	for i, state := range x.states {
		x.Nodes[i].Label = story.Diff(watches, nil, state).Lines()
	}
}

func (x *explorer) refuse(what string, most int) {
	err := diag.Errorf(diag.Pos{}, "the model %s has more than %d %s, which is too many to draw", x.model.Name, most, what)
	if HasControl(x.model) {
		panic(err.WithHint("draw its control flow with --graph control"))
	}
	panic(err.WithHint("--optimize drops the variables that no property depends on"))
}

func (x *explorer) spend() {
	if x.meter.Tick(); x.steps == maxSteps {
		x.refuse("steps", maxSteps)
	}
	x.steps++
}

func (x *explorer) id(state ir.Valuation) int {
	key := evidence.Key(state)
	if _, known := x.ids[key]; !known {
		if len(x.states) == maxStates {
			x.refuse("states", maxStates)
		}
		x.ids[key], x.states = len(x.states), append(x.states, slices.Clone(state))
		x.Nodes = append(x.Nodes, dot.Node{})
	}
	return x.ids[key]
}

// follow adds the edges of the runs that have come from one node to a state, by some choices.
func (x *explorer) follow(from int, state ir.Valuation, made []evidence.Choice, inside map[string]bool) {
	next := make(ir.Valuation, len(state))
	choose.Each(func(pick choose.Pick) bool {
		x.spend()
		choices := slices.Clip(made)
		x.ev.Enter(state, func(v *ir.Var) ir.Int {
			choices = append(choices, evidence.Choice{Var: v, Value: pick(v)})
			return choices[len(choices)-1].Value
		})
		if !x.ev.Step(next) {
			return true
		}
		atomic := x.model.Atomic
		if x.ev.Enter(next, nil); atomic == nil || x.ev.Holds(atomic.Boundary) {
			x.addEdge(from, x.id(next), choices)
		} else if key := evidence.Key(next); !inside[key] && !slices.ContainsFunc(atomic.Runs(), func(p *ir.Probe) bool { return x.ev.Holds(p.Inside) }) {
			inside[key] = true
			x.follow(from, slices.Clone(next), choices, inside)
		}
		return true
	})
}

func (x *explorer) addEdge(from, to int, choices []evidence.Choice) {
	const mostLabels = 4
	ends := [2]int{from, to}
	if _, known := x.edges[ends]; !known {
		x.edges[ends], x.Edges = len(x.Edges), append(x.Edges, dot.Edge{From: from, To: to})
	}
	switch e := &x.Edges[x.edges[ends]]; {
	case len(choices) == 0 || len(e.Label) > mostLabels:
	case len(e.Label) == mostLabels:
		e.Label = append(e.Label, "...")
	default:
		e.Label = append(e.Label, story.Choices(choices).String())
	}
}
