package story

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/ir"
)

// A Play is what is chosen in one step of a game.
type Play struct {
	Move  Changes `json:"move,omitempty"`  // of a coalition, or in a trace of everyone
	Reply Changes `json:"reply,omitempty"` // of its opponents
	// Pays gives what each agent's call cost. While others have yet to choose, Offers gives what it would cost at once.
	Pays   Changes `json:"pays,omitempty"`
	Offers Changes `json:"offers,omitempty"`
	// Reverted lists the agents whose calls were undone, and Order who ran first, if nature had a say.
	Reverted []string `json:"reverted,omitempty"`
	Order    []string `json:"order,omitempty"`
}

// A Teller puts the choices that are made in a state into a language's terms.
type Teller func(state ir.Valuation, own, reply []evidence.Choice) Play

// TellByName is the Teller of a language that has no terms of its own.
func TellByName(_ ir.Valuation, own, reply []evidence.Choice) Play {
	return Play{Move: Choices(own), Reply: Choices(reply)}
}

// Choices tells choices by their names.
func Choices(choices []evidence.Choice) (told Changes) {
	for _, c := range choices {
		told = append(told, Change{strings.TrimPrefix(c.Var.FullName(), "$"), c.Var.Type.Format(c.Value)})
	}
	return told
}

// Words tells the play in a few phrases.
func (p Play) Words() (parts []string) {
	if len(p.Move) > 0 {
		parts = append(parts, "move: "+p.calls(p.Move))
	}
	if len(p.Reply) > 0 {
		parts = append(parts, "reply: "+p.calls(p.Reply))
	}
	if len(p.Order) > 0 {
		parts = append(parts, "order: "+strings.Join(p.Order, ", "))
	}
	return parts
}

// calls tells choices that are agents' calls, such as alice.bid(3), without the idle ones, and others as they are.
func (p Play) calls(choices Changes) string {
	var texts []string
	for _, c := range choices {
		if !strings.HasPrefix(c.Value, c.Name+".") {
			return choices.String()
		}
		if c.Value != c.Name+".idle" {
			texts = append(texts, c.Value+p.outcome(c.Name))
		}
	}
	if len(texts) == 0 {
		return "idle"
	}
	return strings.Join(texts, ", ")
}

func (p Play) outcome(agent string) string {
	isOwn := func(c Change) bool { return c.Name == agent }
	if i := slices.IndexFunc(p.Pays, isOwn); i >= 0 {
		return " paying " + p.Pays[i].Value
	}
	if i := slices.IndexFunc(p.Offers, isOwn); i >= 0 {
		return " offering " + p.Offers[i].Value
	}
	if slices.Contains(p.Reverted, agent) {
		return " (reverts)"
	}
	return ""
}

// TellSteps adds to a plain story of a trace what was chosen in each step.
func (s *Story) TellSteps(m *ir.Model, trace *ir.Trace, tell Teller) {
	for i, values := range trace.Choices {
		var choices []evidence.Choice
		for j, v := range m.Choices {
			choices = append(choices, evidence.Choice{Var: v, Value: values[j]})
		}
		s.Steps[i+1].Play = tell(trace.States[i], choices, nil)
	}
}
