package smv

// This file turns relations into functions. A conjunct v = e of TRANS or INVAR, where e does not lead back to v,
// leaves v no freedom: e replaces it, and all that remains of the conjunct is that e fits v's type.

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/ir"
)

// definitions say what replaces some variables and choices of the draft.
type definitions map[*ir.Var]*ir.Expr

func (d definitions) of(v *ir.Var) *ir.Expr { return d[v] }

// An equation says that a condition is v = value.
type equation struct {
	v     *ir.Var
	value *term
}

// noteEquation remembers the sides of a comparison of symbols, which its IR no longer shows.
func (r *Reader) noteEquation(holds *ir.Expr, x, y *term) {
	for _, sides := range [][2]*term{{x, y}, {y, x}} {
		if side := sides[0]; side.isLeaf() && side.expr.Var() != nil && holds.Op() != ir.OpConst && len(r.equations[holds]) < 2 {
			r.equations[holds] = append(r.equations[holds], equation{side.expr.Var(), sides[1]})
		}
	}
}

// equationsOf returns the ways to read a condition as an equation.
func (r *Reader) equationsOf(e *ir.Expr) []equation {
	found, isKnown := r.equations[e]
	if isKnown {
		return found
	}
	add := func(side, other *ir.Expr) {
		if side.Var() != nil {
			found = append(found, equation{side.Var(), &term{expr: other}})
		}
	}
	switch args := e.Args(); e.Op() {
	case ir.OpVar:
		add(e, r.b.Bool(true))
	case ir.OpNot:
		add(args[0], r.b.Bool(false))
	case ir.OpEq:
		add(args[0], args[1])
		add(args[1], args[0])
	case ir.OpIte:
		for _, then := range r.equationsOf(args[1]) {
			others := r.equationsOf(args[2])
			if i := slices.IndexFunc(others, func(other equation) bool { return other.v == then.v }); i >= 0 {
				found = append(found, equation{then.v, r.branch(args[0], then.value, others[i].value)})
			}
		}
	}
	r.equations[e] = found
	return found
}

// conjuncts splits conditions, down to those that are whole.
func conjuncts(b *ir.Builder, conditions []*ir.Expr, isWhole func(*ir.Expr) bool) (parts []*ir.Expr) {
	seen := map[*ir.Expr]bool{b.Bool(true): true}
	var split func(*ir.Expr)
	split = func(e *ir.Expr) {
		if seen[e] {
			return
		}
		seen[e] = true
		switch args := e.Args(); {
		case e.Op() == ir.OpAnd && !isWhole(e):
			split(args[0])
			split(args[1])
		case e.Op() == ir.OpNot && args[0].Op() == ir.OpOr && !isWhole(e):
			split(b.Not(args[0].Args()[0]))
			split(b.Not(args[0].Args()[1]))
		default:
			parts = append(parts, e)
		}
	}
	for _, e := range conditions {
		split(e)
	}
	return parts
}

// extract moves equations for open variables from some constraints into defined, and returns what remains.
func (r *Reader) extract(constraints []*ir.Expr, defined definitions, isOpen func(*ir.Var) bool) (rest []*ir.Expr) {
	usable := func(e *ir.Expr) int {
		return slices.IndexFunc(r.equationsOf(e), func(q equation) bool { return defined[q.v] == nil && isOpen(q.v) })
	}
	for _, part := range conjuncts(r.b, constraints, func(e *ir.Expr) bool { return usable(e) >= 0 }) {
		if i := usable(part); i >= 0 {
			q := r.equationsOf(part)[i]
			moved := r.convert(q.value, q.v.Type)
			defined[q.v], part = moved.expr, moved.fits
		}
		rest = append(rest, part)
	}
	return rest
}

