package explicit

import "github.com/modelc/modelc/ir"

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

func connect(op ir.Connective, a, b bool) bool {
	switch op {
	case ir.Not:
		return !a
	case ir.And:
		return a && b
	case ir.Or:
		return a || b
	case ir.Implies:
		return !a || b
	}
	return a == b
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
		holds = g.enforces(f)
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
			holds = append(holds, connect(f.Op(), a[id], b[id]))
		}
	}
	g.labels[f] = holds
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
