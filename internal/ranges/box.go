package ranges

import (
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A box holds an interval for each variable, by index.
type box []ir.Interval

// A boxEvaluator bounds expressions over a box.
type boxEvaluator struct {
	box, after box
	memo       []boundsEntry
	epoch      int
	fuel       int // how many more parts of the current guard may be used
	work       int
	observe    func(e *ir.Expr, x, y ir.Interval) // sees each binary operation
	keepsArms  bool                               // the bounds of a choice between values hold all of them, even one that is never taken
}

type boundsEntry struct {
	epoch  int
	bounds ir.Interval
}

func newBoxEvaluator(m *ir.Model) *boxEvaluator {
	return &boxEvaluator{memo: make([]boundsEntry, m.Builder().Count())}
}

// follow returns a box for the states after an edge, valid until the next call, or false if there are none.
func (ev *boxEvaluator) follow(e *control.Edge, before box) (box, bool) {
	ev.box, ev.fuel = append(ev.box[:0], before...), 256
	ev.epoch++
	if !ev.assume(e.Guard, true) {
		return nil, false
	}
	ev.after = append(ev.after[:0], ev.box...)
	for _, u := range e.Updates {
		ev.after[u.Var.Index()] = ev.bounds(u.Value)
	}
	return ev.after, true
}

// assume shrinks the box by what follows from a condition's value, or reports false if it cannot have that value.
func (ev *boxEvaluator) assume(cond *ir.Expr, value bool) bool {
	if ev.fuel--; ev.fuel < 0 {
		return true
	}
	if !ev.bounds(cond).Has(num.OfBool(value)) {
		return false
	}
	args, one := cond.Args(), num.Of(1)
	switch op := cond.Op(); {
	case op == ir.OpVar:
		return ev.confine(cond, num.Point(num.OfBool(value)))
	case op == ir.OpNot:
		return ev.assume(args[0], !value)
	case op == ir.OpAnd && value, op == ir.OpOr && !value:
		return ev.assume(args[0], value) && ev.assume(args[1], value)
	case op == ir.OpEq && value:
		return ev.confine(args[0], ev.bounds(args[1])) && ev.confine(args[1], ev.bounds(args[0]))
	case op == ir.OpEq:
		x, y := ev.bounds(args[0]), ev.bounds(args[1])
		if y.IsPoint() && x.Lo.Eq(y.Lo) {
			x.Lo = x.Lo.Add(one)
		} else if y.IsPoint() && x.Hi.Eq(y.Lo) {
			x.Hi = x.Hi.Sub(one)
		}
		return ev.confine(args[0], x)
	case op == ir.OpLess:
		low, high, gap := args[0], args[1], one
		if !value {
			low, high, gap = high, low, num.Int{}
		}
		x, y := ev.bounds(low), ev.bounds(high)
		return ev.confine(low, ir.Interval{Lo: x.Lo, Hi: y.Hi.Sub(gap)}) && ev.confine(high, ir.Interval{Lo: x.Lo.Add(gap), Hi: y.Hi})
	}
	return true
}

func (ev *boxEvaluator) confine(e *ir.Expr, values ir.Interval) bool {
	values = values.Meet(ev.bounds(e))
	if v := e.Var(); v != nil && !v.IsChoice() {
		ev.box[v.Index()] = values
		ev.epoch++
	}
	return !values.IsEmpty()
}

func (ev *boxEvaluator) bounds(e *ir.Expr) ir.Interval {
	if v := e.Var(); v != nil && !v.IsChoice() {
		return ev.box[v.Index()]
	}
	if len(e.Args()) == 0 {
		return e.Bounds()
	}
	if missing := e.ID() + 1 - len(ev.memo); missing > 0 {
		ev.memo = append(ev.memo, make([]boundsEntry, missing)...)
	}
	if ev.memo[e.ID()].epoch != ev.epoch {
		ev.work += 4
		ev.memo[e.ID()] = boundsEntry{ev.epoch, ev.compute(e).Meet(e.Bounds())}
	}
	return ev.memo[e.ID()].bounds
}

func (ev *boxEvaluator) compute(e *ir.Expr) ir.Interval {
	args := e.Args()
	first := ev.bounds(args[0])
	switch op := e.Op(); {
	case op == ir.OpNot:
		return num.SubBounds(num.Span(1, 1), first)
	case op == ir.OpFit:
		return e.Target().FitBounds(first)
	case op == ir.OpIte && first.IsPoint() && !ev.keepsArms:
		return ev.bounds(args[2-first.Lo.Index()])
	case op == ir.OpIte:
		return ev.bounds(args[1]).Join(ev.bounds(args[2]))
	case op == ir.OpSwitch && first.IsPoint() && !ev.keepsArms:
		return ev.bounds(e.Arm(first.Lo))
	case op == ir.OpSwitch:
		all := ev.bounds(args[len(args)-1])
		ev.work += len(args)
		for i, key := range e.Keys() {
			if first.Has(key) || ev.keepsArms {
				all = all.Join(ev.bounds(args[i+1]))
			}
		}
		return all
	}
	second := ev.bounds(args[1])
	if ev.observe != nil {
		ev.observe(e, first, second)
	}
	return e.Op().Bounds(first, second)
}
