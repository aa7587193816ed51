package services

// This file reads the orchestrator generator, or the client's strategy, from the solved game. It takes the
// solution only as advice: each node is checked against the problem itself, with no use of the game's rules.

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// A configuration has a state of the target, and then one of each service.
type configuration []int

func (c configuration) key() string {
	key := make([]byte, 0, len(c))
	for _, state := range c {
		key = binary.AppendUvarint(key, uint64(state))
	}
	return string(key)
}

// never is the rank of a configuration from which the client cannot win.
const never = math.MaxInt

type explainer struct {
	*Lean
	solution *solved.Game
	start    ir.Valuation
	budget   evidence.Budget
	meter    *limit.Meter

	found []configuration
	ids   map[string]int
	ranks map[string]int
}

// Explain stops with limit.Stop, also at the budget. An error means that the solution is wrong.
func (g *Lean) Explain(trace *ir.Trace, budget evidence.Budget, meter *limit.Meter) (story.Evidence, error) {
	x := &explainer{Lean: g, solution: solved.GameOf(trace), start: trace.States[0], budget: budget, meter: meter, ids: map[string]int{}, ranks: map[string]int{}}
	told := &story.Composition{Exists: x.solution.Holds(x.solution.Formula, x.start), Services: namesOf(g.services)}
	expand := x.delegate
	if x.id(make(configuration, len(g.states))); !told.Exists {
		expand, told.Depth = x.defeat, new(x.rank(x.found[0]))
	}
	for i := 0; i < len(x.found); i++ {
		c := x.found[i]
		n := story.Configuration{Target: g.target.states.list[c[0]], Services: []string{}}
		for k, s := range g.services {
			n.Services = append(n.Services, s.states.list[c[k+1]])
		}
		if err := expand(c, &n); err != nil {
			return nil, fmt.Errorf("node %d: %w", i, err)
		}
		told.Nodes = append(told.Nodes, n)
	}
	return told, nil
}

func (x *explainer) id(c configuration) int {
	key := c.key()
	if id, known := x.ids[key]; known {
		return id
	}
	if x.budget.Nodes > 0 && len(x.found) == x.budget.Nodes {
		limit.Stop(evidence.ErrTooLarge)
	}
	x.ids[key], x.found = len(x.found), append(x.found, c)
	return len(x.found) - 1
}

// rank asks the solution for the fewest requests with which the client is sure to win.
func (x *explainer) rank(c configuration) int {
	x.meter.Tick()
	if len(x.notFinal(c)) > 0 {
		return 0
	}
	key := c.key()
	least, known := x.ranks[key]
	if known {
		return least
	}
	state := slices.Clone(x.start)
	for i, v := range x.states {
		state[v.Index()] = num.Of(int64(c[i]))
	}
	least = never
	for _, request := range x.target.offers[c[0]] {
		if state[x.request.Index()] = num.Of(int64(request)); !x.solution.Holds(x.solution.Formula, state) {
			least = min(least, x.solution.Rank(state))
		}
	}
	x.ranks[key] = least
	return least
}

// notFinal returns the services that are not final while the target is.
func (x *explainer) notFinal(c configuration) (names []string) {
	for k, s := range x.services {
		if x.target.final[c[0]] && !s.final[c[k+1]] {
			names = append(names, s.name)
		}
	}
	return names
}

// outcomes returns what can follow if the kth service is given a request.
func (x *explainer) outcomes(c configuration, request, k int) (all []configuration) {
	for _, to := range x.services[k].moves[c[k+1]][request] {
		next := slices.Clone(c)
		next[0], next[k+1] = x.target.moves[c[0]][request][0], to
		all = append(all, next)
	}
	return all
}

func (x *explainer) delegate(c configuration, n *story.Configuration) error {
	if len(x.notFinal(c)) > 0 {
		return errors.New("a service is not final")
	}
	n.Delegate = story.Object[story.Object[[]int]]{}
	for _, request := range x.target.offers[c[0]] {
		var safe story.Object[[]int]
		for k, s := range x.services {
			outcomes := x.outcomes(c, request, k)
			if len(outcomes) == 0 || slices.ContainsFunc(outcomes, func(next configuration) bool { return x.rank(next) != never }) {
				continue
			}
			var ids []int
			for _, next := range outcomes {
				ids = append(ids, x.id(next))
			}
			safe = safe.With(s.name, ids)
		}
		if len(safe) == 0 {
			return fmt.Errorf("no service can be given %s", x.actions.list[request])
		}
		n.Delegate = n.Delegate.With(x.actions.list[request], safe)
	}
	return nil
}

func (x *explainer) defeat(c configuration, n *story.Configuration) error {
	if n.NotFinal = x.notFinal(c); len(n.NotFinal) > 0 {
		return nil
	}
	rank := x.rank(c)
	for _, request := range x.target.offers[c[0]] {
		worst := make([]configuration, len(x.services)) // nil for a service that is not able
		for k := range x.services {
			if outcomes := x.outcomes(c, request, k); len(outcomes) > 0 {
				worst[k] = slices.MinFunc(outcomes, func(a, b configuration) int { return cmp.Compare(x.rank(a), x.rank(b)) })
			}
		}
		if slices.ContainsFunc(worst, func(next configuration) bool { return next != nil && x.rank(next) >= rank }) {
			continue
		}
		n.Request, n.Replies = x.actions.list[request], story.Object[int]{}
		for k, next := range worst {
			if next != nil {
				n.Replies = n.Replies.With(x.services[k].name, x.id(next))
			}
		}
		return nil
	}
	return errors.New("no request defeats the orchestrator")
}
