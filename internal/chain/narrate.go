package chain

import (
	"fmt"

	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// Watches names the ledger's variables for a story.
func (l *Ledger) Watches() []story.Watch {
	watches := []story.Watch{story.WatchVar("chain.tx", l.tx), story.WatchVar("chain.depth", l.Depth)}
	for i, seen := range l.Seen {
		watches = append(watches, story.WatchVar(fmt.Sprintf("chain.seen[%d]", i), seen))
	}
	return watches
}

// Between is the condition that no run or probe is under way.
func (l *Ledger) Between() *ir.Expr { return l.between }

// StepOf returns the step that some choices take from a state between runs.
func (l *Ledger) StepOf(choices ir.Valuation) int { return choices[l.step.Index()].Index() }

// Tell puts one step of the ledger into words.
func (l *Ledger) Tell(choices, after ir.Valuation) story.Event {
	step, node := l.StepOf(choices), choices[l.node.Index()].Index()
	stage, depth := after[l.tx.Index()].Index(), after[l.Depth.Index()].Index()
	event := story.Event{Event: stepNames[step]}
	if step == Mine || step == Sync || step == Fork {
		event.Node = &node
	}
	switch {
	case step == Wait:
		event.Note = "nobody submits anything"
	case step == Submit:
		event.Note = map[int]string{pending: "submitted", rejected: "submitted and rejected", idle: "submitted, and ends in an error"}[stage]
	case step == Mine && stage == final:
		event.Note = fmt.Sprintf("final: node %d mines confirmation %d of %d", node, depth, l.Confirmations)
	case step == Mine:
		event.Note = fmt.Sprintf("included: node %d mines confirmation %d of %d", node, depth, l.Confirmations)
	case step == Sync:
		event.Note = fmt.Sprintf("node %d catches up with the longest chain", node)
	case step == Fork:
		event.Note = fmt.Sprintf("forked away: node %d never saw it, and wins with a longer branch", node)
	case step == Settle:
		event.Note = "settled for good: every node has seen it confirmed"
	case step == Drop:
		event.Note = "dropped"
	}
	return event
}
