package story

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/modelc/modelc/internal/dot"
)

// Graph draws the steps as a line of states, each with what changed, and then any strategies.
func (s *Story) Graph() *dot.Graph {
	g := &dot.Graph{}
	for i, step := range s.Steps {
		g.Nodes = append(g.Nodes, dot.Node{Label: step.Changed.Lines(), Initial: i == 0})
		if i > 0 {
			g.Edges = append(g.Edges, dot.Edge{From: i - 1, To: i, Label: step.label()})
		}
	}
	last := len(s.Steps) - 1
	if s.Loop != nil {
		g.Edges = append(g.Edges, dot.Edge{From: last, To: *s.Loop, Label: []string{"as in this state"}, Dashed: true})
	}
	if s.Strategy != nil {
		g.Nodes = g.Nodes[:last] // the strategy's first node is the last state
		draw(g, s.Strategy.Nodes, last == 0, nil)
	}
	if s.Equilibrium != nil {
		for _, p := range s.Equilibrium.Punishments {
			draw(g, p.Nodes, true, []string{"against " + p.Player})
		}
	}
	return g
}

// draw adds a strategy's nodes, with a title on the first.
func draw(g *dot.Graph, nodes []Node, isInitial bool, title []string) {
	first := len(g.Nodes)
	for i, n := range nodes {
		label := append(title, n.State.Lines()...)
		if n.Memory != nil {
			label = append(label, fmt.Sprint("memory ", *n.Memory))
		}
		g.Nodes, title = append(g.Nodes, dot.Node{Label: label, Initial: isInitial && i == 0, Marked: n.Over || n.Step != nil}), nil
		for _, move := range n.Moves {
			for _, to := range move.To {
				g.Edges = append(g.Edges, dot.Edge{From: first + i, To: first + to, Label: move.Words()})
			}
		}
	}
}

func (step Step) label() (lines []string) {
	if step.Call != "" {
		lines = append(lines, strings.TrimSpace(step.Call+"("+strings.Join(step.Args, ", ")+") "+step.Outcome))
	} else if step.Line > 0 {
		lines = append(lines, fmt.Sprintf("line %d: %s", step.Line, step.Source))
	}
	lines = append(lines, step.Words()...)
	if remark := cmp.Or(step.Error, step.Note); remark != "" {
		lines = append(lines, remark)
	}
	return lines
}
