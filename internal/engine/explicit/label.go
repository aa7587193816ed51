package explicit

import (
	"slices"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/tableau"
	"github.com/modelc/modelc/ir"
)

// where evaluates a condition in every state.
func (g *graph) where(condition *ir.Expr) []bool {
	if holds, known := g.conditions[condition]; known {
		return holds
	}
	g.spend(len(g.packed) / 4)
	holds := make([]bool, len(g.packed))
	g.conditions[condition] = holds
	for id := range holds {
		g.meter.Tick()
		g.ev.Enter(g.unpack(stateID(id)), nil)
		holds[id] = g.ev.Holds(condition)
	}
	return holds
}

// label evaluates a state formula in every state.
func (g *graph) label(f *ir.Formula) []bool {
	if holds, known := g.labels[f]; known {
		return holds
	}
	g.complete()
	var holds []bool
	switch args := f.Args(); f.Op() {
	case ir.Atom:
		holds = g.where(f.Condition())
	case ir.Coalition:
		if logic.IsSimple(args[0]) {
			holds = g.enforces(f)
		} else {
			holds = g.parityGame(f).Won[0]
		}
	case ir.Knowledge:
		holds = g.knows(f)
	case ir.Nash:
		holds = slices.Repeat([]bool{g.Equilibrium(f) != nil}, len(g.packed))
	case ir.Exists:
		holds = g.exists(args[0])
	case ir.All:
		holds = g.exists(ir.NewFormula(ir.Not, args[0]))
		for id := range holds {
			holds[id] = !holds[id]
		}
	default:
		a, b := g.label(args[0]), g.label(args[len(args)-1])
		for id := range a {
			holds = append(holds, tableau.Connect(f.Op(), a[id], b[id]))
		}
	}
	g.labels[f] = holds
	return holds
}

func (g *graph) product(path *ir.Formula) *tableau.Product {
	listed := tableau.Graph{Predecessors: g.backward, Label: g.label, Meter: g.meter, Spend: g.spend}
	for _, constraint := range g.model.Fairness {
		listed.Fairness = append(listed.Fairness, g.where(constraint))
	}
	return tableau.New(listed, path)
}

// exists marks the states where E path holds.
func (g *graph) exists(path *ir.Formula) []bool { return g.product(path).Exists() }

// knows spreads doubt from the states where what is to be known is false.
func (g *graph) knows(f *ir.Formula) []bool {
	holds, fair := slices.Clone(g.label(f.Args()[0])), g.fairStates()
	var doubtful []stateID
	alike, classes := make([][]*[]stateID, len(holds)), map[string]*[]stateID{}
	for i, view := range f.Views() {
		clear(classes)
		g.spend(len(holds))
		seen := ir.Support(view...)
		for id := range stateID(len(holds)) {
			if g.meter.Tick(); !fair[id] {
				continue
			}
			state := g.unpack(id)
			var sight ir.Valuation
			for _, v := range seen {
				sight = append(sight, state[v.Index()])
			}
			key := string(g.pack(sight))
			if classes[key] == nil {
				classes[key] = new([]stateID)
			}
			if *classes[key], alike[id] = append(*classes[key], id), append(alike[id], classes[key]); i == 0 && !holds[id] {
				doubtful = append(doubtful, id)
			}
		}
	}
	for i := 0; i < len(doubtful); i++ {
		for _, class := range alike[doubtful[i]] {
			for _, id := range *class {
				holds[id] = false
			}
			doubtful, *class = append(doubtful, *class...), nil
		}
	}
	return holds
}

// fairStates marks the states that start a fair path.
func (g *graph) fairStates() []bool {
	if g.complete(); g.fair == nil {
		g.fair = g.exists(nil)
	}
	return g.fair
}

func (g *graph) Holds(f *ir.Formula, state ir.Valuation) bool { return g.label(f)[g.idOf(state)] }

func (g *graph) Initial(f *ir.Formula) (ir.Valuation, bool) {
	holds, fair := g.label(f), g.fairStates()
	for id := range g.initial {
		if holds[id] && fair[id] {
			return g.unpack(stateID(id)), true
		}
	}
	return nil, false
}

func (g *graph) Step(from ir.Valuation, target *ir.Formula) *ir.Trace {
	start, holds, fair := g.idOf(from), g.label(target), g.fairStates()
	for _, to := range g.successors[start] {
		if holds[to] && fair[to] {
			return g.trace([]stateID{start, to})
		}
	}
	panic("explicit: no step shows EX")
}

func (g *graph) Reach(from ir.Valuation, through, target *ir.Formula) *ir.Trace {
	start, goal, fair := g.idOf(from), g.label(target), g.fairStates()
	parent, seen := make([]stateID, len(g.packed)), make([]bool, len(g.packed))
	parent[start], seen[start] = noState, true
	for queue := []stateID{start}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if goal[id] && fair[id] {
			return g.trace(pathTo(id, parent))
		}
		if through != nil && !g.label(through)[id] {
			continue
		}
		for _, to := range g.successors[id] {
			if !seen[to] {
				parent[to], seen[to], queue = id, true, append(queue, to)
			}
		}
	}
	return nil
}

func (g *graph) Lasso(from ir.Valuation, path *ir.Formula) *ir.Trace {
	defer g.unbudgeted()()
	states, loop := g.product(path).Lasso(g.idOf(from))
	trace := g.trace(states)
	trace.Lasso, trace.Loop = true, loop
	return trace
}
