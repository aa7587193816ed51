package explicit

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

// moves returns, for each state, the successors that each move of a coalition allows. A move with none is left out.
func (g *graph) moves(coalition []*ir.Agent) [][][]stateID {
	all := make([][][]stateID, len(g.packed))
	move, next := make(ir.Valuation, len(g.model.Choices)), make(ir.Valuation, len(g.model.Vars))
	isOwn := func(v *ir.Var) bool { return slices.Contains(coalition, v.Owner) }
	for id := range all {
		state := g.unpack(stateID(id))
		g.enumerate(func(pickOwn func(*ir.Var) ir.Int) bool {
			for i, v := range g.model.Choices {
				if isOwn(v) {
					move[i] = pickOwn(v)
				}
			}
			var outcomes []stateID
			g.enumerate(func(pickOther func(*ir.Var) ir.Int) bool {
				g.ev.Enter(state, func(v *ir.Var) ir.Int {
					if isOwn(v) {
						return move[v.Index()]
					}
					return pickOther(v)
				})
				if g.ev.Step(next) {
					outcomes = append(outcomes, g.idOf(next))
				}
				return true
			})
			if slices.Sort(outcomes); len(outcomes) > 0 {
				outcomes = slices.Clone(slices.Compact(outcomes))
				g.meter.Charge(24 + 4*len(outcomes))
				all[id] = append(all[id], outcomes)
			}
			return true
		})
	}
	return all
}

// enforces marks the states from which a coalition can make one temporal operator true.
func (g *graph) enforces(coalition []*ir.Agent, path *ir.Formula) []bool {
	a, b, moves := g.label(path.Args()[0]), g.label(path.Args()[len(path.Args())-1]), g.moves(coalition)
	canForce := func(id int, target []bool) bool {
		return slices.ContainsFunc(moves[id], func(outcomes []stateID) bool {
			return !slices.ContainsFunc(outcomes, func(to stateID) bool { return !target[to] })
		})
	}
	op := path.Op()
	winning := slices.Repeat([]bool{op == ir.Always || op == ir.Release}, len(g.packed))
	for changed := true; changed; {
		changed = false
		g.spend(len(winning) / 16)
		for id := range slices.Backward(winning) {
			g.meter.Tick()
			later := winning
			if op == ir.Next {
				later = a
			}
			if wins, _, _ := unfold(op, a[id], b[id], canForce(id, later)); wins != winning[id] {
				winning[id], changed = wins, true
			}
		}
	}
	return winning
}
