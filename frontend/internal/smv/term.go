package smv

// This file handles what the IR has no sort for: sets, and symbols that belong to no one enumeration.
// They stay trees until they are compared or stored.

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A term has one of four forms.
type term struct {
	expr *ir.Expr     // a leaf
	cond *ir.Expr     // a branch: cond ? parts[0] : parts[1]
	span *ir.Interval // a set of integers
	// parts alone are a union.
	parts []*term
	// options is the most members that a set in the tree has, with 2 for a span. It is 0 if there is no set.
	options int
}

func (t *term) isLeaf() bool { return t != nil && t.expr != nil }

type terms struct {
	enumerations map[string]*ir.Type
	positions    map[*ir.Type]map[string]int
	conversions  map[conversionKey]conversion
	inclusions   map[[2]*term]*ir.Expr
}

type conversionKey struct {
	from *term
	to   *ir.Type
}

// A conversion is a term's value in a type, or some value of the type where the term's does not fit.
type conversion struct{ expr, fits *ir.Expr }

func newTerms() terms {
	return terms{
		enumerations: map[string]*ir.Type{}, positions: map[*ir.Type]map[string]int{},
		conversions: map[conversionKey]conversion{}, inclusions: map[[2]*term]*ir.Expr{},
	}
}

// enumeration returns one type for all equal lists.
func (ts *terms) enumeration(symbols []string) *ir.Type {
	key := strings.Join(symbols, "\n")
	if ts.enumerations[key] == nil {
		t := ir.Enum(symbols...)
		ts.enumerations[key], ts.positions[t] = t, map[string]int{}
		for i, symbol := range symbols {
			ts.positions[t][symbol] = i
		}
	}
	return ts.enumerations[key]
}

func (r *Reader) symbol(name string) *term {
	return &term{expr: r.b.Const(r.enumeration([]string{name}), ir.Int{})}
}

func (r *Reader) branch(cond *ir.Expr, x, y *term) *term {
	switch {
	case cond.IsTrue() || x == y:
		return x
	case cond.IsFalse():
		return y
	case x.isLeaf() && y.isLeaf() && x.expr.Sort() == y.expr.Sort():
		return &term{expr: r.b.Ite(cond, x.expr, y.expr)}
	}
	return &term{cond: cond, parts: []*term{x, y}, options: max(x.options, y.options)}
}

func union(members []*term) *term {
	t := &term{parts: members, options: len(members)}
	for _, member := range members {
		t.options = max(t.options, member.options)
	}
	return t
}

// members writes a span out.
func (r *Reader) members(t *term) []*term {
	if t.span == nil {
		return t.parts
	}
	r.spend(num.Min(t.span.Size(), num.Of(maxNodes+1)).Index(), r.at)
	var members []*term
	for n := range t.span.All() {
		members = append(members, &term{expr: r.b.Const(nil, n)})
	}
	return members
}

// convert brings a term into a type, which is nil for all integers. A set gives its first member, and fits if all do.
func (r *Reader) convert(t *term, to *ir.Type) conversion {
	if t.isLeaf() {
		return r.convertLeaf(t.expr, to)
	}
	c, isKnown := r.conversions[conversionKey{t, to}]
	if isKnown {
		return c
	}
	r.spend(1, r.at)
	switch b := r.b; {
	case t.cond != nil:
		x, y := r.convert(t.parts[0], to), r.convert(t.parts[1], to)
		c = conversion{b.Ite(t.cond, x.expr, y.expr), b.Ite(t.cond, x.fits, y.fits)}
	case t.span != nil && to.Kind() == ir.KindRange:
		c = conversion{b.Fit(to, b.Const(nil, t.span.Lo)), b.Bool(t.span.Within(to.Values()))}
	default:
		c.fits = b.Bool(true)
		for _, member := range slices.Backward(r.members(t)) {
			part := r.convert(member, to)
			c = conversion{part.expr, b.And(part.fits, c.fits)}
		}
	}
	r.conversions[conversionKey{t, to}] = c
	return c
}

func isEnumeration(t *ir.Type) bool { return t != nil && t.Kind() == ir.KindEnum }

func (r *Reader) convertLeaf(e *ir.Expr, to *ir.Type) conversion {
	b := r.b
	switch from := e.Sort(); {
	case from == to:
		return conversion{e, b.Bool(true)}
	case from == nil && !isEnumeration(to):
		return conversion{b.Fit(to, e), b.Within(e, to.Values())}
	}
	fallback := b.Int(0)
	if to != nil {
		fallback = b.Const(to, to.Zero())
	}
	var values, fitting, missing []ir.Case
	for _, key := range r.candidates(e, to) {
		spelling := key.String()
		if e.Sort() != nil {
			spelling = e.Sort().Format(key)
		}
		if moved := r.spelt(spelling, to); moved != nil {
			values, fitting = append(values, ir.Case{Key: key, Value: moved}), append(fitting, ir.Case{Key: key, Value: b.Bool(true)})
		} else {
			missing = append(missing, ir.Case{Key: key, Value: b.Bool(false)})
		}
	}
	if e.Sort() != nil && len(missing) < len(fitting) {
		return conversion{b.Switch(e, values, fallback), b.Switch(e, missing, b.Bool(true))}
	}
	return conversion{b.Switch(e, values, fallback), b.Switch(e, fitting, b.Bool(false))}
}

