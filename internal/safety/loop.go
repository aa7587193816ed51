package safety

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

// A loop is the part of the reduction that all properties share.
type loop struct {
	isSaved  *ir.Var
	saves    *ir.Expr // this step saves the state that it leaves
	isClosed *ir.Expr // the model is in the saved state again, after a fair run
}

func (r *Reduction) newLoop() *loop {
	m, b := r.Model, r.Model.Builder()
	// Every loop passes the head of one in the program. If states are saved and compared only there, the steps between can be merged.
	mayStart := control.Unfold(m, control.AffordableEdges(m), r.meter).Among(func(n *control.Node) bool {
		return slices.ContainsFunc(n.In, (*control.Edge).ClosesLoop)
	})
	l := &loop{isSaved: r.flag(r.prefix, "saved", false)}
	l.saves = b.And(mayStart, b.Not(l.isSaved.Expr()), m.AddChoice(r.prefix, "save", ir.Bool()).Expr())
	l.isSaved.Next, r.loop = b.Or(l.isSaved.Expr(), l.saves), l
	l.isClosed = b.And(mayStart, l.isSaved.Expr(), r.repeat(r.prefix, m.Vars[:len(r.original.Vars)], m.Fairness))
	return l
}

// repeat returns the condition that some variables have their saved values, and that some conditions have each held since.
func (r *Reduction) repeat(component string, vars []*ir.Var, conditions []*ir.Expr) *ir.Expr {
	b := r.Model.Builder()
	all := b.Bool(true)
	for i, condition := range conditions {
		seen := r.flag(component, fmt.Sprint("seen", i), false)
		seen.Next = b.Or(seen.Expr(), b.And(condition, r.loop.isSaved.Next))
		all = b.And(all, seen.Expr())
	}
	for _, v := range vars {
		if v.Next == v.Expr() {
			continue
		}
		saved := r.Model.AddVar(component, "saved."+v.FullName(), v.Type)
		saved.Init, saved.Next, saved.Auxiliary = b.Const(v.Type, control.Rest(v)), b.Ite(r.loop.saves, v.Expr(), saved.Expr()), true
		all = b.And(all, b.Eq(v.Expr(), saved.Expr()))
	}
	return all
}
