package ispl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/backends/internal/infix"
	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// A context is a place where conditions stand.
type context struct {
	*writer
	inside         *player // nil outside all agents
	onlyEqualities bool
}

func (c context) variable(v *ir.Var) string {
	if c.homes[v] == c.inside {
		return c.names.Vars[v]
	}
	return c.homes[v].name + "." + c.names.Vars[v]
}

func (c context) picks(choice *ir.Var, value ir.Int) string {
	if c.homes[choice] == c.inside {
		return "Action = " + c.action(choice, value)
	}
	return c.homes[choice].name + ".Action = " + c.action(choice, value)
}

func (c context) style() infix.Style {
	return infix.Style{And: " and ", Or: " or ", Atom: c.atom, Short: func(e *ir.Expr, holds bool) string {
		if e.Op() != ir.OpEq || c.onlyEqualities || !c.readsOnlyBits(e) {
			return ""
		}
		return "(" + c.bitwise().Condition(c.Builder.Not(e), true) + ") = " + strconv.FormatBool(!holds)
	}}
}

// bitwise writes a condition on Boolean variables as a value. MCMAS crashes on ~.
func (c context) bitwise() infix.Style {
	return infix.Style{And: " & ", Or: " | ", Xor: " ^ ", Atom: func(e *ir.Expr, holds bool) string {
		if holds {
			return c.value(e)
		}
		return "(" + c.value(e) + " ^ true)"
	}}
}

// readsOnlyBits reports whether bitwise can write a condition. MCMAS-SLK miscomputes the operators on bits, or crashes.
func (w *writer) readsOnlyBits(e *ir.Expr) bool {
	if w.isStrategic {
		return false
	}
	if lower.IsAtom(e) {
		return e.Op() == ir.OpVar && !e.Var().IsChoice()
	}
	pure, known := w.isPure[e]
	if !known {
		pure = !slices.ContainsFunc(e.Args(), func(arg *ir.Expr) bool { return !w.readsOnlyBits(arg) })
		w.isPure[e] = pure
	}
	return pure
}

func (c context) value(e *ir.Expr) string {
	return infix.Sum(e, func(leaf *ir.Expr) string {
		switch sort := leaf.Sort(); {
		case leaf.Op() == ir.OpVar:
			return c.variable(leaf.Var())
		case sort == nil:
			return leaf.Value().String()
		case sort == ir.Bool():
			return sort.Format(leaf.Value())
		default:
			return c.symbols[sort.Format(leaf.Value())]
		}
	})
}

func (c context) atom(e *ir.Expr, holds bool) string {
	switch v := e.Var(); {
	case e.Op() == ir.OpConst:
		some := c.variable(cmp.Or(c.inside, c.players[0]).vars[0])
		return negatedUnless(e.IsTrue() == holds, some+" = "+some)
	case v != nil && v.IsChoice():
		return c.picks(v, num.OfBool(holds))
	case v != nil:
		return c.value(e) + " = " + strconv.FormatBool(holds)
	}
	left, sign, right := infix.Comparison(e, holds)
	switch v := left.Var(); {
	case v != nil && v.IsChoice():
		return negatedUnless(holds, c.picks(v, right.Value()))
	case c.onlyEqualities && e.Op() == ir.OpEq:
		return negatedUnless(holds, c.value(left)+" = "+c.value(right))
	case c.onlyEqualities:
		var equalities []string
		for value := range choose.Valuations([]*ir.Var{v}) {
			if subst.New(c.Builder).With([]*ir.Var{v}, value).Apply(e).IsTrue() == holds {
				equalities = append(equalities, c.value(left)+" = "+value[0].String())
			}
		}
		return "(" + strings.Join(equalities, " or ") + ")"
	}
	return c.value(left) + " " + sign + " " + c.value(right)
}

func negatedUnless(holds bool, atom string) string {
	if holds {
		return atom
	}
	return "!(" + atom + ")"
}
