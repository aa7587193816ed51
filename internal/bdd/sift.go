package bdd

// This file improves the order as in "Dynamic Variable Ordering for Ordered Binary Decision Diagrams".
// Nodes are changed in place, so every Ref keeps its meaning. A variable and its twin move together.

import (
	"cmp"
	"slices"
)

// A sifter gives each level a table of its own. Meanwhile a node's v is the level that it had at the start.
type sifter struct {
	*Manager
	parents []int32 // by node; a root counts as one
	tables  []subtable
	order   []Var // by level
	budget  int64
}

type subtable struct {
	buckets []uint32
	count   int
}

// Sift collects, and moves variables to where the roots need the fewest nodes, the most used first.
// It starts on no variable after it has visited so many nodes, and returns how many it has.
func (m *Manager) Sift(budget int64, roots ...[]Ref) (spent int64) {
	s := &sifter{Manager: m, budget: budget}
	s.open(roots)
	var pairs []Var
	for v := Var(0); int(v) < len(s.order); v += 2 {
		if s.weight(v) > 0 {
			pairs = append(pairs, v)
		}
	}
	slices.SortStableFunc(pairs, func(a, b Var) int { return cmp.Compare(s.weight(b), s.weight(a)) })
	for _, v := range pairs {
		if s.budget > 0 {
			s.sift(slices.Index(s.order, v))
		}
	}
	s.close()
	m.Collect(roots...)
	return budget - s.budget
}

func (s *sifter) weight(v Var) int { return s.tables[v].count + s.tables[v+1].count }

func (s *sifter) open(roots [][]Ref) {
	s.Collect(roots...)
	clear(s.cache)
	for i, n := range s.nodes {
		for fresh := Var(len(s.varAt)); i > 0 && s.marks[i] == s.epoch && fresh <= n.v|1; fresh++ {
			s.levelOf, s.varAt = append(s.levelOf, fresh), append(s.varAt, fresh)
		}
	}
	s.parents, s.tables = make([]int32, len(s.nodes)), make([]subtable, len(s.varAt))
	for level := range s.tables {
		s.order, s.tables[level].buckets = append(s.order, Var(level)), make([]uint32, 4)
	}
	for i, n := range s.nodes {
		if i > 0 && s.marks[i] == s.epoch {
			s.parents[n.lo>>1]++
			s.parents[n.hi>>1]++
			s.insert(uint32(i))
		}
	}
	for _, list := range roots {
		for _, f := range list {
			s.parents[f>>1]++
		}
	}
}

// close gives the nodes their new levels. A collection has to follow, to link them.
func (s *sifter) close() {
	before := slices.Clone(s.varAt)
	for level, old := range s.order {
		s.varAt[level], s.levelOf[before[old]] = before[old], Var(level)
		for _, i := range s.tables[old].buckets {
			for ; i != 0; i = s.nodes[i].next {
				s.nodes[i].v = Var(level)
			}
		}
	}
	if size := len(s.buckets); len(s.nodes) > size {
		for size < len(s.nodes) {
			size *= 2
		}
		s.resize(size)
	}
}

// sift takes the pair at a level towards both ends, the nearer first, for as long as the diagrams grow little.
func (s *sifter) sift(level int) {
	last := len(s.order) - 2
	best, fewest, directions := level, s.live, []int{-2, 2}
	if 2*level > last {
		slices.Reverse(directions)
	}
	move := func(direction int) {
		upper := min(level, level+direction)
		for _, offset := range [...]int{1, 0, 2, 1} {
			s.swap(upper + offset)
		}
		level += direction
	}
	start := level
	for _, direction := range directions {
		isReturning := func() bool { return (start-level)*direction > 0 }
		for level+direction >= 0 && level+direction <= last && (isReturning() || 5*s.live <= 6*fewest) {
			if move(direction); s.live < fewest {
				best, fewest = level, s.live
			}
		}
	}
	for level != best {
		move(2 * cmp.Compare(best, level))
	}
}

func (t *subtable) bucket(lo, hi Ref) *uint32 {
	return &t.buckets[hash(uint32(lo), uint32(hi), 0)&uint64(len(t.buckets)-1)]
}

func (s *sifter) insert(i uint32) {
	n := &s.nodes[i]
	t := &s.tables[n.v]
	if t.count++; t.count > len(t.buckets) {
		s.rehash(t, 4*len(t.buckets))
	}
	head := t.bucket(n.lo, n.hi)
	n.next, *head = *head, i
}

func (s *sifter) rehash(t *subtable, size int) {
	old := t.buckets
	t.buckets = make([]uint32, size)
	for _, i := range old {
		for i != 0 {
			n := &s.nodes[i]
			head, next := t.bucket(n.lo, n.hi), n.next
			n.next, *head, i = *head, i, next
		}
	}
}

// swap exchanges a level with the one below. Only the upper nodes that have a child on the lower level change.
func (s *sifter) swap(level int) {
	x, y := s.order[level], s.order[level+1]
	s.order[level], s.order[level+1] = y, x
	upper := &s.tables[x]
	if s.budget--; upper.count == 0 || s.tables[y].count == 0 {
		return
	}
	s.meter.Tick()
	if len(upper.buckets) > 4 && 8*upper.count < len(upper.buckets) {
		s.rehash(upper, len(upper.buckets)/4)
	}
	s.budget -= int64(upper.count)
	var changing uint32
	for b := range upper.buckets {
		for link := &upper.buckets[b]; *link != 0; {
			if n := &s.nodes[*link]; s.top(n.lo) == y || s.top(n.hi) == y {
				*link, n.next, changing = n.next, changing, *link
				upper.count--
			} else {
				link = &n.next
			}
		}
	}
	for changing != 0 {
		n := s.nodes[changing]
		f00, f01 := s.cofactors(n.lo, y)
		f10, f11 := s.cofactors(n.hi, y)
		lo, hi := s.adopt(x, f00, f10), s.adopt(x, f01, f11)
		s.nodes[changing] = node{v: y, lo: lo, hi: hi}
		s.insert(changing)
		s.release(n.lo)
		s.release(n.hi)
		changing = n.next
	}
}

// adopt is branch, with one more parent for the result.
func (s *sifter) adopt(v Var, lo, hi Ref) Ref {
	if lo == hi {
		s.parents[lo>>1]++
		return lo
	}
	sign := lo & 1
	lo, hi = lo^sign, hi^sign
	for i := *s.tables[v].bucket(lo, hi); i != 0; i = s.nodes[i].next {
		if n := &s.nodes[i]; n.lo == lo && n.hi == hi {
			s.parents[i]++
			return Ref(i)<<1 | sign
		}
	}
	i := s.free
	if i != 0 {
		s.free = s.nodes[i].next
	} else {
		i, s.nodes, s.parents = uint32(len(s.nodes)), append(s.nodes, node{}), append(s.parents, 0)
	}
	s.nodes[i], s.parents[i] = node{v: v, lo: lo, hi: hi}, 1
	s.parents[lo>>1]++
	s.parents[hi>>1]++
	s.live++
	s.insert(i)
	return Ref(i)<<1 | sign
}

func (s *sifter) release(f Ref) {
	i := uint32(f >> 1)
	if s.parents[i]--; s.parents[i] > 0 || i == 0 {
		return
	}
	n := s.nodes[i]
	t := &s.tables[n.v]
	link := t.bucket(n.lo, n.hi)
	for *link != i {
		link = &s.nodes[*link].next
	}
	*link, s.nodes[i].next, s.free = n.next, s.free, i
	t.count--
	s.live--
	s.release(n.lo)
	s.release(n.hi)
}
