// Package logic builds and reshapes temporal formulas.
package logic

import (
	"slices"

	"github.com/modelc/modelc/ir"
)

// A applies a temporal operator under the universal path quantifier.
func A(op ir.Connective, args ...*ir.Formula) *ir.Formula {
	return ir.NewFormula(ir.All, ir.NewFormula(op, args...))
}

// E applies a temporal operator under the existential path quantifier.
func E(op ir.Connective, args ...*ir.Formula) *ir.Formula {
	return ir.NewFormula(ir.Exists, ir.NewFormula(op, args...))
}

// IsSimple reports whether a path formula is one temporal operator on state formulas, as in CTL.
func IsSimple(path *ir.Formula) bool {
	return path.Op().IsTemporal() && !path.Args()[0].IsPath() && !path.Args()[len(path.Args())-1].IsPath()
}

// Map rewrites each subformula once, after its operands.
func Map(f *ir.Formula, rewrite func(f *ir.Formula, args []*ir.Formula) *ir.Formula) *ir.Formula {
	results := map[*ir.Formula]*ir.Formula{}
	f.Walk(func(sub *ir.Formula) {
		var args []*ir.Formula
		for _, arg := range sub.Args() {
			args = append(args, results[arg])
		}
		results[sub] = rewrite(sub, args)
	})
	return results[f]
}

// Rebuild returns f with other operands.
func Rebuild(f *ir.Formula, args []*ir.Formula) *ir.Formula {
	switch f.Op() {
	case ir.Atom:
		return f
	case ir.Coalition:
		return ir.NewCoalition(f.Agents(), args[0])
	case ir.Knowledge:
		return ir.NewKnowledge(f.Views(), args[0])
	case ir.Nash:
		return ir.NewNash(f.Agents(), args[1:], args[0])
	case ir.Diamond:
		return ir.NewDiamond(f.Probe(), args[0])
	}
	return ir.NewFormula(f.Op(), args...)
}

// MapAtoms rewrites the conditions and views of f.
func MapAtoms(f *ir.Formula, rewrite func(*ir.Expr) *ir.Expr) *ir.Formula {
	return Map(f, func(sub *ir.Formula, args []*ir.Formula) *ir.Formula {
		switch sub.Op() {
		case ir.Atom:
			return ir.NewAtom(rewrite(sub.Condition()))
		case ir.Knowledge:
			views := make([][]*ir.Expr, len(sub.Views()))
			for i, view := range sub.Views() {
				for _, e := range view {
					views[i] = append(views[i], rewrite(e))
				}
			}
			return ir.NewKnowledge(views, args[0])
		}
		return Rebuild(sub, args)
	})
}

// Find returns the subformulas that have a connective at their top.
func Find(op ir.Connective, properties ...ir.Property) (found []*ir.Formula) {
	for _, p := range properties {
		p.Formula.Walk(func(f *ir.Formula) {
			if f.Op() == op {
				found = append(found, f)
			}
		})
	}
	return found
}

// A Maker applies Boolean connectives, and merges atoms as it goes.
type Maker struct{ Builder *ir.Builder }

func (m Maker) True() *ir.Formula { return ir.NewAtom(m.Builder.Bool(true)) }

func (m Maker) Not(f *ir.Formula) *ir.Formula {
	if f.Op() == ir.Atom {
		return ir.NewAtom(m.Builder.Not(f.Condition()))
	}
	return ir.NewFormula(ir.Not, f)
}

func (m Maker) And(f, g *ir.Formula) *ir.Formula { return m.connect(ir.And, m.Builder.And, f, g) }
func (m Maker) Or(f, g *ir.Formula) *ir.Formula  { return m.connect(ir.Or, m.Builder.Or, f, g) }

func (m Maker) Implies(f, g *ir.Formula) *ir.Formula {
	if f.Op() == ir.Atom && (g.Op() == ir.Atom || f.Condition().IsTrue()) {
		return m.Or(m.Not(f), g)
	}
	return ir.NewFormula(ir.Implies, f, g)
}

func (m Maker) connect(op ir.Connective, merge func(...*ir.Expr) *ir.Expr, f, g *ir.Formula) *ir.Formula {
	switch neutral := merge(); {
	case f.Condition() == neutral:
		return g
	case g.Condition() == neutral:
		return f
	case f.Op() == ir.Atom && g.Op() == ir.Atom:
		return ir.NewAtom(merge(f.Condition(), g.Condition()))
	}
	return ir.NewFormula(op, f, g)
}

// Others returns all agents but one.
func Others(m *ir.Model, one *ir.Agent) []*ir.Agent {
	return slices.DeleteFunc(slices.Clone(m.Agents), func(agent *ir.Agent) bool { return agent == one })
}
