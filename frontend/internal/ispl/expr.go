package ispl

// This file types and compiles conditions and values.

import (
	"maps"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// A compiler compiles what stands in one section.
type compiler struct {
	*System
	inside      *agent // nil in Evaluation and InitStates
	seesActions bool
	isInitial   bool
}

func (c compiler) condition(e *expr) *ir.Expr {
	c.spend(0, e.Pos)
	switch {
	case e.op == prefixOp && e.Text == "!":
		return c.b.Not(c.condition(e.args[0]))
	case e.op == infixOp && e.Text == "and":
		return c.b.And(c.condition(e.args[0]), c.condition(e.args[1]))
	case e.op == infixOp && e.Text == "or":
		return c.b.Or(c.condition(e.args[0]), c.condition(e.args[1]))
	case e.op != infixOp || infixLevels[e.Text] != comparisonLevel:
		panic(diag.Errorf(e.Pos, "expected a comparison").WithHint("a Boolean is compared too, as in b = true"))
	case e.args[0].op == actionOp:
		return c.actionTest(e)
	}
	return c.comparison(e)
}

func (c compiler) actionTest(e *expr) *ir.Expr {
	action, name, a := e.args[0], e.args[1], c.inside
	if !c.seesActions {
		diag.Fail(action.Pos, "only the guard of an evolution line can test an action")
	}
	if e.Text != "=" || name.op != nameOp || name.owner.Text != "" {
		panic(diag.Errorf(e.Pos, "an action is tested only by '=' and its name").WithHint("write Action = a, or !(Action = a)"))
	}
	if action.owner.Text != "" {
		a = c.agent(action.owner)
	}
	if a.protocol == nil && !a.isTested {
		c.warn(a.name.Pos, "the protocol of %s is empty, so it takes any of its actions; MCMAS may also let it take none", a.name.Text)
	}
	a.isTested = true
	return a.takes[c.actionOf(a, name.Token)]
}

func (c compiler) comparison(e *expr) *ir.Expr {
	left, right := e.args[0], e.args[1]
	if c.isInitial && (e.Text != "=" || c.variable(left) == nil || right.args != nil) {
		diag.Fail(e.Pos, "InitStates compares only by P.x = literal and P.x = Q.y")
	}
	x, y := c.operand(left, c.variable(right)), c.operand(right, c.variable(left))
	switch sort := x.top.Sort(); {
	case !namesVariable(left) && !namesVariable(right):
		panic(diag.Errorf(e.Pos, "a comparison must name a variable").WithHint("write x = x for true"))
	case kindOf(x.top) != kindOf(y.top):
		diag.Fail(e.Pos, "%s cannot be compared with %s", kindOf(x.top), kindOf(y.top))
	case sort == nil:
		x.top, y.top = c.crossMultiply(e, x, y)
	case e.Text != "=" && e.Text != "<>":
		diag.Fail(e.Pos, "'%s' orders only integers", e.Text)
	case sort != y.top.Sort():
		x.top, y.top = c.unify(e.Pos, x.top, y.top)
	}
	switch b := c.b; e.Text {
	case "=":
		return b.Eq(x.top, y.top)
	case "<>":
		return b.Not(b.Eq(x.top, y.top))
	case "<":
		return b.Less(x.top, y.top)
	case ">":
		return b.Less(y.top, x.top)
	case "<=":
		return b.Not(b.Less(y.top, x.top))
	default:
		return b.Not(b.Less(x.top, y.top))
	}
}

// namesVariable counts any name, since a value of an enumeration compiles only beside a variable.
func namesVariable(e *expr) bool {
	return e.op == nameOp || len(e.args) > 0 && (namesVariable(e.args[len(e.args)-1]) || len(e.args) == 2 && namesVariable(e.args[0]))
}

func kindOf(e *ir.Expr) string {
	switch e.Sort() {
	case nil:
		return "an integer"
	case ir.Bool():
		return "a Boolean"
	}
	return "an enumeration"
}

// unify moves the value of the smaller enumeration into the larger, which must include it.
func (c compiler) unify(pos diag.Pos, small, large *ir.Expr) (_, _ *ir.Expr) {
	if len(small.Sort().Symbols()) > len(large.Sort().Symbols()) {
		small, large = large, small
	}
	var table []ir.Case
	c.spend(len(small.Sort().Symbols()), pos)
	for key := range small.Sort().Values().All() {
		value, isShared := c.enumerations[large.Sort()][small.Sort().Format(key)]
		if !isShared {
			diag.Fail(pos, "neither of these enumerations includes the other")
		}
		table = append(table, ir.Case{Key: key, Value: c.b.Const(large.Sort(), value)})
	}
	return c.b.Switch(small, table[1:], table[0].Value), large
}

// variable returns the one that e names, or nil if e is something else.
func (c compiler) variable(e *expr) *ir.Var {
	switch {
	case e.op != nameOp || e.owner.Text == "" && c.inside == nil:
		return nil
	case e.owner.Text == "":
		return c.inside.vars[e.Text]
	}
	owner := c.agent(e.owner)
	v := owner.variable(e.Token)
	switch {
	case c.inside == nil:
	case c.inside == owner:
		panic(diag.Errorf(e.owner.Pos, "an agent names its own variables bare").WithHint("write %s", e.Text))
	case owner.name.Text != environment:
		diag.Fail(e.owner.Pos, "%s cannot read a variable of %s", c.inside.name.Text, owner.name.Text)
	case !owner.isPublic[v] && !c.inside.observed[v]:
		panic(diag.Errorf(e.owner.Pos, "%s does not observe %s", c.inside.name.Text, v.FullName()).WithHint("list it in Lobsvars, or move it to Obsvars"))
	}
	return v
}

// operand compiles what is compared with or assigned to a variable, which may be nil. A literal must be one of its values.
func (c compiler) operand(e *expr, other *ir.Var) value {
	switch {
	case other == nil:
	case e.op == numberOp && other.Type.Kind() == ir.KindRange && !other.Type.Values().Has(e.value):
		diag.Fail(e.Pos, "%s is outside the range %s of %s", e.value, other.Type, other.Name)
	case e.op == nameOp && e.owner.Text == "" && other.Type.Kind() == ir.KindEnum:
		values := c.enumerations[other.Type]
		switch symbol, exists := values[e.Text]; {
		case exists && c.variable(e) != nil:
			panic(diag.Errorf(e.Pos, "%s could be the variable or the value", e.Text).WithHint("rename one of them"))
		case exists:
			return value{top: c.b.Const(other.Type, symbol)}
		case c.variable(e) == nil:
			panic(diag.Errorf(e.Pos, "%s is not a value of %s", e.Text, other.Name).Suggest(e.Text, maps.Keys(values)))
		}
	}
	return c.value(e)
}

func (c compiler) value(e *expr) value {
	c.spend(0, e.Pos)
	switch b := c.b; e.op {
	case numberOp:
		return value{top: b.Const(nil, e.value)}
	case truthOp:
		return value{top: b.Bool(e.Text == "true")}
	case nameOp:
		return value{top: c.read(e)}
	case actionOp:
		panic(diag.Errorf(e.Pos, "an action is not a value").WithHint("test it, as in Action = a"))
	}
	switch b := c.b; e.Text {
	case "+", "-", "*", "/":
		return c.arithmetic(e, c.typed(e, 0, nil), c.typed(e, 1, nil))
	case "~":
		return value{top: b.Not(c.bit(e, 0))}
	case "&":
		return value{top: b.And(c.bit(e, 0), c.bit(e, 1))}
	case "|":
		return value{top: b.Or(c.bit(e, 0), c.bit(e, 1))}
	case "^":
		return value{top: b.Not(b.Eq(c.bit(e, 0), c.bit(e, 1)))}
	}
	panic(diag.Errorf(e.Pos, "a condition is not a value").WithHint("Booleans have the operators ~ & | ^, and conditions have ! and or"))
}

func (c compiler) read(e *expr) *ir.Expr {
	v := c.variable(e)
	if v == nil && c.inside == nil {
		panic(diag.Errorf(e.Pos, "unknown name %s", e.Text).WithHint("here a variable is named with its agent, as in P.%s", e.Text))
	}
	if v == nil {
		panic(scan.Unknown("variable", e.Token, c.inside.vars))
	}
	return v.Expr()
}

// typed compiles the nth operand of e, which must have a sort.
func (c compiler) typed(e *expr, n int, sort *ir.Type) value {
	x := c.value(e.args[n])
	if x.top.Sort() != sort {
		diag.Fail(e.Pos, "'%s' does not apply to %s", e.Text, kindOf(x.top))
	}
	return x
}

func (c compiler) bit(e *expr, n int) *ir.Expr { return c.typed(e, n, ir.Bool()).top }
