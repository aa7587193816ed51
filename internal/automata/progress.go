package automata

// This file unfolds formulas by one step. Below the letters, the diagrams have two variables for each term:
// that it is owed from the next state on, and that it is an eventuality which has been put off.

import (
	"slices"

	"github.com/modelc/modelc/internal/bdd"
)

const firstOwed bdd.Var = 1 << 30

func (ts *terms) termOf(v bdd.Var) (t *term, isPutOff bool) {
	return ts.list[(v-firstOwed)/2], v%2 == 1
}

func (ts *terms) owed(t *term) bdd.Ref {
	if t.is(bdd.True) || t.is(bdd.False) {
		return t.condition
	}
	return ts.dd.Var(firstOwed + 2*bdd.Var(t.id))
}

type expansion struct {
	*term
	notesDelays bool
}

// expand says what must hold now, and what is then owed.
func (ts *terms) expand(t *term, notesDelays bool) bdd.Ref {
	f, isKnown := ts.expansions[expansion{t, notesDelays}]
	if isKnown {
		return f
	}
	dd, operand := ts.dd, func(t *term) bdd.Ref { return ts.expand(t, notesDelays) }
	switch t.kind {
	case now:
		f = t.condition
	case and:
		f = dd.And(operand(t.a), operand(t.b))
	case or:
		f = dd.Or(operand(t.a), operand(t.b))
	case next:
		f = ts.owed(t.a)
	case release:
		f = dd.And(operand(t.b), dd.Or(operand(t.a), ts.owed(t)))
	case until:
		later := ts.owed(t)
		if notesDelays {
			later = dd.And(later, dd.Var(firstOwed+2*bdd.Var(t.id)+1))
		}
		f = dd.Or(operand(t.b), dd.And(operand(t.a), later))
	}
	ts.expansions[expansion{t, notesDelays}] = f
	return f
}

// advance expands each term of a positive combination of owed ones.
func (ts *terms) advance(owed bdd.Ref) bdd.Ref {
	if owed <= bdd.True {
		return owed
	}
	f, isKnown := ts.advanced[owed]
	if !isKnown {
		v, without, with := ts.dd.Top(owed)
		t, _ := ts.termOf(v)
		f = ts.dd.Or(ts.advance(without), ts.dd.And(ts.expand(t, false), ts.advance(with)))
		ts.advanced[owed] = f
	}
	return f
}

// A branch leads somewhere if a condition on letters holds.
type branch[T any] struct {
	guard bdd.Ref
	to    T
}

// addBranch keeps one branch for each target.
func addBranch[T comparable](dd *bdd.Manager, branches []branch[T], guard bdd.Ref, to T) []branch[T] {
	if i := slices.IndexFunc(branches, func(b branch[T]) bool { return b.to == to }); i >= 0 {
		branches[i].guard = dd.Or(branches[i].guard, guard)
		return branches
	}
	return append(branches, branch[T]{guard, to})
}

// split returns what may remain of an expansion once the letters are known.
func (ts *terms) split(f bdd.Ref) []branch[bdd.Ref] {
	known := map[bdd.Ref][]branch[bdd.Ref]{}
	var visit func(bdd.Ref) []branch[bdd.Ref]
	visit = func(f bdd.Ref) (branches []branch[bdd.Ref]) {
		if known[f] != nil {
			return known[f]
		}
		if f > bdd.True {
			if v, lo, hi := ts.dd.Top(f); v < firstOwed {
				for i, literal := range []bdd.Ref{ts.dd.Var(v).Not(), ts.dd.Var(v)} {
					for _, b := range visit([...]bdd.Ref{lo, hi}[i]) {
						ts.meter.Tick()
						branches = addBranch(ts.dd, branches, ts.dd.And(literal, b.guard), b.to)
					}
				}
				ts.meter.Charge(16 * len(branches))
				known[f] = branches
				return branches
			}
		}
		return []branch[bdd.Ref]{{bdd.True, f}}
	}
	return visit(f)
}

// combine returns the ways to take one branch of each list at once.
func combine[T any](ts *terms, lists [][]branch[T]) []branch[[]T] {
	all := []branch[[]T]{{guard: bdd.True}}
	for _, list := range lists {
		var longer []branch[[]T]
		for _, first := range all {
			for _, b := range list {
				ts.meter.Tick()
				if guard := ts.dd.And(first.guard, b.guard); guard != bdd.False {
					longer = append(longer, branch[[]T]{guard, append(slices.Clip(first.to), b.to)})
				}
			}
			refuseBeyond(len(longer))
		}
		all = longer
	}
	return all
}

// A part is a deterministic automaton with marks on its steps.
type part struct {
	start   int
	moves   map[int]move
	compute func(state int) move
	marks   []int // of Safra trees: the priorities, in increasing order
}

type move struct {
	branches []branch[int]
	marks    map[int]bdd.Ref // when the step has each
}

func (p *part) at(state int) move {
	if p.moves[state].branches == nil {
		p.moves[state] = p.compute(state)
	}
	return p.moves[state]
}

// progression returns the part whose state is what is still owed of a formula.
// If it restarts, it does so with mark 0 whenever nothing is.
func (ts *terms) progression(t *term, restarts bool) *part {
	start := ts.owed(t)
	return &part{start: int(start), moves: map[int]move{}, compute: func(state int) (m move) {
		for _, b := range ts.split(ts.advance(bdd.Ref(state))) {
			if restarts && b.to == bdd.True {
				b.to, m.marks = start, map[int]bdd.Ref{0: b.guard}
			}
			m.branches = addBranch(ts.dd, m.branches, b.guard, int(b.to))
		}
		return m
	}}
}
