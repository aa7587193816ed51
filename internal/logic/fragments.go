package logic

// This file moves formulas into CTL or LTL where that keeps their meaning, for tools that know no CTL*.

import "github.com/modelc/modelc/ir"

// AsCTL returns a state formula in which every quantifier, like every coalition, stands on a single temporal operator.
// It reports false if it finds none with f's meaning, as for A F G p.
func (m Maker) AsCTL(f *ir.Formula) (*ir.Formula, bool) {
	switch op, args := f.Op(), f.Args(); op {
	case ir.Atom:
		return f, true
	case ir.All, ir.Exists, ir.Coalition:
		if op == ir.Coalition && !IsSimple(args[0]) {
			return nil, false
		}
		if !args[0].IsPath() {
			return m.AsCTL(args[0])
		}
		if IsSimple(args[0]) {
			inner, ok := each(args[0].Args(), m.AsCTL)
			if !ok {
				return nil, false
			}
			return Rebuild(f, []*ir.Formula{ir.NewFormula(args[0].Op(), inner...)}), true
		}
		if spread, ok := m.Distribute(f); ok {
			return m.AsCTL(spread)
		}
	default:
		if inner, ok := each(args, m.AsCTL); ok {
			return Rebuild(f, inner), true
		}
	}
	return nil, false
}

func each(args []*ir.Formula, convert func(*ir.Formula) (*ir.Formula, bool)) ([]*ir.Formula, bool) {
	converted := make([]*ir.Formula, len(args))
	for i, arg := range args {
		var ok bool
		if converted[i], ok = convert(arg); !ok {
			return nil, false
		}
	}
	return converted, true
}

// Distribute moves the quantifier of A ψ or E ψ inwards, onto each temporal operator of ψ.
func (m Maker) Distribute(f *ir.Formula) (*ir.Formula, bool) {
	if f.Op() == ir.All {
		return m.universally(f.Args()[0])
	}
	dual, ok := m.universally(m.Not(f.Args()[0]))
	if !ok {
		return nil, false
	}
	return m.Not(dual), true
}

func (m Maker) universally(path *ir.Formula) (*ir.Formula, bool) {
	if !path.IsPath() {
		return path, true
	}
	if path = m.positive(path); IsSimple(path) {
		return ir.NewFormula(ir.All, path), true
	}
	if !commutesWithAll(path, func(f *ir.Formula) bool { return !f.IsPath() }) {
		return nil, false
	}
	inner, ok := each(path.Args(), m.universally)
	switch {
	case !ok:
		return nil, false
	case path.Op().IsTemporal():
		return A(path.Op(), inner...), true
	}
	return ir.NewFormula(path.Op(), inner...), true
}

// AsLTL returns a formula ψ with no quantifier such that A ψ means A f. It reports false if it finds none.
func (m Maker) AsLTL(f *ir.Formula) (*ir.Formula, bool) {
	if isLinear(f) {
		return f, true
	}
	if f = m.positive(f); f.Op() == ir.All {
		return m.AsLTL(f.Args()[0])
	}
	if !commutesWithAll(f, func(arg *ir.Formula) bool { return !arg.IsPath() && isLinear(arg) }) {
		return nil, false
	}
	inner, ok := each(f.Args(), m.AsLTL)
	if !ok {
		return nil, false
	}
	return ir.NewFormula(f.Op(), inner...), true
}

// IsAboutAgents reports whether a formula has a coalition, knowledge or an equilibrium.
func IsAboutAgents(f *ir.Formula) bool {
	return f.Has(ir.Coalition) || f.Has(ir.Knowledge) || f.Has(ir.Nash)
}

func isLinear(f *ir.Formula) bool { return ir.NewFormula(ir.All, f).IsLTL() }

// commutesWithAll reports whether A f keeps its meaning when f's operands are each put under A.
func commutesWithAll(f *ir.Formula, isAboutNow func(*ir.Formula) bool) bool {
	switch args := f.Args(); f.Op() {
	case ir.And, ir.Next, ir.Always:
		return true
	case ir.Or:
		return isAboutNow(args[0]) || isAboutNow(args[1])
	case ir.Release:
		return isAboutNow(args[0])
	}
	return false
}

// positive replaces an implication or a negation at the top of f by an equal formula without it, if there is one.
func (m Maker) positive(f *ir.Formula) *ir.Formula {
	if f.Op() == ir.Implies {
		return m.Or(m.Not(f.Args()[0]), f.Args()[1])
	}
	if f.Op() != ir.Not {
		return f
	}
	op, args := f.Args()[0].Op(), f.Args()[0].Args()
	if op == ir.Implies {
		return m.And(args[0], m.Not(args[1]))
	}
	dual, has := duals[op]
	if !has {
		return f
	}
	negated, _ := each(args, func(arg *ir.Formula) (*ir.Formula, bool) { return m.Not(arg), true })
	return ir.NewFormula(dual, negated...)
}

// Dual returns the connective that a negation turns op into as it moves inwards.
func Dual(op ir.Connective) ir.Connective { return duals[op] }

var duals = map[ir.Connective]ir.Connective{
	ir.And: ir.Or, ir.Or: ir.And, ir.Next: ir.Next, ir.Eventually: ir.Always, ir.Always: ir.Eventually,
	ir.Until: ir.Release, ir.Release: ir.Until, ir.All: ir.Exists, ir.Exists: ir.All,
}
