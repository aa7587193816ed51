// Package story holds a trace in the user's terms: source lines, calls, and the variables that changed.
package story

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelc/modelc/internal/dot"
	"github.com/modelc/modelc/ir"
)

// Evidence is what is shown for a verdict: a Story, or what a language tells in its place. Its JSON form is an object.
type Evidence interface {
	ir.Evidence
	// Size counts its steps or nodes.
	Size() int
	// Lines tells the part that is no trace, if it has one.
	Lines() []string
	Graph() *dot.Graph
}

// Decode reads evidence back from its JSON form.
func Decode(data []byte) (Evidence, error) {
	var kind struct{ Composition *bool }
	if err := json.Unmarshal(data, &kind); err != nil {
		return nil, err
	}
	var told Evidence = &Story{}
	if kind.Composition != nil {
		told = &Composition{}
	}
	return told, json.Unmarshal(data, told)
}

// A Story is a trace. Step 0 gives every variable.
type Story struct {
	Steps []Step `json:"steps"`
	// Loop is the earlier step after which the state was the same as after the last one, or nil.
	Loop *int `json:"loop"`
	// Drifting names the exceptions: variables that go on changing, but that the property does not depend on.
	Drifting []string `json:"drifting,omitempty"`
	// FalseGuards are the guards of coalitions that the last state breaks.
	FalseGuards []string `json:"false_guards,omitempty"`
	// Strategy is played from the last state. It is nil if no coalition bears on the verdict.
	Strategy *Strategy `json:"strategy,omitempty"`
	// Equilibrium, if it is not nil, makes the trace the run of one.
	Equilibrium *Equilibrium `json:"equilibrium,omitempty"`
}

// Size counts the steps, with the statements inside calls, and the further nodes of strategies.
func (s *Story) Size() int {
	size := count(s.Steps)
	if s.Strategy != nil {
		size += len(s.Strategy.Nodes) - 1
	}
	if s.Equilibrium != nil {
		for _, p := range s.Equilibrium.Punishments {
			size += len(p.Nodes)
		}
	}
	return size
}

func (s *Story) Lines() (lines []string) {
	for _, guard := range s.FalseGuards {
		lines = append(lines, "Here the guard "+guard+" is false.")
	}
	if s.Strategy != nil {
		lines = append(lines, s.Strategy.Lines()...)
	}
	if s.Equilibrium != nil {
		lines = append(lines, s.Equilibrium.Lines()...)
	}
	return lines
}

func count(steps []Step) int {
	size := len(steps)
	for _, step := range steps {
		size += count(step.Statements)
	}
	return size
}

// A Step is a statement of a program, or a call of a contract.
type Step struct {
	Event
	Play
	Line       int      `json:"line,omitempty"`
	Source     string   `json:"source,omitempty"`
	Modality   string   `json:"modality,omitempty"` // the program of the property that made this step
	Call       string   `json:"call,omitempty"`
	Args       []string `json:"args,omitzero"`
	Params     []string `json:"params,omitempty"`
	Outcome    string   `json:"outcome,omitempty"` // "reverted", "error", or "stuck" if no call is possible
	Error      string   `json:"error,omitempty"`   // what went wrong in this statement
	Changed    Changes  `json:"changed"`
	Statements []Step   `json:"statements,omitempty"` // what ran inside the call, with the calls that re-entered
}

// An Event is a step of a ledger.
type Event struct {
	Event string `json:"event,omitempty"`
	Node  *int   `json:"node,omitempty"`
	Note  string `json:"note,omitempty"` // the event in words
}

// Final returns the value of each variable after the last step.
func (s *Story) Final() map[string]string {
	values := map[string]string{}
	for _, step := range s.Steps {
		for _, change := range step.Changed {
			values[change.Name] = change.Value
		}
	}
	return values
}

// A Change gives a variable's new value.
type Change struct{ Name, Value string }

// Changes keep the order of declaration, also as a JSON object.
type Changes []Change

func (changes Changes) MarshalJSON() ([]byte, error) {
	members := make(Object[string], len(changes))
	for i, c := range changes {
		members[i] = Member[string](c)
	}
	return members.MarshalJSON()
}

func (changes *Changes) UnmarshalJSON(data []byte) error {
	var members Object[string]
	err := members.UnmarshalJSON(data)
	for _, m := range members {
		*changes = append(*changes, Change(m))
	}
	return err
}

// Lines gives each change as name = value.
func (changes Changes) Lines() (lines []string) {
	for _, c := range changes {
		lines = append(lines, c.Name+" = "+c.Value)
	}
	return lines
}

// String gives the changes on one line, without the end of a long list.
func (changes Changes) String() string {
	const most = 60
	parts := changes[:min(len(changes), most)].Lines()
	if len(changes) > most {
		parts = append(parts, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return strings.Join(parts, ", ")
}

// A Watch is a value that a story follows.
type Watch struct {
	Name   string
	Type   *ir.Type
	Value  func(ir.Valuation) ir.Int
	Silent bool // left out of step 0
}

// WatchVar follows a variable under the given name.
func WatchVar(name string, v *ir.Var) Watch {
	return Watch{Name: name, Type: v.Type, Value: func(state ir.Valuation) ir.Int { return state[v.Index()] }}
}

// Diff returns what differs between two states, or everything if before is nil.
func Diff(watches []Watch, before, after ir.Valuation) Changes {
	var changes Changes
	for _, w := range watches {
		if value := w.Value(after); before == nil && !w.Silent || before != nil && !w.Value(before).Eq(value) {
			changes = append(changes, Change{w.Name, w.Type.Format(value)})
		}
	}
	return changes
}

// CloseLoop marks the story as a lasso that returns to the given step.
func (s *Story) CloseLoop(step int, watches []Watch, trace *ir.Trace) {
	s.Loop = &step
	for _, change := range Diff(watches, trace.States[trace.Loop], trace.States[len(trace.States)-1]) {
		s.Drifting = append(s.Drifting, change.Name)
	}
}

// WatchAll follows the variables that the user knows, under their own names.
func WatchAll(m *ir.Model) (watches []Watch) {
	for _, v := range m.Vars {
		if !v.Auxiliary || v.Control {
			watches = append(watches, WatchVar(v.FullName(), v))
		}
	}
	return watches
}

// Plain tells a trace step by step, for a model that has no programs.
func Plain(watches []Watch, trace *ir.Trace) *Story {
	s := &Story{}
	var before ir.Valuation
	for _, state := range trace.States {
		s.Steps = append(s.Steps, Step{Changed: Diff(watches, before, state)})
		before = state
	}
	if trace.Lasso {
		s.CloseLoop(trace.Loop, watches, trace)
	}
	return s
}
