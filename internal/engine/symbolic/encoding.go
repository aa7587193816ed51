package symbolic

import (
	"math/bits"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// An encoding ties the model's variables to those of the diagrams, and turns circuits into diagrams.
type encoding struct {
	dd       *bdd.Manager
	circuits *aig.Blaster

	bits      map[*ir.Var][]bdd.Var             // lowest first
	inputs    map[int]bdd.Var                   // by circuit node
	guesses   []bdd.Var                         // for the tableau of a path formula
	memories  map[*automata.Automaton][]bdd.Var // for the automata of equilibria
	losers    map[*ir.Agent][]bdd.Var           // one bit each
	stateBits []bdd.Var                         // all but those of choices, in increasing order
	isChoice  []bool                            // by bdd.Var

	built []builtGate // by circuit node
	epoch int
}

type builtGate struct {
	epoch int
	value bdd.Ref
}

func newEncoding(m *ir.Model, graph *control.Graph, library *automata.Library, meter *limit.Meter) *encoding {
	c := &encoding{dd: bdd.New(meter), circuits: aig.NewBlaster(meter), bits: map[*ir.Var][]bdd.Var{}, inputs: map[int]bdd.Var{}}
	for _, p := range m.Properties {
		for needed := countTemporal(p.Formula); len(c.guesses) < needed; {
			c.guesses = append(c.guesses, c.newVar(false))
		}
	}
	groups := order(m, graph)
	after := c.reserve(m, groups, library)
	for place, members := range append(groups, nil) {
		meter.Poll()
		for _, v := range members {
			c.bits[v] = make([]bdd.Var, width(v))
		}
		// High bits come first: a comparison is then decided early, and a carry is shared by the sums above it.
		for i := 63; i >= 0; i-- {
			for _, v := range members {
				if i < len(c.bits[v]) {
					c.bits[v][i] = c.newVar(v.IsChoice())
					c.inputs[c.circuits.Inputs(v)[i].Node()] = c.bits[v][i]
				}
			}
		}
		for _, bits := range after[place] {
			for i := range bits {
				bits[i] = c.newVar(false)
			}
		}
	}
	return c
}

// reserve makes room for the bits that equilibria need, and lists them by the group that they follow: the last one that they read.
func (c *encoding) reserve(m *ir.Model, groups [][]*ir.Var, library *automata.Library) (after map[int][][]bdd.Var) {
	after, c.memories, c.losers = map[int][][]bdd.Var{}, map[*automata.Automaton][]bdd.Var{}, map[*ir.Agent][]bdd.Var{}
	places := map[*ir.Var]int{}
	for place, members := range groups {
		for _, v := range members {
			places[v] = place
		}
	}
	near := func(a *automata.Automaton, size int) []bdd.Var {
		last, reserved := 0, make([]bdd.Var, size)
		for _, v := range ir.Support(a.Reads...) {
			last = max(last, places[v])
		}
		after[last] = append(after[last], reserved)
		return reserved
	}
	for _, nash := range logic.Find(ir.Nash, m.Properties...) {
		watchers := slices.Concat(library.Cases(nash.Args()[0])...)
		for i, agent := range nash.Agents() {
			goal := library.Of(nash.Args()[1+i])
			if watchers = append(watchers, goal); c.losers[agent] == nil {
				c.losers[agent] = near(goal, 1)
			}
		}
		for _, a := range watchers {
			if c.memories[a] == nil {
				c.memories[a] = near(a, bits.Len(uint(len(a.Edges)-1)))
			}
		}
	}
	return after
}

// countTemporal returns the most temporal operators that one path quantifier of f has.
func countTemporal(f *ir.Formula) (most int) {
	f.Walk(func(sub *ir.Formula) {
		if sub.Op() != ir.All && sub.Op() != ir.Exists {
			return
		}
		seen, count := map[*ir.Formula]bool{}, 0
		for work := slices.Clone(sub.Args()); len(work) > 0; work = work[1:] {
			if part := work[0]; part.IsPath() && !seen[part] {
				if seen[part], work = true, append(work, part.Args()...); part.Op().IsTemporal() {
					count++
				}
			}
		}
		most = max(most, count)
	})
	return most
}

func (c *encoding) newVar(choice bool) bdd.Var {
	v := bdd.Var(len(c.isChoice))
	if c.isChoice = append(c.isChoice, choice, choice); !choice {
		c.stateBits = append(c.stateBits, v)
	}
	return v
}

// under returns a function that builds diagrams that are right wherever care holds. They can be far
// smaller than the exact ones: a product of two words is, if few of their values occur.
// The function is valid for the circuits made so far, until the next call of under or the next collection.
func (c *encoding) under(care bdd.Ref) func(aig.Lit) bdd.Ref {
	c.epoch++
	c.built = append(c.built, make([]builtGate, c.circuits.Len()-len(c.built))...)
	var build func(aig.Lit) bdd.Ref
	build = func(l aig.Lit) bdd.Ref {
		if gate := &c.built[l.Node()]; gate.epoch != c.epoch {
			*gate = builtGate{c.epoch, c.gate(l, care, build)}
		}
		if l.IsNegated() {
			return c.built[l.Node()].value.Not()
		}
		return c.built[l.Node()].value
	}
	return build
}

func (c *encoding) gate(l aig.Lit, care bdd.Ref, build func(aig.Lit) bdd.Ref) bdd.Ref {
	a, b, isGate := c.circuits.Operands(l)
	switch {
	case l.Node() == 0:
		return bdd.False
	case !isGate:
		return c.dd.Constrain(c.dd.Var(c.inputs[l.Node()]), care)
	}
	if cond, then, otherwise, ok := c.circuits.AsIte(l); ok {
		switch test := build(cond); test {
		case bdd.True:
			return build(then).Not()
		case bdd.False:
			return build(otherwise).Not()
		default:
			return c.dd.Ite(test, build(then), build(otherwise)).Not()
		}
	}
	if first := build(a); first != bdd.False {
		return c.dd.And(first, build(b))
	}
	return bdd.False
}

// firstBudget is the work that an exact diagram may take before one under a care set is preferred.
const firstBudget = 20_000

// A condition is a circuit, with its exact diagram if that is small.
type condition struct {
	circuit aig.Lit
	exact   bdd.Ref
	isLarge bool
}

func (c *encoding) newCondition(e *ir.Expr) *condition {
	cond := &condition{circuit: c.circuits.Condition(e)}
	cond.isLarge = !c.dd.Within(firstBudget, func() { cond.exact = c.under(bdd.True)(cond.circuit) })
	return cond
}

// filter returns the states that satisfy a condition.
func (c *encoding) filter(states bdd.Ref, cond *condition) bdd.Ref {
	if cond.isLarge && states != bdd.False {
		return c.dd.And(states, c.under(states)(cond.circuit))
	}
	return c.dd.And(states, cond.exact)
}

func (c *encoding) decode(v *ir.Var, a bdd.Assignment) ir.Int {
	return aig.Decode(v, func(i int) bool { return a[c.bits[v][i]] })
}

func (c *encoding) pick(f bdd.Ref) bdd.Assignment { return c.dd.Pick(f, len(c.isChoice)) }

func primed(vars []bdd.Var) []bdd.Var {
	twins := slices.Clone(vars)
	for i, v := range vars {
		twins[i] = v.Primed()
	}
	return twins
}
