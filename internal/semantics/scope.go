package semantics

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A Scope compiles properties in the names of a model's variables, defines, symbols and agents.
// A language with other names replaces Read, and passes on to ReadCommon what it does not know.
type Scope struct {
	Compiler
	// Agents says whom each name in a coalition stands for.
	Agents map[string][]*ir.Agent
	// IsTotal says that every state starts a path.
	IsTotal bool
	// GuardEachStep demands a coalition's guard wherever it needs another move, and not just at the start.
	GuardEachStep bool
	// TriesEmpty has the body of a fold over no values compiled for its faults. Read must then heed Unreached.
	TriesEmpty bool
	// CheckBinding, if it is not nil, may refuse the name of a bound variable.
	CheckBinding func(name string, pos diag.Pos)
	// Views says which variables each agent sees. It is nil if the language has no knowledge.
	Views map[string][]*ir.Expr
	// Goals holds the goal of each of the model's agents. It is nil if the language has no equilibria.
	Goals []*ir.Formula
	// Shift, if it is not nil, makes the claim of an equilibrium speak of the part of a run that counts.
	Shift func(*ir.Formula) *ir.Formula
	// Quantify, if it is not nil, rewrites each A, E, coalition and knowledge formula as it is made.
	Quantify func(*ir.Formula) *ir.Formula
	// Guards holds the guard of each coalition that has one.
	Guards map[*ir.Formula]Guard

	model            *ir.Model
	names            map[string]*ir.Expr
	bound            map[string]ir.Int
	instances, nodes int
}

func NewScope(m *ir.Model, meter *limit.Meter) *Scope {
	s := &Scope{model: m, names: map[string]*ir.Expr{}, bound: map[string]ir.Int{}, Agents: map[string][]*ir.Agent{}, Guards: map[*ir.Formula]Guard{}}
	s.Compiler = Compiler{Builder: m.Builder(), Meter: meter, InProperty: true, Read: s.ReadCommon, Operator: s.operator, IsVariable: func(name string) bool { return s.names[name] != nil }}
	s.IsTotal = len(m.Fairness) == 0 && m.Legal.IsTrue()
	for _, agent := range m.Agents {
		s.Agents[agent.Name], s.IsTotal = []*ir.Agent{agent}, s.IsTotal && agent.Legal.IsTrue()
	}
	// A later name outranks an earlier one.
	listed := map[*ir.Type]bool{}
	for _, v := range slices.Backward(m.Vars) {
		if !listed[v.Type] {
			for i, symbol := range v.Type.Symbols() {
				s.names[symbol] = s.Builder.Const(v.Type, num.Of(int64(i)))
			}
		}
		listed[v.Type] = true
	}
	for _, d := range m.Defines {
		s.names[d.FullName()] = d.Expr
	}
	for _, v := range m.Vars {
		s.names[v.FullName()] = v.Expr()
	}
	return s
}

// Property compiles p. Where every state starts a path, AG of a condition becomes an invariant.
func (s *Scope) Property(p *syntax.Property) ir.Property {
	property := ir.Property{Name: p.Name, Text: p.Text, Pos: p.Pos, Formula: s.closed(p.Formula)}
	refuseStrayEquilibrium(p.Formula)
	if f := property.Formula; s.IsTotal && f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
		property.Formula, property.Invariant = f.Args()[0].Args()[0], true
	}
	return property
}

// closed puts a bare path formula under A.
func (s *Scope) closed(e *syntax.Expr) *ir.Formula {
	f := s.Formula(e)
	if f.IsPath() {
		return s.quantified(ir.NewFormula(ir.All, f))
	}
	return f
}

func (s *Scope) quantified(f *ir.Formula) *ir.Formula {
	if s.Quantify == nil {
		return f
	}
	return s.Quantify(f)
}

// spell returns the full name of a place, with its indices computed.
func (s *Scope) spell(place *syntax.Expr) string {
	switch place.Op {
	case syntax.Field:
		return s.spell(place.Args[0]) + "." + place.Name
	case syntax.Index:
		return s.spell(place.Args[0]) + "[" + s.Constant(place.Args[1], "an index").String() + "]"
	}
	return place.Name
}

// Constant computes an integer that has the given role.
func (s *Scope) Constant(e *syntax.Expr, role string) ir.Int {
	v := s.Integer(e)
	if v.Op() != ir.OpConst {
		diag.Fail(e.Pos, "%s is made of constants and bound variables, which %s is not", role, e)
	}
	return v.Value()
}

// ReadCommon gives the value of a fold, a bound variable, or a name of the model.
func (s *Scope) ReadCommon(e *syntax.Expr) Value {
	if e.Op >= syntax.ForAll && e.Op <= syntax.Count {
		return s.Safe(s.fold(e))
	}
	if e.Op == syntax.Builtin && (e.Name == "K" || isEquilibrium(e)) {
		diag.Fail(e.Pos, "%s cannot stand inside a comparison or a calculation", e.Name)
	}
	if !e.IsPlace() {
		diag.Fail(e.Pos, "%s(...) has no meaning in this language", e.Name)
	}
	name := s.spell(e)
	if value, isBound := s.bound[name]; isBound {
		return s.Safe(s.Builder.Const(nil, value))
	}
	if s.names[name] == nil {
		panic(diag.Errorf(e.Pos, "unknown name %s", name).Suggest(name, maps.Keys(s.names)))
	}
	return s.Safe(s.names[name])
}

func (s *Scope) operator(e *syntax.Expr) *ir.Formula {
	switch e.Op {
	case syntax.Box, syntax.Diamond:
		panic(diag.Errorf(e.Pos, "this model has no programs, so it has no modalities").WithHint("a coalition is written <<a, b>>"))
	case syntax.ForAll, syntax.Some:
		return s.quantifier(e)
	case syntax.Coalition:
		return s.coalition(e)
	case syntax.All, syntax.Exists:
		if s.Quantify != nil {
			return s.Quantify(ir.NewFormula(connectives[e.Op], s.Formula(e.Args[0])))
		}
	case syntax.Builtin:
		switch e.Name {
		case "K":
			return s.knowledge(e)
		case "enash", "anash":
			return s.equilibrium(e)
		}
	}
	return nil
}
