package semantics

// This file compiles what agents know, and what they do in their own interest.

import (
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

func (s *Scope) knowledge(e *syntax.Expr) *ir.Formula {
	if s.Views == nil {
		panic(diag.Errorf(e.Pos, "in this language every agent sees the whole state, so it has no K").WithHint("write p for K(a, p)"))
	}
	name := s.spell(e.Args[0])
	view, isKnown := s.Views[name]
	if !isKnown {
		panic(diag.Errorf(e.Args[0].Pos, "unknown agent %s", name).Suggest(name, maps.Keys(s.Views)))
	}
	return s.quantified(ir.NewKnowledge([][]*ir.Expr{view}, s.closed(e.Args[1])))
}

func isEquilibrium(e *syntax.Expr) bool {
	return e.Op == syntax.Builtin && (e.Name == "enash" || e.Name == "anash")
}

func (s *Scope) equilibrium(e *syntax.Expr) *ir.Formula {
	if s.Goals == nil {
		panic(diag.Errorf(e.Pos, "the agents of this model have no goals, so it has no equilibria").WithHint("games with goals are written in .srml or .ibg"))
	}
	claim := s.Formula(e.Args[0])
	if !ir.NewFormula(ir.All, claim).IsLTL() {
		diag.Fail(e.Pos, "%s takes an LTL formula, with no A, E, coalition or equilibrium in it", e.Name)
	}
	if e.Name == "anash" {
		return ir.NewFormula(ir.Not, ir.NewNash(s.model.Agents, s.Goals, s.Shift(s.Connect(ir.Not, claim))))
	}
	return ir.NewNash(s.model.Agents, s.Goals, s.Shift(claim))
}

// refuseStrayEquilibrium lets enash and anash combine only with each other, by Boolean connectives.
func refuseStrayEquilibrium(formula *syntax.Expr) {
	var leaves []*syntax.Expr
	for work := []*syntax.Expr{formula}; len(work) > 0; work = work[1:] {
		if e := work[0]; e.Op == syntax.Not || e.Op >= syntax.And && e.Op <= syntax.Iff {
			work = append(work, e.Args...)
		} else {
			leaves = append(leaves, e)
		}
	}
	if !slices.ContainsFunc(leaves, func(e *syntax.Expr) bool { return !isEquilibrium(e) }) {
		return
	}
	for ; len(leaves) > 0; leaves = append(leaves[1:], leaves[0].Args...) {
		if isEquilibrium(leaves[0]) {
			diag.Fail(leaves[0].Pos, "enash and anash combine only with each other, by Boolean connectives")
		}
	}
}
