package pass

// This file removes atomic runs and modalities, so that no engine or back end needs to know them.
// The boundary becomes a fairness constraint, which discards the runs that never end. Formulas are
// rewritten to look only at boundary states, and to follow only ordinary steps: those outside probes.

import (
	"slices"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// UsedProbes returns the probes that the properties follow, in the model's order.
func UsedProbes(m *ir.Model) []*ir.Probe {
	if m.Atomic == nil {
		return nil
	}
	used := map[*ir.Probe]bool{}
	for _, p := range m.Properties {
		p.Formula.Walk(func(f *ir.Formula) { used[f.Probe()] = true })
	}
	var probes []*ir.Probe
	for _, probe := range m.Atomic.Probes {
		if used[probe] {
			probes = append(probes, probe)
		}
	}
	return probes
}

// RemoveBoundary returns a model with the same variables and no Atomic. The boundary is its first fairness constraint.
func RemoveBoundary(m *ir.Model) *ir.Model {
	if m.Atomic == nil {
		return m
	}
	m = Copy(m)
	b, atomic := m.Builder(), m.Atomic
	r := &boundaryRemover{idle: ir.NewAtom(atomic.Boundary), Maker: logic.Maker{Builder: b}, done: map[*ir.Formula]*ir.Formula{}}
	inProbe, used, strays := b.Bool(false), map[*ir.Probe]bool{}, false
	for _, probe := range UsedProbes(m) {
		inProbe, used[probe], strays = b.Or(inProbe, probe.Inside), true, strays || probe.Strays
	}
	for _, probe := range atomic.Probes {
		if !used[probe] {
			m.Legal = b.And(m.Legal, b.Not(probe.Start))
		}
	}
	r.unprobed = ir.NewAtom(b.Not(inProbe))
	r.ordinary = r.unprobed
	if rest := atomic.Rest; rest != nil {
		// Resting is back at its state after one step. It counts only if nothing else that starts there ends.
		stuck := logic.A(ir.Next, logic.A(ir.Next, ir.NewAtom(b.Or(inProbe, rest.Inside))))
		r.ordinary = r.And(r.unprobed, r.Implies(ir.NewAtom(rest.Inside), stuck))
	}
	for i, p := range m.Properties {
		r.strays = strays
		p.Formula.Walk(func(f *ir.Formula) { r.strays = r.strays || f.Op() == ir.Diamond && f.Probe().Binds })
		switch {
		case p.Invariant && r.strays:
			p.Formula, p.Invariant = r.state(logic.A(ir.Always, p.Formula)), false
		case p.Invariant:
			p.Formula = r.ifIdle(p.Formula)
		default:
			p.Formula = r.state(p.Formula)
		}
		m.Properties[i] = p
	}
	m.Atomic, m.Fairness = nil, slices.Insert(m.Fairness, 0, atomic.Boundary)
	return m
}

type boundaryRemover struct {
	logic.Maker
	idle     *ir.Formula
	unprobed *ir.Formula
	ordinary *ir.Formula // unprobed, and not resting without need
	strays   bool        // following a probe could change the value of the property at hand
	done     map[*ir.Formula]*ir.Formula
}

func (r *boundaryRemover) ifIdle(f *ir.Formula) *ir.Formula  { return r.Implies(r.idle, f) }
func (r *boundaryRemover) andIdle(f *ir.Formula) *ir.Formula { return r.And(r.idle, f) }

// state rewrites a state or path formula that is read at a boundary state.
func (r *boundaryRemover) state(f *ir.Formula) *ir.Formula {
	if r.done[f] == nil {
		r.done[f] = r.rewrite(f)
	}
	return r.done[f]
}

func (r *boundaryRemover) rewrite(f *ir.Formula) *ir.Formula {
	switch f.Op() {
	case ir.Atom:
		return f
	case ir.All, ir.Exists:
		return r.quantified(f)
	}
	first, last := r.state(f.Args()[0]), r.state(f.Args()[len(f.Args())-1])
	switch f.Op() {
	case ir.Diamond:
		inside := ir.NewAtom(f.Probe().Inside)
		return logic.E(ir.Next, r.And(inside, logic.E(ir.Until, inside, r.andIdle(first))))
	case ir.Not:
		return r.Not(first)
	case ir.Next:
		return ir.NewFormula(ir.Next, ir.NewFormula(ir.Until, r.Not(r.idle), r.andIdle(first)))
	case ir.Eventually:
		return ir.NewFormula(ir.Eventually, r.andIdle(first))
	case ir.Always:
		return ir.NewFormula(ir.Always, r.ifIdle(first))
	case ir.Until:
		return ir.NewFormula(ir.Until, r.ifIdle(first), r.andIdle(last))
	case ir.Release:
		return ir.NewFormula(ir.Release, r.andIdle(first), r.ifIdle(last))
	}
	return ir.NewFormula(f.Op(), first, last)
}

// quantified keeps CTL within CTL, and LTL within LTL unless resting needs a branching formula.
func (r *boundaryRemover) quantified(f *ir.Formula) *ir.Formula {
	path := f.Args()[0]
	if !path.IsPath() {
		return r.state(path)
	}
	if logic.IsSimple(path) {
		return r.branching(f.Op() == ir.All, path)
	}
	if r.ordinary != r.unprobed {
		if ctl, ok := r.Distribute(f); ok {
			return r.state(ctl)
		}
	}
	connect := r.And
	if f.Op() == ir.All {
		connect = r.Implies
	}
	if condition := r.ordinary.Condition(); condition != nil && condition.IsTrue() {
		return ir.NewFormula(f.Op(), r.state(path))
	}
	return ir.NewFormula(f.Op(), connect(ir.NewFormula(ir.Always, r.ordinary), r.state(path)))
}

func (r *boundaryRemover) branching(universal bool, path *ir.Formula) *ir.Formula {
	first, last := r.state(path.Args()[0]), r.state(path.Args()[len(path.Args())-1])
	switch op := path.Op(); {
	case op == ir.Next && universal:
		return r.Not(r.existsNext(r.Not(first)))
	case op == ir.Next:
		return r.existsNext(first)
	case op == ir.Always && universal && !r.strays:
		return logic.A(ir.Always, r.ifIdle(first))
	case op == ir.Eventually && !universal && !r.strays:
		return logic.E(ir.Eventually, r.andIdle(first))
	case op == ir.Always:
		return r.Not(r.until(!universal, r.True(), r.Not(first)))
	case op == ir.Eventually:
		return r.until(universal, r.True(), first)
	case op == ir.Release:
		return r.Not(r.until(!universal, r.Not(first), r.Not(last)))
	}
	return r.until(universal, first, last)
}

func (r *boundaryRemover) existsNext(f *ir.Formula) *ir.Formula {
	return logic.E(ir.Next, logic.E(ir.Until, r.And(r.Not(r.idle), r.ordinary), r.andIdle(f)))
}

func (r *boundaryRemover) until(universal bool, hold, goal *ir.Formula) *ir.Formula {
	if !universal {
		// Needless resting only repeats a state, which no until can tell.
		return logic.E(ir.Until, r.And(r.ifIdle(hold), r.unprobed), r.andIdle(goal))
	}
	// A path is let off where it stops being ordinary.
	goal = r.Or(r.andIdle(goal), r.Not(r.ordinary))
	if condition := hold.Condition(); condition != nil && condition.IsTrue() {
		return logic.A(ir.Eventually, goal)
	}
	return logic.A(ir.Until, r.ifIdle(hold), goal)
}
