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
	"strconv"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/internal/tableau"
	"github.com/modelc/modelc/ir"
)

// ErrTooLarge is the cause of stopping at a Budget.
var ErrTooLarge = errors.New("too large to list")

// A Budget bounds a strategy. The zero value is no bound.
type Budget struct{ Nodes, Steps int }

// Share returns the budget of one among several, and leaves a share for the trace that they belong to.
func (b Budget) Share(among int) Budget {
	return Budget{(b.Nodes + among) / (among + 1), (b.Steps + among - 1) / among}
}

// A Strategy is how one side wins from its first node. If the coalition wins, each node has the one move to make,
// with all its outcomes. If it loses, each node has all its moves, each with the reply that defeats it.
type Strategy struct {
	Wins  bool // the coalition
	Nodes []Node
	// HasMemory says that nodes with the same state may differ in their memory.
	HasMemory bool
}

type Node struct {
	State  ir.Valuation
	Memory int
	Rank   int  // of a side that has to get somewhere; otherwise -1
	Over   bool // the formula is settled here
	Moves  []Move
}

type Move struct {
	Own, Reply []Choice
	To         []int
}

type Choice = choose.Choice

type unfolder struct {
	*solved.Game
	Strategy
	budget         Budget
	steps          int
	meter          *limit.Meter
	model          *ir.Model
	ev             *ir.Evaluator
	moves, replies *choose.Search
	operator       *ir.Formula // the one temporal operator that is played for; nil if there is more to it
	isRanked       bool
	own            []*ir.Var  // the choices of the coalition
	constraints    []*ir.Expr // of its members
	ids            map[string]int
}

func newUnfolder(m *ir.Model, coalition []*ir.Agent, solution *solved.Game, budget Budget, meter *limit.Meter) *unfolder {
	u := &unfolder{Game: solution, budget: budget, meter: meter, model: m, ev: ir.NewEvaluator(m), ids: map[string]int{}}
	u.moves, u.replies, u.HasMemory = choose.NewSearch(m, u.spend), choose.NewSearch(m, u.spend), solution.Update != nil
	u.own = slices.DeleteFunc(slices.Clone(m.Choices), func(v *ir.Var) bool { return !slices.Contains(coalition, v.Owner) })
	for _, agent := range coalition {
		u.constraints = append(u.constraints, agent.Legal)
	}
	return u
}

// Unfold returns the strategy of whoever wins the game at the end of a trace of m.
// It stops with limit.Stop, also at the budget. An error means that the solution is wrong.
func Unfold(m *ir.Model, trace *ir.Trace, budget Budget, meter *limit.Meter) (*Strategy, error) {
	start, path := trace.States[len(trace.States)-1], solved.GameOf(trace).Formula.Args()[0]
	u := newUnfolder(m, solved.GameOf(trace).Formula.Agents(), solved.GameOf(trace), budget, meter)
	if u.Wins = u.Holds(u.Formula, start); logic.IsSimple(path) {
		op := path.Op()
		u.operator, u.isRanked = path, op != ir.Next && u.Wins == (op == ir.Eventually || op == ir.Until)
	}
	if u.node(start, 0); u.operator != nil && path.Op() == ir.Next {
		clear(u.ids) // the start is another node when it comes again
	}
	if err := u.expandFrom(0); err != nil {
		return nil, err
	}
	if u.Wins {
		path = ir.NewFormula(ir.Not, path)
	}
	if u.operator == nil && u.somePlay(path) {
		return nil, errors.New("the strategy allows a play that loses")
	}
	return &u.Strategy, nil
}

func (u *unfolder) expandFrom(first int) error {
	for i := first; i < len(u.Nodes); i++ {
		if err := u.expand(i); err != nil {
			return fmt.Errorf("node %d: %w", i, err)
		}
	}
	return nil
}

// somePlay reports whether an infinite play from the first node satisfies a formula.
// It uses a tableau, which has nothing in common with the automata that strategies are found with.
func (u *unfolder) somePlay(path *ir.Formula) bool {
	predecessors := make([][]tableau.State, len(u.Nodes))
	for from, n := range u.Nodes {
		for _, move := range n.Moves {
			for _, to := range move.To {
				predecessors[to] = append(predecessors[to], tableau.State(from))
			}
		}
	}
	label := func(f *ir.Formula) (holds []bool) {
		for _, n := range u.Nodes {
			holds = append(holds, u.holds(f, n.State))
		}
		return holds
	}
	return tableau.New(tableau.Graph{Predecessors: predecessors, Label: label, Meter: u.meter, Spend: u.spendSteps}, path).Exists()[0]
}

func nodeKey(state ir.Valuation, memory int) string { return Key(state) + strconv.Itoa(memory) }

func (u *unfolder) node(state ir.Valuation, memory int) int {
	key := nodeKey(state, memory)
	if _, known := u.ids[key]; !known {
		u.ids[key] = u.newNode(state, memory)
	}
	return u.ids[key]
}

