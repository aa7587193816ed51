package rm

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/ir"
)

// A wire is a variable that names a condition. One on the state awaits the state's new values, and
// is read in the next round, so that agents and formulas can use it. One on a step awaits the choices.
type wire struct {
	*ir.Var
	isOfStep bool
}

// findWires names the conditions that are long and used more than once, and returns their module if there are any.
func (w *writer) findWires() []module {
	const longest = 100 // atoms
	var conditions []*ir.Expr
	uses, isOfStep := map[*ir.Expr]int{}, map[*ir.Expr]bool{}
	roots := w.Roots()
	for _, e := range roots {
		uses[e]++
	}
	ir.Walk(func(e *ir.Expr) {
		isOfStep[e] = e.Op() == ir.OpVar && e.Var().IsChoice() || slices.ContainsFunc(e.Args(), func(arg *ir.Expr) bool { return isOfStep[arg] })
		if e.Sort() == ir.Bool() && !lower.IsAtom(e) {
			conditions = append(conditions, e)
			for i, arg := range e.Args() {
				uses[arg] += lower.Copies(e, i)
			}
		}
	}, roots...)
	w.wires = map[*ir.Expr]*wire{}
	sizes, m := lower.Sizes{}, module{}
	for _, e := range conditions {
		if uses[e] < 2 || sizes.Of(e) <= longest {
			continue
		}
		v, c := w.addVar("wire"+strconv.Itoa(len(w.wires)+1)), w.newContext(!isOfStep[e])
		w.wires[e], sizes[e], c.defining = &wire{v, isOfStep[e]}, 1, e
		a := atom{controls: v, update: []string{w.command("true", v, c.condition(e))}}
		if a.reads, a.awaits = c.reads, c.awaits; isOfStep[e] {
			a.init = []string{w.command("true", v, "false")}
		}
		m.atoms = append(m.atoms, a)
	}
	if len(m.atoms) == 0 {
		return nil
	}
	m.name = w.names.Claim("Wires")
	return []module{m}
}
