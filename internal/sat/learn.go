package sat

import (
	"cmp"
	"slices"
)

// analysis holds the scratch space of learn.
type analysis struct {
	seen       []bool // by variable
	marked     []Lit
	lesson     []Lit
	usedLevels []int32
}

func (s *Solver) mark(l Lit) {
	s.seen[l.variable()], s.marked = true, append(s.marked, l)
}

// learn resolves a conflict back to its first unique implication point, and asserts the clause that this gives.
func (s *Solver) learn(conflict clause) {
	s.lesson, s.marked = append(s.lesson[:0], 0), s.marked[:0]
	for open, next, causes := 0, len(s.trail)-1, s.literals(conflict); ; {
		for _, l := range causes {
			if v := l.variable(); !s.seen[v] && s.levels[v] > 0 {
				s.mark(l)
				if s.order.bump(v); int(s.levels[v]) == len(s.starts) {
					open++
				} else {
					s.lesson = append(s.lesson, l)
				}
			}
		}
		for !s.seen[s.trail[next].variable()] {
			next--
		}
		if open--; open == 0 {
			s.lesson[0] = s.trail[next].Not()
			break
		}
		causes, next = s.literals(s.reasons[s.trail[next].variable()])[1:], next-1
	}
	s.lesson = s.lesson[:1+len(slices.DeleteFunc(s.lesson[1:], func(l Lit) bool { return s.isImplied(l, 0) }))]
	for _, l := range s.marked {
		s.seen[l.variable()] = false
	}
	s.assertLesson()
}

// isImplied reports whether the rest of the lesson already makes a literal false.
func (s *Solver) isImplied(l Lit, depth int) bool {
	const deepest = 8
	reason := s.reasons[l.variable()]
	if reason == 0 || depth > deepest {
		return false
	}
	for _, cause := range s.literals(reason)[1:] {
		if v := cause.variable(); !s.seen[v] && s.levels[v] > 0 {
			if !s.isImplied(cause, depth+1) {
				return false
			}
			s.mark(cause)
		}
	}
	return true
}

func (s *Solver) assertLesson() {
	s.usedLevels = s.usedLevels[:0]
	for i := 1; i < len(s.lesson); i++ {
		s.usedLevels = append(s.usedLevels, s.levels[s.lesson[i].variable()])
		if s.levels[s.lesson[i].variable()] > s.levels[s.lesson[1].variable()] {
			s.lesson[1], s.lesson[i] = s.lesson[i], s.lesson[1]
		}
	}
	slices.Sort(s.usedLevels)
	glue := 1 + len(slices.Compact(s.usedLevels))
	s.conflicts++
	s.recentGlue += (float64(glue) - s.recentGlue) / float64(min(s.conflicts, 32))
	s.usualGlue += (float64(glue) - s.usualGlue) / float64(min(s.conflicts, 8192))
	s.order.decay()
	if len(s.lesson) == 1 {
		s.backtrack(0)
		s.assign(s.lesson[0], 0)
		return
	}
	s.backtrack(int(s.levels[s.lesson[1].variable()]))
	c := s.store(s.lesson, glue)
	s.learnt = append(s.learnt, c)
	s.assign(s.lesson[0], c)
}

// reduce drops the worse half of the learnt clauses, and closes the gaps in the arena.
func (s *Solver) reduce() {
	const dropped, keptGlue = ^Lit(0), 2
	s.backtrack(0)
	s.nextReduction = s.conflicts + 2000 + int64(len(s.learnt))/4
	slices.SortFunc(s.learnt, func(a, b clause) int { return cmp.Or(cmp.Compare(s.arena[a+1], s.arena[b+1]), cmp.Compare(b, a)) })
	for _, c := range s.learnt[len(s.learnt)/2:] {
		if s.arena[c+1] > keptGlue {
			s.arena[c+1] = dropped
		}
	}
	for i := range s.watches {
		s.watches[i] = s.watches[i][:0]
	}
	clear(s.reasons) // those of level 0 are never asked for
	s.learnt = s.learnt[:0]
	to := clause(1)
	for from := to; int(from) < len(s.arena); {
		size, glue := header+clause(s.arena[from]), s.arena[from+1]
		if glue == dropped {
			s.meter.Charge(-clauseBytes(int(size - header)))
		} else {
			copy(s.arena[to:], s.arena[from:from+size])
			if s.attach(to); glue > 0 {
				s.learnt = append(s.learnt, to)
			}
			to += size
		}
		from += size
	}
	s.arena, s.head = s.arena[:to], 0
}
