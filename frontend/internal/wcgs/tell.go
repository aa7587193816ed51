package wcgs

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// Teller returns a function that tells choices as calls, with what each pays and the order in which they run.
func (g *Game) Teller() story.Teller {
	ev, values := ir.NewEvaluator(g.Model), make(ir.Valuation, len(g.Model.Choices))
	return func(state ir.Valuation, own, reply []evidence.Choice) (told story.Play) {
		for i, v := range g.Model.Choices {
			values[i] = v.Type.Values().Lo
		}
		sides := map[*ir.Agent]*story.Changes{}
		for side, choices := range map[*story.Changes][]evidence.Choice{&told.Move: own, &told.Reply: reply} {
			for _, c := range choices {
				values[c.Var.Index()], sides[c.Var.Owner] = c.Value, side
			}
		}
		ev.Enter(state, func(v *ir.Var) ir.Int { return values[v.Index()] })
		// A winning move is told before the others have chosen, so its calls have only a price so far.
		isOver := len(reply) > 0 || len(own) == len(g.Model.Choices)
		for _, p := range g.active {
			side, picked := sides[p.Agent], values[p.choice.Index()].Index()
			if side == nil {
				continue
			}
			call := p.Name + "." + p.choice.Type.Symbols()[picked]
			if picked > 0 {
				m := p.moves[picked-1]
				switch call += m.arguments(ev); {
				case isOver && !ev.Holds(m.stands):
					told.Reverted = append(told.Reverted, p.Name)
				case m.cost != nil && isOver:
					told.Pays = append(told.Pays, story.Change{Name: p.Name, Value: ev.Value(m.paid).String()})
				case m.cost != nil:
					told.Offers = append(told.Offers, story.Change{Name: p.Name, Value: ev.Value(m.amount).String()})
				}
			}
			*side = append(*side, story.Change{Name: p.Name, Value: call})
		}
		// A winning move is made before the order is known.
		if sides[nil] != nil {
			for _, runs := range g.turns {
				if i := slices.IndexFunc(runs, ev.Holds); i >= 0 {
					told.Order = append(told.Order, g.active[i].Name)
				}
			}
		}
		if len(told.Order) < 2 {
			told.Order = nil
		}
		return told
	}
}

func (m *move) arguments(ev *ir.Evaluator) string {
	if len(m.args) == 0 {
		return ""
	}
	var texts []string
	for i, arg := range m.args {
		texts = append(texts, m.types[i].Format(ev.Value(arg)))
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
