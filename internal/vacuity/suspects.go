package vacuity

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/syntax"
)

// A suspect is a part of a property that may never come into play.
type suspect struct {
	query  *syntax.Expr // holds just if it never does
	reason string
	outer  *suspect // the one that it lies behind, or nil
}

// A frame puts a formula where some part of a property stands, and claims it in every state in which that part is read.
type frame func(*syntax.Expr) *syntax.Expr

func apply(op syntax.Op, args ...*syntax.Expr) *syntax.Expr { return &syntax.Expr{Op: op, Args: args} }

// suspectsIn lists the implications and boxes that a formula claims, outer ones first.
// It does not look under a negation, where an idle part makes nothing hold.
func suspectsIn(formula *syntax.Expr) (all []*suspect) {
	var visit func(e *syntax.Expr, around frame, outer *suspect)
	visit = func(e *syntax.Expr, around frame, outer *suspect) {
		// under keeps e, with another operator and another last operand.
		under := func(op syntax.Op) frame {
			return func(inner *syntax.Expr) *syntax.Expr {
				copied := *e
				copied.Op, copied.Args = op, append(slices.Clone(e.Args[:len(e.Args)-1]), inner)
				return around(&copied)
			}
		}
		guarded := func(reason string) {
			// To claim false after a guard is to say that it never passes.
			if last := e.Args[len(e.Args)-1]; last.Op != syntax.Boolean || !last.Value.IsZero() {
				s := &suspect{under(e.Op)(&syntax.Expr{Op: syntax.Boolean}), reason, outer}
				all = append(all, s)
				visit(last, under(e.Op), s)
			}
		}
		switch e.Op {
		case syntax.Implies:
			guarded(fmt.Sprintf("the antecedent %s is never true where it is read", e.Args[0]))
		case syntax.Box:
			guarded(fmt.Sprintf("[%s] never completes where it is run", e.Program))
		case syntax.And, syntax.Or:
			visit(e.Args[0], around, outer)
			visit(e.Args[1], around, outer)
		case syntax.Always, syntax.Eventually, syntax.Until, syntax.Release:
			for _, arg := range e.Args {
				visit(arg, func(inner *syntax.Expr) *syntax.Expr { return around(apply(syntax.Always, inner)) }, outer)
			}
		case syntax.All, syntax.Exists, syntax.Coalition:
			visit(e.Args[0], func(inner *syntax.Expr) *syntax.Expr { return around(apply(syntax.All, inner)) }, outer)
		case syntax.Next:
			visit(e.Args[0], under(syntax.Next), outer)
		case syntax.Diamond:
			visit(e.Args[0], under(syntax.Box), outer)
		case syntax.ForAll, syntax.Some:
			visit(e.Args[2], under(syntax.ForAll), outer)
		}
	}
	visit(formula, func(e *syntax.Expr) *syntax.Expr { return e }, nil)
	return all
}
