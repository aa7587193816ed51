package ir

import "slices"

// A Connective is a formula's operator.
type Connective uint8

const (
	Atom       Connective = iota // a condition on one state
	Not                          // !a
	And                          // a & b
	Or                           // a | b
	Implies                      // a -> b
	Iff                          // a <-> b
	Next                         // X a
	Eventually                   // F a
	Always                       // G a
	Until                        // a U b
	Release                      // a R b
	All                          // A a: on every path
	Exists                       // E a: on some path
	Diamond                      // <probe> a: some run of the probe ends in a
	Coalition                    // <<agents>> a: they can make it true, whatever the others and nature do
	Knowledge                    // a holds in every state that some observers cannot tell from this one
	Nash                         // enash(a): the run of some equilibrium satisfies a
)

var connectiveNames = [...]string{"atom", "not", "and", "or", "implies", "iff", "X", "F", "G", "U", "R", "A", "E", "diamond", "coalition", "knows", "enash"}

func (c Connective) String() string { return connectiveNames[c] }

// IsTemporal reports whether c speaks of later states of a path.
func (c Connective) IsTemporal() bool { return c >= Next && c <= Release }

func (c Connective) arity() int {
	switch c {
	case Atom:
		return 0
	case And, Or, Implies, Iff, Until, Release:
		return 2
	}
	return 1
}

// A Formula is an immutable formula of CTL*, of which CTL and LTL are fragments, with modalities, coalitions, knowledge and equilibria.
type Formula struct {
	op     Connective
	args   []*Formula
	atom   *Expr
	probe  *Probe
	agents []*Agent
	views  [][]*Expr
	isPath bool
}

// NewAtom returns the formula that says that a condition holds now.
func NewAtom(condition *Expr) *Formula { return &Formula{atom: condition} }

// NewDiamond returns <probe> after.
func NewDiamond(probe *Probe, after *Formula) *Formula {
	return &Formula{op: Diamond, probe: probe, args: []*Formula{after}}
}

// NewCoalition returns <<agents>> path. A move of the coalition must have a successor, and must win against all of them.
// If path is more than one temporal operator on state formulas, the coalition must be able to move for ever.
// Fairness excuses no outcome, so in a model that has it, path must be an implication whose premise says which ones count.
func NewCoalition(agents []*Agent, path *Formula) *Formula {
	return &Formula{op: Coalition, agents: agents, args: []*Formula{path}}
}

// NewKnowledge says that known holds in every state that a chain of look-alikes joins to this one. Two reachable states
// that start paths look alike if they agree on all the variables of some view. So one view gives what an observer
// knows, and several give common knowledge. A view holds variables and constants.
func NewKnowledge(views [][]*Expr, known *Formula) *Formula {
	return &Formula{op: Knowledge, views: views, args: []*Formula{known}}
}

// NewNash says that the run of some Nash equilibrium satisfies a claim. The players are all the agents, each with its
// goal, and with pure strategies that recall all earlier moves. The claim and the goals have no path quantifier.
// The formula's operands are the claim, and then the goals.
func NewNash(players []*Agent, goals []*Formula, claim *Formula) *Formula {
	return &Formula{op: Nash, agents: players, args: append([]*Formula{claim}, goals...)}
}

// NewFormula applies a connective from Not to Exists.
func NewFormula(op Connective, args ...*Formula) *Formula {
	if op == Atom || op >= Diamond || len(args) != op.arity() {
		panic("ir: wrong operands for " + op.String())
	}
	if op == Not && args[0].op == Not {
		return args[0].args[0]
	}
	f := &Formula{op: op, args: args, isPath: op.IsTemporal()}
	for _, arg := range args {
		f.isPath = f.isPath || arg.isPath && op != All && op != Exists
	}
	return f
}

func (f *Formula) Op() Connective { return f.op }

// Args returns the operands. The caller must not change them.
func (f *Formula) Args() []*Formula { return f.args }

// Condition returns the expression of an Atom.
func (f *Formula) Condition() *Expr { return f.atom }

// Probe returns the probe of a Diamond.
func (f *Formula) Probe() *Probe { return f.probe }

// Agents returns the members of a Coalition, or the players of a Nash. The caller must not change them.
func (f *Formula) Agents() []*Agent { return f.agents }

// Views returns those of a Knowledge. The caller must not change them.
func (f *Formula) Views() [][]*Expr { return f.views }

// IsPath reports whether f has a temporal operator outside every path quantifier.
func (f *Formula) IsPath() bool { return f.isPath }

// Walk calls visit once on f and on each of its subformulas, operands first.
func (f *Formula) Walk(visit func(*Formula)) {
	seen := map[*Formula]bool{}
	var walk func(*Formula)
	walk = func(f *Formula) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, arg := range f.args {
			walk(arg)
		}
		visit(f)
	}
	walk(f)
}

// Conditions returns the expressions of f's atoms and views.
func (f *Formula) Conditions() []*Expr {
	var conditions []*Expr
	f.Walk(func(sub *Formula) {
		if sub.op == Atom {
			conditions = append(conditions, sub.atom)
		}
		conditions = append(conditions, slices.Concat(sub.views...)...)
	})
	return conditions
}

// Has reports whether a connective stands anywhere in f.
func (f *Formula) Has(op Connective) (found bool) {
	f.Walk(func(sub *Formula) { found = found || sub.op == op })
	return found
}

// IsCTL reports whether every temporal operator stands directly under A or E, and there is no coalition, knowledge or equilibrium.
func (f *Formula) IsCTL() bool {
	ok := !f.isPath
	f.Walk(func(sub *Formula) {
		ok = ok && sub.op < Coalition
		for _, arg := range sub.args {
			ok = ok && (!arg.isPath || (sub.op == All || sub.op == Exists) && arg.op.IsTemporal())
		}
	})
	return ok
}

// IsLTL reports whether f is A applied to a formula with no path quantifier or modality.
func (f *Formula) IsLTL() bool {
	ok := f.op == All
	f.Walk(func(sub *Formula) { ok = ok && (sub == f || sub.op < All) })
	return ok
}
