package guarded

// This file refutes conditions by splitting the ranges of their variables, and evaluating on intervals.

import (
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// The most nodes that a Prover visits for one question, and for all. Counting them keeps the lowering deterministic.
const (
	questionFuel = 50_000
	modelFuel    = 10_000_000
)

// A Prover shows with bounded effort that conditions of one model cannot hold together.
type Prover struct {
	builder     *ir.Builder
	meter       *limit.Meter
	nodes       []node // by ID
	trail       []narrowing
	epoch       int
	fuel, floor int
}

type node struct {
	narrowed *ir.Interval // what is assumed of a variable or a comparison
	epoch    int
	estimate
}

// An estimate holds the values that an expression can take. If they are several, it says where to split which variable.
type estimate struct {
	values ir.Interval
	split  *ir.Expr
	at     ir.Int
}

type narrowing struct {
	id     int
	before *ir.Interval
}

var one = num.Of(1)

func NewProver(b *ir.Builder, meter *limit.Meter) *Prover {
	return &Prover{builder: b, meter: meter, fuel: modelFuel}
}

// MayHold returns false only if no valuation satisfies all the conditions.
func (p *Prover) MayHold(conditions ...*ir.Expr) bool {
	p.nodes = append(p.nodes, make([]node, p.builder.Count()-len(p.nodes))...)
	p.floor = max(p.fuel-questionFuel, 0)
	defer p.undo(0)
	for _, condition := range conditions {
		if !p.assume(condition, true) {
			return false
		}
	}
	return p.search(conditions)
}

func (p *Prover) undo(to int) {
	for ; len(p.trail) > to; p.trail = p.trail[:len(p.trail)-1] {
		last := p.trail[len(p.trail)-1]
		p.nodes[last.id].narrowed = last.before
	}
}

func (p *Prover) assumed(e *ir.Expr) ir.Interval {
	if values := p.nodes[e.ID()].narrowed; values != nil {
		return *values
	}
	return e.Bounds()
}

// narrow reports whether e has a value left.
func (p *Prover) narrow(e *ir.Expr, to ir.Interval) bool {
	n, values := &p.nodes[e.ID()], p.assumed(e).Meet(to)
	p.trail, n.narrowed = append(p.trail, narrowing{e.ID(), n.narrowed}), &values
	return !values.IsEmpty()
}

// assume notes what follows from a condition without a case split. It returns false on a contradiction.
func (p *Prover) assume(e *ir.Expr, holds bool) bool {
	p.meter.Tick()
	p.fuel--
	switch op, args := e.Op(), e.Args(); {
	case op == ir.OpConst:
		return e.IsTrue() == holds
	case p.fuel < p.floor:
		return true
	case op == ir.OpNot:
		return p.assume(args[0], !holds)
	case op == ir.OpAnd && holds, op == ir.OpOr && !holds:
		return p.assume(args[1], holds) && p.assume(args[0], holds)
	case op == ir.OpEq && holds && args[1].Op() == ir.OpConst:
		return p.narrow(args[0], args[1].Bounds())
	}
	return p.narrow(e, num.Point(num.OfBool(holds)))
}

func (p *Prover) search(conditions []*ir.Expr) bool {
	p.epoch++
	var open estimate
	for _, condition := range conditions {
		found := p.estimate(condition)
		if found.values.Hi.IsZero() {
			return false
		}
		if open.split == nil {
			open = found
		}
	}
	if open.split == nil || p.fuel < p.floor {
		return true
	}
	whole, mark := p.assumed(open.split), len(p.trail)
	for _, part := range []ir.Interval{num.Point(open.at), {Lo: whole.Lo, Hi: open.at.Sub(one)}, {Lo: open.at.Add(one), Hi: whole.Hi}} {
		if p.narrow(open.split, part) && p.search(conditions) {
			return true
		}
		p.undo(mark)
	}
	return false
}

func (p *Prover) estimate(e *ir.Expr) estimate {
	n := &p.nodes[e.ID()]
	if n.epoch == p.epoch {
		return n.estimate
	}
	p.meter.Tick()
	found := estimate{values: e.Bounds()}
	if p.fuel--; p.fuel >= p.floor {
		found = p.compute(e)
	}
	// What is assumed of a comparison can refute other conditions, but it is still to be split, and refuted itself.
	if op := e.Op(); found.values.IsPoint() {
		found.split = nil
	} else if op == ir.OpEq || op == ir.OpLess {
		found.values = p.assumed(e)
	}
	n.epoch, n.estimate = p.epoch, found
	return found
}

func (p *Prover) compute(e *ir.Expr) estimate {
	op, args := e.Op(), e.Args()
	switch op {
	case ir.OpConst:
		return estimate{values: e.Bounds()}
	case ir.OpVar:
		values := p.assumed(e)
		return estimate{values, e, values.Lo.Add(values.Hi).Shr(1)}
	}
	x := p.estimate(args[0])
	switch {
	case op == ir.OpNot:
		x.values = num.SubBounds(num.Span(1, 1), x.values)
	case op == ir.OpFit:
		x.values = e.Target().FitBounds(x.values)
	case op == ir.OpIte && x.values.IsPoint():
		return p.estimate(args[2-x.values.Lo.Index()])
	case op == ir.OpSwitch && x.values.IsPoint():
		return p.estimate(e.Arm(x.values.Lo))
	case op == ir.OpIte, op == ir.OpSwitch:
		x.values = e.Bounds()
	case op == ir.OpAnd && x.values.Hi.IsZero(), op == ir.OpOr && !x.values.Lo.IsZero():
	default:
		y := p.estimate(args[1])
		values := op.Bounds(x.values, y.values)
		if x.split == nil {
			x, y = y, x
		}
		// A variable is best split at the constant that it is compared with.
		if isPlain := x.split == args[0] || x.split == args[1]; isPlain && y.values.IsPoint() && x.values.Has(y.values.Lo) {
			x.at = y.values.Lo
		}
		x.values = values
	}
	return x
}
