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

// An encoding ties the model's variables to those of the diagrams.
type encoding struct {
	dd       *bdd.Manager
	circuits *aig.Blaster

	bits      map[*ir.Var][]bdd.Var             // lowest first
	inputs    map[int]bdd.Var                   // by circuit node
	guesses   []bdd.Var                         // for the tableau of a path formula
	memories  map[*automata.Automaton][]bdd.Var // for the automata of equilibria
	losers    map[*ir.Agent][]bdd.Var           // one bit each
	stateBits []bdd.Var                         // all but those of choices, in increasing order
	roles     []role                            // by bdd.Var
}

// A role says what a variable of the diagrams stands for.
type role uint8

const (
	stateBit role = iota
	twinBit       // the next value of the bit before it
	natureBit
	moveBit // of an agent's choice
)

func (r role) isChoice() bool { return r >= natureBit }

func roleOf(v *ir.Var) role {
	switch {
	case v.Owner != nil:
		return moveBit
	case v.IsChoice():
		return natureBit
	}
	return stateBit
}

func newEncoding(m *ir.Model, graph *control.Graph, library *automata.Library, meter *limit.Meter) *encoding {
	c := &encoding{dd: bdd.New(meter), circuits: aig.NewBlaster(meter), bits: map[*ir.Var][]bdd.Var{}, inputs: map[int]bdd.Var{}}
	for _, p := range m.Properties {
		for needed := countTemporal(p.Formula); len(c.guesses) < needed; {
			c.guesses = append(c.guesses, c.newVar(stateBit))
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
					c.bits[v][i] = c.newVar(roleOf(v))
					c.inputs[c.circuits.Inputs(v)[i].Node()] = c.bits[v][i]
				}
			}
		}
		for _, bits := range after[place] {
			for i := range bits {
				bits[i] = c.newVar(stateBit)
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

func (c *encoding) newVar(r role) bdd.Var {
	v := bdd.Var(len(c.roles))
	if c.roles = append(c.roles, r, twinBit); r == stateBit {
		c.stateBits = append(c.stateBits, v)
	}
	return v
}

func (c *encoding) decode(v *ir.Var, a bdd.Assignment) ir.Int {
	return aig.Decode(v, func(i int) bool { return a[c.bits[v][i]] })
}

func (c *encoding) pick(f bdd.Ref) bdd.Assignment { return c.dd.Pick(f, len(c.roles)) }

func primed(vars []bdd.Var) []bdd.Var {
	twins := slices.Clone(vars)
	for i, v := range vars {
		twins[i] = v.Primed()
	}
	return twins
}
