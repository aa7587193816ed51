package pass

import (
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// FoldConstants replaces the variables that never leave their initial value.
// It supposes that all are such, and drops those that a step then changes, until none does.
func FoldConstants(m *ir.Model, meter *limit.Meter) *ir.Model {
	// A chain of copies is unravelled one link in each round, so the rounds are bounded.
	const mostRounds = 32
	m = Copy(m)
	fixed := map[*ir.Var]ir.Int{}
	for _, v := range m.Vars {
		if v.Init != nil && !v.Control {
			fixed[v] = v.Init.Value()
		}
	}
	s := subst.New(m.Builder())
	for range mostRounds {
		meter.Poll()
		s.Reset()
		for v := range fixed {
			s.Bind(v.Expr(), v.Init)
		}
		supposed := len(fixed)
		for _, v := range m.Vars {
			if _, isFixed := fixed[v]; isFixed && s.Apply(v.Next) != v.Init {
				delete(fixed, v)
			}
		}
		if len(fixed) == supposed {
			return rewrite{fixed: fixed}.apply(m)
		}
	}
	return m
}
