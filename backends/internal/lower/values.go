package lower

// This file reads the states that a checker prints of a lowered model.

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A Reader turns printed values, by identifier, into those of the source's variables, by full name. It returns nil for the sink.
type Reader = func(printed map[string]string) (map[string]ir.Int, error)

// A Spelling is how a checker prints values.
type Spelling struct {
	Symbol func(t *ir.Type, index int) string
	// FromZero says that every range is shifted to start at 0.
	FromZero bool
}

func (s Spelling) parse(t *ir.Type, text string) (ir.Int, bool) {
	if t == ir.Bool() {
		i := slices.Index([]string{"false", "true", "0", "1"}, text)
		return num.Of(int64(i % 2)), i >= 0
	}
	for i := range t.Symbols() {
		if s.Symbol(t, i) == text {
			return num.Of(int64(i)), true
		}
	}
	value, ok := num.Parse(text, 10)
	if s.FromZero {
		value = value.Add(t.Values().Lo)
	}
	return value, ok && t.Kind() != ir.KindEnum && t.Values().Has(value)
}

// Reader undoes the lowering of a source's variables.
func (n *Names) Reader(m *Model, source *ir.Model, spelling Spelling) Reader {
	return func(printed map[string]string) (map[string]ir.Int, error) {
		isNumber, values := map[string]bool{}, map[string]ir.Int{}
		for _, v := range source.Vars {
			isNumber[v.FullName()] = v.Expr().Sort() == nil
		}
		for _, v := range m.Vars {
			text, isGiven := printed[n.Vars[v]]
			if !isGiven {
				continue
			}
			value, ok := spelling.parse(v.Type, text)
			bit, isBit := m.Bits[v]
			switch {
			case !ok:
				return nil, fmt.Errorf("%q is not a value of %s", text, n.Vars[v])
			case v.FullName() == sink && !value.IsZero():
				return nil, nil
			case isBit:
				name := bit.Word.FullName()
				values[name] = values[name].Or(value.Shl(bit.Place)).Wrap(bit.Word.Type.Values().Bits())
			case isNumber[v.FullName()] && v.Type.Kind() == ir.KindEnum:
				values[v.FullName()] = pass.NumberOf(v.Type.Format(value))
			default:
				values[v.FullName()] = value
			}
		}
		return values, nil
	}
}
