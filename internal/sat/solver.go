// Package sat is an incremental SAT solver with conflict-driven clause learning, after
// "An Extensible SAT-solver", and with restarts and clause deletion by glue.
package sat

import (
	"slices"

	"github.com/modelc/modelc/internal/limit"
)

// A Lit is a variable or its negation: 2v stands for v, and 2v+1 for not v.
type Lit uint32

func (l Lit) Not() Lit      { return l ^ 1 }
func (l Lit) variable() int { return int(l >> 1) }

// An Answer is the result of Solve.
type Answer int8

const (
	Unknown Answer = iota
	Satisfiable
	Unsatisfiable
)

// A clause is an offset into the arena, where its size and its glue stand before its literals. 0 is none.
// The first two literals are watched, and the first is the one that the clause implies.
type clause uint32

const header = 2

type watch struct {
	clause  clause
	blocker Lit // another of its literals; if that is true, the clause need not be visited
}

// A Solver is not safe for concurrent use.
type Solver struct {
	meter   *limit.Meter
	arena   []Lit
	learnt  []clause
	watches [][]watch // by the literal whose falsity matters

	values  []int8 // by literal: 1, -1, or 0 if it has none
	levels  []int32
	reasons []clause
	phases  []Lit // the low bit of the literal that was last true
	trail   []Lit
	starts  []int // of each decision level, in the trail
	head    int   // of the literals not yet propagated
	order   activityHeap
	broken  bool // the clauses alone are unsatisfiable

	analysis
	conflicts, nextReduction int64
	recentGlue, usualGlue    float64
}

func New(meter *limit.Meter) *Solver {
	return &Solver{meter: meter, arena: make([]Lit, 1), order: activityHeap{increment: 1}, nextReduction: 2000}
}

// NewVar returns the positive literal of a new variable, which is tried as false first.
func (s *Solver) NewVar() Lit {
	const bytes = 160
	s.meter.Charge(bytes)
	v := len(s.levels)
	s.watches, s.values = append(s.watches, nil, nil), append(s.values, 0, 0)
	s.levels, s.reasons, s.phases, s.seen = append(s.levels, 0), append(s.reasons, 0), append(s.phases, 1), append(s.seen, false)
	s.order.grow()
	return Lit(2 * v)
}

// Conflicts returns how many there have been, as a measure of the work done.
func (s *Solver) Conflicts() int64 { return s.conflicts }

// Value returns a literal's value after a satisfiable Solve, until the next Add or Solve.
func (s *Solver) Value(l Lit) bool { return s.values[l] > 0 }

func (s *Solver) literals(c clause) []Lit { return s.arena[c+header : c+header+clause(s.arena[c])] }

// Add adds a clause. It may reorder the literals.
func (s *Solver) Add(literals ...Lit) {
	s.backtrack(0)
	slices.Sort(literals)
	for i, l := range literals {
		if s.values[l] > 0 || i > 0 && literals[i-1] == l.Not() {
			return
		}
	}
	switch open := slices.DeleteFunc(slices.Compact(literals), func(l Lit) bool { return s.values[l] < 0 }); len(open) {
	case 0:
		s.broken = true
	case 1:
		s.assign(open[0], 0)
	default:
		s.store(open, 0)
	}
}

// store takes a glue of 0 for a clause that was given.
func (s *Solver) store(literals []Lit, glue int) clause {
	s.meter.Charge(clauseBytes(len(literals)))
	c := clause(len(s.arena))
	s.arena = append(append(s.arena, Lit(len(literals)), Lit(glue)), literals...)
	s.attach(c)
	return c
}

func clauseBytes(size int) int { return 8*size + 48 }

func (s *Solver) attach(c clause) {
	first, second := s.arena[c+header], s.arena[c+header+1]
	s.watches[first] = append(s.watches[first], watch{c, second})
	s.watches[second] = append(s.watches[second], watch{c, first})
}

func (s *Solver) assign(l Lit, reason clause) {
	s.values[l], s.values[l.Not()] = 1, -1
	s.levels[l.variable()], s.reasons[l.variable()] = int32(len(s.starts)), reason
	s.trail = append(s.trail, l)
}

func (s *Solver) backtrack(level int) {
	if len(s.starts) <= level {
		return
	}
	for _, l := range s.trail[s.starts[level]:] {
		s.values[l], s.values[l.Not()], s.phases[l.variable()] = 0, 0, l&1
		s.order.insert(l.variable())
	}
	s.trail, s.starts = s.trail[:s.starts[level]], s.starts[:level]
	s.head = len(s.trail)
}

// propagate returns a clause that has become false, or 0.
func (s *Solver) propagate() clause {
	for ; s.head < len(s.trail); s.head++ {
		falsified := s.trail[s.head].Not()
		watches, kept := s.watches[falsified], 0
	visiting:
		for i, w := range watches {
			if s.values[w.blocker] > 0 {
				watches[kept], kept = w, kept+1
				continue
			}
			literals := s.literals(w.clause)
			other := literals[0] ^ literals[1] ^ falsified
			if w.blocker = other; s.values[other] <= 0 {
				literals[0], literals[1] = other, falsified
				for j := 2; j < len(literals); j++ {
					if l := literals[j]; s.values[l] >= 0 {
						literals[1], literals[j] = l, falsified
						s.watches[l] = append(s.watches[l], w)
						continue visiting
					}
				}
				if s.values[other] < 0 {
					s.watches[falsified] = append(watches[:kept], watches[i:]...)
					return w.clause
				}
				s.assign(other, w.clause)
			}
			watches[kept], kept = w, kept+1
		}
		s.watches[falsified] = watches[:kept]
	}
	return 0
}

// Solve looks for a model in which the assumptions hold. It gives up after so many conflicts.
func (s *Solver) Solve(conflicts int64, assumptions ...Lit) Answer {
	s.backtrack(0)
	for start, restarted := s.conflicts, s.conflicts; !s.broken; {
		s.meter.Tick()
		if conflict := s.propagate(); conflict != 0 {
			if s.broken = len(s.starts) == 0; !s.broken {
				s.learn(conflict)
			}
			continue
		}
		switch level := len(s.starts); {
		case s.conflicts-start > conflicts:
			return Unknown
		case s.conflicts >= s.nextReduction:
			s.reduce()
		case s.conflicts > restarted+20 && s.recentGlue > 1.1*s.usualGlue:
			restarted = s.conflicts
			s.backtrack(len(assumptions))
		case level < len(assumptions) && s.values[assumptions[level]] < 0:
			return Unsatisfiable
		case level < len(assumptions):
			if s.starts = append(s.starts, len(s.trail)); s.values[assumptions[level]] == 0 {
				s.assign(assumptions[level], 0)
			}
		case !s.decide():
			return Satisfiable
		}
	}
	return Unsatisfiable
}

// decide reports false if every variable has a value.
func (s *Solver) decide() bool {
	for v, ok := s.order.pop(); ok; v, ok = s.order.pop() {
		if l := Lit(2*v) | s.phases[v]; s.values[l] == 0 {
			s.starts = append(s.starts, len(s.trail))
			s.assign(l, 0)
			return true
		}
	}
	return false
}
