package pdl

// This file settles how each quantifier is checked, before any program is compiled.
//
// Where a property claims it of every value (forall under only A, G, X, &, | and [π], or exists under their
// negation), the variable is frozen: it starts with any value and keeps it. Elsewhere it is set by a binder.
// Only what neither can do, or what is short and plain, is written out value by value.

import (
	"maps"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// The components of the variables that properties add.
const (
	boundComponent = "$bound"
	oldComponent   = "$old"
)

func belongsToProperty(v *ir.Var) bool {
	return v.Component == boundComponent || v.Component == oldComponent
}

const (
	maxWrittenOut = 1_000_000 // operators, in all properties together
	fewValues     = 256
)

// A stance says which quantifier could be moved from a place in a formula to its front, as a forall.
type stance int8

const (
	neither   stance = 0
	universal stance = 1
	refuting  stance = -1 // exists, under a negation
)

// A quantified variable, with its name in the property.
type boundVar struct {
	*ir.Var
	name   string
	frozen bool
}

// A setting is what surrounds a part of a formula.
type setting struct {
	stance   stance
	names    map[string]*ir.Expr // the bound variables, or the values that they are written out with
	snapshot *snapshot           // of the innermost modality
	distant  bool                // steps may have been taken since that modality ended
}

// resolve copies a formula, noting what its bound names and old() mean, and adds the programs of its modalities.
func (c *compiler) resolve(e *syntax.Expr, s setting) *syntax.Expr {
	c.meter.Tick()
	if c.resolved++; c.resolved > maxWrittenOut && len(s.names) > 0 {
		panic(diag.Errorf(e.Pos, "written out, the quantifiers here make more than %d operators", maxWrittenOut).
			WithHint("a quantifier over a path formula must be written out, unless it is a forall under only G, X, & and |"))
	}
	copied := *e
	copied.Args = nil
	switch {
	case e.Op == syntax.ForAll || e.Op == syntax.Some:
		return c.resolveQuantifier(e, s)
	case e.Program != nil:
		c.resolveModality(&copied, e.Args[0], s)
		return &copied
	case e.Op == syntax.Name && s.names[e.Name] != nil && s.names[e.Name].Op() == ir.OpConst:
		return &syntax.Expr{Op: syntax.Number, Pos: e.Pos, Value: s.names[e.Name].Value()}
	case e.Op == syntax.Name && s.names[e.Name] != nil:
		c.boundNames[&copied] = s.names[e.Name]
		c.references++
	case e.IsOld() && s.snapshot == nil:
		diag.Fail(e.Pos, "old(...) can only follow a modality, as in [deposit] balance > old(balance)")
	case e.IsOld():
		c.olds[&copied], s.snapshot.isUsed, s.snapshot.lasts = s.snapshot, true, s.snapshot.lasts || s.distant
		c.references++
	}
	for i, arg := range e.Args {
		if i == 0 && e.IsPlace() && arg.Op == syntax.Name {
			copied.Args = append(copied.Args, arg) // the a of a[i] or a.f is no number
			continue
		}
		inner := s
		inner.stance, inner.distant = s.stance.within(e.Op, i), s.distant || e.IsTemporal()
		copied.Args = append(copied.Args, c.resolve(arg, inner))
	}
	return &copied
}

// within returns the stance of an operand.
func (s stance) within(op syntax.Op, operand int) stance {
	switch {
	case op == syntax.Not, op == syntax.Implies && operand == 0:
		return -s
	case op == syntax.And, op == syntax.Or, op == syntax.Implies, op == syntax.Next,
		s == universal && (op == syntax.Always || op == syntax.All || op == syntax.Box || op == syntax.Release && operand == 1),
		s == refuting && (op == syntax.Eventually || op == syntax.Exists || op == syntax.Diamond || op == syntax.Until && operand == 1):
		return s
	}
	return neither
}

func (c *compiler) resolveQuantifier(e *syntax.Expr, s setting) *syntax.Expr {
	join, guardJoin, fitting := syntax.And, syntax.Implies, universal
	if e.Op == syntax.Some {
		join, guardJoin, fitting = syntax.Or, syntax.And, refuting
	}
	apply := func(op syntax.Op, args ...*syntax.Expr) *syntax.Expr {
		return &syntax.Expr{Op: op, Pos: e.Pos, Args: args, Bracket: true}
	}
	lo, hi, body := c.resolve(e.Args[0], s), c.resolve(e.Args[1], s), e.Args[2]
	first, last := c.rangeEnd(lo), c.rangeEnd(hi)
	// An empty range keeps one value, which the guard rules out, so that the body's names are still checked.
	values := num.Interval{Lo: first.Lo, Hi: num.Max(first.Lo, last.Hi)}
	if width, _ := values.Bits(); width > 64 {
		diag.Fail(e.Pos, "the range %s does not fit in 64 bits", values)
	}
	frozen := s.stance == fitting
	if !frozen {
		s.stance = neither
	}
	instance := func(value *ir.Expr) *syntax.Expr {
		inner := s
		inner.names = map[string]*ir.Expr{}
		maps.Copy(inner.names, s.names)
		inner.names[e.Name] = value
		f := c.resolve(body, inner)
		if first.IsPoint() && last.IsPoint() && !last.Hi.Less(first.Lo) {
			return f
		}
		name := c.resolve(&syntax.Expr{Op: syntax.Name, Pos: e.Pos, Name: e.Name}, inner)
		return apply(guardJoin, apply(syntax.And, apply(syntax.Le, lo, name), apply(syntax.Le, name, hi)), f)
	}
	isShort := !body.Has(func(sub *syntax.Expr) bool { return sub.IsTemporal() || sub.Program != nil }) && values.Size().Less(num.Of(fewValues+1))
	if frozen || !body.IsPath() && !isShort {
		v := c.declareBound(e, values, frozen)
		if s.distant = s.distant || !frozen; frozen {
			return instance(v.Expr())
		}
		binder := apply(e.Op, instance(v.Expr()))
		c.boundNames[binder] = v.Expr()
		return binder
	}
	var writeOut func(num.Interval) *syntax.Expr
	writeOut = func(part num.Interval) *syntax.Expr {
		if part.IsPoint() {
			return instance(c.b.Const(nil, part.Lo))
		}
		middle := part.Lo.Add(part.Hi).Shr(1)
		return apply(join, writeOut(num.Interval{Lo: part.Lo, Hi: middle}), writeOut(num.Interval{Lo: middle.Add(num.Of(1)), Hi: part.Hi}))
	}
	return writeOut(values)
}

// rangeEnd bounds an expression over numbers and bound variables.
func (c *compiler) rangeEnd(e *syntax.Expr) ir.Interval {
	e.Walk(func(sub *syntax.Expr) {
		if sub.IsPlace() && c.boundNames[sub] == nil || sub.IsOld() {
			diag.Fail(sub.Pos, "the ends of a range are made of constants and outer bound variables, which %s is not", sub)
		}
	})
	return c.in(inProperty).Integer(e).Bounds()
}

func (c *compiler) declareBound(e *syntax.Expr, values ir.Interval, frozen bool) *ir.Var {
	c.boundCount++
	v := c.model.AddVar(boundComponent, e.Name+"_"+strconv.Itoa(c.boundCount), ir.Range(values))
	if v.Pos, v.Auxiliary = e.Pos, true; !frozen {
		v.Init = c.zero(v.Type)
	}
	last := len(c.bound) - 1
	c.bound[last] = append(c.bound[last], boundVar{v, e.Name, frozen})
	return v
}

func (c *compiler) resolveModality(e, after *syntax.Expr, s setting) {
	references, before := c.references, s
	before.stance, before.distant = neither, true
	e.Program = c.resolveProgram(e.Program, before)
	if s.stance = s.stance.within(e.Op, 0); e.Op == syntax.Diamond && after.IsPath() {
		s.stance = neither // a path formula here is under A
	}
	isPrivate := c.references > references
	s.snapshot, s.distant = &snapshot{}, false
	e.Args = []*syntax.Expr{c.resolve(after, s)}
	if c.snapshots[e] = s.snapshot; c.main == nil {
		c.addModality(e, isPrivate || s.snapshot.isUsed)
	}
}

func (c *compiler) resolveProgram(program *syntax.Stmt, s setting) *syntax.Stmt {
	if target := program.Target; target != nil && target.Op == syntax.Name && s.names[target.Name] != nil {
		diag.Fail(target.Pos, "%s is bound by a quantifier, so it cannot be assigned", target.Name)
	}
	resolve := func(e *syntax.Expr) *syntax.Expr {
		if e == nil {
			return nil
		}
		return c.resolve(e, s)
	}
	copied := *program
	copied.Target, copied.Value, copied.Args, copied.Body = resolve(program.Target), resolve(program.Value), nil, nil
	for _, arg := range program.Args {
		copied.Args = append(copied.Args, resolve(arg))
	}
	for _, inner := range program.Body {
		copied.Body = append(copied.Body, c.resolveProgram(inner, s))
	}
	return &copied
}
