package smv

// This file reads the assignments and constraints, as relations in the draft.

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

type system struct {
	initial, invariant, transition []*ir.Expr
	fairness                       []*ir.Expr
	compassion                     [][2]*ir.Expr
	// always is the conjunction of every INVAR and v := e, of which one may excuse a fault in another.
	always    value
	equations map[*ir.Expr][]equation
}

type assignment struct {
	placed
	source *term
	picked *ir.Expr // a value of source, in the variable's type
}

// assignmentUnder returns the first assignment of some kind, or nil.
func (v *variable) assignmentUnder(s section) *assignment {
	if i := slices.IndexFunc(v.assigned, func(a assignment) bool { return a.section == s }); i >= 0 {
		return &v.assigned[i]
	}
	return nil
}

// compile reads an expression of an item, and checks that the item may use the inputs and next values that it does.
func (r *Reader) compile(p placed, e *expr) value {
	r.context, r.at = context{scope: p.scope}, p.pos
	v := r.eval(e)
	isStep := p.section == "TRANS" || p.section == assignNext
	if r.next != nil && !isStep {
		diag.Fail(r.next.pos, "next cannot be used in %s", p.section)
	}
	if r.input != nil && !isStep && p.section != "FAIRNESS" && p.section != "JUSTICE" && p.section != "COMPASSION" {
		diag.Fail(p.pos, "the input %s cannot be used in %s", r.input, p.section)
	}
	return v
}

func (r *Reader) addAssignments() {
	r.always = scalar(booleanType, r.b.Bool(true))
	for _, p := range r.placed {
		if p.section == assignInit || p.section == assignNext || p.section == assignCurrent {
			source := r.compile(p, p.body)
			r.assign(p, r.target(p.name), source)
		}
	}
	r.refuseCircles()
}

// target returns the variable or array that the left side of an assignment names.
func (r *Reader) target(place *expr) *entity {
	e, _ := r.resolve(place)
	if e != nil && e.kind == parameterEntity {
		e = r.follow(e)
	}
	switch {
	case e == nil || e.kind != variableEntity:
		diag.Fail(place.pos, "only a variable can be assigned, with constant indices that are within its bounds")
	case e.section == "IVAR":
		diag.Fail(place.pos, "the input %s cannot be assigned", e)
	}
	return e
}

func (r *Reader) assign(p placed, target *entity, source value) {
	r.spend(1, p.pos)
	own := value{typ: target.layout.typ, term: &term{}}
	isAlike := source.kind == own.kind || source.kind.isEnumerable() && own.kind.isEnumerable()
	if !isAlike || source.kind == wordKind && source.typ != own.typ {
		panic(mismatch(p.body.pos, source, own.typ, "%s is %s, and cannot be given %s", target, own.typ, source.typ))
	}
	if target.cells != nil {
		requireSameIndices(target.layout.indices, source.indices(), p.pos)
		for i, cell := range target.cells {
			r.assign(p, cell, r.failing(source.cells[i], source.fault))
		}
		return
	}
	v := target.variable
	v.refuseSecond(p)
	outside := r.b.Not(r.convert(source.term, v.now.Type).fits)
	if source.fault != nil {
		outside = r.b.And(outside, r.b.Not(source.fault.when))
	}
	if p.section == assignCurrent {
		r.always = r.conjoin(r.always, r.failing(scalar(booleanType, r.included(&term{expr: v.now.Expr()}, source.term)), source.fault))
	} else {
		r.ruleOut(source.fault)
	}
	if !outside.IsFalse() {
		r.ruleOut(r.hazard(outside, p.pos, v.String()+" can be given a value outside its type"))
	}
	v.assigned = append(v.assigned, assignment{p, source.term, r.pick(source.term, v.now)})
}

func (v *variable) refuseSecond(p placed) {
	if v.section == "FROZENVAR" && p.section != assignInit {
		diag.Fail(p.pos, "%s is frozen, so only init(%[1]s) can be assigned", v)
	}
	for _, a := range v.assigned {
		if a.section == assignCurrent || p.section == assignCurrent || a.section == p.section && (p.section == assignInit || a.scope.process == p.scope.process) {
			diag.Fail(p.pos, "%s is already assigned, on line %d", v, a.pos.Line())
		}
	}
}

// refuseCircles checks the assignments that act together: the initial ones, and the next ones of each process.
func (r *Reader) refuseCircles() {
	prime := r.primer()
	initial, current := definitions{}, definitions{}
	next := map[*entity]definitions{}
	roots := map[*entity][]*ir.Expr{}
	var assigned []*ir.Expr
	for _, v := range r.variables {
		for _, a := range v.assigned {
			if process := a.scope.process; a.section == assignNext {
				if next[process] == nil {
					next[process] = definitions{}
				}
				next[process][v.later], roots[process] = a.picked, append(roots[process], v.later.Expr())
			} else if initial[v.now], assigned = a.picked, append(assigned, v.now.Expr()); a.section == assignCurrent {
				current[v.later] = prime(a.picked)
			}
		}
	}
	refuse := func(circle []*ir.Var) {
		var names []string
		for _, v := range circle {
			if names = append(names, r.byVar[v].String()); v.IsChoice() {
				names[len(names)-1] = "next(" + r.byVar[v].String() + ")"
			}
		}
		v, kind := r.byVar[circle[0]], assignInit
		if circle[0].IsChoice() {
			kind = assignNext
		}
		diag.Fail(cmp.Or(v.assignmentUnder(kind), &v.assigned[0]).pos, "these assignments are circular: %s", cycle(names))
	}
	r.dependencies(assigned, initial.of, refuse)
	for _, process := range r.processes {
		r.dependencies(roots[process], func(v *ir.Var) *ir.Expr { return cmp.Or(next[process][v], current[v]) }, refuse)
	}
}

func (r *Reader) addConstraints() {
	for _, p := range r.placed {
		total := func(e *expr) *ir.Expr {
			v := r.require(r.compile(p, e), booleanType, e)
			r.ruleOut(v.fault)
			return v.expr
		}
		switch p.section {
		case "INIT":
			r.initial = append(r.initial, total(p.body))
		case "TRANS":
			r.transition = append(r.transition, total(p.body))
		case "FAIRNESS", "JUSTICE":
			r.fairness = append(r.fairness, total(p.body))
		case "COMPASSION":
			r.compassion = append(r.compassion, [2]*ir.Expr{total(p.body), total(p.second)})
		case "INVAR":
			v := r.require(r.compile(p, p.body), booleanType, p.body)
			r.invariant, r.always = append(r.invariant, v.expr), r.conjoin(r.always, v)
		}
	}
	r.ruleOut(r.always.fault)
}
