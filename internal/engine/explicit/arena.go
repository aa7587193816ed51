package explicit

import (
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/parity"
	"github.com/modelc/modelc/ir"
)

// An arena is the listed states, for the parity games of one team.
type arena struct {
	*graph
	team *team
}

type parityGame struct {
	team      *team
	automaton *automata.Automaton
	isAgainst bool // the team wants it to reject
}

func (g *graph) solve(game parityGame) *parity.Solution[[]bool] {
	if g.complete(); g.games[game] == nil {
		wanted := game.automaton
		if game.isAgainst {
			wanted = wanted.Complement()
		}
		g.games[game] = parity.Solve[[]bool](arena{g, game.team}, wanted)
		g.meter.Charge(2 * len(g.games[game].Plans) * len(wanted.Edges) * len(g.packed))
	}
	return g.games[game]
}

func (g *graph) parityGame(coalition *ir.Formula) *parity.Solution[[]bool] {
	return g.solve(parityGame{team: g.teams[coalition], automaton: g.automata.Of(coalition.Args()[0])})
}

func (a arena) each(at func(id int) bool) []bool {
	a.meter.Poll()
	a.spend(len(a.packed) / 64)
	states := make([]bool, len(a.packed))
	for id := range states {
		states[id] = at(id)
	}
	return states
}

func (a arena) Where(guard *ir.Formula) []bool {
	if guard == nil {
		return a.each(func(int) bool { return true })
	}
	return a.label(guard)
}

func (a arena) And(x, y []bool) []bool   { return a.each(func(id int) bool { return x[id] && y[id] }) }
func (a arena) Or(x, y []bool) []bool    { return a.each(func(id int) bool { return x[id] || y[id] }) }
func (a arena) Minus(x, y []bool) []bool { return a.each(func(id int) bool { return x[id] && !y[id] }) }
func (a arena) Equal(x, y []bool) bool   { return slices.Equal(x, y) }

func (a arena) Has(states []bool, state ir.Valuation) bool { return states[a.idOf(state)] }

func (a arena) Force(target []bool) []bool {
	a.spend(len(a.packed) / 16)
	return a.each(func(id int) bool { return a.team.canForce(stateID(id), target) })
}
