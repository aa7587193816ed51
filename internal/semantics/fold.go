package semantics

// This file writes out what is repeated for each value of a bound variable.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// The most copies that one scope may make of bodies, and the most nodes in them.
const (
	maxInstances = 1_000_000
	maxNodes     = 10_000_000
)

// Spend counts nodes that are about to be made.
func (s *Scope) Spend(nodes int, pos diag.Pos) {
	s.Meter.Tick()
	if s.nodes += nodes; s.nodes > maxNodes {
		diag.Fail(pos, "written out, the model has more than %d operators by here", maxNodes)
	}
}

// Range computes lo..hi.
func (s *Scope) Range(lo, hi *syntax.Expr) ir.Interval {
	return ir.Interval{Lo: s.Constant(lo, "the end of a range"), Hi: s.Constant(hi, "the end of a range")}
}

// IsBound reports whether a name stands for a bound variable now.
func (s *Scope) IsBound(name string) bool {
	_, isBound := s.bound[name]
	return isBound
}

// Each runs body with a name bound to each of some values. The name may be empty.
func (s *Scope) Each(name string, values ir.Interval, pos diag.Pos, body func(ir.Int)) {
	if s.CheckBinding != nil && name != "" {
		s.CheckBinding(name, pos)
	}
	if s.Unreached {
		values.Hi = values.Lo
	}
	if values.IsEmpty() {
		return
	}
	if num.Of(int64(maxInstances - s.instances)).Less(values.Size()) {
		diag.Fail(pos, "written out, the ranges up to here make more than %d copies", maxInstances)
	}
	s.instances += values.Size().Index()
	if outer, hides := s.bound[name]; hides {
		defer func() { s.bound[name] = outer }()
	} else {
		defer delete(s.bound, name)
	}
	for value := range values.All() {
		s.bound[name] = value
		body(value)
	}
}

// TryIfEmpty runs body once if there are no values, so that what is wrong in it is refused all the same. Its result must be dropped.
func (s *Scope) TryIfEmpty(name string, values ir.Interval, pos diag.Pos, body func()) {
	if values.IsEmpty() && !s.Unreached {
		s.Unreached = true
		defer func() { s.Unreached = false }()
		s.Each(name, values, pos, func(ir.Int) { body() })
	}
}

// writeOut compiles the body of a fold for each value, and joins the copies as a balanced tree.
func writeOut[T any](s *Scope, e *syntax.Expr, compile func(*syntax.Expr) T, join func(T, T) T, none T) T {
	var parts []T
	size, values := e.Args[2].Size(), s.Range(e.Args[0], e.Args[1])
	if s.TriesEmpty {
		s.TryIfEmpty(e.Name, values, e.Pos, func() { compile(e.Args[2]) })
	}
	s.Each(e.Name, values, e.Pos, func(ir.Int) {
		s.Spend(size, e.Pos)
		parts = append(parts, compile(e.Args[2]))
	})
	var tree func([]T) T
	tree = func(parts []T) T {
		if len(parts) == 1 {
			return parts[0]
		}
		half := (len(parts) + 1) / 2
		return join(tree(parts[:half]), tree(parts[half:]))
	}
	if len(parts) == 0 {
		return none
	}
	return tree(parts)
}

func (s *Scope) quantifier(e *syntax.Expr) *ir.Formula {
	op := ir.Or
	if e.Op == syntax.ForAll {
		op = ir.And
	}
	return writeOut(s, e, s.Formula, func(f, g *ir.Formula) *ir.Formula { return s.Connect(op, f, g) }, ir.NewAtom(s.Builder.Bool(op == ir.And)))
}

func (s *Scope) fold(e *syntax.Expr) *ir.Expr {
	b := s.Builder
	op, none := ir.OpAdd, b.Int(0)
	term := func(body *syntax.Expr) *ir.Expr { return s.Condition(body).Expr }
	switch e.Op {
	case syntax.ForAll:
		op, none = ir.OpAnd, b.Bool(true)
	case syntax.Some:
		op, none = ir.OpOr, b.Bool(false)
	case syntax.Sum:
		term = func(body *syntax.Expr) *ir.Expr { return s.Integer(body).Expr }
	default:
		term = func(body *syntax.Expr) *ir.Expr { return b.Ite(s.Condition(body).Expr, b.Int(1), b.Int(0)) }
	}
	total := writeOut(s, e, term, func(x, y *ir.Expr) *ir.Expr { return b.Binary(op, x, y) }, none)
	checkWidth(total, e.Pos)
	return total
}
