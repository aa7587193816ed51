package symbolic

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/ir"
)

// This file draws groups that are used together near each other, as in "FORCE: A Fast and Easy-To-Implement Variable-Ordering Heuristic".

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

// shortest returns the better of the orders that force finds from two starts.
func (o *orderer) shortest(groups []*group, uses [][]*ir.Expr) []*group {
	links := o.links(uses)
	declared, span := force(groups, links)
	if met, shorter := force(o.asMet(groups, uses), links); shorter < span {
		return met
	}
	return declared
}