// dependencies returns the variables that the roots lead to through definitions, each after those that it needs.
// It reports each circle that it meets, starting with the variable that closes it.
func (r *Reader) dependencies(roots []*ir.Expr, definition func(*ir.Var) *ir.Expr, report func(circle []*ir.Var)) (order []*ir.Var) {
	done, onPath := map[*ir.Expr]bool{}, map[*ir.Var]int{}
	var path []*ir.Var
	var visit func(*ir.Expr)
	visit = func(e *ir.Expr) {
		r.meter.Tick()
		switch v := e.Var(); {
		case done[e]:
		case v == nil:
			for _, arg := range e.Args() {
				visit(arg)
			}
			done[e] = true
		case onPath[v] > 0:
			report(path[onPath[v]-1:])
		default:
			if body := definition(v); body != nil {
				path = append(path, v)
				onPath[v] = len(path)
				requireShallow(len(path), r.byVar[v].pos)
				visit(body)
				path, onPath[v] = path[:len(path)-1], 0
			}
			done[e], order = true, append(order, v)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}

// untangle turns definitions back into constraints until none is circular.
func (r *Reader) untangle(defined definitions, side func(*variable) *ir.Var) (constraints []*ir.Expr) {
	var roots []*ir.Expr
	for _, v := range r.variables {
		roots = append(roots, side(v).Expr())
	}
	r.dependencies(roots, defined.of, func(circle []*ir.Var) {
		if v := circle[0]; defined[v] != nil {
			constraints = append(constraints, r.b.Eq(v.Expr(), defined[v]))
			delete(defined, v)
		}
	})
	return constraints
}

// primer returns the function that moves a condition on states to the next one.
func (r *Reader) primer() func(*ir.Expr) *ir.Expr {
	s := subst.New(r.b)
	for _, v := range r.variables {
		s.Bind(v.now.Expr(), v.later.Expr())
	}
	return s.Apply
}

// A solution is the system with as few constraints as could be had.
type solution struct {
	// defined has next values, and the current values of the variables that follow from the others.
	defined        definitions
	initial, legal []*ir.Expr
}

func (r *Reader) solve() solution {
	s, prime := solution{defined: definitions{}, initial: slices.Clone(r.initial)}, r.primer()
	for _, v := range r.variables {
		if v.section == "FROZENVAR" {
			s.defined[v.later] = v.now.Expr()
		}
		for _, a := range v.assigned {
			switch {
			case a.section == assignNext:
				s.defined[v.later] = r.b.Ite(r.isRunning(a.scope.process), a.picked, cmp.Or(s.defined[v.later], v.now.Expr()))
			case a.section == assignCurrent && a.source.options == 0:
				s.defined[v.now] = a.picked
			default:
				s.initial = append(s.initial, r.included(&term{expr: v.now.Expr()}, a.source))
			}
			if a.section == assignCurrent {
				s.defined[v.later] = prime(a.picked)
			}
		}
	}
	s.legal = r.extract(r.transition, s.defined, func(v *ir.Var) bool { return r.byVar[v] != nil && v.IsChoice() })
	invariant := r.extract(r.invariant, s.defined, func(v *ir.Var) bool { return s.defined[r.byVar[v].later] == nil })
	invariant = append(invariant, r.untangle(s.defined, func(v *variable) *ir.Var { return v.now })...)
	for _, v := range r.variables {
		if current := s.defined[v.now]; current != nil {
			s.defined[v.later] = prime(current)
		} else if a := v.assignmentUnder(assignCurrent); a != nil && a.source.options == 0 {
			delete(s.defined, v.later) // it has become part of the invariant
		}
	}
	for _, e := range invariant {
		s.initial, s.legal = append(s.initial, e), append(s.legal, prime(e))
	}
	s.legal = append(s.legal, r.untangle(s.defined, func(v *variable) *ir.Var { return v.later })...)
	return s
}

func (r *Reader) isRunning(process *entity) *ir.Expr {
	if len(r.processes) == 1 {
		return r.b.Bool(true)
	}
	return process.children["running"].readings[0].expr
}
