package ir

import (
	"fmt"
	"slices"
)

// Validate reports the first rule of the IR that m breaks.
func Validate(m *Model) error {
	if m.builder == nil {
		return fmt.Errorf("the model was not made by New")
	}
	c := &validator{model: m, nodes: make([]*Expr, m.builder.count), reads: make([]bool, m.builder.count), names: map[string]bool{}}
	for i, v := range m.Vars {
		c.variable(v, i, false)
	}
	for i, v := range m.Choices {
		c.variable(v, i, true)
	}
	c.stateCondition("the initial constraint", m.Init)
	c.condition("nature's constraint", m.Legal)
	for _, agent := range m.Agents {
		c.agent(agent)
	}
	for _, e := range m.Fairness {
		c.condition("a fairness constraint", e)
	}
	for _, d := range m.Defines {
		if subject := "define " + d.Name; c.require(d.Expr != nil && d.Expr.sort != nil, subject, "is neither a condition nor a symbol") {
			c.require(!c.expr(subject, d.Expr), subject, "reads a choice")
		}
	}
	if m.Atomic != nil {
		c.stateCondition("the boundary", m.Atomic.Boundary)
		for _, probe := range m.Atomic.Runs() {
			c.condition("probe "+probe.Name, probe.Start)
			c.stateCondition("probe "+probe.Name, probe.Inside)
		}
	}
	for _, p := range m.Properties {
		c.property(p)
	}
	return c.err
}

type validator struct {
	model *Model
	nodes []*Expr // by ID, once checked
	reads []bool  // by ID: the expression reads a choice
	names map[string]bool
	err   error
}

func (c *validator) require(ok bool, subject, problem string) bool {
	if !ok && c.err == nil {
		c.err = fmt.Errorf("%s %s", subject, problem)
	}
	return ok
}

func (c *validator) variable(v *Var, index int, choice bool) {
	name := v.FullName()
	c.require(v.Name != "" && !c.names[name], name, "is declared twice or has no name")
	c.names[name] = true
	c.require(v.expr != nil && v.index == index && v.choice == choice, name, "was not added by AddVar or AddChoice")
	width, _ := v.Type.values.Bits()
	c.require(!v.Type.values.IsEmpty() && width <= 64, name, "has an empty type or one beyond 64 bits")
	symbols := slices.Sorted(slices.Values(v.Type.symbols))
	c.require(len(slices.Compact(symbols)) == len(v.Type.symbols), name, "has a symbol twice")
	c.require(len(v.Sites) == 0 || len(v.Sites) == len(v.Type.symbols), name, "needs one site for each symbol")
	if choice {
		c.require(v.Init == nil && v.Next == nil && !v.Control, name, "is a choice, so it has no initial or next value")
		c.require(v.Owner == nil || slices.Contains(c.model.Agents, v.Owner), name, "belongs to an unknown agent")
		return
	}
	c.require(v.Owner == nil, name, "is no choice, so it has no owner")
	c.require(!v.Control || v.Init != nil && v.Type.kind != KindWord, name, "is a control variable, so it needs an initial value and is no word")
	c.value(v, v.Next)
	if v.Init != nil {
		c.value(v, v.Init)
		c.require(v.Init.op == OpConst, name, "has an initial value that is not constant")
	}
}

func (c *validator) value(v *Var, e *Expr) {
	if name := v.FullName(); c.require(e != nil, name, "has no next value") {
		c.expr(name, e)
		c.require(e.sort == v.Type.sort() && e.bounds.Within(v.Type.values), name, "may get a value outside its type")
	}
}

