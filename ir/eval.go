package ir

import "github.com/modelc/modelc/internal/num"

// A Valuation gives a value to each of a model's Vars, or to each of its Choices, by index.
type Valuation []Int

// An Evaluator computes expressions in one state at a time. It is the definition of their meaning.
// It is not safe for concurrent use.
type Evaluator struct {
	model  *Model
	state  Valuation
	choose func(*Var) Int
	memo   []memoEntry
	epoch  uint64
}

type memoEntry struct {
	epoch uint64
	value Int
}

// NewEvaluator returns an evaluator for the expressions that m has now.
func NewEvaluator(m *Model) *Evaluator {
	return &Evaluator{model: m, memo: make([]memoEntry, m.builder.count)}
}

// Enter sets the state. The evaluator asks choose, once, for each choice that a result depends on;
// choose may be nil if only conditions on the state are evaluated.
func (ev *Evaluator) Enter(state Valuation, choose func(*Var) Int) {
	ev.state, ev.choose = state, choose
	ev.epoch++
}

// Holds evaluates a condition.
func (ev *Evaluator) Holds(e *Expr) bool { return !ev.Value(e).IsZero() }

// IsInitial reports whether the state is an initial one.
func (ev *Evaluator) IsInitial() bool {
	for i, v := range ev.model.Vars {
		if !v.Type.values.Has(ev.state[i]) || v.Init != nil && !v.Init.Value().Eq(ev.state[i]) {
			return false
		}
	}
	return ev.Holds(ev.model.Init)
}

// Step writes the next state to next, or reports false if the choices are not legal.
func (ev *Evaluator) Step(next Valuation) bool {
	for _, agent := range ev.model.Agents {
		if !ev.Holds(agent.Legal) {
			return false
		}
	}
	if !ev.Holds(ev.model.Legal) {
		return false
	}
	for i, v := range ev.model.Vars {
		next[i] = ev.Value(v.Next)
	}
	return true
}

// Value evaluates any expression.
func (ev *Evaluator) Value(e *Expr) Int {
	switch {
	case e.op == OpConst:
		return e.Value()
	case e.op == OpVar && !e.variable.choice:
		return ev.state[e.variable.index]
	case ev.memo[e.id].epoch != ev.epoch:
		ev.memo[e.id] = memoEntry{ev.epoch, ev.compute(e)}
	}
	return ev.memo[e.id].value
}

func (ev *Evaluator) compute(e *Expr) Int {
	if e.op == OpVar {
		return ev.choose(e.variable)
	}
	a := ev.Value(e.args[0])
	switch e.op {
	case OpNot:
		return num.OfBool(a.IsZero())
	case OpAnd:
		return num.OfBool(!a.IsZero() && ev.Holds(e.args[1]))
	case OpOr:
		return num.OfBool(!a.IsZero() || ev.Holds(e.args[1]))
	case OpIte:
		if a.IsZero() {
			return ev.Value(e.args[2])
		}
		return ev.Value(e.args[1])
	case OpSwitch:
		return ev.Value(e.Arm(a))
	case OpFit:
		switch {
		case e.target.values.Has(a):
			return a
		case e.target.kind == KindWord:
			return a.Wrap(e.target.values.Bits())
		}
		return e.target.values.Lo
	}
	b := ev.Value(e.args[1])
	switch e.op {
	case OpEq:
		return num.OfBool(a.Eq(b))
	case OpLess:
		return num.OfBool(a.Less(b))
	case OpAdd:
		return a.Add(b)
	case OpSub:
		return a.Sub(b)
	case OpMul:
		return a.Mul(b)
	case OpDiv:
		return a.Div(b)
	case OpRem:
		return a.Rem(b)
	case OpBitAnd:
		return a.And(b)
	case OpBitOr:
		return a.Or(b)
	case OpBitXor:
		return a.Xor(b)
	case OpShl:
		return a.Shl(b.Index())
	case OpShr:
		return a.Shr(b.Index())
	}
	panic("ir: cannot evaluate " + e.op.String())
}
