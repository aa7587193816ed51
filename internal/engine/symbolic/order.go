package symbolic

// This file finds a variable order from the model's structure: groups of variables are drawn together, and what decides is put above.

import (
	"regexp"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

type orderer struct {
	groups    map[*ir.Var]*group
	sources   map[*ir.Expr]*group
	steerings []steering
}

// A steering is a condition that chooses among words.
type steering struct {
	condition *ir.Expr
	words     *group
}

// order returns the groups of variables and choices, from the root of the diagrams down.
func order(m *ir.Model, graph *control.Graph) [][]*ir.Var {
	o := &orderer{groups: map[*ir.Var]*group{}, sources: map[*ir.Expr]*group{}}
	vars := slices.Concat(m.Choices, graph.Data)
	for _, v := range vars {
		o.groups[v] = &group{}
	}
	hosts := hostsOf(graph)
	var uses [][]*ir.Expr // each holds expressions that meet in one constraint
	for _, e := range graph.Edges {
		uses = append(uses, conjuncts(e.Guard)...)
		for _, u := range e.Updates {
			unite(o.source(u.Var.Expr()), o.source(u.Value))
			if v := u.Value.Var(); v != nil && (v.Owner != nil || v.IsChoice() && hosts[v] != nil) {
				unite(o.groups[u.Var], o.groups[v]) // a choice that is only copied
			}
			uses = append(uses, []*ir.Expr{u.Var.Expr(), u.Value})
		}
	}
	o.uniteModules(m)
	uses = append(uses, conjuncts(m.Init)...)
	for _, p := range m.Properties {
		uses = append(uses, p.Formula.Conditions())
	}
	for _, nash := range logic.Find(ir.Nash, m.Properties...) {
		for _, goal := range nash.Args()[1:] {
			uses = append(uses, goal.Conditions())
		}
	}
	for _, use := range append(uses, m.Fairness) {
		for _, e := range use {
			o.source(e)
		}
	}
	for _, v := range graph.Outputs() {
		o.groups[v].selects = o.groups[v].selects || v.Auxiliary
	}
	var seated []*group
	for _, g := range o.steered(o.shortest(o.gather(vars, hosts), uses)) {
		for _, v := range g.guests {
			seated = append(seated, &group{members: []*ir.Var{v}, selects: g.selects})
		}
		seated = append(seated, g)
	}
	return byIndex(m, arrange(seated))
}

// steered lifts each narrow group above the words among which it chooses.
func (o *orderer) steered(groups []*group) []*group {
	for i, g := range groups {
		g.position = float64(i)
	}
	slices.SortStableFunc(o.steerings, func(a, b steering) int { return byPosition(a.words.root(), b.words.root()) })
	seen := map[*ir.Expr]bool{}
	var lift func(*ir.Expr, *group)
	lift = func(e *ir.Expr, words *group) {
		if seen[e] {
			return
		}
		seen[e] = true
		if g := o.groups[e.Var()].root(); g != nil && !slices.ContainsFunc(g.members, isWide) {
			g.position = min(g.position, words.position-0.5)
		}
		for _, arg := range e.Args() {
			lift(arg, words)
		}
	}
	for _, s := range o.steerings {
		lift(s.condition, s.words.root())
	}
	return slices.SortedStableFunc(slices.Values(groups), byPosition)
}

// arrange puts first what decides most. A table is small only below its index, and a step only below the move that
// says which parts it changes. But many moves on top would all have to be remembered, so those stay near their uses.
func arrange(groups []*group) [][]*ir.Var {
	const mostBitsOnTop = 12
	isMove := func(g *group) bool { return len(g.members) == 1 && g.members[0].Owner != nil }
	bits, count := 0, 0
	for _, g := range groups {
		if isMove(g) {
			bits, count = bits+width(g.members[0]), count+1
		}
	}
	var moves, indices, others [][]*ir.Var
	for _, g := range groups {
		switch {
		case isMove(g) && (count <= 3 || bits <= mostBitsOnTop):
			moves = append(moves, g.members)
		case g.selects && !isMove(g):
			indices = append(indices, g.members)
		default:
			others = append(others, g.members)
		}
	}
	return slices.Concat(moves, indices, others)
}

var subscript = regexp.MustCompile(`\[(-?[0-9]+)\]`)

// byIndex serves a game with an array of agents, each of which mostly touches what has its own index. It puts that
// together, moves first, below what has no index. A sum over them all must not interleave them.
func byIndex(m *ir.Model, groups [][]*ir.Var) [][]*ir.Var {
	const fewest = 4
	places := map[string]int{}
	for _, agent := range m.Agents {
		if index := subscript.FindString(agent.Name); index != "" && places[index] == 0 {
			places[index] = len(places) + 1
		}
	}
	if len(places) < fewest {
		return groups
	}
	buckets := make([][][]*ir.Var, 2*len(places)+2)
	for _, members := range groups {
		parts := map[int][]*ir.Var{}
		for _, v := range members {
			bucket := 2 * places[subscript.FindString(v.FullName())]
			if v.Owner == nil || width(v) > narrowWidth && len(members) > 1 {
				bucket++
			}
			parts[bucket] = append(parts[bucket], v)
		}
		for bucket, part := range parts {
			buckets[bucket] = append(buckets[bucket], part)
		}
	}
	return slices.Concat(buckets...)
}

// conjuncts returns the parts of a conjunction, each as a use of its own.
func conjuncts(e *ir.Expr) (parts [][]*ir.Expr) {
	seen := map[*ir.Expr]bool{}
	var split func(*ir.Expr)
	split = func(e *ir.Expr) {
		switch {
		case seen[e]:
		case e.Op() == ir.OpAnd:
			split(e.Args()[0])
			split(e.Args()[1])
		default:
			parts = append(parts, []*ir.Expr{e})
		}
		seen[e] = true
	}
	split(e)
	return parts
}
