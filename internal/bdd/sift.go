package bdd

// This file improves the order as in "Dynamic Variable Ordering for Ordered Binary Decision Diagrams".
// Nodes are changed in place, so every root keeps its meaning. A variable and its twin move together.

import (
	"cmp"
	"math/bits"
	"slices"
)

// A sifter works on a dense copy of the live nodes. It lists those of each level, and needs no unique table but a small one for each swap.
// A node's v is the level that it had at the start, and its next counts its parents, of which a root is one.
type sifter struct {
	Manager            // only its nodes, and their count and free list
	homes   []uint32   // where the nodes came from
	lists   [][]uint32 // by v
	order   []Var      // by level
	budget  int64

	unique, changing []uint32
}

// Sift collects, and moves variables to where the roots need the fewest nodes, the most used first.
// It starts on no variable after it has visited so many nodes, and returns how many it has.
func (m *Manager) Sift(budget int64, roots ...[]Ref) (spent int64) {
	s := m.newSifter(slices.Concat(append(roots, m.results)...), budget)
	defer m.meter.Charge(-bytesPerCopy * s.live)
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
	s.close(m)
	m.Collect(roots...)
	return budget - s.budget
}

func (s *sifter) weight(v Var) int { return len(s.lists[v]) + len(s.lists[v+1]) }

const bytesPerCopy = 48

func (m *Manager) newSifter(roots []Ref, budget int64) *sifter {
	m.newEpoch()
	count := 1
	for _, f := range roots {
		m.visit(f, func(level Var) {
			for fresh := Var(len(m.varAt)); fresh <= level|1; fresh++ {
				m.levelOf, m.varAt = append(m.levelOf, fresh), append(m.varAt, fresh)
			}
			count++
		})
	}
	m.meter.Charge(bytesPerCopy * count)
	s := &sifter{Manager: Manager{meter: m.meter, live: count}, lists: make([][]uint32, len(m.varAt)), budget: budget}
	for i, n := range m.nodes {
		if i > 0 && m.marks[i] == m.epoch {
			s.lists[n.v] = append(s.lists[n.v], uint32(i))
		}
	}
	s.nodes, s.homes = append(make([]node, 0, count+count/2), node{v: leaf}), make([]uint32, 1, count)
	copies := make([]uint32, len(m.nodes))
	refer := func(f Ref) Ref {
		s.nodes[copies[f>>1]].next++
		return Ref(copies[f>>1])<<1 | f&1
	}
	for _, list := range slices.Backward(s.lists) {
		for j, i := range list {
			n := m.nodes[i]
			n = node{v: n.v, lo: refer(n.lo), hi: refer(n.hi)}
			copies[i], list[j] = uint32(len(s.nodes)), uint32(len(s.nodes))
			s.nodes, s.homes = append(s.nodes, n), append(s.homes, i)
		}
	}
	for _, f := range roots {
		refer(f)
	}
	for level := range s.lists {
		s.order = append(s.order, Var(level))
	}
	return s
}

// close copies the nodes back, with their new levels. A collection has to follow, to link them.
func (s *sifter) close(m *Manager) {
	for i := 1; len(s.homes) < len(s.nodes); i++ {
		if i == len(m.nodes) {
			m.nodes, m.marks = append(m.nodes, node{}), append(m.marks, 0)
		}
		if m.marks[i] != m.epoch {
			s.homes = append(s.homes, uint32(i))
		}
	}
	home := func(f Ref) Ref { return Ref(s.homes[f>>1])<<1 | f&1 }
	before := slices.Clone(m.varAt)
	for level, old := range s.order {
		m.varAt[level], m.levelOf[before[old]] = before[old], Var(level)
		for _, i := range s.lists[old] {
			m.nodes[s.homes[i]] = node{v: Var(level), lo: home(s.nodes[i].lo), hi: home(s.nodes[i].hi)}
		}
	}
	if clear(m.cache); len(m.nodes) > len(m.buckets) {
		m.resize(1 << bits.Len(uint(len(m.nodes))))
	}
}

// sift takes the pair at a level towards both ends, the nearer first, for as long as the diagrams grow little.
func (s *sifter) sift(level int) {
	const mostGrowth = 103 // percent, of all diagrams together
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
		for level+direction >= 0 && level+direction <= last && (isReturning() || 100*s.live <= mostGrowth*fewest) {
			if move(direction); s.live < fewest {
				best, fewest = level, s.live
			}
		}
	}
	for level != best {
		move(2 * cmp.Compare(best, level))
	}
}

// swap exchanges a level with the one below. Only the upper nodes that have a child on the lower level change,
// and only nodes of the lower level can lose their last parent.
func (s *sifter) swap(level int) {
	x, y := s.order[level], s.order[level+1]
	s.order[level], s.order[level+1] = y, x
	if s.budget--; len(s.lists[x]) == 0 || len(s.lists[y]) == 0 {
		return
	}
	s.meter.Tick()
	s.budget -= int64(len(s.lists[x]))
	staying, changing := s.lists[x][:0], s.changing[:0]
	for _, i := range s.lists[x] {
		if n := &s.nodes[i]; s.top(n.lo) == y || s.top(n.hi) == y {
			changing = append(changing, i)
		} else {
			staying = append(staying, i)
		}
	}
	if s.lists[x], s.changing = staying, changing; len(changing) == 0 {
		return
	}
	size := 2 << bits.Len(uint(len(staying)+2*len(changing)))
	s.unique = append(s.unique[:0], make([]uint32, size)...)
	for _, i := range staying {
		slot := hash(s.nodes[i].lo, s.nodes[i].hi, 0) & uint64(size-1)
		for s.unique[slot] != 0 {
			slot = (slot + 1) & uint64(size-1)
		}
		s.unique[slot] = i
	}
	for _, i := range changing {
		n := s.nodes[i]
		f00, f01 := s.cofactors(n.lo, y)
		f10, f11 := s.cofactors(n.hi, y)
		s.nodes[n.lo>>1].next--
		s.nodes[n.hi>>1].next--
		lo, hi := s.adopt(x, f00, f10), s.adopt(x, f01, f11)
		s.nodes[i] = node{y, lo, hi, n.next}
	}
	kept := s.lists[y][:0]
	for _, i := range s.lists[y] {
		if n := &s.nodes[i]; n.next > 0 {
			kept = append(kept, i)
		} else {
			s.nodes[n.lo>>1].next--
			s.nodes[n.hi>>1].next--
			n.next, s.free = s.free, i
			s.live--
		}
	}
	s.lists[y] = append(kept, changing...)
}

// adopt is branch for the level that is moving down, with one more parent for the result.
func (s *sifter) adopt(v Var, lo, hi Ref) Ref {
	if lo == hi {
		s.nodes[lo>>1].next++
		return lo
	}
	sign, mask := lo&1, uint64(len(s.unique)-1)
	lo, hi = lo^sign, hi^sign
	slot := hash(lo, hi, 0) & mask
	for ; s.unique[slot] != 0; slot = (slot + 1) & mask {
		if n := &s.nodes[s.unique[slot]]; n.lo == lo && n.hi == hi {
			n.next++
			return Ref(s.unique[slot])<<1 | sign
		}
	}
	i := s.free
	if i != 0 {
		s.free = s.nodes[i].next
	} else {
		i, s.nodes = uint32(len(s.nodes)), append(s.nodes, node{})
	}
	s.nodes[i], s.unique[slot], s.lists[v] = node{v, lo, hi, 1}, i, append(s.lists[v], i)
	s.nodes[lo>>1].next++
	s.nodes[hi>>1].next++
	s.live++
	return Ref(i)<<1 | sign
}
