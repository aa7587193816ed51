package smv

// This file compiles properties. The IR's formulas look only at states and only ahead, so a condition on a step,
// or on the past, is kept in a monitor: an auxiliary variable that holds what was true one step ago.

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// A claim is a property in the draft.
type claim struct {
	formula     *ir.Formula
	isInvariant bool
	monitors    []*ir.Var
}

// logicsOf has the kinds of property, with the temporal operators that each may use.
var logicsOf = map[section]logicSet{"SPEC": branching, "CTLSPEC": branching, "LTLSPEC": future | past, "INVARSPEC": 0, "PSLSPEC": 0, "COMPUTE": 0}

func (r *Reader) listProperties() {
	own := slices.DeleteFunc(slices.Clone(r.placed), func(p placed) bool {
		_, isProperty := logicsOf[p.section]
		return !isProperty
	})
	slices.SortStableFunc(own, func(a, b placed) int { return cmp.Or(a.pos.Line()-b.pos.Line(), a.pos.Column()-b.pos.Column()) })
	for _, p := range own {
		header := &syntax.Property{Pos: p.pos, Text: p.text}
		if p.name != nil {
			header.Name = r.spell(p.name)
		}
		if p.scope != r.main {
			if header.Text += " IN " + p.scope.String(); p.name != nil {
				header.Name = p.scope.String() + "." + header.Name
			}
		}
		r.Properties, r.claims[header] = append(r.Properties, header), func() claim { return r.claimOf(p) }
	}
}

func (r *Reader) spell(name *expr) string {
	switch name.op {
	case opField:
		return r.spell(name.args[0]) + "." + name.text
	case opIndex:
		return r.spell(name.args[0]) + indexKey(r.literal(name.args[1]))
	}
	return name.text
}

func (r *Reader) claimOf(p placed) claim {
	if p.body == nil {
		panic(diag.Errorf(p.pos, "%s is not supported", p.section).WithHint("name the other properties with --only, or give new ones with -p"))
	}
	r.context = context{scope: p.scope, allowsPast: p.section == "LTLSPEC"}
	if p.second != nil {
		instance, _ := r.resolve(p.second)
		if instance == nil || r.follow(instance).kind != instanceEntity {
			diag.Fail(p.second.pos, "expected an instance of a module after IN")
		}
		r.scope = r.follow(instance)
	}
	if foreign := ^logicsOf[p.section]; p.body.logics&foreign != 0 {
		e := p.body
		for temporalOperators[e.op]&foreign == 0 {
			e = e.args[slices.IndexFunc(e.args, func(arg *expr) bool { return arg.logics&foreign != 0 })]
		}
		diag.Fail(e.pos, "the operator %s cannot be used in %s", e.op, p.section)
	}
	before := len(r.draft.Vars)
	c := claim{formula: r.formula(p.body), isInvariant: p.section == "INVARSPEC"}
	switch {
	case !c.isInvariant:
		c.formula = r.stateFormula(c.formula, p.section == "LTLSPEC", p.pos)
	case r.isStep:
		c.formula = ir.NewAtom(r.previous(c.formula.Condition(), true))
	}
	c.monitors = r.draft.Vars[before:]
	return c
}

// stateFormula completes a formula of linear or of branching time.
func (r *Reader) stateFormula(f *ir.Formula, isLinear bool, pos diag.Pos) *ir.Formula {
	switch {
	case isLinear:
	case r.input != nil:
		panic(diag.Errorf(pos, "the input %s cannot be used in CTL", r.input).WithHint("LTL and INVARSPEC can read inputs"))
	case r.next != nil:
		diag.Fail(r.next.pos, "next cannot be used in CTL")
	case len(r.compassion) > 0:
		panic(diag.Errorf(pos, "a CTL property is not supported beside COMPASSION").WithHint("write it in LTL, or leave it out with --only"))
	default:
		return f
	}
	often := func(e *ir.Expr) *ir.Formula {
		return ir.NewFormula(ir.Always, ir.NewFormula(ir.Eventually, ir.NewAtom(e)))
	}
	for _, pair := range r.compassion {
		f = ir.NewFormula(ir.Implies, ir.NewFormula(ir.Implies, often(pair[0]), often(pair[1])), f)
	}
	latched := map[*ir.Expr]*ir.Formula{}
	f = logic.Map(f, func(f *ir.Formula, args []*ir.Formula) *ir.Formula {
		e := f.Condition()
		if e == nil || !slices.ContainsFunc(ir.Support(e), (*ir.Var).IsChoice) {
			return logic.Rebuild(f, args)
		}
		if latched[e] == nil {
			latched[e] = ir.NewFormula(ir.Next, ir.NewAtom(r.previous(e, false)))
		}
		return latched[e]
	})
	if f.IsPath() {
		return ir.NewFormula(ir.All, f)
	}
	return f
}

