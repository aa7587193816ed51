// Package solved holds what engines put in ir.Trace.Strategies. Its form follows the engines, so it is no part of the API.
package solved

import "github.com/modelc/modelc/ir"

// A Game is an engine's answer to the game of one coalition. A strategy can be exponentially larger,
// so it is read from the solution, and validated, only when it is wanted. Its functions take reachable
// states. They keep the engine's memory in use, and those of one check are not safe for concurrent use.
type Game struct {
	Formula *ir.Formula // a Coalition
	// Holds evaluates Formula, or a state formula inside it.
	Holds func(*ir.Formula, ir.Valuation) bool
	// Rank is the fewest steps in which the side that has to get somewhere is sure to: the coalition
	// for F and U, and its opponents for G and R. It means nothing in a state where that side loses.
	Rank func(ir.Valuation) int
	// Update and Allows stand in for Rank if the path formula is more than one temporal operator. The memory starts
	// at 0, and is updated as a state is left. The winner wins by keeping to the successors that Allows accepts.
	Update func(memory int, state ir.Valuation) int
	Allows func(memory int, state ir.Valuation) func(next ir.Valuation) bool
	// Move, if it is not nil, gives choices among which those of a coalition that wins are a good move.
	Move func(memory int, state ir.Valuation) ir.Valuation
}

// An Equilibrium is what keeps the players on a run.
type Equilibrium struct {
	Formula *ir.Formula // a Nash
	// Punishments says, for each player whose goal fails, how the others keep it so. They have no Formula, Holds or Rank.
	Punishments []*Game
	// Memoryless says that all strategies, those that deviate too, see only the present state. Only Move is then given.
	Memoryless bool
}

// GameOf returns the game that is played from a trace's last state, and shows the rest of the verdict, or nil.
func GameOf(trace *ir.Trace) *Game {
	game, _ := trace.Strategies.(*Game)
	return game
}

// EquilibriumOf returns the equilibrium whose run a trace is, or nil.
func EquilibriumOf(trace *ir.Trace) *Equilibrium {
	equilibrium, _ := trace.Strategies.(*Equilibrium)
	return equilibrium
}
