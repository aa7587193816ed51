package guarded

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/ir"
)

// MarkCounters restores to a model that modelc emitted what no target can say: which variables are program counters.
// It goes by their names, and a wrong guess can cost only time.
func MarkCounters(m *ir.Model) {
	isNamed := func(v *ir.Var, names ...string) bool {
		return v.Type.Kind() == ir.KindEnum && v.Init != nil && slices.Contains(names, v.Name[strings.LastIndex(v.Name, "_")+1:])
	}
	if !slices.ContainsFunc(m.Vars, func(v *ir.Var) bool { return isNamed(v, "program") }) {
		return
	}
	for _, v := range m.Vars {
		if isNamed(v, "program") || !strings.Contains(v.Name, "_") && isNamed(v, "call", "status") {
			v.Control = true
		}
	}
}
