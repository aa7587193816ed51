// Package sat is an incremental SAT solver with conflict-driven clause learning, after "An Extensible SAT-solver",
// and with restarts and clause deletion by glue. It is made for many small calls: a clause can be assumed, as in
// "Single Clause Assumption without Activation Literals to Speed-up IC3", and a search can be kept to some variables,
// as in "Deeply Optimizing the SAT Solver for the IC3 Algorithm".
package sat

import (
	"math"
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

// A Query is what one call of Solve adds to the clauses.
type Query struct {
	Assume []Lit
	// OneOf, unless it is empty, is a clause for this call only.
	OneOf []Lit
	// Work, unless it is 0, is about how many literals may be propagated before the answer is Unknown.
	Work int64
}

// An origin says how a variable got its value.
type origin struct {
	level  int32
	reason clause
}

// A Solver is not safe for concurrent use.
type Solver struct {
	meter *limit.Meter
	database

	values  []int8 // by literal: 1, -1, or 0 if it has none
	origins []origin
	trail   []Lit
	starts  []int // of each decision level, in the trail
	head    int   // of the literals not yet propagated
	broken  bool  // the clauses alone are unsatisfiable

	brancher
	analysis
	work, conflicts       int64
	recentGlue, usualGlue float64
}

func New(meter *limit.Meter) *Solver {
	return &Solver{meter: meter, database: newDatabase(), brancher: brancher{order: activityHeap{increment: 1}}}
}

// NewVar returns the positive literal of a new variable, which is tried as false first.
func (s *Solver) NewVar() Lit {
	const bytes = 96
	s.charge(bytes)
	v := len(s.origins)
	s.lists, s.values = append(s.lists, watchList{}, watchList{}), append(s.values, 0, 0)
	s.origins, s.marks, s.inCore = append(s.origins, origin{}), append(s.marks, unmarked), append(s.inCore, false, false)
	s.brancher.grow()
	return Lit(2 * v)
}

func (s *Solver) charge(bytes int) {
	s.meter.Charge(bytes)
	s.charged += bytes
}

// Release gives the solver's memory back to its meter. The solver must not be used again.
func (s *Solver) Release() { s.charge(-s.charged) }

// Work returns how many literals have been propagated.
func (s *Solver) Work() int64 { return s.work }

// Value returns a literal's value after a satisfiable Solve, until the next Add, Restrict or Solve.
// If the search was restricted, both literals of a variable outside it may be false.
func (s *Solver) Value(l Lit) bool { return s.values[l] > 0 }

// Needed reports whether an assumption is in the core of an unsatisfiable Solve: the others could be left out.
func (s *Solver) Needed(assumption Lit) bool { return s.inCore[assumption] }

// Add adds a clause. It may overwrite the literals.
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

func (s *Solver) assign(l Lit, reason clause) {
	s.values[l], s.values[l.Not()] = 1, -1
	s.origins[l.variable()] = origin{int32(len(s.starts)), reason}
	s.trail = append(s.trail, l)
}

// suppose opens a decision level, on which a literal is true.
func (s *Solver) suppose(l Lit) {
	if s.starts = append(s.starts, len(s.trail)); s.values[l] == 0 {
		s.assign(l, 0)
	}
}

func (s *Solver) backtrack(level int) {
	if len(s.starts) <= level {
		return
	}
	undone := s.trail[s.starts[level]:]
	for _, l := range undone {
		s.values[l], s.values[l.Not()], s.phases[l.variable()] = 0, 0, uint8(l&1)
	}
	s.reopen(undone)
	s.trail, s.starts = s.trail[:s.starts[level]], s.starts[:level]
	s.head = len(s.trail)
}

// propagate returns a clause that has become false, or 0.
func (s *Solver) propagate() clause {
	values, arena, inDomain := s.values, s.arena, s.inDomain
	isRestricted := s.isRestricted && len(s.starts) > 0 // what holds for good is followed everywhere
	for ; s.head < len(s.trail); s.head++ {
		s.work++
		s.meter.Tick()
		falsified := s.trail[s.head].Not()
		list := &s.lists[falsified]
		watches, kept := s.watches[list.start:list.start+list.size], 0
		conflict := clause(0)
	visiting:
		for i := 0; i < len(watches); i++ {
			w := watches[i]
			if values[w.blocker] > 0 || isRestricted && !inDomain[w.blocker.variable()] {
				watches[kept], kept = w, kept+1
				continue
			}
			c := w.clause &^ binary
			if c == w.clause {
				literals := arena[c+header : c+header+clause(arena[c])]
				if w.blocker = literals[0] ^ literals[1] ^ falsified; values[w.blocker] > 0 || isRestricted && !inDomain[w.blocker.variable()] {
					watches[kept], kept = w, kept+1
					continue
				}
				for j := 2; j < len(literals); j++ {
					if l := literals[j]; values[l] >= 0 {
						literals[0], literals[1], literals[j] = w.blocker, l, falsified
						s.watch(l, w)
						watches = s.watches[list.start : list.start+list.size] // they may have moved
						continue visiting
					}
				}
			}
			watches[kept], kept = w, kept+1
			if values[w.blocker] < 0 {
				conflict, kept = c, kept+copy(watches[kept:], watches[i+1:])
				break
			}
			s.assign(w.blocker, c)
		}
		if list.size = uint32(kept); conflict != 0 {
			return conflict
		}
	}
	return 0
}

// Solve looks for a model of the clauses and the query.
func (s *Solver) Solve(q Query) Answer {
	const leastBetweenRestarts = 10
	s.backtrack(0)
	s.clearCore()
	s.beginSearch()
	deadline, fixed := int64(math.MaxInt64), len(q.Assume)+min(len(q.OneOf), 1)
	if q.Work > 0 {
		deadline = s.work + q.Work
	}
	for restarted := s.conflicts; !s.broken; {
		if conflict := s.propagate(); conflict != 0 {
			if s.broken = len(s.starts) == 0; !s.broken {
				s.learn(conflict)
			}
			continue
		}
		switch level := len(s.starts); {
		case s.conflicts >= s.nextReduction:
			s.reduce()
		case level < len(q.Assume):
			l := q.Assume[level]
			if s.values[l] < 0 {
				s.findCore(l)
				s.addToCore(l)
				return Unsatisfiable
			}
			s.suppose(l)
		case level < fixed:
			l, exists := s.bestOf(q.OneOf)
			if !exists {
				s.findCore(q.OneOf...)
				return Unsatisfiable
			}
			s.suppose(l)
		case s.conflicts > restarted+leastBetweenRestarts && s.recentGlue > 1.1*s.usualGlue:
			restarted = s.conflicts
			s.backtrack(fixed)
		case s.work > deadline:
			return Unknown
		case !s.decide():
			return Satisfiable
		}
	}
	return Unsatisfiable
}
