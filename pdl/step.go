package pdl

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/flow"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// An effect is what one step writes, each variable at most once.
type effect []write

type write struct {
	target *ir.Var
	value  *ir.Expr
}

// A step collects the meaning of one atomic program at one location.
type step struct {
	*compiler
	routine  *routine
	location *location
	way      way
	writes   effect
	next     *ir.Expr // the program counter afterwards
	status   *ir.Expr // the status afterwards
}

func (c *compiler) compileSteps(r *routine) {
	compiled := map[*syntax.Stmt]bool{}
	for i, l := range r.locations {
		var alternatives []effect
		c.hazards = nil
		for _, n := range l.node.Steps() {
			s := &step{compiler: c, routine: r, location: l, status: c.status.Expr()}
			if l.callee != nil {
				s.resume(n)
			} else {
				s.run(n)
			}
			l.ways = append(l.ways, s.way)
			alternatives, compiled[n.Stmt] = append(alternatives, s.effect()), true
		}
		writes := alternatives[0]
		l.hazards = c.hazards
		if len(alternatives) > 1 {
			writes = c.choose(r.branch, alternatives)
		}
		for _, w := range writes {
			l.writes = append(l.writes, w.target)
		}
		c.record(r.counter, firstLocation+i, writes)
		if c.b.Count() > maxNodes {
			diag.Fail(l.node.Stmt.Pos, "with this statement, the model has more than %d expressions", maxNodes)
		}
	}
	// A misspelt name is an error even where control never comes.
	r.Body.Walk(func(s *syntax.Stmt) {
		if compiled[s] {
			return
		}
		for _, e := range s.Exprs() {
			if e.Op != syntax.Any {
				c.in(scope{routine: r}).Expr(e)
			}
		}
	})
}

// choose merges alternatives into one effect that follows a choice. The last one also takes the choice's surplus values.
func (c *compiler) choose(choice *ir.Var, alternatives []effect) effect {
	var merged effect
	rows := map[*ir.Var][]ir.Case{}
	last := len(alternatives) - 1
	for i, alternative := range alternatives {
		for _, w := range alternative {
			if rows[w.target] == nil {
				merged = append(merged, write{target: w.target})
			}
			rows[w.target] = append(rows[w.target], ir.Case{Key: num.Of(int64(i)), Value: w.value})
		}
	}
	for i, w := range merged {
		cases, otherwise := rows[w.target], w.target.Expr()
		if final := cases[len(cases)-1]; final.Key.Index() == last {
			if len(cases) == len(alternatives) {
				otherwise = final.Value
			} else {
				for key := last + 1; key <= choice.Type.Values().Hi.Index(); key++ {
					cases = append(cases, ir.Case{Key: num.Of(int64(key)), Value: final.Value})
				}
			}
		}
		merged[i].value = c.b.Switch(choice.Expr(), cases, otherwise)
	}
	return merged
}

func (s *step) scope() scope { return scope{routine: s.routine} }

func (s *step) effect() effect {
	all := append(s.writes, write{s.routine.counter, s.next}, write{s.compiler.status, s.status})
	return slices.DeleteFunc(all, func(w write) bool { return w.value == w.target.Expr() })
}

func (s *step) goTo(location int) *ir.Expr {
	s.location.successors, s.way.successors = append(s.location.successors, location), append(s.way.successors, location)
	return s.code(s.routine.counter, location)
}

// stopIf ends the run with the given outcome, in place of all that the step was to do.
func (s *step) stopIf(cond *ir.Expr, why outcome) {
	if cond.IsFalse() {
		return
	}
	s.location.mayUndo = s.location.mayUndo || why == failed || why == aborted
	s.way.mayBlock = s.way.mayBlock || why == blocked
	for i, w := range s.writes {
		s.writes[i].value = s.b.Ite(cond, w.target.Expr(), w.value)
	}
	s.next = s.b.Ite(cond, s.code(s.routine.counter, stopped), s.next)
	s.setStatus(cond, why)
}

func (s *step) setStatus(cond *ir.Expr, why outcome) {
	// In a contract it is enough to stop: a run that never gets back to the boundary does not count.
	if s.main == nil && (why == blocked || s.routine.modality != "") {
		return
	}
	s.outcomes[why] = true
	s.status = s.b.Ite(cond, s.code(s.compiler.status, int(why)), s.status)
}

var outcomeOf = map[syntax.Kind]outcome{
	syntax.Test: blocked, syntax.Assert: failed, syntax.Require: aborted, syntax.Abort: aborted, syntax.Exit: finished,
}

