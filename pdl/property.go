package pdl

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/subst"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

var connectives = map[syntax.Op]ir.Connective{
	syntax.Not: ir.Not, syntax.And: ir.And, syntax.Or: ir.Or, syntax.Implies: ir.Implies, syntax.Iff: ir.Iff,
	syntax.Next: ir.Next, syntax.Eventually: ir.Eventually, syntax.Always: ir.Always,
	syntax.Until: ir.Until, syntax.Release: ir.Release, syntax.All: ir.All, syntax.Exists: ir.Exists,
}

var inProperty = scope{property: true}

func (c *compiler) property(p *syntax.Property, resolved *syntax.Expr) ir.Property {
	property := ir.Property{Name: p.Name, Text: p.Text, Pos: p.Pos, Formula: c.stateFormula(resolved, inProperty)}
	if f := property.Formula; f.Op() == ir.All && f.Args()[0].Op() == ir.Always {
		if body := f.Args()[0].Args()[0]; body.Op() == ir.Atom && c.violationsStartPaths(body.Condition()) {
			property.Formula, property.Invariant = body, true
		}
	}
	return property
}

// sink returns the condition of being in a sink. A contract is never done or aborted.
func (c *compiler) sink(name *syntax.Expr) *ir.Expr {
	if isVariable := c.find(name.Name, inProperty) != nil; isVariable && name.Pos.Filename() != "" {
		warning := fmt.Sprintf(`%s means the sink in a property; write "%[1]s" for the variable`, name.Name)
		if !slices.Contains(c.warnings, warning) {
			c.warnings = append(c.warnings, warning)
		}
	}
	if i := slices.IndexFunc(c.model.Defines, func(d ir.Define) bool { return d.Name == name.Name }); i >= 0 {
		return c.model.Defines[i].Expr
	}
	return c.b.Bool(false)
}

// violationsStartPaths reports whether every state outside cond starts a fair path, so that AG cond is an invariant.
func (c *compiler) violationsStartPaths(cond *ir.Expr) bool {
	if len(c.model.Fairness) == 0 {
		return true
	}
	holdsAt := func(o outcome) bool {
		at := subst.New(c.b)
		at.Bind(c.status.Expr(), c.code(c.status, int(o)))
		return at.Apply(cond).IsTrue()
	}
	return holdsAt(running) && holdsAt(blocked)
}

// stateFormula puts a bare path formula under A.
func (c *compiler) stateFormula(e *syntax.Expr, in scope) *ir.Formula {
	f := c.formula(e, in)
	if f.IsPath() {
		return ir.NewFormula(ir.All, f)
	}
	return f
}

func (c *compiler) formula(e *syntax.Expr, in scope) *ir.Formula {
	if e.Op == syntax.Box || e.Op == syntax.Diamond {
		return c.modality(e, in)
	}
	if e.Op == syntax.ForAll || e.Op == syntax.Some {
		v := c.boundNames[e].Var()
		return c.dually(e.Op == syntax.ForAll, c.formula(e.Args[0], in), func(f *ir.Formula) *ir.Formula {
			return c.bind(v.Name+" := any", effect{{v, c.anyValue(v)}}, f)
		})
	}
	if e.IsTemporal() && in.afterCall && c.chain != nil {
		diag.Fail(e.Pos, "on a chain, a modality asks what calls would do, so no temporal operator can follow it")
	}
	op, ok := connectives[e.Op]
	if !ok {
		return ir.NewAtom(c.condition(e, in).Expr)
	}
	if e.Name != "" && c.find(e.Name, inProperty) != nil {
		panic(diag.Errorf(e.Pos, "%s could be the operator or the variable", e.Name).
			WithHint(`write "%s" for the variable, or put the operand in parentheses`, e.Name))
	}
	var args []*ir.Formula
	for _, arg := range e.Args {
		args = append(args, c.formula(arg, in))
	}
	return c.connect(e.Op, op, args...)
}

// connect applies a connective, and keeps a formula with nothing temporal in it one atom.
func (c *compiler) connect(written syntax.Op, op ir.Connective, args ...*ir.Formula) *ir.Formula {
	switch {
	case op == ir.Not && args[0].Op() == ir.Atom:
		return ir.NewAtom(c.b.Not(args[0].Condition()))
	case op >= ir.And && op <= ir.Iff && args[0].Op() == ir.Atom && args[1].Op() == ir.Atom:
		return ir.NewAtom(c.connective(written, c.safe(args[0].Condition()), c.safe(args[1].Condition())).Expr)
	}
	return ir.NewFormula(op, args...)
}

// dually applies an existential operator to f or, for its universal dual, between two negations.
func (c *compiler) dually(isUniversal bool, f *ir.Formula, some func(*ir.Formula) *ir.Formula) *ir.Formula {
	if isUniversal {
		return ir.NewFormula(ir.Not, some(c.connect(syntax.Not, ir.Not, f)))
	}
	return some(f)
}

func (c *compiler) modality(e *syntax.Expr, in scope) *ir.Formula {
	in.afterCall = c.main == nil
	after, began := c.stateFormula(e.Args[0], in), c.snapshots[e]
	if c.main == nil {
		probe := c.modalities[e.Program].probe
		if began.isUsed {
			c.takeAt(began, probe)
		}
		return c.dually(e.Op == syntax.Box, after, func(f *ir.Formula) *ir.Formula { return ir.NewDiamond(probe, f) })
	}
	if call := e.Program; call.Kind != syntax.Call || call.Name != "main" || call.Target != nil || len(call.Args) > 0 {
		panic(diag.Errorf(e.Program.Pos, "in a file with main, the only modalities are [main] and <main>").
			WithHint("without main the file is a contract, whose functions can be called in modalities"))
	}
	done := ir.NewAtom(c.at(c.status, int(finished)))
	f := logic.E(ir.Eventually, c.connect(syntax.And, ir.And, done, after))
	if e.Op == syntax.Box {
		f = logic.A(ir.Always, c.connect(syntax.Implies, ir.Implies, done, after))
	}
	if len(began.copies) == 0 {
		return f
	}
	return c.dually(e.Op == syntax.Box, f, func(f *ir.Formula) *ir.Formula { return c.bind("old := now", began.copies, f) })
}
