package symbolic

// This file turns a transition into a relation: a list of clusters, in which each variable is quantified at the last one that reads it.

import (
	"cmp"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
)

// A relation is either whole, or has stages.
type relation struct {
	whole             bdd.Ref
	forward, backward []stage
	inputs, inputCube bdd.Ref // over primed bits and the choices that are kept
}

// A stage of an image conjoins a cluster, and quantifies a cube.
type stage struct{ cluster, cube bdd.Ref }

func (r *relation) appendRefs(refs []bdd.Ref) []bdd.Ref {
	for i, st := range r.forward {
		refs = append(refs, st.cluster, st.cube, r.backward[i].cube)
	}
	return append(refs, r.whole, r.inputs, r.inputCube)
}

// relate builds a relation that is right where care holds. It quantifies all choices but those to keep.
func (s *space) relate(t *transition, care bdd.Ref, keep map[bdd.Var]bool) *relation {
	return s.schedule(t, s.cluster(s.parts(t, care)), keep)
}

// parts returns diagrams whose conjunction is a transition, where care holds.
func (s *space) parts(t *transition, care bdd.Ref) (parts []bdd.Ref) {
	dd, mark := s.dd, s.dd.Mark()
	defer func() { dd.Release(mark, parts...) }()
	guards := []aig.Lit{t.guard}
	if care == bdd.True {
		guards = s.conjuncts(t.guard)
	}
	allowed := s.build(care, guards...)
	if care != bdd.True {
		care = dd.And(care, allowed[0])
	}
	if care == bdd.False || slices.Contains(allowed, bdd.False) {
		return []bdd.Ref{bdd.False}
	}
	return append(allowed, s.equations(t.writes, care)...)
}

// equations ties the twin of each written bit to its value.
func (s *space) equations(writes []bitWrite, care bdd.Ref) []bdd.Ref {
	equations := s.build(care, values(writes)...)
	for i, w := range writes {
		equations[i] = s.dd.Iff(s.dd.Var(w.bit.Primed()), equations[i])
	}
	return equations
}

func (c *encoding) conjuncts(circuit aig.Lit) (conjuncts []aig.Lit) {
	seen := map[aig.Lit]bool{aig.True: true}
	for work := []aig.Lit{circuit}; len(work) > 0; work = work[1:] {
		l := work[0]
		if seen[l] {
			continue
		}
		seen[l] = true
		a, b, isGate := c.circuits.Operands(l)
		if _, _, _, isIte := c.circuits.AsIte(l); isGate && !isIte && !l.IsNegated() {
			work = append(work, a, b)
		} else {
			conjuncts = append(conjuncts, l)
		}
	}
	return conjuncts
}

// A piece is a part or a cluster, with the variables that it reads.
type piece struct {
	f       bdd.Ref
	support []bdd.Var
	place   int // the level near which it belongs, or protocol
}

// protocol is the place of what restricts moves. It comes first, since most moves are not legal in most states.
const protocol = -1

func (s *space) pieces(parts []bdd.Ref) []piece {
	pieces := make([]piece, len(parts))
	for i, f := range parts {
		p := piece{f: f, support: s.dd.Support(f)}
		if j := slices.IndexFunc(p.support, bdd.Var.IsPrimed); j >= 0 {
			p.place = int(s.dd.Level(p.support[j]))
		} else if slices.ContainsFunc(p.support, func(v bdd.Var) bool { return s.roles[v] == moveBit }) {
			p.place = protocol
		} else if f > bdd.True {
			top, _, _ := s.dd.Top(f)
			p.place = int(s.dd.Level(top))
		}
		pieces[i] = p
	}
	return pieces
}

// isHidden reports whether a bit is of a choice that no coalition makes.
func (s *space) isHidden(v bdd.Var) bool {
	return s.roles[v] == natureBit || s.roles[v] == moveBit && !s.isGame
}

// cluster conjoins neighbouring parts while they stay small. A hidden choice is quantified once one cluster has all its readers.
// It starts at the bottom, since conjoining upwards mostly adds nodes on top.
func (s *space) cluster(parts []bdd.Ref) (clusters []bdd.Ref) {
	dd, mark := s.dd, s.dd.Mark()
	pieces := s.pieces(parts)
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(b.place, a.place) })
	first, last := map[bdd.Var]int{}, map[bdd.Var]int{}
	for i, p := range pieces {
		for _, v := range p.support {
			if s.isHidden(v) {
				if _, isRead := first[v]; !isRead {
					first[v] = i
				}
				last[v] = i
			}
		}
	}
	start := 0
	join := func(cluster bdd.Ref, i int) bdd.Ref {
		return dd.AndExists(cluster, pieces[i].f, dd.Cube(slices.DeleteFunc(slices.Clone(pieces[i].support), func(v bdd.Var) bool {
			end, isHidden := last[v]
			return !isHidden || end != i || first[v] < start
		})))
	}
	clusters = []bdd.Ref{bdd.True}
	for i := range pieces {
		open, both := &clusters[len(clusters)-1], bdd.False
		fits := i > 0 && dd.Within(firstBudget, func() { both = join(*open, i) }) && dd.Size(both) <= s.options.ClusterSize
		switch {
		case fits:
			*open = both
		case i == 0:
			*open = join(bdd.True, i)
		default:
			start = i
			clusters = append(clusters, join(bdd.True, i))
		}
		dd.Release(mark, clusters...)
		s.tidy()
	}
	slices.Reverse(clusters)
	return clusters
}

