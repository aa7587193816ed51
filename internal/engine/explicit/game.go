package explicit

import (
	"encoding/binary"
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/tableau"
	"github.com/modelc/modelc/ir"
)

// A team is the choices of a coalition, with what its moves can lead to.
type team struct {
	choices []*ir.Var
	moves   [][][]stateID // by state, the successors that each move allows; a move with none is left out

	// For the state that is being expanded:
	places   map[string]int
	outcomes [][]stateID
	key      []byte
}

// teamOf must have been asked for a coalition before the first state is expanded.
func (g *graph) teamOf(agents []*ir.Agent) *team {
	choices := slices.DeleteFunc(slices.Clone(g.model.Choices), func(v *ir.Var) bool { return !slices.Contains(agents, v.Owner) })
	i := slices.IndexFunc(g.distinctTeams, func(t *team) bool { return slices.Equal(t.choices, choices) })
	if i < 0 {
		i, g.distinctTeams = len(g.distinctTeams), append(g.distinctTeams, &team{choices: choices, places: map[string]int{}})
	}
	return g.distinctTeams[i]
}

func (g *graph) findTeams() {
	for _, f := range logic.Find(ir.Coalition, g.model.Properties...) {
		g.teams[f] = g.teamOf(f.Agents())
	}
	if len(logic.Find(ir.Nash, g.model.Properties...)) > 0 {
		for _, player := range g.model.Agents {
			g.teamOf(logic.Others(g.model, player))
		}
	}
}

func (t *team) canForce(id stateID, target []bool) bool {
	return slices.ContainsFunc(t.moves[id], func(outcomes []stateID) bool {
		return !slices.ContainsFunc(outcomes, func(to stateID) bool { return !target[to] })
	})
}

// note records that the step at which a search stands leads to a state.
func (t *team) note(search *choose.Search, to stateID) {
	t.key = t.key[:0]
	for _, v := range t.choices {
		t.key = binary.AppendUvarint(t.key, search.Choice(v).LowBits())
	}
	i, isKnown := t.places[string(t.key)]
	if !isKnown {
		i, t.outcomes = len(t.outcomes), append(t.outcomes, nil)
		t.places[string(t.key)] = i
	}
	if outcomes := t.outcomes[i]; len(outcomes) == 0 || outcomes[len(outcomes)-1] != to {
		t.outcomes[i] = append(outcomes, to)
	}
}

// close ends a state. Of moves that lead to the same states, it keeps one.
func (t *team) close(meter *limit.Meter) {
	for i, outcomes := range t.outcomes {
		slices.Sort(outcomes)
		t.outcomes[i] = slices.Compact(outcomes)
	}
	slices.SortFunc(t.outcomes, slices.Compare)
	moves := slices.Clone(slices.CompactFunc(t.outcomes, slices.Equal))
	for _, outcomes := range moves {
		meter.Charge(24 + 4*cap(outcomes))
	}
	t.moves, t.outcomes = append(t.moves, moves), t.outcomes[:0]
	clear(t.places)
}

// enforces marks the states from which a coalition can make one temporal operator true.
// All states of a round are judged by the round before, so a state's rank is the round in which it changes.
func (g *graph) enforces(coalition *ir.Formula) []bool {
	path := coalition.Args()[0]
	a, b, t := g.label(path.Args()[0]), g.label(path.Args()[len(path.Args())-1]), g.teams[coalition]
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
			wins, _, _ := tableau.Unfold(path.Op(), a[id], b[id], t.canForce(id, winning))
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

func (g *graph) Solve(coalition *ir.Formula) *solved.Game {
	if !logic.IsSimple(coalition.Args()[0]) {
		return g.parityGame(coalition).Advice()
	}
	g.label(coalition)
	return &solved.Game{Rank: func(state ir.Valuation) int { return g.ranks[coalition][g.idOf(state)] }}
}
