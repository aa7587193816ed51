// Package pass holds the transformations from model to model.
//
// A pass keeps the verdict of every property, and leaves its input untouched. It also keeps the names
// of the variables and choices that survive, and the meaning of their values, and each step stays one
// step. So a trace of its result is lifted by replaying it, by name, on the input. Merge is the exception,
// and returns its own way back.
package pass

import (
	"slices"

	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// A Pass makes a model smaller.
type Pass struct {
	Name string
	Run  func(*ir.Model, *limit.Meter) *ir.Model
}

// Optimizations lists the passes in the order in which they are best run.
var Optimizations = []Pass{{"fold", FoldConstants}, {"slice", Slice}, {"narrow", Narrow}, {"slice again", Slice}}

// Optimize runs all the optimizations.
func Optimize(m *ir.Model, meter *limit.Meter) *ir.Model {
	for _, p := range Optimizations {
		m = p.Run(m, meter)
	}
	return m
}

// Shrink is for another tool: after the optimizations it merges steps where it can, and elsewhere resets dead variables.
// The engines do that for themselves, where it helps them.
// The function takes a trace of the result back to m.
func Shrink(m *ir.Model, meter *limit.Meter) (*ir.Model, func(*ir.Trace) (*ir.Trace, error)) {
	optimized := Optimize(m, meter)
	plain := RemoveBoundary(optimized)
	if merged, expand := Merge(plain, meter); merged != plain {
		return merged, func(t *ir.Trace) (*ir.Trace, error) { return evidence.Lift(m, plain, expand(t), meter) }
	}
	reset := ResetDead(optimized, meter)
	return reset, func(t *ir.Trace) (*ir.Trace, error) { return evidence.Lift(m, reset, t, meter) }
}

// WithProperties returns a view of m that has other properties. It shares m's builder.
func WithProperties(m *ir.Model, properties []ir.Property) *ir.Model {
	view := *m
	view.Properties = properties
	return &view
}

// Copy returns an equal model with a builder of its own.
func Copy(m *ir.Model) *ir.Model { return rewrite{}.apply(m) }

// Retype gives some variables other types, which must hold their reachable values.
func Retype(m *ir.Model, types map[*ir.Var]*ir.Type) *ir.Model {
	return rewrite{retyped: types}.apply(m)
}

// A rewrite copies a model, with changes to its variables.
type rewrite struct {
	dropped map[*ir.Var]bool // read by nothing that stays, apart from defines
	fixed   map[*ir.Var]ir.Int
	retyped map[*ir.Var]*ir.Type // holds every reachable value
	named   map[*ir.Var][]ir.Int // every reachable value of an integer, which becomes a symbol
	// rebuilt lists operations, operands first, that rebuild makes in its own way.
	rebuilt []*ir.Expr
	rebuild func(e *ir.Expr, b *ir.Builder, copied func(*ir.Expr) *ir.Expr) *ir.Expr
}

func (r rewrite) apply(m *ir.Model) *ir.Model {
	out := ir.New(m.Name)
	b := out.Builder()
	s := subst.New(b)
	agents := map[*ir.Agent]*ir.Agent{}
	for _, agent := range m.Agents {
		agents[agent] = &ir.Agent{Name: agent.Name}
		out.Agents = append(out.Agents, agents[agent])
	}
	var originals []*ir.Var
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		if value, isFixed := r.fixed[v]; isFixed {
			s.Bind(v.Expr(), b.Const(v.Type, value))
		} else if !r.dropped[v] {
			copied := r.declare(out, v)
			copied.Owner = agents[v.Owner]
			s.Bind(v.Expr(), r.read(b, v, copied))
			originals = append(originals, v)
		}
	}
	for _, e := range r.rebuilt {
		s.Bind(e, r.rebuild(e, b, s.Apply))
	}
	for i, v := range out.Vars {
		if originals[i].Init != nil {
			v.Init = r.stored(b, originals[i], v, s.Apply(originals[i].Init))
		}
		v.Next = r.stored(b, originals[i], v, s.Apply(originals[i].Next))
	}
	out.Init, out.Legal = s.Apply(m.Init), s.Apply(m.Legal)
	for _, agent := range m.Agents {
		agents[agent].Legal = s.Apply(agent.Legal)
	}
	for _, e := range m.Fairness {
		out.Fairness = append(out.Fairness, s.Apply(e))
	}
	for _, d := range m.Defines {
		if r.dropped == nil || !slices.ContainsFunc(ir.Support(d.Expr), func(v *ir.Var) bool { return r.dropped[v] }) {
			out.Defines = append(out.Defines, ir.Define{Component: d.Component, Name: d.Name, Expr: s.Apply(d.Expr)})
		}
	}
	copyProperties(m, out, agents, s)
	return out
}

