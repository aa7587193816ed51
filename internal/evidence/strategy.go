package evidence

// This file reads a strategy from a solution. It takes the solution only as advice: each node is checked
// with the evaluator, so a strategy that it returns is a proof. Only the truth of an operand that has
// temporal operators of its own is taken on trust.

import (
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// ErrTooLarge is the cause of stopping at a Budget.
var ErrTooLarge = errors.New("too large to list")

// A Budget bounds a strategy. The zero value is no bound.
type Budget struct{ Nodes, Steps int }

// A Strategy is how one side wins from its first node. If the coalition wins, each node has the one move to make,
// with all its outcomes. If it loses, each node has all its moves, each with the reply that defeats it.
type Strategy struct {
	Wins  bool // the coalition
	Nodes []Node
}

type Node struct {
	State ir.Valuation
	Rank  int  // of a side that has to get somewhere; otherwise -1
	Over  bool // the formula is settled here
	Moves []Move
}

type Move struct {
	Own, Reply []Choice
	To         []int
}

type Choice = choose.Choice

type unfolder struct {
	*ir.Solution
	Strategy
	budget         Budget
	steps          int
	meter          *limit.Meter
	model          *ir.Model
	ev             *ir.Evaluator
	moves, replies *choose.Search
	path           *ir.Formula
	isRanked       bool
	own            []*ir.Var  // the choices of the coalition
	constraints    []*ir.Expr // of its members
	ids            map[string]int
}

// Unfold returns the strategy of whoever wins the game at the end of a trace of m.
// It stops with limit.Stop, also at the budget. An error means that the solution is wrong.
func Unfold(m *ir.Model, trace *ir.Trace, budget Budget, meter *limit.Meter) (*Strategy, error) {
	start := trace.States[len(trace.States)-1]
	u := &unfolder{
		Solution: trace.Game, budget: budget, meter: meter, model: m, ev: ir.NewEvaluator(m), path: trace.Game.Formula.Args()[0],
		ids: map[string]int{},
	}
	u.moves, u.replies = choose.NewSearch(m, u.spend), choose.NewSearch(m, u.spend)
	u.own = slices.DeleteFunc(slices.Clone(m.Choices), func(v *ir.Var) bool { return !slices.Contains(u.Formula.Agents(), v.Owner) })
	for _, agent := range u.Formula.Agents() {
		u.constraints = append(u.constraints, agent.Legal)
	}
	op := u.path.Op()
	u.Wins = u.Holds(u.Formula, start)
	u.isRanked = op != ir.Next && u.Wins == (op == ir.Eventually || op == ir.Until)
	if u.node(start); op == ir.Next {
		clear(u.ids) // the start is another node when it comes again
	}
	for i := 0; i < len(u.Nodes); i++ {
		if err := u.expand(i); err != nil {
			return nil, fmt.Errorf("node %d: %w", i, err)
		}
	}
	return &u.Strategy, nil
}

func (u *unfolder) node(state ir.Valuation) int {
	key := Key(state)
	if id, known := u.ids[key]; known {
		return id
	}
	if u.budget.Nodes > 0 && len(u.Nodes) == u.budget.Nodes {
		limit.Stop(ErrTooLarge)
	}
	u.meter.Charge(200 + 100*len(state))
	n := Node{State: slices.Clone(state), Rank: -1}
	if u.isRanked {
		n.Rank = u.Rank(state)
	}
	u.ids[key], u.Nodes = len(u.Nodes), append(u.Nodes, n)
	return len(u.Nodes) - 1
}

// Key returns a text that only equal valuations share.
func Key(state ir.Valuation) string {
	key := make([]byte, 0, 2*len(state))
	for _, value := range state {
		key = binary.AppendUvarint(key, value.LowBits())
	}
	return string(key)
}

func (u *unfolder) holds(f *ir.Formula, state ir.Valuation) bool {
	switch op, args := f.Op(), f.Args(); op {
	case ir.Atom:
		u.ev.Enter(state, nil)
		return u.ev.Holds(f.Condition())
	case ir.Not:
		return !u.holds(args[0], state)
	case ir.And:
		return u.holds(args[0], state) && u.holds(args[1], state)
	case ir.Or, ir.Implies:
		return u.holds(args[0], state) == (op == ir.Or) || u.holds(args[1], state)
	case ir.Iff:
		return u.holds(args[0], state) == u.holds(args[1], state)
	}
	return u.Holds(f, state)
}

// outcome reports whether the formula is settled in a node, and if so, whether it is true.
func (u *unfolder) outcome(id int) (over, isTrue bool) {
	args, state := u.path.Args(), u.Nodes[id].State
	first, last := u.holds(args[0], state), u.holds(args[len(args)-1], state)
	switch u.path.Op() {
	case ir.Next:
		return id > 0, last
	case ir.Eventually:
		return last, true
	case ir.Always:
		return !last, false
	case ir.Until:
		return last || !first, last
	}
	return !last || first, last
}

// cost says how good a successor is for the winner: the less the better.
func (u *unfolder) cost(from Node, next ir.Valuation) (cost int, isGood bool) {
	if u.path.Op() == ir.Next {
		return 0, u.holds(u.path.Args()[0], next) == u.Wins
	}
	if u.Holds(u.Formula, next) != u.Wins {
		return 0, false
	}
	if !u.isRanked {
		return 0, true
	}
	rank := u.Rank(next)
	return rank, rank >= 0 && rank < from.Rank
}

func (u *unfolder) expand(id int) error {
	if over, isTrue := u.outcome(id); over {
		if u.Nodes[id].Over = true; isTrue != u.Wins {
			return errors.New("the formula is settled for the other side")
		}
		return nil
	}
	var moves []Move
	for own := range u.legalMoves(u.Nodes[id].State) {
		if u.Wins {
			if move, wins := u.tryMove(u.Nodes[id], own); wins {
				u.Nodes[id].Moves = []Move{move}
				return nil
			}
			continue
		}
		move, isPlayable := u.defeat(u.Nodes[id], own)
		if isPlayable && move.To == nil {
			return errors.New("a move of the coalition has no reply")
		}
		if isPlayable {
			moves = append(moves, move)
		}
	}
	if u.Nodes[id].Moves = moves; u.Wins {
		return errors.New("no move of the coalition wins")
	}
	return nil
}

func (u *unfolder) spend() {
	if u.steps += 1 + len(u.model.Vars)/4; u.budget.Steps > 0 && u.steps > u.budget.Steps {
		limit.Stop(ErrTooLarge)
	}
	u.meter.Tick()
}

// legalMoves yields the values of the coalition's choices that its members' constraints allow.
func (u *unfolder) legalMoves(state ir.Valuation) iter.Seq[[]Choice] {
	return func(yield func([]Choice) bool) {
		u.moves.Each(state, nil, u.constraints, func() bool { return yield(valuesOf(u.own, u.moves)) })
	}
}

func valuesOf(vars []*ir.Var, search *choose.Search) []Choice {
	choices := make([]Choice, len(vars))
	for i, v := range vars {
		choices[i] = Choice{Var: v, Value: search.Choice(v)}
	}
	return choices
}

// outcomes yields each successor of a move, which it reuses. Meanwhile u.replies stands at the others' choices.
func (u *unfolder) outcomes(state ir.Valuation, own []Choice) iter.Seq[ir.Valuation] {
	return func(yield func(ir.Valuation) bool) { u.replies.Steps(state, own, yield) }
}

// tryMove reports whether a move has outcomes, and only good ones.
func (u *unfolder) tryMove(from Node, own []Choice) (Move, bool) {
	var successors []ir.Valuation
	seen := map[string]bool{}
	for next := range u.outcomes(from.State, own) {
		if key := Key(next); !seen[key] {
			if _, isGood := u.cost(from, next); !isGood {
				return Move{}, false
			}
			seen[key], successors = true, append(successors, slices.Clone(next))
		}
	}
	move := Move{Own: own}
	for _, next := range successors {
		move.To = append(move.To, u.node(next))
	}
	return move, len(successors) > 0
}

// defeat finds the best reply to a move, if it has a good one. A move with no outcome is not playable.
func (u *unfolder) defeat(from Node, own []Choice) (move Move, isPlayable bool) {
	var best ir.Valuation
	least := math.MaxInt
	for next := range u.outcomes(from.State, own) {
		isPlayable = true
		if cost, isGood := u.cost(from, next); isGood && cost < least {
			if least, best, move.Reply = cost, slices.Clone(next), valuesOf(u.replies.Asked, u.replies); cost == 0 {
				break
			}
		}
	}
	if move.Own = own; least < math.MaxInt {
		u.meter.Charge(100 + 32*(len(own)+len(move.Reply)))
		move.To = []int{u.node(best)}
	}
	return move, isPlayable
}
