package symbolic

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

// This file forms the groups of the order. Words that are added, compared or copied to each other are one, whose bits are interleaved.

// narrowWidth is the most bits that a variable can have and still be cheap to relate to others from a distance.
const narrowWidth = 4

type group struct {
	members                []*ir.Var
	merged                 *group // the group that took the members over
	isUnion                bool
	guests                 []*ir.Var // narrow choices that only its members depend on, and that stand just above it
	selects                bool      // a member indexes a table, or only notes which step was taken
	position, pull, weight float64
}

func (g *group) root() *group {
	for g != nil && g.merged != nil {
		if g.merged.merged != nil {
			g.merged = g.merged.merged
		}
		g = g.merged
	}
	return g
}

func unite(a, b *group) *group {
	if a, b = a.root(), b.root(); a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	b.merged, a.isUnion = a, true
	return a
}

func width(v *ir.Var) int {
	width, _ := v.Type.Values().Bits()
	return width
}

func isWide(v *ir.Var) bool { return width(v) > narrowWidth }

// uniteModules puts a move with the flags that it alone sets, if it sets nothing else.
func (o *orderer) uniteModules(m *ir.Model) {
	if len(m.Agents) == 0 {
		return
	}
	flags, isShared := map[*ir.Var][]*ir.Var{}, map[*ir.Var]bool{}
	for _, v := range m.Vars {
		choices := slices.DeleteFunc(ir.Support(v.Next), func(read *ir.Var) bool { return !read.IsChoice() })
		for _, choice := range choices {
			flags[choice], isShared[choice] = append(flags[choice], v), isShared[choice] || len(choices) > 1 || v.Type != ir.Bool()
		}
	}
	for _, choice := range m.Choices {
		if choice.Owner != nil && !isShared[choice] {
			for _, v := range flags[choice] {
				unite(o.groups[choice], o.groups[v])
			}
		}
	}
}

// source unites the wide variables that meet in e, and returns the group of those that flow into its value.
func (o *orderer) source(e *ir.Expr) *group {
	if v := e.Var(); v != nil && isWide(v) {
		return o.groups[v]
	}
	if g, known := o.sources[e]; known || len(e.Args()) == 0 {
		return g
	}
	var g *group
	op := e.Op()
	for i, arg := range e.Args() {
		steers := i == 0 && (op == ir.OpIte || op == ir.OpSwitch) || i == 1 && (op == ir.OpShl || op == ir.OpShr)
		if from := o.source(arg); !steers {
			g = unite(g, from)
		} else if op != ir.OpIte {
			for _, v := range ir.Support(arg) {
				if index := o.groups[v]; index != nil {
					index.selects = true
				}
			}
		}
	}
	if e.Sort() == ir.Bool() {
		g = nil
	}
	if op == ir.OpIte && g != nil {
		o.steerings = append(o.steerings, steering{e.Args()[0], g})
	}
	o.sources[e] = g
	return g
}

// hostsOf returns for each choice the variable whose value it decides, or nil unless there is just one.
func hostsOf(graph *control.Graph) map[*ir.Var]*ir.Var {
	hosts := map[*ir.Var]*ir.Var{}
	for _, e := range graph.Edges {
		for _, u := range e.Updates {
			for _, v := range ir.Support(u.Value) {
				if host, isRead := hosts[v]; v.IsChoice() && !isRead {
					hosts[v] = u.Var
				} else if isRead && host != u.Var {
					hosts[v] = nil
				}
			}
		}
	}
	return hosts
}

// gather returns the groups with their members and guests, in the order of some variables.
func (o *orderer) gather(vars []*ir.Var, hosts map[*ir.Var]*ir.Var) (groups []*group) {
	for _, v := range vars {
		own := o.groups[v]
		g, host := own.root(), o.groups[hosts[v]].root()
		if host != nil && g == own && !g.isUnion && v.Owner == nil && !isWide(v) {
			host.guests, own.merged = append(host.guests, v), host
			continue
		}
		if g.members == nil {
			groups = append(groups, g)
		}
		g.members, g.selects = append(g.members, v), g.selects || own.selects
	}
	return groups
}
