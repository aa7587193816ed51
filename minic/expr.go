package minic

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
)

// value lowers an integer expression. Its side effects and checks are emitted, from left to right.
func (f *function) value(e *cc.Expr) operand {
	x := f.compute(e)
	if x.size > maxOperandSize {
		return f.spill(x)
	}
	return x
}

func (f *function) condition(e *cc.Expr) operand { return f.convert(f.value(e), cc.Bool) }

func (f *function) compute(e *cc.Expr) operand {
	f.meter.Tick()
	switch e.Op {
	case cc.Constant:
		return f.constant(e.Value, e.Type)
	case cc.Cast:
		if e.Stores {
			return f.convertForStore(f.value(e.Args[0]), e.Type)
		}
		return f.convert(f.value(e.Args[0]), e.Type)
	case cc.Not:
		return f.convert(f.not(f.value(e.Args[0])), e.Type)
	case cc.Binary:
		x := f.value(e.Args[0])
		if e.Args[1].Effects {
			x = f.freeze(x)
		}
		y := f.value(e.Args[1])
		if cc.IsComparison(e.Operator) {
			return f.convert(f.compare(e.Operator, x, y), e.Type)
		}
		return f.arithmetic(e.Operator, x, y)
	case cc.Logical:
		return f.convert(f.logical(e), e.Type)
	case cc.Choose:
		return f.choose(e)
	case cc.Comma:
		f.effects(e.Args[0])
		return f.value(e.Args[1])
	case cc.Assign:
		p := f.pin(f.place(e.Args[0]))
		f.assign(p, e.Args[1])
		return f.load(p)
	case cc.Update:
		return f.updateValue(e)
	case cc.Call, cc.Intrinsic:
		if e.Op == cc.Intrinsic && e.Builtin == cc.Print {
			f.intrinsic(e)
			return f.constant(num.Int{}, e.Type)
		}
		temp := f.temp(e.Type)
		f.assign(f.whole(temp), e)
		return f.readTemp(temp)
	}
	return f.load(f.place(e))
}

// effects lowers an expression whose value is not used.
func (f *function) effects(e *cc.Expr) {
	switch {
	case e.Op == cc.Text, e.Op == cc.Variable:
	case e.Op == cc.Call:
		f.call(e, nil)
	case e.Op == cc.Intrinsic:
		f.intrinsic(e)
	case e.Op == cc.Cast && !e.Stores, e.Op == cc.Comma:
		for _, arg := range e.Args {
			f.effects(arg)
		}
	case e.Op == cc.Choose:
		arm := func(e *cc.Expr) []*syntax.Stmt { return f.block(func() { f.effects(e) }) }
		f.branch(f.condition(e.Args[0]).expr, arm(e.Args[1]), arm(e.Args[2]))
	case e.Op == cc.Assign && e.Type.Kind == cc.Integer:
		f.assign(f.placeBefore(e.Args[0], e.Args[1]), e.Args[1])
	case e.Op == cc.Update:
		p := f.placeBefore(e.Args[0], e.Args[1])
		y := f.value(e.Args[1])
		f.update(e, p, f.load(p), y)
	case e.Type.Kind == cc.Integer:
		f.discard(f.value(e))
	case e.Type.Kind == cc.Struct:
		f.checkIndices(f.place(e))
	default:
		f.checkIndices(f.pointee(e))
	}
}

// placeBefore lowers a place that is written after later has run.
func (f *function) placeBefore(e, later *cc.Expr) place {
	if later.Effects {
		return f.pin(f.place(e))
	}
	return f.place(e)
}

// assign stores e, which has p's type. An input or a result goes straight to its place where it can.
func (f *function) assign(p place, e *cc.Expr) {
	source := e
	if source.Op == cc.Cast && !(source.Stores && f.overflow == reverts) {
		source = source.Args[0]
	}
	switch {
	case source.Op == cc.Intrinsic && source.Builtin == cc.Nondet && source.Type.Bits >= p.typ.Bits:
		f.forget(p)
	case source.Op == cc.Call && len(p.targets) == 1:
		f.call(source, f.spell(p.targets[0]).expr)
	case e.Op == cc.Call:
		f.store(p, f.compute(e))
	default:
		f.store(p, f.value(e))
	}
}

func (f *function) update(e *cc.Expr, p place, old, y operand) {
	f.store(p, f.convertForStore(f.arithmetic(e.Operator, f.convert(old, e.Within), y), p.typ))
}

// updateValue lowers a compound assignment whose value is used.
// As C11 demands, the place is read only after the calls on the right have run.
func (f *function) updateValue(e *cc.Expr) operand {
	p := f.pin(f.place(e.Args[0]))
	y := f.value(e.Args[1])
	if !e.Postfix {
		f.update(e, p, f.load(p), y)
		return f.load(p)
	}
	old := f.spill(f.load(p))
	f.update(e, p, f.load(p), y)
	return old
}

// logical lowers && and ||: to one expression if the right operand needs no statements, else to a branch.
func (f *function) logical(e *cc.Expr) operand {
	isAnd := e.Operator == "&&"
	x := f.condition(e.Args[0])
	var y operand
	code := f.block(func() { y = f.condition(e.Args[1]) })
	switch {
	case x.isConstant() && x.bounds.Lo.IsZero() == isAnd:
		return x
	case x.isConstant():
		f.code = append(f.code, code...)
		return y
	case len(code) == 0 && isAnd:
		return deriveTruth(f.apply(syntax.And, x.expr, y.expr), x, y)
	case len(code) == 0:
		return deriveTruth(f.apply(syntax.Or, x.expr, y.expr), x, y)
	case isAnd:
		return f.merge(x, code, y, nil, f.constant(num.Of(0), cc.Bool))
	}
	return f.merge(x, nil, f.constant(num.Of(1), cc.Bool), code, y)
}

func (f *function) choose(e *cc.Expr) operand {
	cond := f.condition(e.Args[0])
	var x, y operand
	thenCode := f.block(func() { x = f.value(e.Args[1]) })
	elseCode := f.block(func() { y = f.value(e.Args[2]) })
	if len(thenCode)+len(elseCode) > 0 {
		return f.merge(cond, thenCode, x, elseCode, y)
	}
	if cond.isConstant() {
		return [2]operand{y, x}[cond.bounds.Lo.Index()]
	}
	return derive(f.builtin("ite", cond.expr, x.expr, y.expr), e.Type, x.bounds.Join(y.bounds), cond, x, y)
}

// merge runs one of two blocks, and returns the value that it leads to.
func (f *function) merge(cond operand, thenCode []*syntax.Stmt, x operand, elseCode []*syntax.Stmt, y operand) operand {
	temp := f.temp(x.typ)
	arm := func(code []*syntax.Stmt, value operand) []*syntax.Stmt {
		return slices.Concat(code, f.block(func() { f.store(f.whole(temp), value) }))
	}
	f.branch(cond.expr, arm(thenCode, x), arm(elseCode, y))
	return f.readTemp(temp)
}
