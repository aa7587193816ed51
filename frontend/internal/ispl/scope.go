package ispl

// This file gives properties in modelc's own syntax the names and the meaning that they have in ISPL.

import (
	"maps"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

type scope struct {
	*System
	*semantics.Scope
	common func(*syntax.Expr) *ir.Formula
}

// Scope returns the scope in which to compile such properties.
func (s *System) Scope() *semantics.Scope {
	inner := semantics.NewScope(s.Model, s.meter)
	c := scope{s, inner, inner.Operator}
	inner.IsTotal, inner.Views = len(s.Model.Fairness) == 0, map[string][]*ir.Expr{}
	inner.Operator, inner.Read, inner.Quantify = c.operator, c.read, c.quantify
	for name, members := range s.groups {
		if inner.Agents[name] == nil {
			inner.Agents[name] = players(members)
		}
	}
	return inner
}

func (c scope) operator(e *syntax.Expr) *ir.Formula {
	switch {
	case e.Op == syntax.All:
		return c.pathQuantifier(ir.All, c.Formula(e.Args[0]))
	case e.Op == syntax.Exists:
		return c.pathQuantifier(ir.Exists, c.Formula(e.Args[0]))
	case e.Op == syntax.Coalition:
		return c.coalition(e)
	case e.Op == syntax.Builtin && e.Name == "K":
		// Views are made when they are needed, since all of them together can be quadratic in the file.
		name := e.Args[0].Name
		if c.agents[name] == nil {
			panic(diag.Errorf(e.Args[0].Pos, "unknown agent %s", e.Args[0]).Suggest(name, maps.Keys(c.agents)))
		}
		c.Views[name] = c.view(e.Pos, c.agents[name])
	}
	return c.common(e)
}

func (c scope) pathQuantifier(quantifier ir.Connective, path *ir.Formula) *ir.Formula {
	switch {
	case !path.IsPath():
		return path
	case logic.IsSimple(path):
		return c.branching(quantifier, path)
	}
	return c.linear(quantifier, path)
}

// quantify sees what operator leaves to the common scope: knowledge, and the A over a bare path formula.
func (c scope) quantify(f *ir.Formula) *ir.Formula {
	if f.Op() == ir.Knowledge {
		return c.knowledge(f.Views(), f.Args()[0])
	}
	return c.linear(f.Op(), f.Args()[0])
}

func (c scope) coalition(e *syntax.Expr) *ir.Formula {
	if e.Guard != nil {
		diag.Fail(e.Guard.Pos, "a coalition of ISPL has no guard")
	}
	var members []*ir.Agent
	isListed := map[*ir.Agent]bool{}
	for _, place := range e.Args[1:] {
		if a, g := c.agents[place.Name], c.groups[place.Name]; a != nil && g != nil && (len(g) > 1 || g[0] != a) {
			panic(diag.Errorf(place.Pos, "%s could be the agent or the group", place.Name).WithHint("rename the group"))
		}
		for _, member := range c.Members(place) {
			if c.spend(1, place.Pos); !isListed[member] {
				members, isListed[member] = append(members, member), true
			}
		}
	}
	path := c.Formula(e.Args[0])
	if !path.IsPath() {
		return path
	}
	return c.strategic(e.Pos, members, path)
}

func (c scope) read(e *syntax.Expr) semantics.Value {
	if e.Op == syntax.Field && e.Args[0].Op == syntax.Name && c.agents[e.Args[0].Name] != nil {
		if colour := c.colour(c.agents[e.Args[0].Name], e.Name); colour != nil {
			return c.Safe(colour)
		}
	}
	return c.ReadCommon(e)
}
