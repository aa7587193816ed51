package safety

// This file builds a monitor for an LTL formula, after "A Circuit Approach to LTL Model Checking". A claim on a
// subformula is passed down to its operands, now or as a debt for the next state. Nature decides where there is a choice.

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/ir"
)

// A monitor accepts the paths on which it stays sound, and on which each of its promises holds again and again.
type monitor struct {
	*Reduction
	component string
	claimed   map[claim]*ir.Expr // when each claim is made

	isSound  *ir.Var // no claim on an atom was wrong so far
	debts    []*ir.Var
	promises []*ir.Expr
}

// A claim says that a formula has a value on the path from here.
type claim struct {
	formula *ir.Formula
	value   bool
}

// isPromise tells, of claims on F, G, U and R, those that must be met some day from those that may last for ever.
func (c claim) isPromise() bool {
	return c.value == (c.formula.Op() == ir.Eventually || c.formula.Op() == ir.Until)
}

// newMonitor returns the monitor of the paths on which a formula is false.
func (r *Reduction) newMonitor(component string, path *ir.Formula) *monitor {
	w := &monitor{Reduction: r, component: component, claimed: map[claim]*ir.Expr{{path, false}: r.isFirst.Expr()}}
	w.isSound = r.flag(component, "sound", true)
	var formulas []*ir.Formula
	path.Walk(func(f *ir.Formula) { formulas = append(formulas, f) })
	for _, f := range slices.Backward(formulas) {
		for _, c := range []claim{{f, true}, {f, false}} {
			if when := w.claimed[c]; when != nil {
				w.pass(c, when)
			}
		}
	}
	return w
}

func (w *monitor) make(c claim, when *ir.Expr) {
	if earlier := w.claimed[c]; earlier != nil {
		when = w.Model.Builder().Or(earlier, when)
	}
	w.claimed[c] = when
}

// guess returns the condition under which a claim is chosen. One on an atom is chosen whenever it is right.
func (w *monitor) guess(c claim) *ir.Expr {
	if b := w.Model.Builder(); c.formula.Op() == ir.Atom {
		return b.Eq(c.formula.Condition(), b.Bool(c.value))
	}
	return w.Model.AddChoice(w.component, fmt.Sprint("guess", len(w.Model.Choices)), ir.Bool()).Expr()
}

func (w *monitor) newDebt() *ir.Var {
	w.debts = append(w.debts, w.flag(w.component, fmt.Sprint("debt", len(w.debts)), false))
	return w.debts[len(w.debts)-1]
}

// pass hands a claim on to the operands of its formula.
func (w *monitor) pass(c claim, when *ir.Expr) {
	b, op, args := w.Model.Builder(), c.formula.Op(), c.formula.Args()
	if op == ir.Atom {
		w.isSound.Next = b.And(w.isSound.Next, b.Or(b.Not(when), w.guess(c)))
		return
	}
	first, last := claim{args[0], c.value != (op == ir.Not || op == ir.Implies)}, claim{args[len(args)-1], c.value}
	switch op {
	case ir.Not:
		w.make(first, when)
	case ir.And, ir.Or, ir.Implies:
		if c.value == (op == ir.And) {
			w.make(first, when)
			w.make(last, when)
			return
		}
		if last.formula.Op() == ir.Atom {
			first, last = last, first
		}
		isFirst := w.guess(first)
		w.make(first, b.And(when, isFirst))
		w.make(last, b.And(when, b.Not(isFirst)))
	case ir.Iff:
		guess := w.guess(claim{args[0], true})
		for _, value := range []bool{true, false} {
			chosen := b.And(when, b.Eq(guess, b.Bool(value)))
			w.make(claim{args[0], value}, chosen)
			w.make(claim{args[1], value == c.value}, chosen)
		}
	case ir.Next:
		debt := w.newDebt()
		debt.Next = when
		w.make(first, debt.Expr())
	default:
		debt, isBinary := w.newDebt(), len(args) == 2
		isOwed, ends := b.Or(when, debt.Expr()), b.Bool(false)
		if c.isPromise() {
			debt.Next = b.And(isOwed, b.Not(w.guess(last)))
			w.promises = append(w.promises, b.Not(debt.Expr()))
			if w.make(last, b.And(isOwed, b.Not(debt.Next))); isBinary {
				w.make(first, debt.Next)
			}
			return
		}
		if w.make(last, isOwed); isBinary {
			ends = w.guess(first)
			w.make(first, b.And(isOwed, ends))
		}
		debt.Next = b.And(isOwed, b.Not(ends))
	}
}
