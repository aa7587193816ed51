package bdd

// A cacheEntry remembers one result. A later result that hashes alike replaces it.
// The top two bits of f say which operation it was; f is never 0.
type cacheEntry struct{ f, g, h, result Ref }

const (
	tagIte Ref = iota << 30
	tagAndExists
	tagStep
	tagBinary     // h is one of the operations below, not a function
	tagMask   Ref = 3 << 30
)

const (
	opAnd Ref = iota
	opConstrain
	opRestrict
	opPrime
	opUnprime
)

func (m *Manager) slot(f, g, h Ref) *cacheEntry {
	return &m.cache[hash(f, g, uint32(h))&uint64(len(m.cache)-1)]
}

func (m *Manager) recall(f, g, h Ref) (Ref, bool) {
	e := m.slot(f, g, h)
	return e.result, e.f == f && e.g == g && e.h == h
}

func (m *Manager) remember(f, g, h, result Ref) Ref {
	m.tick()
	*m.slot(f, g, h) = cacheEntry{f, g, h, result}
	return result
}
