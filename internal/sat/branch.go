package sat

// A brancher picks decisions. A restricted search is usually easy, and a heap would be most of its cost.
// So it goes through its domain in order, until some conflicts have shown that the order matters.
type brancher struct {
	order  activityHeap
	phases []uint8 // the low bit of the literal that was last true

	isRestricted bool
	domain       []int32
	inDomain     []bool
	patience     int // how many more conflicts are met in the domain's order
	cursor       int // the variables of the domain before it have values
}

func (b *brancher) grow() {
	b.phases, b.inDomain = append(b.phases, 1), append(b.inDomain, false)
	if b.order.grow(); !b.isRestricted {
		b.order.insert(len(b.phases) - 1)
	}
}

// Restrict keeps all later searches to a domain, which is empty until Admit adds to it, and must hold the queries' variables.
// The clauses that reach outside it are ignored, so the caller must know that those can be met whatever happens inside.
func (s *Solver) Restrict() {
	s.backtrack(0)
	for _, v := range s.domain {
		s.inDomain[v] = false
	}
	s.isRestricted, s.domain = true, s.domain[:0]
}

// Admit adds a literal's variable to the domain.
func (s *Solver) Admit(l Lit) {
	if v := l.variable(); !s.inDomain[v] {
		s.inDomain[v], s.domain = true, append(s.domain, int32(v))
	}
}

func (b *brancher) beginSearch() {
	const easyConflicts = 8
	if b.isRestricted {
		b.patience, b.cursor = easyConflicts, 0
	}
}

func (b *brancher) noteConflict() {
	if b.order.decay(); b.patience > 0 {
		if b.patience--; b.patience == 0 {
			b.order.fill(b.domain)
		}
	}
}

// reopen is told of the literals that have lost their values.
func (b *brancher) reopen(undone []Lit) {
	if b.cursor = 0; b.patience == 0 {
		for _, l := range undone {
			b.order.insert(l.variable())
		}
	}
}

// decide reports false if every variable has a value.
func (s *Solver) decide() bool {
	for ; s.patience > 0; s.cursor++ {
		if s.cursor == len(s.domain) {
			return false
		}
		if v := s.domain[s.cursor]; s.values[2*v] == 0 {
			s.suppose(Lit(2*v) | Lit(s.phases[v]))
			return true
		}
	}
	for v, ok := s.order.pop(); ok; v, ok = s.order.pop() {
		if s.values[2*v] == 0 {
			s.suppose(Lit(2*v) | Lit(s.phases[v]))
			return true
		}
	}
	return false
}

// bestOf returns a literal that is true, or else the most active one that is not false.
func (s *Solver) bestOf(literals []Lit) (best Lit, exists bool) {
	for _, l := range literals {
		switch {
		case s.values[l] > 0:
			return l, true
		case s.values[l] == 0 && (!exists || s.order.activity[l.variable()] > s.order.activity[best.variable()]):
			best, exists = l, true
		}
	}
	return best, exists
}
