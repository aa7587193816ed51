package symbolic

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/ir"
)

// knows spreads doubt from the states where what is to be known is false.
func (s *space) knows(f *ir.Formula) set {
	fair := s.and(s.fairStates(), s.reach.seen)
	doubtful := s.and(fair, s.not(s.label(f.Args()[0])))
	for grew := true; grew; {
		grew = false
		for _, view := range f.Views() {
			s.breathe()
			wider := s.and(fair, s.lookingLike(doubtful, ir.Support(view...)))
			grew, doubtful = grew || len(f.Views()) > 1 && !slices.Equal(wider, doubtful), wider
		}
	}
	return s.not(doubtful)
}

// lookingLike returns all valuations that agree with one of some states on the variables that are seen.
func (s *space) lookingLike(states set, seen []*ir.Var) set {
	var hidden []bdd.Var
	for _, v := range s.graph.Data {
		if !slices.Contains(seen, v) {
			hidden = append(hidden, s.bits[v]...)
		}
	}
	cube, sights, bySight := s.dd.Cube(hidden), make([]string, len(states)), map[string]bdd.Ref{}
	for n, node := range s.graph.Nodes {
		for i, v := range s.graph.Counters {
			if slices.Contains(seen, v) {
				sights[n] += fmt.Sprint(node.Values[i], " ")
			}
		}
		bySight[sights[n]] = s.dd.Or(bySight[sights[n]], s.dd.Exists(states[n], cube))
	}
	return s.combine(func(n int) bdd.Ref { return bySight[sights[n]] })
}
