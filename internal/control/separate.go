package control

// This file finds the interleaving in a step: a choice, such as a scheduler's, each value of which leaves little of the step.

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

const (
	mostAlternatives = 64  // values of one choice
	mostParallel     = 512 // edges that one may become
	mostCandidates   = 4   // choices that are tried for one edge
)

type separator struct {
	*Graph
	meter    *limit.Meter
	smallest int
	fuel     int // operators that may still be rewritten
}

// Separate replaces each edge from a node to itself that writes at least so many bits by one for each value of its selecting choices.
func (g *Graph) Separate(smallest int, meter *limit.Meter) {
	s, whole := &separator{g, meter, smallest, 2_000_000}, g.Edges
	g.Edges = nil
	for _, n := range g.Nodes {
		n.In, n.Out, n.Loops = nil, nil, nil
	}
	for _, e := range whole {
		parts := []*Edge{e}
		if e.From == e.To {
			parts = s.separate(e, mostParallel)
		}
		for _, part := range parts {
			g.add(part)
		}
	}
}

// separate returns at most so many edges that together do what e does.
func (s *separator) separate(e *Edge, most int) (parts []*Edge) {
	written := 0
	for _, u := range e.Updates {
		width, _ := u.Var.Type.Values().Bits()
		written += width
	}
	if len(e.Updates) < 2 || written < s.smallest {
		return []*Edge{e}
	}
	size, selectors := e.survey()
	var best []*Edge
	least := float64(size)
	for _, choice := range selectors[:min(len(selectors), mostCandidates)] {
		count := choice.Type.Values().Size().Index()
		if count > most || s.fuel < count*size {
			continue
		}
		s.meter.Poll()
		s.fuel -= count * size
		ways, total := s.alternatives(e, choice), 0
		for _, way := range ways {
			left, _ := way.survey()
			total += left
		}
		if mean := float64(total) / float64(count); mean < least && mean < worthwhile(count)*float64(size) && len(ways) > 0 {
			best, least = ways, mean
		}
	}
	if best == nil {
		return []*Edge{e}
	}
	for _, way := range best {
		parts = append(parts, s.separate(way, most/len(best))...)
	}
	return parts
}

// worthwhile returns the share of an edge's size that so many alternatives may have on average. The more there are, the smaller each has to be.
func worthwhile(count int) float64 { return min(max(1.2*math.Pow(float64(count), -0.4), 0.4), 0.8) }

// alternatives returns an edge for each value of a choice that the guard may allow.
func (g *Graph) alternatives(e *Edge, choice *ir.Var) (ways []*Edge) {
	b := g.model.Builder()
	for value := range choice.Type.Values().All() {
		way := g.assume(branch{taken: b.Bool(true), legal: e.Guard, updates: e.Updates}, equal(b, choice.Expr(), value))
		if guard := b.And(way.taken, way.legal); !guard.IsFalse() {
			ways = append(ways, &Edge{From: e.From, To: e.To, Guard: guard, Updates: way.updates})
		}
	}
	return ways
}

// survey counts an edge's operators, and lists its choices of few values that several operators read, the most read first.
func (e *Edge) survey() (size int, selectors []*ir.Var) {
	readers := map[*ir.Var]int{}
	ir.Walk(func(x *ir.Expr) {
		size++
		for _, arg := range x.Args() {
			if v := arg.Var(); v != nil && v.IsChoice() && !num.Of(mostAlternatives).Less(v.Type.Values().Size()) {
				if readers[v]++; readers[v] == 2 {
					selectors = append(selectors, v)
				}
			}
		}
	}, e.Reads()...)
	slices.SortStableFunc(selectors, func(a, b *ir.Var) int { return cmp.Compare(readers[b], readers[a]) })
	return size, selectors
}
