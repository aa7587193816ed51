package frontend

// This file holds what the readers of ISPL and Reactive Modules share.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

var gameDialect = syntax.Dialect{FreeNames: true}

// refuseHugeFormulas bounds the operators that repeat an operand, GK and W, since each level of them doubles a formula's text.
func refuseHugeFormulas(m *ir.Model) error {
	const mostOperators = 10_000_000
	for _, p := range m.Properties {
		sizes := map[*ir.Formula]int{}
		p.Formula.Walk(func(f *ir.Formula) {
			for _, arg := range f.Args() {
				sizes[f] = min(sizes[f]+sizes[arg]+1, mostOperators+1)
			}
		})
		if sizes[p.Formula] > mostOperators {
			return diag.Errorf(p.Pos, "written out, property %s has more than %d operators", p.Name, mostOperators)
		}
	}
	return nil
}
