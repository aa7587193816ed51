package pass

import (
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/ranges"
	"github.com/modelc/modelc/ir"
)

// Ranges returns for each variable an interval that holds its reachable values.
func Ranges(m *ir.Model, meter *limit.Meter) []ir.Interval {
	if ranges.IsTooLarge(m) {
		return ranges.Declared(m)
	}
	return ranges.Analyse(Copy(m), meter).Variables
}

// Narrow gives each integer only the bits that its reachable values need, and replaces the variables that have only one value.
func Narrow(m *ir.Model, meter *limit.Meter) *ir.Model {
	r := rewrite{fixed: map[*ir.Var]ir.Int{}, retyped: map[*ir.Var]*ir.Type{}}
	for i, values := range Ranges(m, meter) {
		v := m.Vars[i]
		width, signed := values.Bits()
		declaredWidth, _ := v.Type.Values().Bits()
		switch {
		case values.IsPoint():
			r.fixed[v] = values.Lo
		case v.Control:
		case v.Type.Kind() == ir.KindRange:
			r.retyped[v] = ir.Range(values)
		case v.Type.Kind() == ir.KindWord && width < declaredWidth:
			r.retyped[v] = ir.Word(width, signed)
		}
	}
	return r.apply(m)
}
