// Package ir defines the model that every front end produces and every back end and engine reads.
//
// A model is a finite, synchronous, concurrent game; a transition system is the case with no agents.
// In one step every agent sets its choices, subject to its Legal constraint over the state. Then nature
// sets its choices, subject to Model.Legal, which may read all of them. Then each variable takes the
// value of its Next expression. A state with no legal choices is a dead end.
//
// Paths are infinite and fair. A property holds if it holds in every initial state that starts a path,
// except for an invariant, which is about every reachable state. The Evaluator defines the meaning of
// expressions and steps, and Validate states the rules that a model must keep.
package ir

import (
	"iter"
	"slices"
)

// A Model is a game with its properties. Make one with New, and its expressions with its Builder.
type Model struct {
	Name       string // the stem of the source's name
	Vars       []*Var
	Choices    []*Var
	Agents     []*Agent
	Init       *Expr   // restricts the initial states, beyond each variable's own Init
	Legal      *Expr   // restricts nature's choices
	Fairness   []*Expr // each holds infinitely often on a path; they may read choices
	Defines    []Define
	Atomic     *Atomic // nil if properties see every state
	Properties []Property

	builder *Builder
}

// New returns a model with no variables and no constraints.
func New(name string) *Model {
	b := newBuilder()
	return &Model{Name: name, Init: b.Bool(true), Legal: b.Bool(true), builder: b}
}

// Builder returns the builder of the model's expressions.
func (m *Model) Builder() *Builder { return m.builder }

// A Var is a state variable or a choice.
// Names that modelc makes up start with $, so they never clash with the user's.
type Var struct {
	Component string // the function or module that owns it; "" for a global
	Name      string // as in the source, with fields and indices: a[2].f
	Type      *Type
	Pos       Pos

	Init      *Expr  // a constant, or nil for any value
	Next      *Expr  // the value after a step; nil for a choice
	Owner     *Agent // who makes a choice; nil for nature
	Auxiliary bool   // not part of the state as the user knows it
	Control   bool   // a program counter: engines may enumerate its values
	Sites     []Site // for a program counter, where each value stands in the source

	index  int
	choice bool
	expr   *Expr
}

// A Site is the statement that a value of a program counter stands for.
type Site struct {
	Pos  Pos
	Text string
}

// AddVar adds a state variable that starts with any value and keeps it.
func (m *Model) AddVar(component, name string, t *Type) *Var {
	v := m.newVar(component, name, t, &m.Vars)
	v.Next = v.expr
	return v
}

// AddChoice adds a choice of nature's.
func (m *Model) AddChoice(component, name string, t *Type) *Var {
	v := m.newVar(component, name, t, &m.Choices)
	v.choice = true
	return v
}

func (m *Model) newVar(component, name string, t *Type, list *[]*Var) *Var {
	v := &Var{Component: component, Name: name, Type: t, index: len(*list)}
	v.expr = m.builder.number(Expr{op: OpVar, sort: t.sort(), bounds: t.values, variable: v})
	*list = append(*list, v)
	return v
}

// Expr returns the expression that reads v.
func (v *Var) Expr() *Expr { return v.expr }

// Index returns v's place in Model.Vars or Model.Choices.
func (v *Var) Index() int { return v.index }

func (v *Var) IsChoice() bool { return v.choice }

// FullName returns the name that identifies v in its model.
func (v *Var) FullName() string { return qualify(v.Component, v.Name) }

func qualify(component, name string) string {
	if component == "" {
		return name
	}
	return component + "." + name
}

// An Agent is a player. Its choices name it as their Owner.
type Agent struct {
	Name  string
	Legal *Expr // over the state and the agent's own choices
}

// A Define names a condition or a symbolic value of states, for the readers of emitted models.
type Define struct {
	Component string
	Name      string
	Expr      *Expr
}

// FullName returns the name that a property knows d by.
func (d Define) FullName() string { return qualify(d.Component, d.Name) }

// Atomic hides the states inside a run, such as one call of a contract. A run leads from one boundary
// state to the next, and is one step to a property. A run that never gets there is no step.
// Every initial state is a boundary state, and every boundary state starts a step or can Rest.
// A boundary state that starts a fair path also starts one that runs no probe.
type Atomic struct {
	Boundary *Expr
	Probes   []*Probe
	// Rest is a run of two steps that changes nothing. It is a step only from a state that has no other.
	// It is nil if every state is known to have a step.
	Rest *Probe
}

// A Probe is a kind of run that only a Diamond formula follows: the program of a PDL modality.
type Probe struct {
	Name   string
	Start  *Expr // over choices: the step from a boundary state begins this probe
	Inside *Expr // holds in the states of its runs, of which there is at least one
	Strays bool  // it may end in a state that steps do not lead to
	Binds  bool  // it sets variables that nothing reads but the properties that use it
}

// A Property is a claim about a model.
type Property struct {
	Name    string
	Text    string // as the user wrote it
	Pos     Pos
	Formula *Formula // a state formula
	// Invariant says that Formula is an atom, claimed of every reachable state whether or not it starts a path.
	Invariant bool
}

// Constraints yields the expressions that decide which initial states, steps and paths exist.
func (m *Model) Constraints() iter.Seq[*Expr] {
	all := append([]*Expr{m.Init, m.Legal}, m.Fairness...)
	for _, agent := range m.Agents {
		all = append(all, agent.Legal)
	}
	if m.Atomic != nil {
		all = append(all, m.Atomic.Boundary)
		for _, probe := range m.Atomic.Runs() {
			all = append(all, probe.Start, probe.Inside)
		}
	}
	return func(yield func(*Expr) bool) {
		for _, e := range all {
			if !yield(e) {
				return
			}
		}
	}
}

// Runs returns the probes, followed by Rest if there is one.
func (a *Atomic) Runs() []*Probe {
	runs := append([]*Probe(nil), a.Probes...)
	if a.Rest != nil {
		runs = append(runs, a.Rest)
	}
	return runs
}

// Walk calls visit once on each expression under the roots, operands first.
func Walk(visit func(*Expr), roots ...*Expr) {
	seen := map[*Expr]bool{}
	var walk func(*Expr)
	walk = func(e *Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		for _, arg := range e.args {
			walk(arg)
		}
		visit(e)
	}
	for _, root := range roots {
		walk(root)
	}
}

// Support returns the variables and choices that the roots read, in order of appearance.
func Support(roots ...*Expr) []*Var {
	var vars []*Var
	Walk(func(e *Expr) {
		if e.op == OpVar {
			vars = append(vars, e.variable)
		}
	}, roots...)
	return vars
}

// Roots returns every expression that the model holds directly.
func (m *Model) Roots() []*Expr {
	roots := slices.Collect(m.Constraints())
	for _, v := range m.Vars {
		roots = append(roots, v.Next)
	}
	for _, d := range m.Defines {
		roots = append(roots, d.Expr)
	}
	for _, p := range m.Properties {
		roots = append(roots, p.Formula.Conditions()...)
	}
	return roots
}