var (
	connectives = map[operator]ir.Connective{
		"!": ir.Not, "&": ir.And, "|": ir.Or, "->": ir.Implies, "<->": ir.Iff, "xnor": ir.Iff, "xor": ir.Iff,
		"X": ir.Next, "EX": ir.Next, "AX": ir.Next, "U": ir.Until, opSomeU: ir.Until, opAlwaysU: ir.Until, "V": ir.Release,
		"F": ir.Eventually, "EF": ir.Eventually, "AF": ir.Eventually, "EBF": ir.Eventually, "ABF": ir.Eventually,
		"G": ir.Always, "EG": ir.Always, "AG": ir.Always, "EBG": ir.Always, "ABG": ir.Always,
	}
	quantifiers = map[byte]ir.Connective{'A': ir.All, 'E': ir.Exists}
)

func (r *Reader) total(e *expr) *ir.Expr {
	v := r.condition(e)
	r.ruleOut(v.fault)
	return v.expr
}

func (r *Reader) formula(e *expr) *ir.Formula {
	if e.logics&^past == 0 {
		return ir.NewAtom(r.total(e))
	}
	op, isConnective := connectives[e.op]
	switch {
	case temporalOperators[e.op] == past:
		diag.Fail(e.pos, "a future operator under the past operator %s is not supported", e.op)
	case !isConnective:
		diag.Fail(e.pos, "a temporal operator cannot stand under %s", e.op)
	}
	r.depth++
	requireShallow(r.depth, e.pos)
	var args []*ir.Formula
	for _, arg := range e.args {
		args = append(args, r.formula(arg))
	}
	r.depth--
	temporal := func(op ir.Connective, args ...*ir.Formula) *ir.Formula {
		if quantifier, isQuantified := quantifiers[e.op[0]]; isQuantified {
			return ir.NewFormula(quantifier, ir.NewFormula(op, args...))
		}
		return ir.NewFormula(op, args...)
	}
	switch {
	case e.op == "xor":
		return ir.NewFormula(ir.Not, ir.NewFormula(op, args...))
	case e.window == nil:
		return temporal(op, args...)
	}
	// A bounded operator is unrolled from its last step back to now.
	r.unroll(e)
	goal := args[len(args)-1]
	f := goal
	for step := e.window.last - 1; step >= 0; step-- {
		if f = temporal(ir.Next, f); op == ir.Until {
			f = ir.NewFormula(ir.And, args[0], f)
		}
		if step >= e.window.first && op == ir.Always {
			f = ir.NewFormula(ir.And, goal, f)
		} else if step >= e.window.first {
			f = ir.NewFormula(ir.Or, goal, f)
		}
	}
	return f
}

// unroll counts the steps of a bounded operator that is about to be written out.
func (r *Reader) unroll(e *expr) {
	r.spend(e.window.last, e.pos)
	if r.unrolled += e.window.last; r.unrolled > maxSteps {
		diag.Fail(e.pos, "the bounded operators of this property come to more than %d steps", maxSteps)
	}
}

// previous returns a monitor that holds what e was one step ago, and at the start a given value.
func (r *Reader) previous(e *ir.Expr, atStart bool) *ir.Expr {
	r.spend(1, r.at)
	v := r.draft.AddVar("$monitor", "m"+strconv.Itoa(len(r.draft.Vars)-len(r.variables)), ir.Bool())
	v.Auxiliary, v.Init, v.Next = true, r.b.Bool(atStart), e
	return v.Expr()
}

// remembered computes an operator of the past.
func (r *Reader) remembered(e *expr) value {
	if !r.allowsPast || temporalOperators[e.op] != past {
		diag.Fail(e.pos, "the temporal operator %s can stand only in a property", e.op)
	}
	// Z, H and T are the duals of Y, O and S.
	isDual := e.op == "Z" || e.op == "H" || e.op == "T"
	dual := func(x *ir.Expr) *ir.Expr { return r.b.Eq(x, r.b.Bool(!isDual)) }
	through, goal := r.b.Bool(true), dual(r.total(e.args[len(e.args)-1]))
	if len(e.args) == 2 {
		through = dual(r.total(e.args[0]))
	}
	result := goal
	switch {
	case e.op == "Y" || e.op == "Z":
		result = r.previous(goal, false)
	case e.window != nil:
		r.unroll(e)
		for step := e.window.last - 1; step >= 0; step-- {
			if result = r.previous(result, false); step >= e.window.first {
				result = r.b.Or(goal, result)
			}
		}
	default:
		before := r.previous(nil, false)
		result = r.b.Or(goal, r.b.And(through, before))
		before.Var().Next = result
	}
	return scalar(booleanType, dual(result))
}