// conjoin returns one cluster for some, which is right where care holds.
func (s *space) conjoin(care bdd.Ref, clusters []bdd.Ref) bdd.Ref {
	var hidden []bdd.Var
	for v := bdd.Var(0); int(v) < len(s.roles); v += 2 {
		if s.isHidden(v) {
			hidden = append(hidden, v)
		}
	}
	return s.pass(care, s.stages(s.pieces(clusters), hidden, stateBit))
}

// schedule orders the clusters for each direction. It quantifies all choices but those to keep.
func (s *space) schedule(t *transition, clusters []bdd.Ref, keep map[bdd.Var]bool) *relation {
	pieces, readers := s.pieces(clusters), map[bdd.Var]int{}
	var shared, old, fresh []bdd.Var
	for _, p := range pieces {
		for _, v := range p.support {
			if s.roles[v].isChoice() && !keep[v] {
				if readers[v]++; readers[v] == 2 {
					shared = append(shared, v)
				}
			}
		}
	}
	for i, p := range pieces {
		private := slices.DeleteFunc(slices.Clone(p.support), func(v bdd.Var) bool { return readers[v] != 1 })
		pieces[i].f = s.dd.Exists(p.f, s.dd.Cube(private))
		pieces[i].support = slices.DeleteFunc(p.support, func(v bdd.Var) bool { return readers[v] == 1 })
	}
	for _, w := range t.writes {
		old, fresh = append(old, w.bit), append(fresh, w.bit.Primed())
	}
	for _, w := range t.inputs {
		old = append(old, w.bit)
	}
	r := s.relateInputs(t, keep)
	if len(pieces) == 1 && s.dd.Size(r.inputs) <= len(t.inputs) {
		return &relation{whole: s.dd.And(pieces[0].f, r.inputs)}
	}
	r.forward = s.stages(pieces, append(old, shared...), stateBit)
	r.backward = s.stages(pieces, append(fresh, shared...), twinBit)
	return r
}

// stages takes next the cluster that does most to let some variables die, for the fewest that it brings in.
// The bits of the given role are in the set from the start.
func (s *space) stages(pieces []piece, dying []bdd.Var, given role) (stages []stage) {
	readers, dies, isIn := make([]int, len(s.roles)), make([]bool, len(s.roles)), make([]bool, len(s.roles))
	for _, v := range dying {
		dies[v] = true
	}
	for _, p := range pieces {
		for _, v := range p.support {
			readers[v]++
			isIn[v] = s.roles[v] == given
		}
	}
	gain := func(p piece) (sum float64) {
		if given == stateBit && p.place == protocol {
			return math.Inf(1)
		}
		for _, v := range p.support {
			if dies[v] {
				sum += 1 / float64(readers[v])
			}
			if !isIn[v] {
				sum -= 1 / float64(readers[v])
			}
		}
		return sum
	}
	cube := slices.DeleteFunc(dying, func(v bdd.Var) bool { return readers[v] > 0 })
	for pieces = slices.Clone(pieces); len(pieces) > 0; cube = nil {
		s.meter.Poll()
		best, most := 0, gain(pieces[0])
		for i, p := range pieces {
			if g := gain(p); g > most {
				best, most = i, g
			}
		}
		for _, v := range pieces[best].support {
			if isIn[v], readers[v] = true, readers[v]-1; readers[v] == 0 && dies[v] {
				cube = append(cube, v)
			}
		}
		stages = append(stages, stage{pieces[best].f, s.dd.Cube(cube)})
		pieces = slices.Delete(pieces, best, best+1)
	}
	return stages
}

func (s *space) relateInputs(t *transition, keep map[bdd.Var]bool) *relation {
	if len(t.inputs) == 0 {
		return &relation{inputs: bdd.True, inputCube: bdd.True}
	}
	inputs, twins := s.build(bdd.True, t.inputTypes)[0], []bdd.Var(nil)
	for i, equation := range s.equations(t.inputs, bdd.True) {
		inputs, twins = s.dd.And(inputs, equation), append(twins, t.inputs[i].bit.Primed())
	}
	hidden := slices.DeleteFunc(s.dd.Support(inputs), func(v bdd.Var) bool { return !s.roles[v].isChoice() || keep[v] })
	return &relation{inputs: s.dd.Exists(inputs, s.dd.Cube(hidden)), inputCube: s.dd.Cube(twins)}
}
