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
// All states of a round are judged by the round before, so a state's rank is the round in which it changes.
func (g *graph) enforces(coalition *ir.Formula) []bool {
	path := coalition.Args()[0]
	a, b, moves := g.label(path.Args()[0]), g.label(path.Args()[len(path.Args())-1]), g.moves(coalition.Agents())
	winning, ranks := slices.Clone(b), make([]int, len(b))
	g.ranks[coalition] = ranks
	due := make([]stateID, len(b))
	for id := range due {
		due[id] = stateID(id)
	}
	for round := 1; len(due) > 0; round++ {
		g.spend(len(due) / 16)
		changed := slices.DeleteFunc(due, func(id stateID) bool {
			g.meter.Tick()
			canForce := slices.ContainsFunc(moves[id], func(outcomes []stateID) bool {
				return !slices.ContainsFunc(outcomes, func(to stateID) bool { return !winning[to] })
			})
			wins, _, _ := unfold(path.Op(), a[id], b[id], canForce)
			return wins == winning[id]
		})
		due = nil
		for _, id := range changed {
			if winning[id], ranks[id] = !winning[id], round; path.Op() != ir.Next {
				due = append(due, g.backward[id]...)
			}
		}
		slices.Sort(due)
		due = slices.Compact(due)
	}
	return winning
}

func (g *graph) Rank(coalition *ir.Formula, state ir.Valuation) int {
	g.label(coalition)
	return g.ranks[coalition][g.idOf(state)]
}