func (u *unfolder) newNode(state ir.Valuation, memory int) int {
	if u.budget.Nodes > 0 && len(u.Nodes) == u.budget.Nodes {
		limit.Stop(ErrTooLarge)
	}
	u.meter.Charge(200 + 100*len(state))
	n := Node{State: slices.Clone(state), Memory: memory, Rank: -1}
	if u.isRanked {
		n.Rank = u.Rank(state)
	}
	u.Nodes = append(u.Nodes, n)
	return len(u.Nodes) - 1
}

func (u *unfolder) memoryAfter(n Node) int {
	if !u.HasMemory {
		return 0
	}
	return u.Update(n.Memory, n.State)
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
	if u.operator == nil {
		return false, false
	}
	args, state := u.operator.Args(), u.Nodes[id].State
	first, last := u.holds(args[0], state), u.holds(args[len(args)-1], state)
	switch u.operator.Op() {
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

// A rating says how good a successor is for the winner: the less the better.
type rating func(next ir.Valuation) (cost int, isGood bool)

func (u *unfolder) ratingAt(from Node) rating {
	var allows func(ir.Valuation) bool
	if u.HasMemory {
		allows = u.Allows(from.Memory, from.State)
	}
	return func(next ir.Valuation) (int, bool) {
		switch {
		case u.operator == nil:
			return 0, allows == nil || allows(next)
		case u.operator.Op() == ir.Next:
			return 0, u.holds(u.operator.Args()[0], next) == u.Wins
		case u.Holds(u.Formula, next) != u.Wins:
			return 0, false
		case !u.isRanked:
			return 0, true
		}
		rank := u.Rank(next)
		return rank, rank >= 0 && rank < from.Rank
	}
}

func (u *unfolder) expand(id int) error {
	if over, isTrue := u.outcome(id); over {
		if u.Nodes[id].Over = true; isTrue != u.Wins {
			return errors.New("the formula is settled for the other side")
		}
		return nil
	}
	var moves []Move
	rate := u.ratingAt(u.Nodes[id])
	for own := range u.candidates(u.Nodes[id]) {
		if u.Wins {
			if move, wins := u.tryMove(u.Nodes[id], own, rate); wins {
				u.Nodes[id].Moves = []Move{move}
				return nil
			}
			continue
		}
		move, isPlayable := u.defeat(u.Nodes[id], own, rate)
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

func (u *unfolder) spend() { u.spendSteps(1 + len(u.model.Vars)/4) }

func (u *unfolder) spendSteps(steps int) {
	if u.steps += steps; u.budget.Steps > 0 && u.steps > u.budget.Steps {
		limit.Stop(ErrTooLarge)
	}
	u.meter.Tick()
}

// candidates yields the values of the coalition's choices that its members' constraints allow.
// Where they are many, or nothing else says which is good, it yields the solution's own.
func (u *unfolder) candidates(n Node) iter.Seq[[]Choice] {
	const mostToTry, stepsPerAdvice = 256, 100
	return func(yield func([]Choice) bool) {
		if !u.Wins || u.Move == nil || (u.operator != nil || u.HasMemory) && !choose.Exceeds(u.own, mostToTry) {
			u.moves.Each(n.State, nil, u.constraints, func() bool { return yield(valuesOf(u.own, u.moves)) })
			return
		}
		u.spendSteps(stepsPerAdvice)
		if own, isInType := u.ownPart(u.Move(n.Memory, n.State)); isInType {
			yield(own)
		}
	}
}

// ownPart returns the coalition's part of a joint move.
func (u *unfolder) ownPart(choices ir.Valuation) (own []Choice, isInType bool) {
	for _, v := range u.own {
		if choices == nil || !v.Type.Values().Has(choices[v.Index()]) {
			return nil, false
		}
		own = append(own, Choice{Var: v, Value: choices[v.Index()]})
	}
	return own, true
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
func (u *unfolder) tryMove(from Node, own []Choice, rate rating) (Move, bool) {
	var successors []ir.Valuation
	seen := map[string]bool{}
	for next := range u.outcomes(from.State, own) {
		if key := Key(next); !seen[key] {
			if _, isGood := rate(next); !isGood {
				return Move{}, false
			}
			seen[key], successors = true, append(successors, slices.Clone(next))
		}
	}
	move := Move{Own: own}
	for _, next := range successors {
		move.To = append(move.To, u.node(next, u.memoryAfter(from)))
	}
	return move, len(successors) > 0
}

// defeat finds the best reply to a move, if it has a good one. A move with no outcome is not playable.
func (u *unfolder) defeat(from Node, own []Choice, rate rating) (move Move, isPlayable bool) {
	var best ir.Valuation
	least := math.MaxInt
	for next := range u.outcomes(from.State, own) {
		isPlayable = true
		if cost, isGood := rate(next); isGood && cost < least {
			if least, best, move.Reply = cost, slices.Clone(next), valuesOf(u.replies.Asked, u.replies); cost == 0 {
				break
			}
		}
	}
	if move.Own = own; least < math.MaxInt {
		u.meter.Charge(100 + 32*(len(own)+len(move.Reply)))
		move.To = []int{u.node(best, u.memoryAfter(from))}
	}
	return move, isPlayable
}
