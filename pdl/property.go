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

var inProperty = scope{property: true}

func (c *compiler) property(p *syntax.Property, resolved *syntax.Expr) ir.Property {
	property := ir.Property{Name: p.Name, Text: p.Text, Pos: p.Pos, Formula: c.in(inProperty).StateFormula(resolved)}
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

func (c *compiler) operator(e *syntax.Expr, in scope) *ir.Formula {
	switch {
	case e.Op == syntax.Box || e.Op == syntax.Diamond:
		return c.modality(e, in)
	case e.Op == syntax.ForAll || e.Op == syntax.Some:
		v := c.boundNames[e].Var()
		return c.dually(e.Op == syntax.ForAll, c.in(in).Formula(e.Args[0]), func(f *ir.Formula) *ir.Formula {
			return c.bind(v.Name+" := any", effect{{v, c.anyValue(v)}}, f)
		})
	case e.Op == syntax.Coalition:
		panic(diag.Errorf(e.Pos, "a program or a contract has no agents, so it has no coalitions").WithHint("write A for every run, and E for some run"))
	case e.Op == syntax.Builtin && (e.Name == "K" || e.Name == "enash" || e.Name == "anash"):
		diag.Fail(e.Pos, "a program or a contract has no agents, so %s has no meaning in it", e.Name)
	case e.IsTemporal() && in.afterCall && c.chain != nil:
		diag.Fail(e.Pos, "on a chain, a modality asks what calls would do, so no temporal operator can follow it")
	}
	return nil
}

// dually applies an existential operator to f or, for its universal dual, between two negations.
func (c *compiler) dually(isUniversal bool, f *ir.Formula, some func(*ir.Formula) *ir.Formula) *ir.Formula {
	if isUniversal {
		return ir.NewFormula(ir.Not, some(c.in(inProperty).Connect(ir.Not, f)))
	}
	return some(f)
}

func (c *compiler) modality(e *syntax.Expr, in scope) *ir.Formula {
	in.afterCall = c.main == nil
	after, began := c.in(in).StateFormula(e.Args[0]), c.snapshots[e]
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
	f := logic.E(ir.Eventually, c.in(inProperty).Connect(ir.And, done, after))
	if e.Op == syntax.Box {
		f = logic.A(ir.Always, c.in(inProperty).Connect(ir.Implies, done, after))
	}
	if len(began.copies) == 0 {
		return f
	}
	return c.dually(e.Op == syntax.Box, f, func(f *ir.Formula) *ir.Formula { return c.bind("old := now", began.copies, f) })
}
