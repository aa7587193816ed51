package ir

// A Trace is a path of a model, as evidence for a verdict.
type Trace struct {
	States  []Valuation
	Choices []Valuation // Choices[i] leads from States[i] to States[i+1]
	// In a lasso the steps from States[Loop] to the last state repeat for ever.
	// The two states are equal in every variable that the property depends on.
	Lasso bool
	Loop  int
	// Strategies is not nil if a game is played from the last state, or the trace is the run of an equilibrium.
	// Only frontend.Source.Explain can read it.
	Strategies any
}

// Evidence is a trace, with any strategies, in the terms of its source.
// Its JSON form is the "evidence" of modelc check --format json.
type Evidence interface {
	// String tells it whole, as modelc check does.
	String() string
}
