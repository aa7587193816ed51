package ir

// A Trace is a path of a model, as evidence for a verdict.
type Trace struct {
	States  []Valuation
	Choices []Valuation // Choices[i] leads from States[i] to States[i+1]
	// In a lasso the steps from States[Loop] to the last state repeat for ever.
	// The two states are equal in every variable that the property depends on.
	Lasso bool
	Loop  int
	// Game, if it is not nil, is played from the last state, and shows the rest of the verdict.
	Game *Solution
	// Equilibrium, if it is not nil, makes the trace the run of one.
	Equilibrium *Equilibrium
}

// A Solution is an engine's answer to the game of one coalition. A strategy can be exponentially larger,
// so it is read from the solution, and validated, only when it is wanted. Its functions take reachable
// states. They keep the engine's memory in use, and those of one check are not safe for concurrent use.
type Solution struct {
	Formula *Formula // a Coalition
	// Holds evaluates Formula, or a state formula inside it.
	Holds func(*Formula, Valuation) bool
	// Rank is the fewest steps in which the side that has to get somewhere is sure to: the coalition
	// for F and U, and its opponents for G and R. It means nothing in a state where that side loses.
	Rank func(Valuation) int
	// Update and Allows stand in for Rank if the path formula is more than one temporal operator. The memory starts
	// at 0, and is updated as a state is left. The winner wins by keeping to the successors that Allows accepts.
	Update func(memory int, state Valuation) int
	Allows func(memory int, state Valuation) func(next Valuation) bool
	// Move, if it is not nil, gives choices among which those of a coalition that wins are a good move.
	Move func(memory int, state Valuation) Valuation
}

// An Equilibrium is what keeps the players on a run.
type Equilibrium struct {
	Formula *Formula // a Nash
	// Punishments says, for each player whose goal fails, how the others keep it so. They have no Formula, Holds or Rank.
	Punishments []*Solution
	// Memoryless says that all strategies, those that deviate too, see only the present state. Only Move is then given.
	Memoryless bool
}