func (s *step) run(n *flow.Node) {
	stmt, r, b := n.Stmt, s.routine, s.b
	switch {
	case n.Kind == flow.Branch:
		cond := s.in(s.scope()).Condition(stmt.Value)
		s.next = b.Ite(cond.Expr, s.goTo(r.resting[n.Next[0]]), s.goTo(r.resting[n.Next[1]]))
		s.stopIf(cond.Fault, failed)
		return
	case stmt.Kind == syntax.Call:
		s.next = s.goTo(r.waiting[n])
	case len(n.Next) > 0:
		s.next = s.goTo(r.resting[n.Next[0]])
	default:
		s.next = s.code(r.counter, idle)
	}
	switch stmt.Kind {
	case syntax.Test, syntax.Assert, syntax.Require:
		cond := s.in(s.scope()).Condition(stmt.Value)
		if stmt.Kind == syntax.Assert {
			s.hazard(b.And(b.Not(cond.Fault), b.Not(cond.Expr)), cmp.Or(stmt.Name, "the assertion fails"))
		}
		s.stopIf(b.Not(cond.Expr), outcomeOf[stmt.Kind])
		s.stopIf(cond.Fault, failed)
	case syntax.Abort, syntax.Exit:
		s.stopIf(b.Bool(true), outcomeOf[stmt.Kind])
	case syntax.Assign:
		s.assign(stmt)
	case syntax.Call:
		s.call(stmt)
	case syntax.Return:
		s.leave(stmt)
	}
}

func (s *step) assign(stmt *syntax.Stmt) {
	ref := s.reference(stmt.Target, s.scope())
	if stmt.Value.Op != syntax.Any {
		s.store(ref, s.in(s.scope()).Expr(stmt.Value), stmt.Value.Pos)
		return
	}
	s.targets(ref.cells, ref.dims, ref.indices, s.b.Bool(true), func(cell *ir.Var, when *ir.Expr) {
		s.writes = append(s.writes, write{cell, s.b.Ite(when, s.anyValue(cell), cell.Expr())})
	})
	s.stopIf(ref.fault, failed)
}

func (s *step) store(ref reference, v value, pos diag.Pos) {
	v = s.in(s.scope()).Convert(v, ref.cells[0].Type, pos)
	s.targets(ref.cells, ref.dims, ref.indices, s.b.Bool(true), func(cell *ir.Var, when *ir.Expr) {
		s.writes = append(s.writes, write{cell, s.b.Ite(when, v.Expr, cell.Expr())})
	})
	s.stopIf(s.b.Or(ref.fault, v.Fault), failed)
}

func (s *step) call(stmt *syntax.Stmt) {
	callee := s.byName[stmt.Name]
	if !stmt.AnyArgs && len(stmt.Args) != len(callee.params) {
		diag.Fail(stmt.Pos, "%s takes %d argument(s), not %d", callee.Name, len(callee.params), len(stmt.Args))
	}
	fault := s.b.Bool(false)
	args := make([]*ir.Expr, len(callee.params))
	for i, arg := range stmt.Args {
		if arg.Op != syntax.Any {
			v := s.in(s.scope()).Convert(s.in(s.scope()).Expr(arg), callee.params[i].Type, arg.Pos)
			args[i], fault = v.Expr, s.b.Or(fault, v.Fault)
		}
	}
	s.writes = s.enter(callee, args)
	s.stopIf(fault, failed)
	if s.routine.modality != "" {
		s.stopIf(s.contract.failed.Expr(), blocked) // no call runs in the error sink
	}
}

// enter starts a routine. A nil argument is any value.
func (c *compiler) enter(callee *routine, args []*ir.Expr) effect {
	writes := effect{{callee.counter, c.code(callee.counter, callee.entry())}}
	set := func(v *ir.Var, value *ir.Expr) {
		if value == nil {
			value = c.anyValue(v)
		}
		writes = append(writes, write{v, value})
	}
	for i, param := range callee.params {
		set(param, args[i])
	}
	for _, local := range callee.locals {
		for i, value := range local.first {
			set(local.cells[i], value)
		}
	}
	return writes
}

func (s *step) leave(stmt *syntax.Stmt) {
	r := s.routine
	if r == s.main {
		s.setStatus(s.b.Bool(true), finished)
	}
	switch {
	case stmt.Value != nil && r.Result == nil:
		diag.Fail(stmt.Pos, "%s has no result type, so it cannot return a value", r.Name)
	case stmt.Value != nil:
		v := s.in(s.scope()).Convert(s.in(s.scope()).Expr(stmt.Value), r.Result, stmt.Value.Pos)
		if r.result != nil {
			s.writes = effect{{r.result, v.Expr}}
		}
		s.stopIf(v.Fault, failed)
	case r.result != nil:
		s.writes = effect{{r.result, s.anyValue(r.result)}}
	}
}

// resume takes a call's result and goes on, once the callee has returned.
func (s *step) resume(n *flow.Node) {
	callee, counter := s.location.callee, s.routine.counter
	s.next = s.goTo(s.routine.resting[n.Next[0]])
	if target := n.Stmt.Target; target != nil {
		if callee.result == nil {
			diag.Fail(n.Stmt.Pos, "%s has no result", callee.Name)
		}
		s.store(s.reference(target, s.scope()), s.safe(callee.result.Expr()), n.Stmt.Pos)
	}
	returned := s.at(callee.counter, idle)
	for i, w := range s.writes {
		s.writes[i].value = s.b.Ite(returned, w.value, w.target.Expr())
	}
	s.next = s.b.Ite(returned, s.next, counter.Expr())
	s.status = s.b.Ite(returned, s.status, s.compiler.status.Expr())
}
