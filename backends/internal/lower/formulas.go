package lower

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// IsBranching reports whether f is in CTL or ATL.
func IsBranching(f *ir.Formula) bool {
	ok := true
	f.Walk(func(sub *ir.Formula) {
		if op := sub.Op(); op == ir.All || op == ir.Exists || op == ir.Coalition {
			ok = ok && (!sub.Args()[0].IsPath() && op != ir.Coalition || logic.IsSimple(sub.Args()[0]))
		}
	})
	return ok
}

// Refuse says that a target lacks something that a property has, and what can take it.
func Refuse(m *ir.Model, p ir.Property, what, target string) {
	f, hint := p.Formula, "emit it with --to ispl"
	if f.Has(ir.Coalition) {
		atl, isATL := logic.Maker{Builder: m.Builder()}.AsCTL(f)
		switch {
		case !isATL:
			hint = "modelc check decides it"
		case slices.ContainsFunc(logic.Find(ir.Coalition, ir.Property{Formula: atl}), func(c *ir.Formula) bool { return len(c.Agents()) > 0 && c.Args()[0].Op() == ir.Release }):
			if hint = "emit it with --to rm"; f.Has(ir.Knowledge) {
				hint = "modelc check decides it"
			}
		case !f.Has(ir.Knowledge):
			hint += " or --to rm"
		}
	}
	panic(diag.Errorf(p.Pos, "property %s has %s, which %s cannot express", p.Name, what, target).WithHint("%s", hint))
}

// RefuseAgentLogics refuses knowledge and equilibria, which only ISPL has.
func RefuseAgentLogics(m *ir.Model, p ir.Property, target string) {
	if p.Formula.Has(ir.Knowledge) {
		Refuse(m, p, "knowledge", target)
	}
	if p.Formula.Has(ir.Nash) {
		Refuse(m, p, "an equilibrium", target)
	}
}

// fitFormulas moves each property of m into CTL or ATL where it can, and refuses one that the target has no logic for.
func fitFormulas(m *ir.Model, target Target) {
	for i, p := range m.Properties {
		if refuseHuge(p, target); !target.AgentLogics {
			RefuseAgentLogics(m, p, target.Name)
		}
		if IsBranching(p.Formula) {
			continue
		}
		switch ctl, ok := (logic.Maker{Builder: m.Builder()}).AsCTL(p.Formula); {
		case ok:
			m.Properties[i].Formula = ctl
		case p.Formula.Has(ir.Coalition):
			Refuse(m, p, "coalitions together with linear time (ATL*)", target.Name)
		case !target.LinearTime:
			Refuse(m, p, "linear time (LTL or CTL*)", target.Name)
		}
	}
}

// refuseHuge allows for the operands of <->, U and R, which may be written three times.
func refuseHuge(p ir.Property, target Target) {
	const mostOperators = 1_000_000
	sizes := map[*ir.Formula]int{}
	p.Formula.Walk(func(f *ir.Formula) {
		for _, arg := range f.Args() {
			sizes[f] += sizes[arg] + 1
		}
		if f.Op() == ir.Iff || f.Op() == ir.Until || f.Op() == ir.Release {
			sizes[f] *= 3
		}
		if sizes[f] > mostOperators {
			panic(diag.Errorf(p.Pos, "written out for %s, property %s has more than %d operators", target.Name, p.Name, mostOperators).WithHint("modelc check decides it"))
		}
	})
}
