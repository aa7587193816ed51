package aiger

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/ir"
)

// A circuit is a machine with one initial state, in which all latches are 0. A latch that would start at 1 is
// inverted, and one that may start as either is read from an input at first. A step that is not legal changes nothing.
type circuit struct {
	*aig.Graph
	inputs, latches, bad []signal
	next                 []aig.Lit // by latch
}

type signal struct {
	aig.Lit
	name string
}

func bitName(v *ir.Var, bit int) string {
	if v.Type == ir.Bool() {
		return symbol(v.FullName())
	}
	return fmt.Sprintf("%s[%d]", symbol(v.FullName()), bit)
}

func newCircuit(m *aig.Machine) *circuit {
	c := &circuit{Graph: aig.NewGraph()}
	add := func(signals *[]signal, name string) aig.Lit {
		*signals = append(*signals, signal{c.NewInput(), name})
		return (*signals)[len(*signals)-1].Lit
	}
	for _, v := range m.Model.Choices {
		m.Inputs(v) // nothing may have read it
	}
	twin := m.CopyTo(c.Graph, nil)
	for _, v := range m.Model.Choices {
		for i, bit := range m.Inputs(v) {
			twin.Bind(bit, add(&c.inputs, bitName(v, i)))
		}
	}
	isFree := func(l aig.Latch) bool { return l.Init == l.Now }
	var started aig.Lit
	if slices.ContainsFunc(m.Latches, isFree) {
		started = add(&c.latches, "$started")
		c.next = append(c.next, aig.True)
	}
	for _, l := range m.Latches {
		name := "$first"
		if l.Var != nil {
			name = bitName(l.Var, l.Bit)
		}
		switch {
		case isFree(l):
			twin.Bind(l.Now, c.Ite(started, add(&c.latches, name), add(&c.inputs, "$initial."+name)))
		case l.Init == aig.True:
			twin.Bind(l.Now, add(&c.latches, "!"+name).Not())
		default:
			twin.Bind(l.Now, add(&c.latches, name))
		}
	}
	for _, l := range m.Latches {
		next := c.Ite(twin.Of(m.Legal), twin.Of(l.Next), twin.Of(l.Now))
		if l.Init == aig.True {
			next = next.Not()
		}
		c.next = append(c.next, next)
	}
	for _, bad := range m.Bad {
		c.bad = append(c.bad, signal{Lit: twin.Of(bad)})
	}
	return c
}
