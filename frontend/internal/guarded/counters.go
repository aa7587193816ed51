package guarded

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/subst"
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
			v.Control, v.Next = true, tabulate(m.Builder(), v.Next)
		}
	}
}

// tabulate makes e a table on the first few symbolic choices that it reads. An engine that lists the values
// of counters then tries each value of such a choice, and not each combination of the tests on it.
func tabulate(b *ir.Builder, e *ir.Expr) *ir.Expr {
	const mostRows = 64
	rows, s := 1, subst.New(b)
	for _, v := range ir.Support(e) {
		if size := len(v.Type.Symbols()); v.IsChoice() && size > 2 && rows*size <= mostRows {
			var table []ir.Case
			for value := range v.Type.Values().All() {
				table = append(table, ir.Case{Key: value, Value: s.With([]*ir.Var{v}, []ir.Int{value}).Apply(e)})
			}
			e, rows = b.Switch(v.Expr(), table[1:], table[0].Value), rows*size
		}
	}
	return e
}
