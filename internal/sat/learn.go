package sat

// A mark is what is known of a variable while a conflict is analysed.
type mark uint8

const (
	unmarked    mark = iota
	implied          // it is in the lesson, or was resolved away, or follows from the lesson
	independent      // it does not follow from the lesson
)

type analysis struct {
	marks   []mark // by variable
	marked  []Lit
	lesson  []Lit
	stamps  []int64 // by level: the latest count of levels that met it
	counted int64

	core   []Lit
	inCore []bool // by literal
}

func (s *Solver) mark(l Lit, m mark) { s.marks[l.variable()], s.marked = m, append(s.marked, l) }

func (s *Solver) clearMarks() {
	for _, l := range s.marked {
		s.marks[l.variable()] = unmarked
	}
	s.marked = s.marked[:0]
}

func (s *Solver) level(l Lit) int32 { return s.origins[l.variable()].level }

// learn resolves a conflict back to its first unique implication point, and asserts the clause that this gives.
func (s *Solver) learn(conflict clause) {
	s.lesson = append(s.lesson[:0], 0)
	for open, next, c := 0, len(s.trail)-1, conflict; ; next-- {
		s.noteUse(c)
		for _, l := range s.literals(c) {
			if level := s.level(l); s.marks[l.variable()] == unmarked && level > 0 {
				s.mark(l, implied)
				if s.order.bump(l.variable()); int(level) == len(s.starts) {
					open++
				} else {
					s.lesson = append(s.lesson, l)
				}
			}
		}
		for s.marks[s.trail[next].variable()] == unmarked {
			next--
		}
		if open--; open == 0 {
			s.lesson[0] = s.trail[next].Not()
			break
		}
		c = s.origins[s.trail[next].variable()].reason
	}
	glue, kept := s.glue(s.lesson), s.lesson[:1]
	for _, l := range s.lesson[1:] {
		if !s.isImplied(l, 0) {
			kept = append(kept, l)
		}
	}
	s.lesson = kept
	s.clearMarks()
	s.assertLesson(glue)
}

// glue counts the levels of some literals, and stamps them.
func (s *Solver) glue(literals []Lit) (count int) {
	for s.counted++; len(s.stamps) <= len(s.starts); {
		s.stamps = append(s.stamps, 0)
	}
	for _, l := range literals {
		if level := s.level(l); s.stamps[level] != s.counted {
			s.stamps[level], count = s.counted, count+1
		}
	}
	return count
}

func (s *Solver) noteUse(c clause) {
	if glue := s.arena[c+1]; glue != 0 && glue&used == 0 {
		s.arena[c+1] = min(glue, Lit(s.glue(s.literals(c)))) | used
	}
}

// isImplied reports whether the rest of the lesson, whose levels are stamped, already makes a literal false.
func (s *Solver) isImplied(l Lit, depth int) bool {
	const deepest = 200
	from := s.origins[l.variable()]
	if from.reason == 0 || depth > deepest || s.stamps[from.level] != s.counted {
		return false
	}
	for _, cause := range s.literals(from.reason) {
		switch m := s.marks[cause.variable()]; {
		case cause == l.Not() || m == implied || s.level(cause) == 0:
		case m == independent:
			return false
		case s.isImplied(cause, depth+1):
			s.mark(cause, implied)
		default:
			s.mark(cause, independent)
			return false
		}
	}
	return true
}

func (s *Solver) assertLesson(glue int) {
	s.conflicts++
	s.recentGlue += (float64(glue) - s.recentGlue) / float64(min(s.conflicts, 32))
	s.usualGlue += (float64(glue) - s.usualGlue) / float64(min(s.conflicts, 8192))
	s.noteConflict()
	if len(s.lesson) == 1 {
		s.backtrack(0)
		s.assign(s.lesson[0], 0)
		return
	}
	for i := 2; i < len(s.lesson); i++ {
		if s.level(s.lesson[i]) > s.level(s.lesson[1]) {
			s.lesson[1], s.lesson[i] = s.lesson[i], s.lesson[1]
		}
	}
	s.backtrack(int(s.level(s.lesson[1])))
	s.assign(s.lesson[0], s.store(s.lesson, glue))
}

// findCore follows some false literals back to the assumptions, which are the only decisions so far.
func (s *Solver) findCore(falsified ...Lit) {
	reach := func(literals []Lit) {
		for _, l := range literals {
			if s.marks[l.variable()] == unmarked && s.level(l) > 0 {
				s.mark(l, implied)
			}
		}
	}
	reach(falsified)
	for i := 0; i < len(s.marked); i++ {
		if l := s.marked[i]; s.origins[l.variable()].reason == 0 {
			s.addToCore(l.Not())
		} else {
			reach(s.literals(s.origins[l.variable()].reason))
		}
	}
	s.clearMarks()
}

func (s *Solver) addToCore(l Lit) { s.core, s.inCore[l] = append(s.core, l), true }

func (s *Solver) clearCore() {
	for _, l := range s.core {
		s.inCore[l] = false
	}
	s.core = s.core[:0]
}
