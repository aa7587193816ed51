package sat

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/limit"
)

// A clause is an offset into the arena, where its size and its glue stand before its literals. 0 is none.
// The first two literals are watched. A clause that was given has the glue 0.
type clause uint32

const (
	header        = 2
	binary clause = 1 << 31 // in a watch: the blocker is the only other literal
	used   Lit    = 1 << 31 // in a glue: the clause took part in a conflict since the last reduction
)

type watch struct {
	clause  clause
	blocker Lit // another of its literals; if that is true, the clause need not be visited
}

// A watchList is a part of the watches. One that outgrows its room moves to their end.
type watchList struct{ start, size, room uint32 }

// A database has no pointers in its tables, so the collector never scans them.
type database struct {
	arena   []Lit
	learnt  []clause
	watches []watch
	lists   []watchList // by the literal whose falsity matters
	charged int         // bytes

	nextReduction, betweenReductions int64 // conflicts
}

func newDatabase() database {
	const firstReduction = 2000
	return database{arena: make([]Lit, 1), nextReduction: firstReduction, betweenReductions: firstReduction}
}

func (d *database) literals(c clause) []Lit { return d.arena[c+header : c+header+clause(d.arena[c])] }

func clauseBytes(size int) int { return 6*size + 56 }

func (s *Solver) store(literals []Lit, glue int) clause {
	s.charge(clauseBytes(len(literals)))
	c := clause(len(s.arena))
	if c >= binary-clause(header+len(literals)) {
		limit.Stop(limit.ErrMemory)
	}
	s.arena = append(append(s.arena, Lit(len(literals)), Lit(glue)), literals...)
	s.attach(c)
	return c
}

func (d *database) attach(c clause) {
	literals := d.literals(c)
	if d.arena[c+1] != 0 {
		d.learnt = append(d.learnt, c)
	}
	if len(literals) == 2 {
		c |= binary
	}
	d.watch(literals[0], watch{c, literals[1]})
	d.watch(literals[1], watch{c, literals[0]})
}

func (d *database) watch(l Lit, w watch) {
	list := &d.lists[l]
	if list.size == list.room {
		d.move(list)
	}
	d.watches[list.start+list.size] = w
	list.size++
}

func (d *database) move(list *watchList) {
	start, room := len(d.watches), max(2*list.room, 3)
	d.watches = slices.Grow(d.watches, int(room))[:start+int(room)]
	copy(d.watches[start:], d.watches[list.start:list.start+list.size])
	list.start, list.room = uint32(start), room
}

// reduce drops the worse half of the learnt clauses that are not worth keeping in any case.
func (s *Solver) reduce() {
	const keptAlways, keptWhileUsed = 2, 6 // glue
	s.backtrack(0)
	s.betweenReductions += 100
	s.nextReduction = s.conflicts + s.betweenReductions
	var candidates []clause
	for _, c := range s.learnt {
		glue, wasUsed := s.arena[c+1]&^used, s.arena[c+1]&used != 0
		if s.arena[c+1] = glue; glue > keptWhileUsed || glue > keptAlways && !wasUsed {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b clause) int { return cmp.Or(cmp.Compare(s.arena[a+1], s.arena[b+1]), cmp.Compare(b, a)) })
	s.compact(slices.Sorted(slices.Values(candidates[len(candidates)/2:])))
}

// compact removes some clauses, in the arena's order, and those that are true for good. It lays the watches out anew.
func (s *Solver) compact(dropped []clause) {
	clear(s.lists)
	to := clause(1)
	for from := to; int(from) < len(s.arena); {
		literals := s.literals(from)
		size, isDropped := header+clause(len(literals)), len(dropped) > 0 && dropped[0] == from
		if isDropped {
			dropped = dropped[1:]
		}
		if isDropped || slices.ContainsFunc(literals, s.Value) {
			s.charge(-clauseBytes(len(literals)))
		} else {
			s.lists[literals[0]].room++
			s.lists[literals[1]].room++
			copy(s.arena[to:], s.arena[from:from+size])
			to += size
		}
		from += size
	}
	total := uint32(0)
	for i := range s.lists {
		s.lists[i].start, total = total, total+s.lists[i].room
	}
	s.arena, s.learnt, s.watches = s.arena[:to], s.learnt[:0], s.watches[:total]
	for c := clause(1); c < to; c += header + clause(s.arena[c]) {
		s.attach(c)
	}
	// The reasons of level 0 are stale now, but they are never asked for.
}
