// Package lower brings a model down to what ISPL and Reactive Modules both have: small variables,
// guarded assignments, and a successor for every state.
//
// In a lowered model a variable is a Boolean, an enumeration or a short range. A condition is made by Not, And, Or, Ite
// and Eq from atoms. An atom is a Boolean variable, or compares a variable with a constant of its type, two
// variables of one enumeration, or two sums. A choice is only ever tested for equality with a constant.
package lower

import (
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A Target says what a language has.
type Target struct {
	Name        string
	Sums        bool // of several variables, in exact arithmetic, apart from in the initial constraint
	Wires       bool // names for conditions
	Fairness    bool
	LinearTime  bool // LTL and CTL*
	AgentLogics bool // knowledge and equilibria
}

// A Model is a lowered model. Of an agent it uses only the name, and of a variable not the Next.
type Model struct {
	Name    string
	Builder *ir.Builder
	// Vars is in a good order for decision diagrams.
	Vars, Choices []*ir.Var
	Agents        []*ir.Agent
	// Rules gives each variable its next value by any one rule whose guard holds. If none does, it keeps its value.
	Rules map[*ir.Var][]Rule
	// Moves says when the values of each choice are legal. Some value always is.
	Moves map[*ir.Var][]Move
	// Bits gives the word of each variable or choice that is one bit of it.
	Bits       map[*ir.Var]Bit
	Init       *ir.Expr
	Fairness   []*ir.Expr
	Defines    []ir.Define // conditions
	Properties []ir.Property
	Notes      []string // for someone who adds a property
}

// A Rule's value is a condition, a symbol, a variable or a sum, and is in range wherever the guard holds.
type Rule struct{ Guard, Value *ir.Expr }

// A Move allows some values of a choice where its guard holds.
type Move struct {
	Guard  *ir.Expr
	Values []ir.Int
}

// A Bit is a place in a word, from 0 for the lowest. A word with negative values is in two's complement.
type Bit struct {
	Word  *ir.Var
	Place int
}

// Lower keeps the verdict of every property. It panics with a *diag.Error if the target cannot express the model.
func Lower(source *ir.Model, target Target, meter *limit.Meter) *Model {
	m := pass.Copy(source)
	fitFormulas(m, target)
	m = pass.LatchFairness(pass.NarrowOperands(pass.RemoveBoundary(m), meter))
	reachable := pass.Ranges(m, meter)
	notes := settlePaths(m, source, target, meter)

	narrower := map[*ir.Var]*ir.Type{}
	for i, values := range reachable {
		if v := m.Vars[i]; v.Expr().Sort() == nil && !v.Type.Values().Within(values) {
			narrower[v] = ir.Range(values)
		}
	}
	l := newLowerer(pass.Retype(m, narrower), target, meter)
	for _, t := range narrower {
		l.isTight[t] = true
	}
	l.out.Notes = notes
	return l.run()
}

type lowerer struct {
	*terms
	model   *ir.Model
	out     *Model
	target  Target
	isTight map[*ir.Type]bool // the type holds all reachable values, so a store into it needs no check
}

func newLowerer(m *ir.Model, target Target, meter *limit.Meter) *lowerer {
	return &lowerer{
		terms: newTerms(m.Builder(), target.Sums, map[*ir.Var][]*ir.Expr{}, meter), model: m, target: target, isTight: map[*ir.Type]bool{},
		out: &Model{Name: m.Name, Builder: m.Builder(), Agents: m.Agents, Rules: map[*ir.Var][]Rule{}, Moves: map[*ir.Var][]Move{}, Bits: map[*ir.Var]Bit{}},
	}
}

func (l *lowerer) run() *Model {
	m, out := l.model, l.out
	vars, initially := slices.Clone(m.Vars), m.Init
	for _, group := range l.findWords() {
		initially = l.b.And(initially, l.split(group))
	}
	l.terms = newTerms(l.b, l.target.Sums, l.words, l.meter) // what was found out about the words no longer holds
	for _, v := range vars {
		l.addRules(v)
	}
	out.Init = newTerms(l.b, false, l.words, l.meter).condition(initially)
	for _, e := range m.Fairness {
		out.Fairness = append(out.Fairness, l.condition(e))
	}
	for _, p := range m.Properties {
		p.Formula = logic.Map(p.Formula, l.formula)
		out.Properties = append(out.Properties, p)
	}
	for _, d := range m.Defines {
		if d.Expr.Sort() == ir.Bool() {
			d.Expr = l.condition(d.Expr)
			out.Defines = append(out.Defines, d)
		}
	}
	out.Vars = slices.DeleteFunc(slices.Clone(m.Vars), func(v *ir.Var) bool { return l.words[v] != nil })
	l.settleChoices()
	for _, v := range out.Choices {
		out.Moves[v] = l.moves(v)
	}
	return out
}

// formula lowers an atom, or gives the views of a Knowledge the bits of their words.
func (l *lowerer) formula(f *ir.Formula, args []*ir.Formula) *ir.Formula {
	switch f.Op() {
	case ir.Atom:
		return ir.NewAtom(l.condition(f.Condition()))
	case ir.Knowledge:
		views := make([][]*ir.Expr, len(f.Views()))
		for i, view := range f.Views() {
			for _, v := range ir.Support(view...) {
				if views[i] = append(views[i], l.words[v]...); l.words[v] == nil {
					views[i] = append(views[i], v.Expr())
				}
			}
		}
		return ir.NewKnowledge(views, args[0])
	}
	return logic.Rebuild(f, args)
}

// Roots returns every condition and value of the model, apart from its defines.
func (m *Model) Roots() []*ir.Expr {
	roots := append([]*ir.Expr{m.Init}, m.Fairness...)
	for _, v := range m.Vars {
		roots = append(roots, m.Parts(v)...)
	}
	for _, v := range m.Choices {
		for _, move := range m.Moves[v] {
			roots = append(roots, move.Guard)
		}
	}
	for _, p := range m.Properties {
		roots = append(roots, p.Formula.Conditions()...)
	}
	return roots
}

// Parts returns the guards and values of a variable's rules.
func (m *Model) Parts(v *ir.Var) (parts []*ir.Expr) {
	for _, r := range m.Rules[v] {
		parts = append(parts, r.Guard, r.Value)
	}
	return parts
}

// IsAtom reports whether a lowered condition has no condition inside it.
func IsAtom(e *ir.Expr) bool { return len(e.Args()) == 0 || e.Args()[0].Sort() != ir.Bool() }
