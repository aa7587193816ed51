package story

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/ir"
)

// A Strategy is how a coalition wins, or how each of its moves is defeated, from node 0.
type Strategy struct {
	Coalition []string `json:"coalition"`
	Wins      bool     `json:"wins"`
	Nodes     []Node   `json:"nodes"`
}

type Node struct {
	State Changes `json:"state"`
	// Memory tells apart nodes with the same state, if the strategy needs to.
	Memory *int `json:"memory,omitempty"`
	// Step is the place of a punishment's node on the equilibrium's run, if nobody has left that.
	Step *int `json:"step,omitempty"`
	// Rank falls with each move, if the winner has to get somewhere.
	Rank  *int   `json:"rank,omitempty"`
	Over  bool   `json:"over,omitempty"` // the formula is settled here
	Moves []Move `json:"moves"`
}

// A Move of the coalition has all its outcomes if it wins, and otherwise the reply that defeats it.
type Move struct {
	Play
	To []int `json:"to"`
}

// NewStrategy tells the strategy for a coalition's formula.
func NewStrategy(coalition *ir.Formula, found *evidence.Strategy, watches []Watch, tell Teller) *Strategy {
	s := &Strategy{Coalition: []string{}, Wins: found.Wins, Nodes: newNodes(found, watches, tell)}
	for _, agent := range coalition.Agents() {
		s.Coalition = append(s.Coalition, agent.Name)
	}
	return s
}

func newNodes(found *evidence.Strategy, watches []Watch, tell Teller) (nodes []Node) {
	for _, n := range found.Nodes {
		told := Node{State: Diff(watches, nil, n.State), Over: n.Over, Moves: []Move{}}
		if n.Rank >= 0 {
			told.Rank = &n.Rank
		}
		if found.HasMemory {
			told.Memory = &n.Memory
		}
		for _, move := range n.Moves {
			told.Moves = append(told.Moves, Move{tell(n.State, move.Own, move.Reply), move.To})
		}
		nodes = append(nodes, told)
	}
	return nodes
}

// Lines tells the strategy in words. A node after the first shows what differs from that.
func (s *Strategy) Lines() []string {
	who := "<<" + strings.Join(s.Coalition, ", ") + ">>"
	lines := []string{who + " loses, since each of its moves has a reply:"}
	if s.Wins {
		lines[0] = who + " wins with this strategy:"
	}
	for i, n := range s.Nodes {
		state := n.State.String()
		if i > 0 {
			differing := slices.DeleteFunc(slices.Clone(n.State), func(c Change) bool { return slices.Contains(s.Nodes[0].State, c) })
			if state = "as 0"; len(differing) > 0 {
				state += ", but " + differing.String()
			}
		}
		if n.Memory != nil {
			state += fmt.Sprintf("; memory %d", *n.Memory)
		}
		lines = append(lines, fmt.Sprintf("[%d] %s", i, state))
		switch {
		case n.Over:
			lines = append(lines, fmt.Sprintf("    here the goal is %s", map[bool]string{true: "met", false: "lost"}[s.Wins]))
		case len(n.Moves) == 0:
			lines = append(lines, "    no move is possible")
		}
		for _, move := range n.Moves {
			var targets []string
			for _, to := range move.To {
				targets = append(targets, strconv.Itoa(to))
			}
			lines = append(lines, "    "+strings.Join(append(move.Words(), "-> "+strings.Join(targets, ", ")), "  "))
		}
	}
	return lines
}
