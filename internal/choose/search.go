package choose

import (
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A Search lists the choices that a model allows in a state. Where a constraint names the values that a choice
// may have, it tries only those, so a table of moves costs what it lists. It picks other choices only when they are read.
type Search struct {
	*ir.Evaluator
	// Asked holds the choices that have a value so far, apart from the fixed ones.
	Asked []*ir.Var
	// Try is called before each attempt. Branch, if it is not nil, is told how many values each new choice multiplies them by.
	Try    func()
	Branch func(values ir.Int)

	model       *ir.Model
	constraints []*ir.Expr // nature's first, since it may tie the agents' choices together
	odometer    odometer
	values      ir.Valuation
	known       []bool
}

// NewSearch returns a search for the expressions that m has now.
func NewSearch(m *ir.Model, try func()) *Search {
	s := &Search{
		Evaluator: ir.NewEvaluator(m), Try: try, model: m, constraints: []*ir.Expr{m.Legal},
		values: make(ir.Valuation, len(m.Choices)), known: make([]bool, len(m.Choices)),
	}
	for _, agent := range m.Agents {
		s.constraints = append(s.constraints, agent.Legal)
	}
	return s
}

// A Choice is a choice with its value.
type Choice struct {
	Var   *ir.Var
	Value ir.Int
}

// Each calls visit for each way to meet some constraints, and to answer what visit reads, until it returns false.
func (s *Search) Each(state ir.Valuation, fixed []Choice, constraints []*ir.Expr, visit func() bool) {
	s.odometer, s.Asked = odometer{answers: s.odometer.answers[:0]}, s.Asked[:0]
	clear(s.known)
	for _, c := range fixed {
		s.values[c.Var.Index()], s.known[c.Var.Index()] = c.Value, true
	}
	choose := s.Choice
	for more := true; more; more = more && s.odometer.advance() {
		s.Try()
		for _, v := range s.Asked {
			s.known[v.Index()] = false
		}
		s.Asked = s.Asked[:0]
		s.Enter(state, choose)
		isLegal := true
		for i := 0; isLegal && i < len(constraints); i++ {
			isLegal = s.require(constraints[i])
		}
		more = !isLegal || visit()
	}
}

// Steps is Each for the legal steps. It reuses the next state.
func (s *Search) Steps(state ir.Valuation, fixed []Choice, visit func(next ir.Valuation) bool) {
	next := make(ir.Valuation, len(state))
	s.Each(state, fixed, s.constraints, func() bool {
		for i, v := range s.model.Vars {
			next[i] = s.Value(v.Next)
		}
		return visit(next)
	})
}

// Choice returns the value of a choice in this attempt.
func (s *Search) Choice(v *ir.Var) ir.Int {
	if !s.known[v.Index()] {
		s.set(v, s.pick(v.Type.Values()))
	}
	return s.values[v.Index()]
}

func (s *Search) pick(values ir.Interval) ir.Int {
	if values.IsPoint() {
		return values.Lo
	}
	if s.Branch != nil && s.odometer.isNew() {
		s.Branch(values.Size())
	}
	return s.odometer.pick(values)
}

func (s *Search) set(v *ir.Var, value ir.Int) {
	s.values[v.Index()], s.known[v.Index()], s.Asked = value, true, append(s.Asked, v)
}

func (s *Search) isOpen(e *ir.Expr) bool {
	v := e.Var()
	return v != nil && v.IsChoice() && !s.known[v.Index()]
}

// require evaluates a condition that must hold.
func (s *Search) require(e *ir.Expr) bool {
	switch args := e.Args(); e.Op() {
	case ir.OpAnd:
		// Only one operand is followed far, since parts may be shared many times over.
		if args[1].Op() != ir.OpEq {
			return s.require(args[0]) && s.Holds(args[1])
		}
		return s.require(args[0]) && s.require(args[1])
	case ir.OpEq:
		// The builder has folded a comparison with a value outside the type.
		if s.isOpen(args[0]) && args[1].Op() == ir.OpConst {
			s.set(args[0].Var(), args[1].Value())
			return true
		}
	case ir.OpSwitch:
		if keys := e.Keys(); s.isOpen(args[0]) && args[len(args)-1].IsFalse() {
			i := s.pick(num.Span(0, len(keys)-1)).Index()
			s.set(args[0].Var(), keys[i])
			return s.require(args[i+1])
		}
		return s.require(e.Arm(s.Value(args[0])))
	}
	return s.Holds(e)
}
