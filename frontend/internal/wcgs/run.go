package wcgs

// This file runs blocks symbolically.

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// An effect is what some statements do, in terms of the state before them.
type effect struct {
	succeeds *ir.Expr
	written  []*ir.Var
	values   map[*ir.Var]*ir.Expr // they mean nothing unless it succeeds
}

type run struct {
	*Game
	effect
	pos diag.Pos // to blame if it grows too large
}

func (g *Game) newRun(pos diag.Pos) *run {
	return &run{g, effect{succeeds: g.b.Bool(true), values: map[*ir.Var]*ir.Expr{}}, pos}
}

// now returns a function that evaluates expressions after the statements so far. It is valid until the next store.
func (r *run) now() func(*ir.Expr) *ir.Expr {
	known := map[*ir.Expr]*ir.Expr{}
	var evaluate func(*ir.Expr) *ir.Expr
	evaluate = func(e *ir.Expr) *ir.Expr {
		if value := r.values[e.Var()]; value != nil {
			return value
		}
		if known[e] == nil {
			r.Scope.Spend(1, r.pos)
			known[e] = r.b.Rebuild(e, evaluate)
		}
		return known[e]
	}
	return evaluate
}

func (r *run) store(when *ir.Expr, v *ir.Var, value *ir.Expr) {
	before := r.values[v]
	if before == nil {
		before, r.written = v.Expr(), append(r.written, v)
	}
	r.values[v] = r.b.Ite(when, value, before)
}

// require, like what follows, takes the condition under which the statement is reached.
func (r *run) require(reached, condition *ir.Expr) {
	r.succeeds = r.b.And(r.succeeds, r.b.Or(r.b.Not(reached), r.now()(condition)))
}

// pin fixes which cell a place is, before a store can change its index.
func (r *run) pin(reached *ir.Expr, cells []cell) []cell {
	now := r.now()
	for i := range cells {
		cells[i].when = r.b.And(reached, now(cells[i].when))
	}
	return cells
}

func (r *run) pay(reached, amount *ir.Expr, from, to []cell) {
	b, purse := r.b, from[0].Type
	r.require(reached, b.And(b.Not(b.Less(amount, b.Int(0))), b.Not(b.Less(r.load(from), amount))))
	amount = r.now()(amount)
	// Money is only moved, so after a payment that is allowed both wallets are in range.
	change := func(cells []cell, op ir.Op) {
		for _, c := range r.pin(reached, cells) {
			r.store(c.when, c.Var, b.Fit(purse, b.Binary(op, r.now()(c.Expr()), amount)))
		}
	}
	change(from, ir.OpSub)
	change(to, ir.OpAdd)
}

func (r *run) assign(reached *ir.Expr, s assignment) {
	if r.lookUp(s.target).kind != variableKind {
		diag.Fail(s.target.Pos, "%s is not a variable, so it cannot be assigned", s.target)
	}
	cells := r.pin(reached, r.locate(s.target))
	values, now := make([]*ir.Expr, len(cells)), r.now()
	for i, c := range cells {
		value := r.convert(s.value, c.Type)
		r.require(c.when, r.b.Not(value.Fault))
		values[i] = now(value.Expr)
	}
	for i, c := range cells {
		r.store(c.when, c.Var, values[i])
	}
}

func (r *run) block(reached *ir.Expr, body []statement) {
	for _, s := range body {
		r.Scope.Spend(1, r.pos)
		switch s := s.(type) {
		case assignment:
			r.assign(reached, s)
		case requirement:
			r.require(reached, r.condition(s.condition))
		case payment:
			r.pay(reached, r.compile(s.amount, r.Scope.Integer).Expr, r.walletOf(s.from), r.walletOf(s.to))
		case loop:
			values := r.Scope.Range(s.lo, s.hi)
			r.Scope.TryIfEmpty(s.variable.text, values, s.variable.pos, func() { r.newRun(r.pos).block(reached, s.body) })
			r.Scope.Each(s.variable.text, values, s.variable.pos, func(ir.Int) { r.block(reached, s.body) })
		case conditional:
			r.branch(reached, s)
		}
	}
}

func (r *run) branch(reached *ir.Expr, arms conditional) {
	conditions, now := make([]*ir.Expr, len(arms)), r.now()
	for i, a := range arms {
		if conditions[i] = r.b.Bool(true); a.condition != nil {
			conditions[i] = now(r.condition(a.condition))
		}
	}
	for i, a := range arms {
		r.block(r.b.And(reached, conditions[i]), a.body)
		reached = r.b.And(reached, r.b.Not(conditions[i]))
	}
}
