package bdd

func (m *Manager) And(f, g Ref) Ref { return m.Keep(m.and(f, g)) }
func (m *Manager) Or(f, g Ref) Ref  { return m.Keep(m.or(f, g)) }
func (m *Manager) Iff(f, g Ref) Ref { return m.Ite(f, g, g.Not()) }

// Ite is g where f holds, and h elsewhere.
func (m *Manager) Ite(f, g, h Ref) Ref { return m.Keep(m.ite(f, g, h)) }

// Exists quantifies the variables of a cube.
func (m *Manager) Exists(f, cube Ref) Ref { return m.AndExists(f, True, cube) }

// AndExists is Exists(And(f, g), cube), without building the conjunction.
func (m *Manager) AndExists(f, g, cube Ref) Ref { return m.Keep(m.andExists(f, g, cube)) }

// Constrain is the generalised cofactor: it equals f wherever care holds, which must be somewhere.
// It commutes with every Boolean operator, so a circuit can be built from constrained inputs.
func (m *Manager) Constrain(f, care Ref) Ref { return m.Keep(m.constrain(f, care)) }

// Restrict also equals f wherever care holds. It reads no variable that f does not, and tends to be smaller.
func (m *Manager) Restrict(f, care Ref) Ref { return m.Keep(m.restrict(f, care)) }

// Prime renames the variables of a cube to their twins, on which f must not depend.
func (m *Manager) Prime(f, cube Ref) Ref { return m.Keep(m.rename(f, cube, opPrime)) }

// Unprime renames the twins of a cube's variables to those variables, on which f must not depend.
func (m *Manager) Unprime(f, cube Ref) Ref { return m.Keep(m.rename(f, cube, opUnprime)) }
