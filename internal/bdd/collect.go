package bdd

// Keep adds f to the results. They are kept until they are released, so that a caller's locals survive a collection in what it calls.
func (m *Manager) Keep(f Ref) Ref {
	if f > True {
		m.results = append(m.results, f)
	}
	return f
}

// A Mark is a point in the sequence of results. The zero Mark is its start.
type Mark int

func (m *Manager) Mark() Mark { return Mark(len(m.results)) }

// Release lets go of the results since a mark, except some.
func (m *Manager) Release(since Mark, except ...Ref) {
	m.results = append(m.results[:min(since, m.Mark())], except...)
}

// CollectionDue reports whether enough nodes were made since the last collection to pay for another.
func (m *Manager) CollectionDue() bool { return m.live >= m.collect }

// Collect frees every node that no root or result leads to.
func (m *Manager) Collect(roots ...[]Ref) {
	m.newEpoch()
	m.marks[0] = m.epoch
	for _, list := range append(roots, m.results) {
		for _, f := range list {
			m.visit(f, nil)
		}
	}
	clear(m.buckets)
	m.free, m.live, m.newest = 0, 1, noNode
	for i := uint32(len(m.nodes) - 1); i > 0; i-- {
		if m.marks[i] == m.epoch {
			m.link(i)
			m.live++
		} else {
			m.nodes[i].next, m.free = m.free, i
		}
	}
	dead := func(f Ref) bool { return m.marks[f>>1] != m.epoch }
	for i, e := range m.cache {
		if dead(e.f&^tagMask) || dead(e.g) || dead(e.result) || e.f&tagMask != tagBinary && dead(e.h) {
			m.cache[i] = cacheEntry{}
		}
	}
	m.collect = max(firstCollection, 2*m.live, len(m.buckets)*3/4)
}

func (m *Manager) newEpoch() {
	if m.epoch++; m.epoch == 0 {
		clear(m.marks)
		m.epoch = 1
	}
}

// visit marks the inner nodes under f that have no mark of this epoch, and passes their levels to each.
func (m *Manager) visit(f Ref, each func(Var)) {
	for i := f >> 1; i != 0 && m.marks[i] != m.epoch; i = m.nodes[i].hi >> 1 {
		m.marks[i] = m.epoch
		if each != nil {
			each(m.nodes[i].v)
		}
		m.visit(m.nodes[i].lo, each)
	}
}
