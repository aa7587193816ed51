package replay

import (
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// PlayOut continues a trace that ends in a game by one play of the winner's strategy, until that is settled or repeats.
// If the strategy is too large to list, the run ends where the game begins.
func PlayOut(m *ir.Model, trace *ir.Trace, meter *limit.Meter) (run *ir.Trace) {
	if solved.GameOf(trace) == nil {
		return trace
	}
	run = &ir.Trace{States: slices.Clone(trace.States), Choices: slices.Clone(trace.Choices)}
	defer limit.Catch(new(error))
	strategy, err := evidence.Unfold(m, trace, evidence.Budget{Nodes: 10_000, Steps: 500_000}, meter)
	if err != nil {
		return run
	}
	search, times := choose.NewSearch(m, meter.Tick), map[int]int{}
	for at := 0; ; {
		if run.Loop, run.Lasso = times[at]; run.Lasso || len(strategy.Nodes[at].Moves) == 0 {
			return run
		}
		times[at] = len(run.Choices)
		// Standing still is mostly the first move, and shows least.
		moves := strategy.Nodes[at].Moves
		move := moves[len(moves)-1]
		if len(move.To) == 0 {
			return run
		}
		at = slices.Max(move.To)
		choices := choicesBetween(m, search, walk.Last(run), strategy.Nodes[at].State, slices.Concat(move.Own, move.Reply))
		if choices == nil {
			return run
		}
		run.States, run.Choices = append(run.States, strategy.Nodes[at].State), append(run.Choices, choices)
	}
}

// choicesBetween completes some choices to a step between two states, or returns nil.
func choicesBetween(m *ir.Model, search *choose.Search, from, to ir.Valuation, fixed []choose.Choice) (choices ir.Valuation) {
	search.Steps(from, fixed, func(next ir.Valuation) bool {
		if !walk.Same(next, to) {
			return true
		}
		choices = make(ir.Valuation, len(m.Choices))
		for i, v := range m.Choices {
			choices[i] = search.Choice(v)
		}
		return false
	})
	return choices
}
