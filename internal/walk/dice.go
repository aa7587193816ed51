package walk

import (
	"math/rand/v2"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// dice favour small numbers and those near the model's constants: with even odds, nearly every call of a
// contract would be reverted, and no test for equality would ever pass.
type dice struct {
	*rand.Rand
	model     *ir.Model
	constants []ir.Int
}

func (d *dice) roll(v *ir.Var) ir.Int {
	const small = 8
	values := v.Type.Values()
	value := values.Lo.Add(num.OfUint64(d.Uint64()).Rem(values.Size()))
	if v.Type.Kind() == ir.KindEnum || values.Size().Less(num.Of(2*small)) {
		return value
	}
	favoured := value
	switch d.IntN(4) {
	case 0, 1:
		favoured = v.Type.Zero().Add(num.Of(d.Int64N(1 + d.Int64N(small))))
	case 2:
		favoured = d.constant().Add(num.Of(d.Int64N(3) - 1))
	}
	if values.Has(favoured) {
		return favoured
	}
	return value
}

func (d *dice) constant() ir.Int {
	if d.constants == nil {
		d.constants = []ir.Int{{}}
		ir.Walk(func(e *ir.Expr) {
			if e.Op() == ir.OpConst && e.Sort() == nil {
				d.constants = append(d.constants, e.Value())
			}
		}, d.model.Roots()...)
	}
	return d.constants[d.IntN(len(d.constants))]
}
