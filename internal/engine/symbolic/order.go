package symbolic

// This file finds a variable order from the model's structure. Words that are added, compared or copied
// to each other form a group, whose bits are interleaved. Groups that are used together are then
// drawn together as in "FORCE: A Fast and Easy-To-Implement Variable-Ordering Heuristic".

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// narrowWidth is the most bits that a variable can have and still be cheap to relate to others from a distance.
const narrowWidth = 4

type group struct {
	members                []*ir.Var
	merged                 *group // the group that took the members over
	isUnion                bool
	selects                bool // a member indexes a table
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
	var groups []*group
	guests := map[*group][]*ir.Var{}
	for _, v := range vars {
		g := o.groups[v].root()
		if host := o.groups[hosts[v]].root(); host != nil && host != g && v.Owner == nil && !isWide(v) && g == o.groups[v] && !g.isUnion {
			guests[host], g.merged = append(guests[host], v), host
			continue
		}
		if g.members == nil {
			groups = append(groups, g)
		}
		g.members, g.selects = append(g.members, v), g.selects || o.groups[v].selects
	}
	links := o.links(uses)
	declared, span := force(groups, links)
	if met, shorter := force(o.asMet(groups, uses), links); shorter < span {
		declared = met
	}
	for _, v := range graph.Outputs() {
		o.groups[v].root().selects = o.groups[v].root().selects || v.Auxiliary
	}
	var seated []*group
	for _, g := range o.steered(declared) {
		for _, v := range guests[g] {
			seated = append(seated, &group{members: []*ir.Var{v}, selects: g.selects})
		}
		seated = append(seated, g)
	}
	return byIndex(m, arrange(seated))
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

// asMet sorts groups as a walk of the constraints meets them.
func (o *orderer) asMet(groups []*group, uses [][]*ir.Expr) []*group {
	for _, g := range groups {
		g.position = 0
	}
	for i, v := range slices.Backward(ir.Support(slices.Concat(uses...)...)) {
		if g := o.groups[v].root(); g != nil {
			g.position = float64(i)
		}
	}
	return slices.SortedStableFunc(slices.Values(groups), byPosition)
}

func byPosition(a, b *group) int { return cmp.Compare(a.position, b.position) }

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

// smallLink is the most groups that a link can draw together by itself.
const smallLink = 8

// links returns, for each use, the groups that it joins. One that joins many says little, so its largest small parts count too.
func (o *orderer) links(uses [][]*ir.Expr) (links [][]*group) {
	var large []*ir.Expr
	for _, use := range uses {
		var link []*group
		seen := map[*group]bool{nil: true}
		for _, v := range ir.Support(use...) {
			if g := o.groups[v].root(); !seen[g] {
				link, seen[g] = append(link, g), true
			}
		}
		if links = append(links, link); len(link) > 2*smallLink {
			large = append(large, use...)
		}
	}
	joins, isLinked := map[*ir.Expr][]*group{}, map[*ir.Expr]bool{} // of more than smallLink, only that they are more
	ir.Walk(func(e *ir.Expr) {
		var link []*group
		if g := o.groups[e.Var()].root(); g != nil {
			link = append(link, g)
		}
		for _, arg := range e.Args() {
			for _, g := range joins[arg] {
				if len(link) <= smallLink && !slices.Contains(link, g) {
					link = append(link, g)
				}
			}
		}
		joins[e] = link
		for _, arg := range e.Args() {
			if len(link) > smallLink && len(joins[arg]) <= smallLink && !isLinked[arg] {
				links, isLinked[arg] = append(links, joins[arg]), true
			}
		}
	}, large...)
	return slices.DeleteFunc(links, func(link []*group) bool { return len(link) < 2 })
}

// force moves each group to the mean centre of its links, for as long as that shortens them.
func force(groups []*group, links [][]*group) (best []*group, shortest float64) {
	const mostRounds, patience = 200, 8
	lastGain := 0
	for round := range mostRounds {
		for i, g := range groups {
			g.position, g.pull, g.weight = float64(i), 0, 0
		}
		span := 0.0
		for _, link := range links {
			first, last, sum := link[0].position, link[0].position, 0.0
			for _, g := range link {
				first, last, sum = min(first, g.position), max(last, g.position), sum+g.position
			}
			span += last - first
			size := float64(len(link))
			for _, g := range link {
				g.pull, g.weight = g.pull+sum/size/size, g.weight+1/size
			}
		}
		if round == 0 || span < shortest {
			best, shortest, lastGain = slices.Clone(groups), span, round
		} else if round >= lastGain+patience {
			break
		}
		for _, g := range groups {
			if g.weight > 0 {
				g.position = g.pull / g.weight
			}
		}
		slices.SortStableFunc(groups, byPosition)
	}
	return best, shortest
}
