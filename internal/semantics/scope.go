package semantics

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// maxInstances is how many copies of their bodies the quantifiers of one scope may make.
const maxInstances = 1_000_000

// A Scope compiles properties over a finished model, in the names of its variables, defines, symbols and agents.
type Scope struct {
	Compiler
	model     *ir.Model
	names     map[string]*ir.Expr
	bound     map[string]ir.Int
	instances int
}

func NewScope(m *ir.Model, meter *limit.Meter) *Scope {
	s := &Scope{model: m, names: map[string]*ir.Expr{}, bound: map[string]ir.Int{}}
	s.Compiler = Compiler{Builder: m.Builder(), Meter: meter, InProperty: true, Read: s.read, Operator: s.operator, IsVariable: func(name string) bool { return s.names[name] != nil }}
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
	m := s.model
	property := ir.Property{Name: p.Name, Text: p.Text, Pos: p.Pos, Formula: s.StateFormula(p.Formula)}
	isTotal := len(m.Fairness) == 0 && m.Legal.IsTrue() && !slices.ContainsFunc(m.Agents, func(a *ir.Agent) bool { return !a.Legal.IsTrue() })
	if f := property.Formula; isTotal && f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
		property.Formula, property.Invariant = f.Args()[0].Args()[0], true
	}
	return property
}

// spell returns the full name of a place, with its indices computed.
func (s *Scope) spell(place *syntax.Expr) string {
	switch place.Op {
	case syntax.Field:
		return s.spell(place.Args[0]) + "." + place.Name
	case syntax.Index:
		return s.spell(place.Args[0]) + "[" + s.constant(place.Args[1], "an index").String() + "]"
	}
	return place.Name
}

func (s *Scope) constant(e *syntax.Expr, role string) ir.Int {
	v := s.Integer(e)
	if v.Op() != ir.OpConst {
		diag.Fail(e.Pos, "%s is made of constants and bound variables, which %s is not", role, e)
	}
	return v.Value()
}

func (s *Scope) read(e *syntax.Expr) Value {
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
	}
	return nil
}

// quantifier writes its body out for each value, as a balanced tree.
func (s *Scope) quantifier(e *syntax.Expr) *ir.Formula {
	values := ir.Interval{Lo: s.constant(e.Args[0], "the end of a range"), Hi: s.constant(e.Args[1], "the end of a range")}
	if values.IsEmpty() {
		return ir.NewAtom(s.Builder.Bool(e.Op == syntax.ForAll))
	}
	if num.Of(int64(maxInstances - s.instances)).Less(values.Size()) {
		diag.Fail(e.Pos, "written out, the quantifiers here make more than %d copies", maxInstances)
	}
	s.instances += values.Size().Index()
	defer func(outer map[string]ir.Int) { s.bound = outer }(maps.Clone(s.bound))
	join := ir.Or
	if e.Op == syntax.ForAll {
		join = ir.And
	}
	var writeOut func(ir.Interval) *ir.Formula
	writeOut = func(part ir.Interval) *ir.Formula {
		if part.IsPoint() {
			s.bound[e.Name] = part.Lo
			return s.Formula(e.Args[2])
		}
		middle := part.Lo.Add(part.Hi).Shr(1)
		return s.Connect(join, writeOut(ir.Interval{Lo: part.Lo, Hi: middle}), writeOut(ir.Interval{Lo: middle.Add(num.Of(1)), Hi: part.Hi}))
	}
	return writeOut(values)
}

func (s *Scope) coalition(e *syntax.Expr) *ir.Formula {
	if len(s.model.Fairness) > 0 || s.model.Atomic != nil {
		diag.Fail(e.Pos, "a coalition has no meaning under fairness or atomic runs")
	}
	var known []string
	for _, agent := range s.model.Agents {
		known = append(known, agent.Name)
	}
	var members []*ir.Agent
	for _, place := range e.Args[1:] {
		name := s.spell(place)
		i := slices.Index(known, name)
		if i < 0 {
			panic(diag.Errorf(place.Pos, "unknown agent %s", name).WithHint("the agents are: %s", diag.List(known)))
		}
		if !slices.Contains(members, s.model.Agents[i]) {
			members = append(members, s.model.Agents[i])
		}
	}
	path := s.Formula(e.Args[0])
	if !logic.IsSimple(path) {
		panic(diag.Errorf(e.Pos, "a coalition needs just one temporal operator, on state formulas").
			WithHint("write <<a>> X p, <<a>> F p, <<a>> G p, <<a>> (p U q) or <<a>> (p R q)"))
	}
	return ir.NewCoalition(members, path)
}
