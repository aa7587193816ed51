package lower

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// IsBranching reports whether f is in CTL or ATL.
func IsBranching(f *ir.Formula) bool {
	ok := true
	f.Walk(func(sub *ir.Formula) {
		if op := sub.Op(); op == ir.All || op == ir.Exists {
			ok = ok && (!sub.Args()[0].IsPath() || logic.IsSimple(sub.Args()[0]))
		}
	})
	return ok
}

// fitFormulas moves each property of m into CTL where it can, and refuses one that the target has no logic for.
func fitFormulas(m *ir.Model, target Target) {
	for i, p := range m.Properties {
		refuseHuge(p, target)
		if IsBranching(p.Formula) {
			continue
		}
		if p.Formula.HasCoalition() {
			panic(diag.Errorf(p.Pos, "property %s mixes coalitions with linear time, which %s cannot express", p.Name, target.Name).WithHint("modelc check decides it"))
		}
		if ctl, ok := (logic.Maker{Builder: m.Builder()}).AsCTL(p.Formula); ok {
			m.Properties[i].Formula = ctl
		} else if !target.LinearTime {
			panic(diag.Errorf(p.Pos, "property %s needs linear time (LTL or CTL*), which %s cannot express", p.Name, target.Name).WithHint("emit it with --to ispl"))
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
