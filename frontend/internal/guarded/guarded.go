// Package guarded lowers guarded commands, of which any enabled one may run, to functions of as few choices as it can.
package guarded

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Select returns for each guard the condition under which its command runs. Just one holds, unless no guard does.
// Guards that exclude each other share a value of the choice, so choose is called only if some may overlap.
// A value that enables nothing acts as the first that does, so every value is legal.
func (p *Prover) Select(guards []*ir.Expr, choose func(*ir.Type) *ir.Var) []*ir.Expr {
	b, classes := p.builder, p.partition(guards)
	if len(classes) < 2 {
		return guards
	}
	choice := choose(ir.Range(num.Span(0, len(classes)-1))).Expr()
	some, several, fits := b.Bool(false), b.Bool(false), b.Bool(false)
	isFirst := make([]*ir.Expr, len(classes))
	for value, class := range classes {
		enabled := b.Bool(false)
		for _, i := range class {
			enabled = b.Or(enabled, guards[i])
		}
		isFirst[value], several, some = b.Not(some), b.Or(several, b.And(some, enabled)), b.Or(some, enabled)
		fits = b.Or(fits, b.And(enabled, b.Eq(choice, b.Int(value))))
	}
	runs := slices.Clone(guards)
	for value, class := range classes {
		// The first operand adds nothing, but spares the explicit engine a choice that makes no difference.
		wins := b.Or(b.Not(several), b.Eq(choice, b.Int(value)), b.And(isFirst[value], b.Not(fits)))
		for _, i := range class {
			runs[i] = b.And(guards[i], wins)
		}
	}
	return runs
}

// An Arm is the value that a variable gets under a condition.
type Arm struct{ When, Value *ir.Expr }

// Merge returns the value of the arm that applies, of which there is at most one.
func Merge(b *ir.Builder, arms []Arm, otherwise *ir.Expr) *ir.Expr {
	var values []*ir.Expr
	when := map[*ir.Expr]*ir.Expr{}
	for _, arm := range arms {
		if before := when[arm.Value]; before != nil {
			when[arm.Value] = b.Or(before, arm.When)
		} else if arm.Value != otherwise {
			when[arm.Value], values = arm.When, append(values, arm.Value)
		}
	}
	for _, value := range slices.Backward(values) {
		otherwise = b.Ite(when[value], value, otherwise)
	}
	return otherwise
}

// Restrict adds a condition on the initial states. A conjunct that fixes a variable becomes its Init.
func Restrict(m *ir.Model, condition *ir.Expr) {
	b := m.Builder()
	if condition.Op() == ir.OpAnd {
		Restrict(m, condition.Args()[0])
		Restrict(m, condition.Args()[1])
	} else if v, value := fixed(b, condition); v != nil && (v.Init == nil || v.Init == value) {
		v.Init = value
	} else {
		m.Init = b.And(m.Init, condition)
	}
}

// fixed returns a variable and a constant if a condition says just that they are equal, and otherwise nil.
func fixed(b *ir.Builder, condition *ir.Expr) (v *ir.Var, value *ir.Expr) {
	switch args := condition.Args(); {
	case condition.Op() == ir.OpNot:
		return args[0].Var(), b.Bool(false)
	case condition.Op() == ir.OpEq && args[1].Op() == ir.OpConst:
		return args[0].Var(), args[1]
	}
	return condition.Var(), b.Bool(true)
}
