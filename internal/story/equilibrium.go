package story

import (
	"fmt"
	"strings"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// An Equilibrium says who wins on a run, and what keeps each loser on it.
type Equilibrium struct {
	Winners     []string     `json:"winners"`
	Losers      []string     `json:"losers"`
	Memoryless  bool         `json:"memoryless,omitempty"`
	Punishments []Punishment `json:"punishments"`
}

// A Punishment is the other players' machine against one loser, from node 0. Its nodes have the others' move,
// and a successor for each thing that the loser can do.
type Punishment struct {
	Player string `json:"player"`
	Nodes  []Node `json:"nodes"` // nil if they are too many to list
}

// NewEquilibrium tells who wins, and leaves the punishments to be added.
func NewEquilibrium(found *solved.Equilibrium, wins []bool) *Equilibrium {
	e := &Equilibrium{Winners: []string{}, Losers: []string{}, Memoryless: found.Memoryless, Punishments: []Punishment{}}
	for i, agent := range found.Formula.Agents() {
		if wins[i] {
			e.Winners = append(e.Winners, agent.Name)
		} else {
			e.Losers = append(e.Losers, agent.Name)
		}
	}
	return e
}

// NewPunishment takes nil for one that is too large.
func NewPunishment(loser *ir.Agent, found *evidence.Punishment, watches []Watch, tell Teller) Punishment {
	p := Punishment{Player: loser.Name}
	if found != nil {
		p.Nodes = newNodes(&found.Strategy, watches, tell)
		for i := range found.Steps {
			p.Nodes[i].Step = &found.Steps[i]
		}
	}
	return p
}

func (e *Equilibrium) Lines() []string {
	if len(e.Losers) == 0 {
		return []string{"On this run of an equilibrium, every player meets its goal."}
	}
	winners := strings.Join(e.Winners, ", ")
	if winners == "" {
		winners = "none"
	}
	lines := []string{"This is the run of an equilibrium. Winners: " + winners + ". Losers: " + strings.Join(e.Losers, ", ") + "."}
	for _, p := range e.Punishments {
		machine := fmt.Sprintf("a checked machine of %d nodes, which --evidence DIR saves", len(p.Nodes))
		if p.Nodes == nil {
			machine = "a large machine, which only --evidence DIR lists and checks"
		}
		lines = append(lines, fmt.Sprintf("If %s deviates, the others keep its goal false, by %s.", p.Player, machine))
	}
	return lines
}