// expr checks that e belongs to the model, and reports whether it reads a choice.
func (c *validator) expr(subject string, e *Expr) bool {
	const foreign = "uses an expression of another model"
	if !c.require(int(e.id) < len(c.nodes) && (c.nodes[e.id] == nil || c.nodes[e.id] == e), subject, foreign) {
		return false
	}
	if c.nodes[e.id] == nil {
		c.nodes[e.id] = e
		if v := e.variable; v != nil {
			list := c.model.Vars
			if v.choice {
				list = c.model.Choices
			}
			c.require(v.index < len(list) && list[v.index] == v, subject, foreign)
			c.reads[e.id] = v.choice
		}
		for _, arg := range e.args {
			c.reads[e.id] = c.expr(subject, arg) || c.reads[e.id]
		}
	}
	return c.reads[e.id]
}

func (c *validator) condition(subject string, e *Expr) (readsChoice bool) {
	return c.require(e != nil && e.sort == boolType, subject, "is not a condition") && c.expr(subject, e)
}

func (c *validator) stateCondition(subject string, e *Expr) {
	c.require(!c.condition(subject, e), subject, "reads a choice")
}

func (c *validator) agent(agent *Agent) {
	subject := "the constraint of agent " + agent.Name
	if c.condition(subject, agent.Legal) {
		for _, v := range Support(agent.Legal) {
			c.require(!v.choice || v.Owner == agent, subject, "reads a choice that is not its own")
		}
	}
}

func (c *validator) property(p Property) {
	subject := "property " + p.Name
	if !c.require(p.Formula != nil && !p.Formula.isPath, subject, "is not a state formula") {
		return
	}
	c.require(!p.Invariant || p.Formula.op == Atom, subject, "is an invariant but not an atom")
	hasNash := map[*Formula]bool{}
	p.Formula.Walk(func(f *Formula) {
		isAbove := slices.ContainsFunc(f.args, func(arg *Formula) bool { return hasNash[arg] })
		c.require(!isAbove || f.op <= Iff, subject, "has an equilibrium under something other than a Boolean connective")
		switch hasNash[f] = isAbove || f.op == Nash; f.op {
		case Atom:
			c.stateCondition(subject, f.atom)
		case Coalition:
			isClear := len(c.model.Fairness) == 0 || f.args[0].op == Implies && f.args[0].isPath
			c.require(isClear && c.model.Atomic == nil, subject, "has a coalition, which has no meaning under fairness or atomic runs")
			for _, agent := range f.agents {
				c.require(slices.Contains(c.model.Agents, agent), subject, "names an unknown agent")
			}
		case Knowledge:
			c.require(c.model.Atomic == nil && len(f.views) > 0 && !f.args[0].isPath, subject, "has knowledge with no view, of a path formula, or under atomic runs")
			for _, e := range slices.Concat(f.views...) {
				c.require(e != nil && len(e.args) == 0 && !c.expr(subject, e), subject, "has a view of something that is no variable")
			}
		case Nash:
			c.equilibrium(subject, f)
		case Diamond:
			c.require(c.model.Atomic != nil && slices.Contains(c.model.Atomic.Probes, f.probe), subject, "uses an unknown probe")
			c.require(!f.args[0].isPath, subject, "has a path formula after a modality")
		}
	})
}

func (c *validator) equilibrium(subject string, f *Formula) {
	m := c.model
	c.require(slices.Equal(f.agents, m.Agents) && len(f.args) == 1+len(f.agents), subject, "has an equilibrium without one goal for each agent, in their order")
	c.require(!slices.ContainsFunc(f.args, func(arg *Formula) bool { return !NewFormula(All, arg).IsLTL() }), subject, "has an equilibrium with a claim or a goal that is not LTL")
	hasOneStart := m.Init.IsTrue() && !slices.ContainsFunc(m.Vars, func(v *Var) bool { return v.Init == nil })
	hasNature := !m.Legal.IsTrue() || slices.ContainsFunc(m.Choices, func(v *Var) bool { return v.Owner == nil })
	c.require(hasOneStart && !hasNature && len(m.Fairness) == 0 && m.Atomic == nil, subject, "has an equilibrium, which needs one initial state, and no nature, fairness or atomic runs")
}
