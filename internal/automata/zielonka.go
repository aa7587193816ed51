package automata

// This file turns an acceptance into priorities, as in "Optimal Transformations of Games and Automata Using Muller
// Conditions". A node of the tree is a set of colours, and its children are the largest subsets with the other outcome.

import (
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/limit"
)

type branching struct {
	id, priority int
	has          []bool // by colour
	parent       *branching
	children     []*branching
	isExpanded   bool
}

type zielonkaTree struct {
	accepted *acceptance
	meter    *limit.Meter
	root     *branching
	size     int
}

func newZielonkaTree(accepted *acceptance, meter *limit.Meter) *zielonkaTree {
	root := &branching{}
	for i, leaf := range accepted.leaves() {
		leaf.colour, root.has = i, append(root.has, true)
	}
	if !accepted.holds(root.has) {
		root.priority = 1
	}
	return &zielonkaTree{accepted: accepted, meter: meter, root: root}
}

// holds says whether a path is accepted on which just the given colours recur.
func (c *acceptance) holds(has []bool) bool {
	if c.event != nil {
		return has[c.colour] == c.recurs
	}
	return slices.ContainsFunc(c.operands, func(operand *acceptance) bool { return operand.holds(has) == (c.kind == or) }) == (c.kind == or)
}

// flips returns the smallest sets of colours without which c has the other value.
func (c *acceptance) flips(has []bool) (sets [][]int) {
	if c.event != nil {
		if has[c.colour] {
			return [][]int{{c.colour}}
		}
		return nil
	}
	value := c.holds(has)
	if value == (c.kind == and) {
		for _, operand := range c.operands {
			sets = append(sets, operand.flips(has)...)
		}
		return sets
	}
	sets = [][]int{nil}
	for _, operand := range c.operands {
		if operand.holds(has) != value {
			continue
		}
		var larger [][]int
		for _, more := range operand.flips(has) {
			for _, set := range sets {
				larger = append(larger, slices.Concat(set, more))
			}
			refuseBeyond(len(larger))
		}
		sets = larger
	}
	return sets
}

func (z *zielonkaTree) firstLeaf(n *branching) *branching {
	if !n.isExpanded {
		n.isExpanded = true
		for _, colours := range z.accepted.flips(n.has) {
			z.size++
			z.meter.Charge(100 + len(n.has))
			child := &branching{id: z.size, priority: n.priority + 1, has: slices.Clone(n.has), parent: n}
			for _, colour := range colours {
				child.has[colour] = false
			}
			n.children = append(n.children, child)
		}
	}
	if len(n.children) == 0 {
		return n
	}
	return z.firstLeaf(n.children[0])
}

type turn struct {
	leaf     *branching
	priority int
}

// steps climbs from a leaf to the first node that has all the colours of a step, and goes down its next child.
func (z *zielonkaTree) steps(dd *bdd.Manager, leaf *branching, events []bdd.Ref) (turns []branch[turn]) {
	handled := bdd.False
	for below, n := (*branching)(nil), leaf; handled != bdd.True; below, n = n, n.parent {
		fits := bdd.True
		for colour, happens := range events {
			if !n.has[colour] {
				fits = dd.And(fits, happens.Not())
			}
		}
		if guard := dd.And(fits, handled.Not()); guard != bdd.False {
			to := leaf
			if below != nil {
				to = z.firstLeaf(n.children[(slices.Index(n.children, below)+1)%len(n.children)])
			}
			turns = append(turns, branch[turn]{guard, turn{to, n.priority}})
		}
		handled = fits
	}
	return turns
}
