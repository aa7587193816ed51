package evidence

import (
	"errors"
	"slices"

	"github.com/modelc/modelc/internal/solved"
	"github.com/modelc/modelc/ir"
)

// Validate checks that a path of m, as Lift returns it, bears a verdict out. One path cannot show what
// a formula says of other paths, so that part is taken on trust unless the path contradicts it.
func Validate(m *ir.Model, p ir.Property, holds bool, trace *ir.Trace) error {
	j := newJudge(ir.NewEvaluator(m), trace)
	if trace.Lasso {
		if err := j.checkFairness(m); err != nil {
			return err
		}
	}
	if e := solved.EquilibriumOf(trace); e != nil {
		for i, goal := range e.Formula.Args()[1:] {
			if !trace.Lasso || !j.satisfies(goal) && e.Punishments[i] == nil {
				return errors.New("a loser of the equilibrium has no punishment")
			}
		}
	}
	if p.Invariant {
		if holds || !j.supports(claim{formula: p.Formula})[j.length-1] {
			return errors.New("the trace does not end in a violation")
		}
		return nil
	}
	if !j.supports(claim{formula: p.Formula, value: holds})[0] || len(trace.Choices) > 0 && solved.GameOf(trace) == nil && !j.shows(p.Formula, holds) {
		return errors.New("the trace does not show the verdict")
	}
	return nil
}

type judge struct {
	ev     *ir.Evaluator
	trace  *ir.Trace
	length int // without the repeated state of a lasso
	known  map[claim][]bool
}

func newJudge(ev *ir.Evaluator, trace *ir.Trace) judge {
	j := judge{ev: ev, trace: trace, length: len(trace.States), known: map[claim][]bool{}}
	if trace.Lasso {
		j.length--
	}
	return j
}

// satisfies evaluates an LTL formula on a lasso.
func (j judge) satisfies(path *ir.Formula) bool { return j.supports(claim{path, true, true})[0] }

func (j judge) checkFairness(m *ir.Model) error {
	t := j.trace
	for _, constraint := range m.Fairness {
		met := false
		for i := t.Loop; i < j.length && !met; i++ {
			j.ev.Enter(t.States[i], func(v *ir.Var) ir.Int { return t.Choices[i][v.Index()] })
			met = j.ev.Holds(constraint)
		}
		if !met {
			return errors.New("the loop is not fair")
		}
	}
	return nil
}

// A claim says that a formula has a value. A strict one may not rely on what follows a finite trace.
type claim struct {
	formula       *ir.Formula
	value, strict bool
}

// shows reports whether the trace is the path for some "there is a path" at the top of f.
func (j judge) shows(f *ir.Formula, value bool) bool {
	args := f.Args()
	switch op := f.Op(); op {
	case ir.Atom, ir.Coalition, ir.Knowledge:
		return false
	case ir.Nash:
		return value && solved.EquilibriumOf(j.trace) != nil && solved.EquilibriumOf(j.trace).Formula == f && j.satisfies(args[0])
	case ir.All, ir.Exists:
		return value == (op == ir.Exists) && j.supports(claim{args[0], value, true})[0]
	case ir.Not:
		return j.shows(args[0], !value)
	case ir.Iff:
		return slices.ContainsFunc(args, func(arg *ir.Formula) bool { return j.shows(arg, true) || j.shows(arg, false) })
	}
	return j.shows(args[0], value != (f.Op() == ir.Implies)) || j.shows(args[1], value)
}

// supports reports for each position whether the trace from there agrees with a claim.
func (j judge) supports(c claim) []bool {
	if j.known[c] == nil {
		j.known[c] = j.evaluate(c)
	}
	return j.known[c]
}

func (j judge) evaluate(c claim) []bool {
	f, result := c.formula, make([]bool, j.length)
	operand := func(i int, value bool) []bool { return j.supports(claim{f.Args()[i], value, c.strict}) }
	fill := func(at func(i int) bool) []bool {
		for i := range result {
			result[i] = at(i)
		}
		return result
	}
	switch op := f.Op(); op {
	case ir.Atom:
		return fill(func(i int) bool {
			j.ev.Enter(j.trace.States[i], nil)
			return j.ev.Holds(f.Condition()) == c.value
		})
	case ir.Not:
		return operand(0, !c.value)
	case ir.All, ir.Exists:
		if c.value == (op == ir.All) {
			return j.supports(claim{formula: f.Args()[0], value: c.value})
		}
		return fill(func(int) bool { return true })
	case ir.Knowledge, ir.Nash:
		return fill(func(int) bool { return true })
	case ir.Coalition:
		game, last := solved.GameOf(j.trace), j.length-1
		return fill(func(i int) bool {
			return game == nil || game.Formula != f || i < last || game.Holds(f, j.trace.States[last]) == c.value
		})
	case ir.Iff:
		a, notA, b, notB := operand(0, true), operand(0, false), operand(1, c.value), operand(1, !c.value)
		return fill(func(i int) bool { return a[i] && b[i] || notA[i] && notB[i] })
	case ir.And, ir.Or, ir.Implies:
		a, b := operand(0, c.value != (op == ir.Implies)), operand(1, c.value)
		if c.value == (op == ir.And) {
			return fill(func(i int) bool { return a[i] && b[i] })
		}
		return fill(func(i int) bool { return a[i] || b[i] })
	case ir.Next:
		a := operand(0, c.value)
		return fill(func(i int) bool { return j.next(a, i, c) })
	}
	a, b := operand(0, c.value), operand(len(f.Args())-1, c.value)
	binary, least := len(f.Args()) == 2, c.value == (f.Op() == ir.Eventually || f.Op() == ir.Until)
	fill(func(int) bool { return !least })
	for range 2 { // the second sweep carries values round the loop
		for i := j.length - 1; i >= 0; i-- {
			if later := j.next(result, i, c); least {
				result[i] = b[i] || later && (!binary || a[i])
			} else {
				result[i] = b[i] && (later || binary && a[i])
			}
		}
	}
	return result
}

func (j judge) next(values []bool, i int, c claim) bool {
	switch {
	case i+1 < j.length:
		return values[i+1]
	case j.trace.Lasso:
		return values[j.trace.Loop]
	}
	return !c.strict
}
