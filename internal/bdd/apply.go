package bdd

// This file has the recursions behind the operations.

// split returns the first level of two functions, and their cofactors on it.
func (m *Manager) split(f, g Ref) (v Var, f0, f1, g0, g1 Ref) {
	x, y := &m.nodes[f>>1], &m.nodes[g>>1]
	v, f0, f1, g0, g1 = min(x.v, y.v), f, f, g, g
	if x.v == v {
		f0, f1 = x.lo^f&1, x.hi^f&1
	}
	if y.v == v {
		g0, g1 = y.lo^g&1, y.hi^g&1
	}
	return
}

func (m *Manager) and(f, g Ref) Ref {
	f, g = min(f, g), max(f, g)
	switch {
	case f == False || f == g.Not():
		return False
	case f == True || f == g:
		return g
	}
	if r, ok := m.recall(f|tagBinary, g, opAnd); ok {
		return r
	}
	v, f0, f1, g0, g1 := m.split(f, g)
	// A result is often an operand, and then needs no look-up.
	var r Ref
	switch lo, hi := m.and(f0, g0), m.and(f1, g1); {
	case lo == f0 && hi == f1:
		r = f
	case lo == g0 && hi == g1:
		r = g
	default:
		r = m.branch(v, lo, hi)
	}
	return m.remember(f|tagBinary, g, opAnd, r)
}

func (m *Manager) or(f, g Ref) Ref { return m.and(f.Not(), g.Not()).Not() }

func (m *Manager) ite(f, g, h Ref) Ref {
	if f&1 == 1 {
		f, g, h = f.Not(), h, g
	}
	switch {
	case f == False || g == h:
		return h
	case g == True || g == f:
		return m.or(f, h)
	case g == False || g == f.Not():
		return m.and(f.Not(), h)
	case h == False || h == f:
		return m.and(f, g)
	case h == True || h == f.Not():
		return m.or(f.Not(), g)
	}
	sign := g & 1
	g, h = g^sign, h^sign
	if r, ok := m.recall(f|tagIte, g, h); ok {
		return r ^ sign
	}
	v := min(m.top(f), m.top(g), m.top(h))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	h0, h1 := m.cofactors(h, v)
	return m.remember(f|tagIte, g, h, m.branch(v, m.ite(f0, g0, h0), m.ite(f1, g1, h1))) ^ sign
}

func (m *Manager) andExists(f, g, cube Ref) Ref {
	f, g = min(f, g), max(f, g)
	switch {
	case f == False || f == g.Not():
		return False
	case g == True:
		return True
	case f == g:
		f = True
	}
	v, f0, f1, g0, g1 := m.split(f, g)
	if cube = m.skip(cube, v); cube == True {
		return m.and(f, g)
	}
	if r, ok := m.recall(f|tagAndExists, g, cube); ok {
		return r
	}
	r := m.andExists(f0, g0, cube)
	if m.top(cube) != v {
		r = m.branch(v, r, m.andExists(f1, g1, cube))
	} else if r != True {
		r = m.or(r, m.andExists(f1, g1, cube))
	}
	return m.remember(f|tagAndExists, g, cube, r)
}

// skip drops the variables of a cube that lie above v.
func (m *Manager) skip(cube Ref, v Var) Ref {
	for n := &m.nodes[cube>>1]; n.v < v; n = &m.nodes[cube>>1] {
		cube = n.hi
	}
	return cube
}

func (m *Manager) constrain(f, care Ref) Ref {
	switch {
	case care == True || f <= True:
		return f
	case f == care:
		return True
	case f == care.Not():
		return False
	}
	sign := f & 1
	f ^= sign
	if r, ok := m.recall(f|tagBinary, care, opConstrain); ok {
		return r ^ sign
	}
	v := min(m.top(f), m.top(care))
	f0, f1 := m.cofactors(f, v)
	var r Ref
	switch c0, c1 := m.cofactors(care, v); {
	case c0 == False:
		r = m.constrain(f1, c1)
	case c1 == False:
		r = m.constrain(f0, c0)
	default:
		r = m.branch(v, m.constrain(f0, c0), m.constrain(f1, c1))
	}
	return m.remember(f|tagBinary, care, opConstrain, r) ^ sign
}

func (m *Manager) restrict(f, care Ref) Ref {
	if care <= True || f <= True {
		return f
	}
	if r, ok := m.recall(f|tagBinary, care, opRestrict); ok {
		return r
	}
	v := min(m.top(f), m.top(care))
	f0, f1 := m.cofactors(f, v)
	var r Ref
	switch c0, c1 := m.cofactors(care, v); {
	case f0 == f1:
		r = m.restrict(f, m.or(c0, c1))
	case c0 == False:
		r = m.restrict(f1, c1)
	case c1 == False:
		r = m.restrict(f0, c0)
	default:
		r = m.branch(v, m.restrict(f0, c0), m.restrict(f1, c1))
	}
	return m.remember(f|tagBinary, care, opRestrict, r)
}

func (m *Manager) rename(f, cube, op Ref) Ref {
	if f <= True {
		return f
	}
	n := m.nodes[f>>1]
	if cube = m.skip(cube, n.v&^1); cube == True {
		return f
	}
	sign := f & 1
	f ^= sign
	if r, ok := m.recall(f|tagBinary, cube, op); ok {
		return r ^ sign
	}
	if m.top(cube) == n.v&^1 {
		n.v ^= 1
	}
	return m.remember(f|tagBinary, cube, op, m.branch(n.v, m.rename(n.lo, cube, op), m.rename(n.hi, cube, op))) ^ sign
}