func (r rewrite) declare(out *ir.Model, v *ir.Var) *ir.Var {
	add, t := out.AddVar, v.Type
	if v.IsChoice() {
		add = out.AddChoice
	}
	if r.retyped[v] != nil {
		t = r.retyped[v]
	}
	if values := r.named[v]; values != nil {
		symbols := make([]string, len(values))
		for i, value := range values {
			symbols[i] = symbolOf(value)
		}
		t = ir.Enum(symbols...)
	}
	copied := add(v.Component, v.Name, t)
	copied.Pos, copied.Auxiliary, copied.Control, copied.Sites = v.Pos, v.Auxiliary, v.Control, v.Sites
	return copied
}

// read returns the value of a variable, from its copy.
func (r rewrite) read(b *ir.Builder, v, copied *ir.Var) *ir.Expr {
	if r.named[v] == nil {
		return copied.Expr()
	}
	var cases []ir.Case
	for i, value := range r.named[v] {
		cases = append(cases, ir.Case{Key: ir.IntOf(int64(i)), Value: b.Const(nil, value)})
	}
	return b.Switch(copied.Expr(), cases[1:], cases[0].Value)
}

// stored returns what the copy of a variable holds for one of its values.
func (r rewrite) stored(b *ir.Builder, v, copied *ir.Var, value *ir.Expr) *ir.Expr {
	var cases []ir.Case
	for i, key := range r.named[v] {
		cases = append(cases, ir.Case{Key: key, Value: b.Const(copied.Type, ir.IntOf(int64(i)))})
	}
	switch {
	case cases != nil:
		return b.Switch(value, cases[1:], cases[0].Value)
	case value.Sort() == nil:
		return b.Fit(copied.Type, value)
	}
	return value
}

// copyProperties also copies the atomic runs, whose probes the formulas point to.
func copyProperties(m, out *ir.Model, agents map[*ir.Agent]*ir.Agent, s *subst.Substitution) {
	probes := map[*ir.Probe]*ir.Probe{}
	if m.Atomic != nil {
		for _, p := range m.Atomic.Runs() {
			probes[p] = &ir.Probe{Name: p.Name, Start: s.Apply(p.Start), Inside: s.Apply(p.Inside), Strays: p.Strays, Binds: p.Binds}
		}
		out.Atomic = &ir.Atomic{Boundary: s.Apply(m.Atomic.Boundary), Rest: probes[m.Atomic.Rest]}
		for _, p := range m.Atomic.Probes {
			out.Atomic.Probes = append(out.Atomic.Probes, probes[p])
		}
	}
	for _, p := range m.Properties {
		p.Formula = logic.Map(logic.MapAtoms(p.Formula, s.Apply), func(f *ir.Formula, args []*ir.Formula) *ir.Formula {
			var members []*ir.Agent
			for _, agent := range f.Agents() {
				members = append(members, agents[agent])
			}
			switch f.Op() {
			case ir.Coalition:
				return ir.NewCoalition(members, args[0])
			case ir.Nash:
				return ir.NewNash(members, args[1:], args[0])
			case ir.Diamond:
				return ir.NewDiamond(probes[f.Probe()], args[0])
			}
			return logic.Rebuild(f, args)
		})
		out.Properties = append(out.Properties, p)
	}
}
