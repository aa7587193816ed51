package induction

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/aig"
)

// learn blocks more states than some that no step from the frame before a level enters, and returns the last frame that is rid of them.
func (x *pdr) learn(states cube, level int) int {
	states = x.generalise(states, level)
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

// generalise drops literals, the least active first. Cubes of wide words are long, so it does not try them all.
func (x *pdr) generalise(states cube, level int) cube {
	const mostFailuresInARow = 4
	order, failures := slices.Clone(states), 0
	slices.SortStableFunc(order, func(a, b aig.Lit) int { return cmp.Compare(x.activity[a.Node()], x.activity[b.Node()]) })
	for _, l := range order {
		i, isLeft := slices.BinarySearch(states, l)
		if !isLeft {
			continue
		}
		if fewer := slices.Delete(slices.Clone(states), i, i+1); x.meetsInit(fewer) {
			continue
		} else if core, isUnreachable := x.excludes(level, fewer); isUnreachable {
			states, failures = core, 0
		} else if failures++; failures == mostFailuresInARow {
			break
		}
	}
	return states
}
