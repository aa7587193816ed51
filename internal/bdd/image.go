package bdd

// This file has the images under a relation in one piece. Each is an AndExists and a renaming in one recursion,
// which takes a variable and its twin together. The relation reads the twins only of the cube of variables that it writes.

// Image returns the states that a relation leads to from some states.
func (m *Manager) Image(states, relation, written Ref) Ref {
	return m.Keep(m.step(states, relation, written, forward))
}

// Preimage returns the states from which a relation leads to some states.
func (m *Manager) Preimage(states, relation, written Ref) Ref {
	return m.Keep(m.step(states, relation, written, backward))
}

// A direction takes the place of a cube's sign in the cache.
type direction = Ref

const (
	forward direction = iota
	backward
)

func (m *Manager) step(f, relation, written Ref, way direction) Ref {
	switch {
	case f == False || relation == False:
		return False
	case relation == True:
		return m.andExists(True, f, written)
	}
	v := min(m.top(f), m.top(relation)) &^ 1
	if written = m.skip(written, v); written == True {
		return m.and(f, relation)
	}
	if r, ok := m.recall(f|tagStep, relation, written^way); ok {
		return r
	}
	f0, f1 := m.cofactors(f, v)
	r0, r1 := m.cofactors(relation, v)
	var lo, hi Ref
	if m.top(written) != v {
		lo, hi = m.step(f0, r0, written, way), m.step(f1, r1, written, way)
	} else {
		_, rest := m.cofactors(written, v)
		r00, r01 := m.cofactors(r0, v.Primed())
		r10, r11 := m.cofactors(r1, v.Primed())
		if way == forward {
			r01, r10 = r10, r01
		}
		lo = m.stepEither(f0, r00, f1, r01, rest, way)
		if hi = lo; r10 != r00 || r11 != r01 {
			hi = m.stepEither(f0, r10, f1, r11, rest, way)
		}
	}
	r := f
	if lo != f0 || hi != f1 {
		r = m.branch(v, lo, hi)
	}
	return m.remember(f|tagStep, relation, written^way, r)
}

func (m *Manager) stepEither(f0, r0, f1, r1, written Ref, way direction) Ref {
	switch {
	case f0 == False || r0 == False:
		return m.step(f1, r1, written, way)
	case f1 == False || r1 == False:
		return m.step(f0, r0, written, way)
	}
	first := m.step(f0, r0, written, way)
	if first == True {
		return True
	}
	return m.or(first, m.step(f1, r1, written, way))
}
