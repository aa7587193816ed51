package frontend

import (
	"errors"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// A narrator tells the evidence of a model that has no programs.
type narrator struct {
	model   *ir.Model
	scope   *semantics.Scope
	watches []story.Watch
	// teller is nil if the language has no terms of its own for choices.
	teller func() story.Teller
}

func (n narrator) explain(property int, trace *ir.Trace) *story.Story {
	told := story.Plain(n.watches, trace)
	if n.teller != nil || solved.EquilibriumOf(trace) != nil || property < 0 && len(n.model.Agents) > 0 {
		told.TellSteps(n.model, trace, n.tell())
	}
	if property >= 0 {
		told.FalseGuards = n.scope.FalseGuards(n.model.Properties[property].Formula, trace)
	}
	return told
}

func (n narrator) tell() story.Teller {
	if n.teller == nil {
		return story.TellByName
	}
	return n.teller()
}

func (n narrator) play(property int, trace *ir.Trace, budget evidence.Budget, meter *limit.Meter) (story.Evidence, error) {
	told := n.explain(property, trace)
	if solved.EquilibriumOf(trace) != nil {
		var err error
		told.Equilibrium, err = n.equilibrium(trace, budget, meter)
		return told, err
	}
	strategy, err := evidence.Unfold(n.model, trace, budget, meter)
	if err != nil {
		return nil, err
	}
	told.Strategy = story.NewStrategy(solved.GameOf(trace).Formula, strategy, n.watches, n.tell())
	return told, nil
}

// equilibrium shares the budget among the losers. A punishment that is beyond its share costs only itself.
func (n narrator) equilibrium(run *ir.Trace, budget evidence.Budget, meter *limit.Meter) (*story.Equilibrium, error) {
	wins := evidence.Wins(n.model, run)
	told := story.NewEquilibrium(solved.EquilibriumOf(run), wins)
	for player, agent := range n.model.Agents {
		if wins[player] {
			continue
		}
		found, err := evidence.Punish(n.model, run, player, budget.Share(len(told.Losers)), meter)
		if err != nil && !errors.Is(err, ErrTooLarge) {
			return nil, err
		}
		told.Punishments = append(told.Punishments, story.NewPunishment(agent, found, n.watches, n.tell()))
	}
	return told, nil
}
