package automata

// This file holds formulas in negation normal form, with equal ones shared.

import (
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

type kind uint8

const (
	now kind = iota // a condition on letters
	and
	or
	next
	until
	release
)

type shape struct {
	kind      kind
	a, b      *term
	condition bdd.Ref
}

type term struct {
	shape
	id                   int
	hasUntil, hasRelease bool
	negation, shifted    *term // once they are known
}

// terms also holds the letters: the state formulas that guards are made of. Letter i is variable i of the diagrams.
type terms struct {
	meter   *limit.Meter
	dd      *bdd.Manager
	list    []*term
	byShape map[shape]*term
	known   map[*ir.Formula]*term

	letters    []*ir.Formula
	conditions map[*ir.Expr]bdd.Ref
	guards     map[bdd.Ref]*ir.Formula
	expansions map[expansion]bdd.Ref
	advanced   map[bdd.Ref]bdd.Ref
	parts      map[*term]*part
}

func newTerms(meter *limit.Meter) *terms {
	return &terms{
		meter: meter, dd: bdd.New(meter), byShape: map[shape]*term{}, known: map[*ir.Formula]*term{}, conditions: map[*ir.Expr]bdd.Ref{},
		guards: map[bdd.Ref]*ir.Formula{}, expansions: map[expansion]bdd.Ref{}, advanced: map[bdd.Ref]bdd.Ref{}, parts: map[*term]*part{},
	}
}

func (ts *terms) intern(s shape) *term {
	if ts.meter.Tick(); ts.byShape[s] == nil {
		t := &term{shape: s, id: len(ts.list), hasUntil: s.kind == until, hasRelease: s.kind == release}
		for _, operand := range []*term{s.a, s.b} {
			if operand != nil {
				t.hasUntil, t.hasRelease = t.hasUntil || operand.hasUntil, t.hasRelease || operand.hasRelease
			}
		}
		ts.byShape[s], ts.list = t, append(ts.list, t)
	}
	return ts.byShape[s]
}

func (ts *terms) now(condition bdd.Ref) *term { return ts.intern(shape{condition: condition}) }

func (t *term) is(constant bdd.Ref) bool { return t.kind == now && t.condition == constant }
func (t *term) isEventually() bool       { return t.kind == until && t.a.is(bdd.True) }
func (t *term) isAlways() bool           { return t.kind == release && t.a.is(bdd.False) }

// isWeak reports whether a finite prefix settles t if it is true, or else if it is false.
func (t *term) isWeak() bool { return !t.hasUntil || !t.hasRelease }

// ignoresPrefix recognises G F and F G.
func (t *term) ignoresPrefix() bool {
	return t.isAlways() && t.b.isEventually() || t.isEventually() && t.b.isAlways()
}

// operands returns the distinct members of a conjunction or a disjunction.
func (t *term) operands(k kind) (members []*term) {
	seen := map[*term]bool{}
	var visit func(*term)
	visit = func(t *term) {
		if seen[t] {
			return
		}
		if seen[t] = true; t.kind == k {
			visit(t.a)
			visit(t.b)
		} else {
			members = append(members, t)
		}
	}
	visit(t)
	return members
}

func (ts *terms) connect(k kind, a, b *term) *term {
	neutral, merge := bdd.True, ts.dd.And
	if k == or {
		neutral, merge = bdd.False, ts.dd.Or
	}
	switch {
	case a.kind == now && b.kind == now:
		return ts.now(merge(a.condition, b.condition))
	case a == b || b.is(neutral) || a.is(neutral.Not()):
		return a
	case a.is(neutral) || b.is(neutral.Not()):
		return b
	}
	return ts.intern(shape{kind: k, a: a, b: b})
}

// next moves X below the Boolean connectives, where the formula is split.
func (ts *terms) next(t *term) *term {
	switch {
	case t.shifted != nil:
	case t.is(bdd.True) || t.is(bdd.False) || t.ignoresPrefix():
		t.shifted = t
	case t.kind == and || t.kind == or:
		t.shifted = ts.connect(t.kind, ts.next(t.a), ts.next(t.b))
	default:
		t.shifted = ts.intern(shape{kind: next, a: t})
	}
	return t.shifted
}

// temporal makes a U b or a R b. It spreads F over | and G over &, if that can spare Safra trees.
func (ts *terms) temporal(k kind, a, b *term) *term {
	if a == b || b.is(bdd.True) || b.is(bdd.False) || b.ignoresPrefix() || b.kind == k && b.a == a {
		return b
	}
	t := ts.intern(shape{kind: k, a: a, b: b})
	if !t.isWeak() && (t.isAlways() && b.kind == and || t.isEventually() && b.kind == or) {
		spread := ts.now(bdd.False)
		if b.kind == and {
			spread = ts.now(bdd.True)
		}
		for _, member := range b.operands(b.kind) {
			spread = ts.connect(b.kind, spread, ts.temporal(k, a, member))
		}
		return spread
	}
	return t
}

func (ts *terms) not(t *term) *term {
	switch {
	case t.negation != nil:
	case t.kind == now:
		t.negation = ts.now(t.condition.Not())
	case t.kind == next:
		t.negation = ts.next(ts.not(t.a))
	case t.kind == and || t.kind == or:
		t.negation = ts.connect(and+or-t.kind, ts.not(t.a), ts.not(t.b))
	default:
		t.negation = ts.temporal(until+release-t.kind, ts.not(t.a), ts.not(t.b))
	}
	return t.negation
}

func (ts *terms) read(f *ir.Formula) *term {
	if ts.known[f] == nil {
		ts.known[f] = ts.convert(f)
	}
	return ts.known[f]
}

func (ts *terms) convert(f *ir.Formula) *term {
	op := f.Op()
	if op == ir.Atom {
		return ts.now(ts.condition(f.Condition()))
	}
	if op >= ir.All {
		return ts.now(ts.letter(f))
	}
	a, b := ts.read(f.Args()[0]), ts.read(f.Args()[len(f.Args())-1])
	switch op {
	case ir.Not:
		return ts.not(a)
	case ir.And:
		return ts.connect(and, a, b)
	case ir.Or:
		return ts.connect(or, a, b)
	case ir.Implies:
		return ts.connect(or, ts.not(a), b)
	case ir.Iff:
		return ts.connect(or, ts.connect(and, a, b), ts.connect(and, ts.not(a), ts.not(b)))
	case ir.Next:
		return ts.next(a)
	case ir.Eventually:
		return ts.temporal(until, ts.now(bdd.True), b)
	case ir.Always:
		return ts.temporal(release, ts.now(bdd.False), b)
	case ir.Until:
		return ts.temporal(until, a, b)
	}
	return ts.temporal(release, a, b)
}

func (ts *terms) letter(f *ir.Formula) bdd.Ref {
	ts.letters = append(ts.letters, f)
	return ts.dd.Var(bdd.Var(len(ts.letters) - 1))
}

// condition looks inside an atom, so that no edge is made for conditions that contradict each other.
// An atom whose diagram would be large stays one letter.
func (ts *terms) condition(e *ir.Expr) bdd.Ref {
	const mostWork = 2000
	f, isKnown := ts.conditions[e]
	if isKnown {
		return f
	}
	args, op := e.Args(), e.Op()
	switch {
	case e.IsTrue():
		f = bdd.True
	case e.IsFalse():
		f = bdd.False
	case op == ir.OpNot:
		f = ts.condition(args[0]).Not()
	case op == ir.OpAnd || op == ir.OpOr || op == ir.OpEq && args[0].Sort() == ir.Bool():
		x, y := ts.condition(args[0]), ts.condition(args[1])
		apply := map[ir.Op]func(f, g bdd.Ref) bdd.Ref{ir.OpAnd: ts.dd.And, ir.OpOr: ts.dd.Or, ir.OpEq: ts.dd.Iff}[op]
		if ts.dd.Within(mostWork, func() { f = apply(x, y) }) {
			break
		}
		fallthrough
	default:
		f = ts.letter(ir.NewAtom(e))
	}
	ts.conditions[e] = f
	return f
}

// guard spells a condition on letters that can hold.
func (ts *terms) guard(condition bdd.Ref) *ir.Formula {
	if condition == bdd.True || ts.guards[condition] != nil {
		return ts.guards[condition]
	}
	v, lo, hi := ts.dd.Top(condition)
	var either *ir.Formula
	for i, literal := range []*ir.Formula{ir.NewFormula(ir.Not, ts.letters[v]), ts.letters[v]} {
		rest := [...]bdd.Ref{lo, hi}[i]
		if rest == bdd.False {
			continue
		}
		if rest != bdd.True {
			literal = ir.NewFormula(ir.And, literal, ts.guard(rest))
		}
		if either != nil {
			literal = ir.NewFormula(ir.Or, either, literal)
		}
		either = literal
	}
	ts.guards[condition] = either
	return either
}
