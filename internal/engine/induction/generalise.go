package induction

// This file shortens lemmas by dropping literals. A state that is in the way of that may itself be unreachable,
// and is then blocked first, as in "Better Generalization in IC3".

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/aig"
)

const (
	mostCTGDepth = 1 // how deep the blocking of states in the way may nest
	mostCTGs     = 3 // states in the way that are blocked in a row
)

// learn blocks more states than some that no step from the frame before a level enters, and returns the last frame that is rid of them.
func (x *pdr) learn(states cube, level, depth int) int {
	states = x.generalise(states, level, depth)
	for ; level < x.last(); level++ {
		core, isUnreachable := x.excludes(level+1, states)
		if !isUnreachable {
			break
		}
		states = core
	}
	x.add(states, level)
	x.bump(states)
	return level
}

func (x *pdr) bump(states cube) {
	const decay, ceiling = 0.99, 1e100
	for _, l := range states {
		x.activity[l.Node()] += x.weight
	}
	if x.weight /= decay; x.weight > ceiling {
		for _, latch := range x.machine.Latches {
			x.activity[latch.Now.Node()] /= ceiling
		}
		x.weight /= ceiling
	}
}

func (x *pdr) generalise(states cube, level, depth int) cube {
	order := slices.Clone(states)
	slices.SortStableFunc(order, func(a, b aig.Lit) int { return cmp.Compare(x.activity[a.Node()], x.activity[b.Node()]) })
	var needed []aig.Lit
	for _, l := range order {
		i, isLeft := slices.BinarySearch(states, l)
		if !isLeft {
			continue
		}
		if fewer, ok := x.shrink(slices.Delete(slices.Clone(states), i, i+1), needed, level, depth); ok {
			states = fewer
		} else {
			needed = append(needed, l)
		}
	}
	return states
}

// shrink looks for a part of a cube that can be blocked, and that has the literals known to be needed.
func (x *pdr) shrink(states cube, needed []aig.Lit, level, depth int) (cube, bool) {
	for blocked := 0; !x.meetsInit(states); {
		if core, isUnreachable := x.excludes(level, states); isUnreachable {
			return core, true
		}
		agreeing := slices.DeleteFunc(slices.Clone(states), func(l aig.Lit) bool { return !x.solver.Input(l) })
		if depth > 0 && blocked < mostCTGs && level > 1 {
			if inTheWay, _ := x.predecessor(states); !x.meetsInit(inTheWay) {
				if core, isUnreachable := x.excludes(level-1, inTheWay); isUnreachable {
					x.learn(core, level-1, depth-1)
					blocked++
					continue
				}
			}
		}
		if slices.ContainsFunc(needed, func(l aig.Lit) bool { return slices.Contains(states, l) && !slices.Contains(agreeing, l) }) {
			break
		}
		states, blocked = agreeing, 0
	}
	return nil, false
}
