package lower

// This file keeps each property to the paths of the IR, which are infinite and fair: by a fairness constraint
// where the target has them and no coalition is asked about, and otherwise inside the formulas.

import (
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

type paths struct {
	*totaller
	logic.Maker
	source *ir.Model
	target Target
	places *control.Graph // of the model before it was made total, if it has fairness constraints
	notes  []string
}

// settlePaths changes m, which has the source's properties without atomic runs. It returns notes for the reader.
func settlePaths(m, source *ir.Model, target Target, meter *limit.Meter) []string {
	const maxEdges = 100_000
	p := &paths{Maker: logic.Maker{Builder: m.Builder()}, source: source, target: target}
	if len(m.Fairness) > 0 {
		p.places = control.Unfold(m, maxEdges, meter)
	}
	p.totaller = makeTotal(m, meter)
	for _, q := range m.Properties {
		if q.Formula.Has(ir.Nash) && !p.dead.IsFalse() {
			panic(diag.Errorf(q.Pos, "property %s has an equilibrium in a game that may have dead ends, which %s cannot express", q.Name, target.Name).WithHint("modelc check decides it"))
		}
	}
	if target.Fairness && !slices.ContainsFunc(m.Properties, func(p ir.Property) bool { return p.Formula.Has(ir.Coalition) }) {
		p.useFairness()
	} else {
		p.useFormulas()
	}
	for i, property := range m.Properties {
		if property.Invariant {
			m.Properties[i].Formula = p.Or(ir.NewAtom(p.dead), property.Formula)
		}
	}
	p.finish()
	return p.notes
}

// useFairness rules the sink out by a constraint. The target then drops the states that start no fair path, which
// an invariant has to see. If one could fail only there, the model gets a twin in which every path is fair.
func (p *paths) useFairness() {
	m, b := p.model, p.b
	needsTwin := slices.ContainsFunc(m.Properties, func(q ir.Property) bool { return q.Invariant && !p.violationsStartPaths(q.Formula.Condition()) })
	if !p.dead.IsFalse() {
		m.Fairness = append(m.Fairness, b.Not(p.dead))
		p.notes = append(p.notes, "A step that the model does not have leads to the sink dead, which fairness rules out.")
	}
	if !needsTwin {
		return
	}
	unfair := m.AddVar("", "$unfair", ir.Bool())
	unfair.Auxiliary = true
	for i, e := range m.Fairness {
		m.Fairness[i] = b.Or(unfair.Expr(), e)
	}
	for i, q := range m.Properties {
		if !q.Invariant {
			m.Properties[i].Formula = p.Implies(ir.NewAtom(b.Not(unfair.Expr())), seeing(q.Formula, unfair))
		}
	}
	p.notes = append(p.notes, "Where the constant unfair is true, fairness is off, so that invariants see every state. Write other formulas under !unfair.")
}

// seeing adds a variable to every view.
func seeing(f *ir.Formula, v *ir.Var) *ir.Formula {
	return logic.Map(f, func(sub *ir.Formula, args []*ir.Formula) *ir.Formula {
		if sub.Op() != ir.Knowledge {
			return logic.Rebuild(sub, args)
		}
		var views [][]*ir.Expr
		for _, view := range sub.Views() {
			views = append(views, append(slices.Clone(view), v.Expr()))
		}
		return ir.NewKnowledge(views, args[0])
	})
}

// violationsStartPaths reports whether every reachable state outside a condition is known to start a fair path.
func (p *paths) violationsStartPaths(condition *ir.Expr) bool {
	switch {
	case p.source.Atomic != nil && len(p.source.Fairness) == 0:
		return true // they are boundary states
	case p.places == nil:
		return p.dead.IsFalse()
	}
	return !slices.ContainsFunc(p.places.Nodes, func(n *control.Node) bool {
		at := p.places.At(n)
		canStay := slices.ContainsFunc(n.Out, func(e *control.Edge) bool { return e.To == n && e.Guard.IsTrue() })
		isFair := !slices.ContainsFunc(p.model.Fairness, func(e *ir.Expr) bool { return !at(e).IsTrue() })
		return !at(condition).IsTrue() && !(canStay && isFair)
	})
}

// useFormulas says in each formula which states start a fair path. That is all that AG, EF, EU and their like need.
// For the others, every path that stays in those states must be fair.
func (p *paths) useFormulas() {
	m := p.model
	alive := ir.NewAtom(p.b.Not(p.dead))
	hopeful, isExact := alive, true
	for _, e := range m.Fairness {
		recurs := ir.NewAtom(e)
		canFail, canRecover, canAvoid := p.survey(e)
		if canRecover {
			recurs = logic.E(ir.Eventually, p.And(alive, recurs))
		}
		if isExact = isExact && !canAvoid; canFail {
			hopeful = p.And(hopeful, recurs)
		}
	}
	live := hopeful // with a boundary and nothing else, since each boundary state starts a fair path
	isKnown := p.source.Atomic != nil && len(p.source.Fairness) == 0
	if condition := hopeful.Condition(); !isKnown && (condition == nil || !condition.IsTrue()) {
		live = logic.E(ir.Always, hopeful)
	}
	m.Fairness = nil
	if live.Op() != ir.Atom {
		p.notes = append(p.notes, "Some states start no run that counts, as after a failed assumption. The formulas look only at those that do.")
	}
	for i, q := range m.Properties {
		if q.Invariant {
			continue
		}
		if !isExact && (!isKnown || needsFairLoops(q.Formula)) {
			p.refuseFairness(q)
		}
		if m.Properties[i].Formula = p.confine(q, live, alive); q.Formula.Op() != ir.All && !isKnown {
			m.Properties[i].Formula = p.Implies(live, m.Properties[i].Formula)
		}
	}
}

func (p *paths) refuseFairness(q ir.Property) {
	cause := "the model's fairness constraints"
	if len(p.source.Fairness) == 0 {
		cause = "the fairness that rules out calls that loop for ever"
	}
	panic(diag.Errorf(q.Pos, "property %s needs %s, which %s cannot express", q.Name, cause, p.target.Name).WithHint("emit it with --to ispl or --to smv"))
}

// survey finds out from the counters whether a constraint can fail, whether it can then hold again,
// and whether a path can avoid it for ever while it still could.
func (p *paths) survey(constraint *ir.Expr) (canFail, canRecover, canAvoid bool) {
	nodes := p.places.Nodes
	holds, hopeful := make([]bool, len(nodes)), make([]bool, len(nodes))
	var work []*control.Node
	for i, n := range nodes {
		value := p.places.At(n)(constraint)
		if holds[i], hopeful[i] = value.IsTrue(), !value.IsFalse(); hopeful[i] {
			work = append(work, n)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, e := range work[i].In {
			if !hopeful[e.From.Index] {
				hopeful[e.From.Index], work = true, append(work, e.From)
			}
		}
	}
	waiting := func(n *control.Node) bool { return hopeful[n.Index] && !holds[n.Index] }
	return slices.Contains(holds, false), slices.ContainsFunc(nodes, waiting), p.places.HasCycle(waiting)
}

func needsFairLoops(f *ir.Formula) (needs bool) {
	f.Walk(func(sub *ir.Formula) {
		if op := sub.Op(); (op == ir.All || op == ir.Exists) && sub.Args()[0].IsPath() {
			inner := sub.Args()[0].Op()
			needs = needs || inner != ir.Next && (op == ir.All) == (inner == ir.Eventually || inner == ir.Until)
		}
	})
	return needs
}

// confine keeps the path quantifiers of a property to live states, and tells its coalitions what the sink means.
// A path formula beyond CTL is kept out of the sink, which is all that a game needs.
func (p *paths) confine(q ir.Property, live, alive *ir.Formula) *ir.Formula {
	if live.Op() == ir.Atom && live.Condition().IsTrue() {
		return q.Formula
	}
	return logic.Map(q.Formula, func(f *ir.Formula, args []*ir.Formula) *ir.Formula {
		op := f.Op()
		if op == ir.Knowledge && len(f.Views()) > 1 { // its chains would pass through states that start no path
			panic(diag.Errorf(q.Pos, "property %s has common knowledge, in a model with coalitions and dead ends, which %s cannot express", q.Name, p.target.Name).
				WithHint("modelc check decides it"))
		}
		if op == ir.Knowledge {
			return ir.NewKnowledge(f.Views(), p.Implies(live, args[0]))
		}
		if op != ir.All && op != ir.Exists && op != ir.Coalition {
			return logic.Rebuild(f, args)
		}
		join, path := p.And, args[0]
		if op == ir.All {
			join = p.Implies
		}
		if !path.IsPath() {
			return join(live, path)
		}
		if !logic.IsSimple(path) {
			return ir.NewFormula(op, join(ir.NewFormula(ir.Always, alive), path))
		}
		operands := slices.Clone(path.Args())
		last := &operands[len(operands)-1]
		if op == ir.Coalition {
			*last = p.Or(p.And(alive, *last), ir.NewAtom(p.b.And(p.dead, p.b.Not(p.hasLost(f.Agents(), q)))))
		} else {
			*last = join(live, *last)
		}
		return logic.Rebuild(f, []*ir.Formula{ir.NewFormula(path.Op(), operands...)})
	})
}
