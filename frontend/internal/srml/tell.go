package srml

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// Watches follows the game's variables.
func (m *Model) Watches() []story.Watch {
	return slices.DeleteFunc(story.WatchAll(m.Model), func(w story.Watch) bool { return m.vars[w.Name] == nil })
}

// Teller returns a function that tells a move as its command and the values that it gives: alice.update2(x, !y).
func (m *Model) Teller() story.Teller {
	ev, values := ir.NewEvaluator(m.Model), make(ir.Valuation, len(m.Choices))
	return func(state ir.Valuation, own, reply []evidence.Choice) (told story.Play) {
		clear(values)
		for _, c := range slices.Concat(own, reply) {
			values[c.Var.Index()] = c.Value
		}
		ev.Enter(state, func(v *ir.Var) ir.Int { return values[v.Index()] })
		return story.Play{Move: m.tell(ev, own), Reply: m.tell(ev, reply)}
	}
}

func (m *Model) tell(ev *ir.Evaluator, choices []evidence.Choice) (told story.Changes) {
	moves := map[*ir.Agent]bool{}
	for _, c := range choices {
		moves[c.Var.Owner] = true
	}
	for i, agent := range m.Agents {
		if !moves[agent] {
			continue
		}
		call := "set"
		if pick := m.picks[agent]; pick != nil {
			call = pick.Type.Format(ev.Value(pick.Expr()))
		} else if m.game.table != nil && !ev.Holds(m.started) {
			call = idle
		}
		if call != idle {
			var literals []string
			for _, v := range m.game.players[i].controls {
				literals = append(literals, map[bool]string{false: "!"}[ev.Holds(m.actions[v.Name])]+v.Name)
			}
			call += "(" + strings.Join(literals, ", ") + ")"
		}
		told = append(told, story.Change{Name: agent.Name, Value: agent.Name + "." + call})
	}
	return told
}
