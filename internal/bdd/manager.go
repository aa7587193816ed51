// Package bdd implements reduced ordered binary decision diagrams with complement edges.
//
// Variables come in pairs: an even one for the current state, and the odd one after it for the next.
// Nodes are freed only by Collect and Sift. They keep the roots that they are given, and every result that was not released.
package bdd

import (
	"math"

	"github.com/modelc/modelc/internal/limit"
)

// A Ref is a Boolean function: a node's index, followed by a bit that negates it.
type Ref uint32

const (
	False Ref = iota
	True
)

func (f Ref) Not() Ref { return f ^ 1 }

// A Var is a variable. Lower ones are nearer the root, until Sift moves them.
type Var uint32

// Primed returns the next-state twin of an even variable.
func (v Var) Primed() Var { return v + 1 }

func (v Var) IsPrimed() bool { return v&1 == 1 }

const (
	leaf     Var = math.MaxUint32
	noNode       = math.MaxUint32
	maxNodes     = 1 << 29 // leaves two bits of a Ref for the cache's tags
)

// A node has no pointers, so Go's collector never scans the table.
type node struct {
	v      Var    // its level
	lo, hi Ref    // lo is never negated, which keeps the form canonical
	next   uint32 // in the unique table's chain, or in the free list
}

// A Manager holds the nodes of all diagrams. It is not safe for concurrent use.
type Manager struct {
	meter   *limit.Meter
	nodes   []node
	buckets []uint32
	cache   []cacheEntry
	free    uint32
	newest  uint32 // the node that was made last, which has no parent yet
	results []Ref  // of the operations, until they are released
	live    int
	collect int // the number of live nodes at which a collection is due

	levelOf, varAt permutation

	work, allowed int64 // cache misses so far, and at which Within gives up
	marks         []uint32
	epoch         uint32
}

func New(meter *limit.Meter) *Manager {
	m := &Manager{meter: meter, nodes: []node{{v: leaf}}, live: 1, newest: noNode, collect: firstCollection, allowed: math.MaxInt64}
	m.resize(1 << 12)
	return m
}

const (
	firstCollection = 1 << 15
	bytesPerNode    = 16 + 4 + 4 + 16/2 // the node, its bucket, its mark, and its share of the cache
)

func (m *Manager) resize(size int) {
	if size > maxNodes {
		limit.Stop(limit.ErrMemory)
	}
	m.meter.Charge(bytesPerNode * size) // the old tables exist until they are copied
	defer m.meter.Charge(-bytesPerNode * len(m.buckets))
	m.nodes = append(newTable[node](size)[:0], m.nodes...)
	m.buckets, m.marks, m.epoch = newTable[uint32](size), newTable[uint32](size), 0
	for i := 1; i < len(m.nodes); i++ {
		m.link(uint32(i))
	}
	old := m.cache
	m.cache = newTable[cacheEntry](size / 2)
	for _, e := range old {
		if e.f != 0 {
			*m.slot(e.f, e.g, e.h) = e
		}
	}
}

func hash(f, g Ref, extra uint32) uint64 {
	return (uint64(f)*0x9E3779B97F4A7C15 + uint64(g)*0xD6E8FEB86659FD93 + uint64(extra)*0xC2B2AE3D27D4EB4F) >> 34
}

func (m *Manager) bucket(v Var, lo, hi Ref) *uint32 {
	return &m.buckets[hash(lo, hi, uint32(v))&uint64(len(m.buckets)-1)]
}

func (m *Manager) link(i uint32) {
	n := &m.nodes[i]
	head := m.bucket(n.v, n.lo, n.hi)
	n.next, *head = *head, i
}

// branch returns the function that is hi where v holds and lo elsewhere. Both lie below v.
func (m *Manager) branch(v Var, lo, hi Ref) Ref {
	if lo == hi {
		return lo
	}
	sign := lo & 1
	lo, hi = lo^sign, hi^sign
	head := m.bucket(v, lo, hi)
	if uint32(lo>>1) != m.newest && uint32(hi>>1) != m.newest {
		for i := *head; i != 0; i = m.nodes[i].next {
			if n := &m.nodes[i]; n.lo == lo && n.hi == hi && n.v == v {
				return Ref(i)<<1 | sign
			}
		}
	}
	i := m.free
	if i != 0 {
		m.free = m.nodes[i].next
	} else {
		if len(m.nodes) == len(m.buckets) {
			m.resize(2 * len(m.buckets))
			head = m.bucket(v, lo, hi)
		}
		i = uint32(len(m.nodes))
		m.nodes = m.nodes[:i+1]
	}
	m.nodes[i], *head, m.newest = node{v, lo, hi, *head}, i, i
	m.live++
	return Ref(i)<<1 | sign
}

// Var returns the function that is true where v is.
func (m *Manager) Var(v Var) Ref { return m.Keep(m.branch(m.Level(v), False, True)) }

// Level returns a variable's place in the order.
func (m *Manager) Level(v Var) Var { return m.levelOf.of(v) }

// Live counts the nodes, with those that the next collection will free.
func (m *Manager) Live() int { return m.live }

func (m *Manager) top(f Ref) Var { return m.nodes[f>>1].v }

// cofactors splits f on v, which is not below f's top.
func (m *Manager) cofactors(f Ref, v Var) (lo, hi Ref) {
	if n := &m.nodes[f>>1]; n.v == v {
		return n.lo ^ f&1, n.hi ^ f&1
	}
	return f, f
}

// Work returns a measure of the time spent so far, which is the same on every machine.
func (m *Manager) Work() int64 { return m.work }

type overBudget struct{}

// Within runs build, unless that takes more than the given work. It reports whether build finished.
func (m *Manager) Within(work int64, build func()) (finished bool) {
	defer func(outer int64) {
		if m.allowed = outer; !finished {
			if r := recover(); r != (overBudget{}) || m.work > outer {
				panic(r)
			}
		}
	}(m.allowed)
	m.allowed = min(m.allowed, m.work+work)
	build()
	return true
}

func (m *Manager) tick() {
	if m.work++; m.work&1023 == 0 {
		m.poll()
	}
}

func (m *Manager) poll() {
	if m.meter.Poll(); m.work > m.allowed {
		panic(overBudget{})
	}
}

// A permutation leaves in place what lies beyond it.
type permutation []Var

func (p permutation) of(v Var) Var {
	if int(v) < len(p) {
		return p[v]
	}
	return v
}
