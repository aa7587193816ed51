package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/dot"
)

// A Composition is the orchestrator generator if one exists, and otherwise the client's shortest winning strategy.
type Composition struct {
	Exists   bool            `json:"composition"`
	Services []string        `json:"services"`
	Depth    *int            `json:"depth,omitempty"`
	Nodes    []Configuration `json:"nodes"`
}

// A Configuration has a state of the target and of each service. Numbers are indices of nodes.
type Configuration struct {
	Target   string                `json:"target"`
	Services []string              `json:"services"`
	Delegate Object[Object[[]int]] `json:"delegate,omitzero"` // by request and service
	NotFinal []string              `json:"not_final,omitempty"`
	Request  string                `json:"request,omitempty"`
	Replies  Object[int]           `json:"replies,omitzero"` // by service
}

func (c *Composition) String() string { return text(c.Lines()) }

func (c *Composition) Size() int { return len(c.Nodes) }

func (c *Composition) states(n Configuration) (states Changes) {
	for k, name := range c.Services {
		states = append(states, Change{Name: name, Value: n.Services[k]})
	}
	return states
}

func (c *Composition) stateOf(service string, n Configuration) string {
	return n.Services[slices.Index(c.Services, service)]
}

func (c *Composition) Lines() (lines []string) {
	if !c.Exists {
		return c.defeatLines()
	}
	for _, n := range c.Nodes {
		var requests []string
		for _, request := range n.Delegate {
			var services []string
			for _, service := range request.Value {
				services = append(services, service.Name)
			}
			requests = append(requests, request.Name+" -> "+strings.Join(services, " or "))
		}
		lines = append(lines, fmt.Sprintf("in %s: %s", strings.TrimSuffix(n.Target+" ("+c.states(n).String()+")", " ()"), cmp.Or(strings.Join(requests, "; "), "the conversation is over")))
	}
	return lines
}

// defeatLines tells each stretch without a fork as one sentence. A node where stretches part or meet has a number.
func (c *Composition) defeatLines() (lines []string) {
	parents := make([]int, len(c.Nodes))
	for _, n := range c.Nodes {
		for _, reply := range n.Replies {
			parents[reply.Value]++
		}
	}
	isJunction := func(id int) bool {
		return len(c.Nodes[id].Replies) > 1 || len(c.Nodes[id].Replies) == 1 && parents[id] != 1
	}
	if !isJunction(0) {
		return []string{c.ending(c.Nodes[0])}
	}
	for id, n := range c.Nodes {
		if !isJunction(id) {
			continue
		}
		for _, reply := range n.Replies {
			var parts []string
			for at := n; ; reply = at.Replies[0] {
				next := c.Nodes[reply.Value]
				parts = append(parts, fmt.Sprintf("%s -> %s goes to %s", at.Request, reply.Name, c.stateOf(reply.Name, next)))
				if at = next; isJunction(reply.Value) {
					parts = append(parts, fmt.Sprintf("as in [%d]", reply.Value))
					break
				} else if len(at.Replies) == 0 {
					parts = append(parts, c.ending(at))
					break
				}
			}
			label := ""
			if id > 0 {
				label = fmt.Sprintf("[%d] ", id)
			}
			lines = append(lines, label+strings.Join(parts, "; then "))
		}
	}
	return lines
}

// ending says why the orchestrator has lost.
func (c *Composition) ending(n Configuration) string {
	if len(n.NotFinal) == 0 {
		return "no service can do " + n.Request
	}
	var left []string
	for _, name := range n.NotFinal {
		left = append(left, name+" in "+c.stateOf(name, n))
	}
	return fmt.Sprintf("the target is final in %s, but not %s", n.Target, strings.Join(left, " or "))
}

func (c *Composition) Graph() *dot.Graph {
	g := &dot.Graph{}
	for id, n := range c.Nodes {
		drawn := dot.Node{Label: append([]string{n.Target}, c.states(n).Lines()...), Initial: id == 0, Marked: !c.Exists && len(n.Replies) == 0}
		if drawn.Marked {
			drawn.Label = slices.Insert(drawn.Label, 0, c.ending(n))
		}
		g.Nodes = append(g.Nodes, drawn)
		for _, request := range n.Delegate {
			for _, service := range request.Value {
				for _, to := range service.Value {
					g.Edges = append(g.Edges, dot.Edge{From: id, To: to, Label: []string{request.Name + " -> " + service.Name}})
				}
			}
		}
		for _, reply := range n.Replies {
			g.Edges = append(g.Edges, dot.Edge{From: id, To: reply.Value, Label: []string{n.Request + " -> " + reply.Name}})
		}
	}
	return g
}