// candidates lists, in increasing order, the values of e that could be in a type, where one of the two is an enumeration.
func (r *Reader) candidates(e *ir.Expr, to *ir.Type) (keys []ir.Int) {
	if e.Sort() != nil || e.Op() == ir.OpConst {
		keys = slices.Collect(e.Bounds().All())
	} else {
		for _, symbol := range to.Symbols() {
			if n, isNumber := integerSpelt(symbol); isNumber {
				keys = append(keys, n)
			}
		}
		slices.SortFunc(keys, ir.Int.Cmp)
	}
	r.spend(len(keys), r.at)
	return keys
}

// spelt returns the value of a type that has some spelling, or nil.
func (r *Reader) spelt(spelling string, t *ir.Type) *ir.Expr {
	if i, found := r.positions[t][spelling]; found {
		return r.b.Const(t, num.Of(int64(i)))
	}
	if n, isNumber := integerSpelt(spelling); isNumber && !isEnumeration(t) && (t == nil || t.Values().Has(n)) {
		return r.b.Const(nil, n)
	}
	return nil
}

// included returns the condition that every value of x is one of y. If neither is a set, that is equality.
func (r *Reader) included(x, y *term) *ir.Expr {
	b := r.b
	if x.isLeaf() && y.isLeaf() {
		from, to := x.expr, y.expr
		if to.Op() == ir.OpConst || to.Sort() != nil && from.Sort() == nil && from.Op() != ir.OpConst {
			from, to = to, from
		}
		if from.Sort() == to.Sort() {
			return b.Eq(x.expr, y.expr)
		}
		moved := r.convertLeaf(from, to.Sort())
		return b.And(moved.fits, b.Eq(to, moved.expr))
	}
	result := r.inclusions[[2]*term{x, y}]
	if result != nil {
		return result
	}
	r.spend(1, r.at)
	switch {
	case x.cond != nil:
		result = b.Ite(x.cond, r.included(x.parts[0], y), r.included(x.parts[1], y))
	case y.cond != nil:
		result = b.Ite(y.cond, r.included(x, y.parts[0]), r.included(x, y.parts[1]))
	case x.span != nil && y.span != nil:
		result = b.Bool(x.span.Within(*y.span))
	case !x.isLeaf():
		result = b.Bool(true)
		for _, member := range r.members(x) {
			result = b.And(result, r.included(member, y))
		}
	case y.span != nil:
		result = r.convertLeaf(x.expr, ir.Range(*y.span)).fits
	default:
		result = b.Bool(false)
		for _, member := range y.parts {
			result = b.Or(result, r.included(x, member))
		}
	}
	r.inclusions[[2]*term{x, y}] = result
	return result
}

// pick returns a value of a term, for a variable. Where the term is a set, new choices can give each member and nothing else,
// so no constraint is needed.
func (r *Reader) pick(whole *term, v *ir.Var) *ir.Expr {
	choice := func(t *ir.Type) func() *ir.Expr {
		return sync.OnceValue(func() *ir.Expr {
			return r.draft.AddChoice(v.Component, "$pick"+strconv.Itoa(len(r.draft.Choices)), t).Expr()
		})
	}
	ordinal, anyValue := choice(ir.Range(num.Span(0, whole.options-1))), choice(v.Type)
	picked := map[*term]*ir.Expr{}
	var pick func(*term) *ir.Expr
	pick = func(t *term) *ir.Expr {
		switch {
		case picked[t] != nil:
		case t.options == 0:
			picked[t] = r.convert(t, v.Type).expr
		case t.cond != nil:
			picked[t] = r.b.Ite(t.cond, pick(t.parts[0]), pick(t.parts[1]))
		case t.span != nil || slices.ContainsFunc(t.parts, func(member *term) bool { return member.options > 0 }):
			picked[t] = r.b.Ite(r.included(&term{expr: anyValue()}, t), anyValue(), r.convert(t, v.Type).expr)
		default:
			var rows []ir.Case
			for i, member := range t.parts {
				rows = append(rows, ir.Case{Key: num.Of(int64(i)), Value: pick(member)})
			}
			picked[t] = r.b.Switch(ordinal(), rows, rows[len(rows)-1].Value)
		}
		return picked[t]
	}
	return pick(whole)
}
