package evidence

import (
	"errors"
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// A Punishment is all that can happen if one player deviates from an equilibrium, and the others keep to their strategies.
// Its first nodes follow the run, for as many rounds as the memory takes to repeat.
type Punishment struct {
	Strategy
	// Steps gives, for each of those nodes, its place in the run.
	Steps []int
}

// Wins says for each player whether the run of an equilibrium meets its goal.
func Wins(m *ir.Model, run *ir.Trace) (wins []bool) {
	j := newJudge(ir.NewEvaluator(m), run)
	for _, goal := range solved.EquilibriumOf(run).Formula.Args()[1:] {
		wins = append(wins, j.satisfies(goal))
	}
	return wins
}

// Punish lists the punishment of the nth player, and checks that no deviation meets its goal.
// An error that is no limit, such as ErrTooLarge, means that the run is no equilibrium's.
func Punish(m *ir.Model, run *ir.Trace, player int, budget Budget, meter *limit.Meter) (_ *Punishment, err error) {
	defer limit.Catch(&err)
	e := solved.EquilibriumOf(run)
	agent, goal := e.Formula.Agents()[player], e.Formula.Args()[1+player]
	u := newUnfolder(m, logic.Others(m, agent), e.Punishments[player], budget, meter)
	u.Wins = true
	steps, onwards := u.follow(run, e.Memoryless)
	for id, step := range steps {
		own, _ := u.ownPart(run.Choices[step])
		move := Move{Own: own, To: []int{onwards[id]}}
		// A deviation that changes no state changes no goal, so the others may as well overlook it.
		seen := map[string]bool{Key(run.States[step+1]): true}
		for next := range u.outcomes(run.States[step], own) {
			if key := Key(next); !seen[key] {
				seen[key], move.To = true, append(move.To, u.node(next, u.memoryAfter(u.Nodes[id])))
			}
		}
		u.Nodes[id].Moves = []Move{move}
	}
	err = u.expandFrom(len(steps))
	switch {
	case err != nil:
	case e.Memoryless && len(u.ids) < len(u.Nodes):
		err = errors.New("the run needs memory")
	case e.Memoryless && u.someSimplePlay(goal, []int{0}), !e.Memoryless && u.somePlay(goal):
		err = errors.New("it can meet its goal")
	}
	if err != nil {
		return nil, fmt.Errorf("if %s deviates: %w", agent.Name, err)
	}
	return &Punishment{u.Strategy, steps}, nil
}

// follow makes the nodes of a run. It returns the step of each, and the node that comes next.
// With no memory, a deviation that gets back to a state of the run gets back to the run.
func (u *unfolder) follow(run *ir.Trace, isMemoryless bool) (steps, onwards []int) {
	ids := map[[2]int]int{}
	for step, memory := 0, 0; ; {
		id := u.newNode(run.States[step], memory)
		if ids[[2]int{step, memory}], steps = id, append(steps, step); isMemoryless {
			u.ids[nodeKey(run.States[step], 0)] = id
		}
		if step, memory = step+1, u.memoryAfter(u.Nodes[id]); step == len(run.Choices) {
			step = run.Loop
		}
		if again, isKnown := ids[[2]int{step, memory}]; isKnown {
			return steps, append(onwards, again)
		}
		onwards = append(onwards, id+1)
	}
}

// someSimplePlay reports whether a path goes on to satisfy a formula, while it leaves each node in just one way.
func (u *unfolder) someSimplePlay(goal *ir.Formula, path []int) bool {
	u.spend()
	return slices.ContainsFunc(u.Nodes[path[len(path)-1]].Moves[0].To, func(to int) bool {
		play := &ir.Trace{Lasso: true, Loop: slices.Index(path, to)}
		if play.Loop < 0 {
			return u.someSimplePlay(goal, append(path, to))
		}
		for _, id := range append(path, to) {
			play.States = append(play.States, u.Nodes[id].State)
		}
		return newJudge(u.ev, play).satisfies(goal)
	})
}
