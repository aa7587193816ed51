package checker

import (
	"cmp"
	"math/big"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A group is some properties that one run of an engine decides.
type group struct {
	members []int
	cone    *big.Int // by variable
	size    int
	// kind keeps apart the properties whose probes add states: "" if there are none.
	kind   string
	models atomic.Pointer[models]
}

// The models of a group, as loaded and after the passes. Lanes share them, and only read them.
type models struct{ whole, reduced *ir.Model }

func (c *check) groupOf(property int) *group {
	m, g := c.with(property), &group{members: []int{property}, cone: new(big.Int)}
	for v := range pass.Cone(m) {
		if !v.IsChoice() {
			g.cone, g.size = g.cone.SetBit(g.cone, v.Index(), 1), g.size+1
		}
	}
	switch probes := pass.UsedProbes(m); {
	case slices.ContainsFunc(probes, func(p *ir.Probe) bool { return p.Binds }):
		g.kind = "binding for " + m.Properties[0].Name
	case slices.ContainsFunc(probes, func(p *ir.Probe) bool { return p.Strays }):
		g.kind = "straying"
	}
	return g
}

// takes reports whether a smaller group would gain little from a run of its own.
func (g *group) takes(smaller *group) bool {
	both := 0
	for _, word := range new(big.Int).Or(g.cone, smaller.cone).Bits() {
		both += bits.OnesCount(uint(word))
	}
	return g.kind == smaller.kind && 4*smaller.size >= 3*both
}

// group gathers the properties that need about the same variables and states, smallest model first.
func (c *check) group(indices []int) []*group {
	if len(indices) == 1 || len(indices) > 0 && c.ctx.Err() != nil {
		return []*group{{members: indices}}
	}
	var singles, groups []*group
	for _, i := range indices {
		singles = append(singles, c.groupOf(i))
	}
	slices.SortStableFunc(singles, func(a, b *group) int { return cmp.Or(cmp.Compare(b.kind, a.kind), cmp.Compare(b.size, a.size)) })
	for _, single := range singles {
		if i := slices.IndexFunc(groups, func(g *group) bool { return g.takes(single) }); i >= 0 {
			groups[i].members = append(groups[i].members, single.members...)
			groups[i].cone.Or(groups[i].cone, single.cone)
		} else {
			groups = append(groups, single)
		}
	}
	for _, g := range groups {
		slices.Sort(g.members)
	}
	slices.Reverse(groups)
	return groups
}
