// Package subst replaces parts of expressions, and folds what that makes constant.
package subst

import "github.com/modelc/modelc/ir"

// A Substitution rewrites the expressions of one model into those of the same or another one.
type Substitution struct {
	builder *ir.Builder
	memo    []entry // by the ID of the original
	epoch   int
	apply   func(*ir.Expr) *ir.Expr // Apply, bound once
}

type entry struct {
	epoch  int
	result *ir.Expr
}

// New returns a substitution whose results are made by b.
// If b belongs to another model, every variable must be bound.
func New(b *ir.Builder) *Substitution {
	s := &Substitution{builder: b, epoch: 1}
	s.apply = s.Apply
	return s
}

// Reset forgets all bindings, in constant time.
func (s *Substitution) Reset() { s.epoch++ }

// Bind replaces e by result. It must come before any Apply that meets e.
func (s *Substitution) Bind(e, result *ir.Expr) {
	if missing := e.ID() + 1 - len(s.memo); missing > 0 {
		s.memo = append(s.memo, make([]entry, missing)...)
	}
	s.memo[e.ID()] = entry{s.epoch, result}
}

// Apply returns e with the bindings in place.
func (s *Substitution) Apply(e *ir.Expr) *ir.Expr {
	if id := e.ID(); id < len(s.memo) && s.memo[id].epoch == s.epoch {
		return s.memo[id].result
	}
	result := s.builder.Rebuild(e, s.apply)
	s.Bind(e, result)
	return result
}

// With forgets all bindings, and gives some variables constant values.
func (s *Substitution) With(vars []*ir.Var, values []ir.Int) *Substitution {
	s.Reset()
	for i, v := range vars {
		s.Bind(v.Expr(), s.builder.Const(v.Type, values[i]))
	}
	return s
}
