package bdd

func (m *Manager) And(f, g Ref) Ref {
	if f > g {
		f, g = g, f
	}
	switch {
	case f == False || f == g.Not():
		return False
	case f == True || f == g:
		return g
	}
	if r, ok := m.recall(f|tagBinary, g, opAnd); ok {
		return r
	}
	v := min(m.top(f), m.top(g))
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	return m.remember(f|tagBinary, g, opAnd, m.branch(v, m.And(f0, g0), m.And(f1, g1)))
}

func (m *Manager) Or(f, g Ref) Ref  { return m.And(f.Not(), g.Not()).Not() }
func (m *Manager) Iff(f, g Ref) Ref { return m.Ite(f, g, g.Not()) }

// Ite is g where f holds, and h elsewhere.
func (m *Manager) Ite(f, g, h Ref) Ref {
	if f&1 == 1 {
		f, g, h = f.Not(), h, g
	}
	switch {
	case f == False || g == h:
		return h
	case g == True || g == f:
		return m.Or(f, h)
	case g == False || g == f.Not():
		return m.And(f.Not(), h)
	case h == False || h == f:
		return m.And(f, g)
	case h == True || h == f.Not():
		return m.Or(f.Not(), g)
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
	return m.remember(f|tagIte, g, h, m.branch(v, m.Ite(f0, g0, h0), m.Ite(f1, g1, h1))) ^ sign
}

// Exists quantifies the variables of a cube.
func (m *Manager) Exists(f, cube Ref) Ref { return m.AndExists(f, True, cube) }

// AndExists is Exists(And(f, g), cube), without building the conjunction.
func (m *Manager) AndExists(f, g, cube Ref) Ref {
	if f > g {
		f, g = g, f
	}
	switch {
	case f == False || f == g.Not():
		return False
	case g == True:
		return True
	case f == g:
		f = True
	}
	v := min(m.top(f), m.top(g))
	if cube = m.skip(cube, v); cube == True {
		return m.And(f, g)
	}
	if r, ok := m.recall(f|tagAndExists, g, cube); ok {
		return r
	}
	f0, f1 := m.cofactors(f, v)
	g0, g1 := m.cofactors(g, v)
	r := m.AndExists(f0, g0, cube)
	if m.top(cube) != v {
		r = m.branch(v, r, m.AndExists(f1, g1, cube))
	} else if r != True {
		r = m.Or(r, m.AndExists(f1, g1, cube))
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

// Constrain is the generalised cofactor: it equals f wherever care holds, which must be somewhere.
// It commutes with every Boolean operator, so a circuit can be built from constrained inputs.
func (m *Manager) Constrain(f, care Ref) Ref {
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
		r = m.Constrain(f1, c1)
	case c1 == False:
		r = m.Constrain(f0, c0)
	default:
		r = m.branch(v, m.Constrain(f0, c0), m.Constrain(f1, c1))
	}
	return m.remember(f|tagBinary, care, opConstrain, r) ^ sign
}

// Restrict also equals f wherever care holds. It reads no variable that f does not, and tends to be smaller.
func (m *Manager) Restrict(f, care Ref) Ref {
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
		r = m.Restrict(f, m.Or(c0, c1))
	case c0 == False:
		r = m.Restrict(f1, c1)
	case c1 == False:
		r = m.Restrict(f0, c0)
	default:
		r = m.branch(v, m.Restrict(f0, c0), m.Restrict(f1, c1))
	}
	return m.remember(f|tagBinary, care, opRestrict, r)
}

// Prime renames the variables of a cube to their twins, on which f must not depend.
func (m *Manager) Prime(f, cube Ref) Ref { return m.rename(f, cube, opPrime) }

// Unprime renames the twins of a cube's variables to those variables, on which f must not depend.
func (m *Manager) Unprime(f, cube Ref) Ref { return m.rename(f, cube, opUnprime) }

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
