package ispl

// This file lowers protocols to the agents' constraints, and evolution lines to next values.

import (
	"slices"

	"github.com/modelc/modelc/frontend/internal/guarded"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// protocol gives an agent its choice. One that never has two actions enabled needs none, and then constrains nothing.
func (s *System) protocol(a *agent) {
	if a.moves == nil && a.protocol == nil {
		return
	}
	b := s.b
	enabled, none := s.enabledActions(a)
	if s.prover.MayHold(none) {
		s.hazards = append(s.hazards, &hazard{when: none, pos: a.name.Pos, idle: a})
	}
	if s.prover.Exclusive(enabled) {
		a.takes = enabled
		return
	}
	a.choice = s.Model.AddChoice(a.name.Text, "Action", a.moves)
	a.choice.Owner, a.choice.Pos = a.player, a.actions[0].Pos
	var table []ir.Case
	for action := range a.moves.Values().All() {
		a.takes = append(a.takes, b.Eq(a.choice.Expr(), b.Const(a.moves, action)))
		table = append(table, ir.Case{Key: action, Value: enabled[action.Index()]})
	}
	if !b.And(enabled...).IsTrue() {
		a.player.Legal = b.Switch(a.choice.Expr(), table, b.Bool(false))
	}
}

// enabledActions returns when each action is enabled, and when none is. An empty protocol allows them all.
func (s *System) enabledActions(a *agent) (enabled []*ir.Expr, none *ir.Expr) {
	b, some := s.b, s.b.Bool(a.protocol == nil)
	if a.moves != nil {
		enabled = slices.Repeat([]*ir.Expr{some}, len(a.moves.Symbols()))
	}
	for _, line := range a.protocol {
		guard := b.Not(some)
		if line.guard == nil {
			some = b.Bool(true)
		} else {
			guard = compiler{System: s, inside: a}.condition(line.guard)
			some = b.Or(some, guard)
		}
		for _, name := range line.actions {
			action := s.actionOf(a, name)
			enabled[action] = b.Or(enabled[action], guard)
		}
	}
	return enabled, b.Not(some)
}

// A rule is a compiled evolution line.
type rule struct {
	pos         diag.Pos
	guard, fits *ir.Expr // the second says that all values are in their types
	writes      []write
}

type write struct {
	target *ir.Var
	value  *ir.Expr
}

func (s *System) evolution(a *agent, isSingle bool) {
	var all []rule
	byTarget := map[*ir.Var][]rule{}
	for _, line := range a.evolution {
		if isSingle && len(line.assignments) > 1 {
			diag.Fail(line.assignments[1].target.Pos, "under SingleAssignment a line has just one assignment")
		}
		r := s.rule(a, line)
		all, byTarget[r.writes[0].target] = append(all, r), append(byTarget[r.writes[0].target], r)
	}
	if !isSingle {
		s.runOne(a, "$line", all)
		return
	}
	for _, v := range a.own {
		s.runOne(a, "$line_"+v.Name, byTarget[v])
	}
}

func (s *System) rule(a *agent, line evolutionLine) rule {
	c := compiler{System: s, inside: a}
	r, isAssigned := rule{pos: line.assignments[0].target.Pos, fits: s.b.Bool(true)}, map[*ir.Var]bool{}
	for _, assignment := range line.assignments {
		v := a.variable(assignment.target.Token)
		if isAssigned[v] {
			diag.Fail(assignment.target.Pos, "this line assigns to %s twice", v.Name)
		}
		value, fits := c.assigned(v, assignment.value)
		isAssigned[v], r.writes, r.fits = true, append(r.writes, write{v, value}), s.b.And(r.fits, fits)
	}
	c.seesActions = true
	r.guard = c.condition(line.guard)
	return r
}

// assigned returns the value that e gives to a variable, and the condition that it has one.
func (c compiler) assigned(v *ir.Var, e *expr) (value, fits *ir.Expr) {
	x := c.operand(e, v)
	switch sort := v.Expr().Sort(); {
	case kindOf(x.top) != kindOf(v.Expr()):
		diag.Fail(e.Pos, "%s is %s, and cannot take %s", v.Name, kindOf(v.Expr()), kindOf(x.top))
	case sort != x.top.Sort():
		diag.Fail(e.Pos, "%s can take only a variable that has the same values", v.Name)
	case sort == nil:
		return c.store(x, v.Type)
	}
	return x.top, c.b.Bool(true)
}

// runOne lets nature run any one of the enabled rules. What that does not assign keeps its value.
func (s *System) runOne(a *agent, choiceName string, rules []rule) {
	var guards []*ir.Expr
	for _, r := range rules {
		guards = append(guards, r.guard)
	}
	runs := s.prover.Select(guards, func(t *ir.Type) *ir.Var {
		choice := s.Model.AddChoice(a.name.Text, choiceName, t)
		choice.Pos = rules[0].pos
		return choice
	})
	var targets []*ir.Var
	arms := map[*ir.Var][]guarded.Arm{}
	for i, r := range rules {
		if misfit := s.b.Not(r.fits); !misfit.IsFalse() && s.prover.MayHold(append([]*ir.Expr{misfit, r.guard}, protocolsOf(r.guard)...)...) {
			s.hazards = append(s.hazards, &hazard{when: s.b.And(runs[i], misfit), pos: r.pos})
		}
		for _, w := range r.writes {
			if arms[w.target] == nil {
				targets = append(targets, w.target)
			}
			arms[w.target] = append(arms[w.target], guarded.Arm{When: runs[i], Value: w.value})
		}
	}
	for _, v := range targets {
		v.Next = guarded.Merge(s.b, arms[v], v.Expr())
	}
}

// protocolsOf returns the constraints on the actions that a guard tests.
func protocolsOf(guard *ir.Expr) (constraints []*ir.Expr) {
	for _, v := range ir.Support(guard) {
		if v.Owner != nil {
			constraints = append(constraints, v.Owner.Legal)
		}
	}
	return constraints
}
