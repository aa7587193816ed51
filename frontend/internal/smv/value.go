package smv

// This file has the types and values of expressions.

import (
	"fmt"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type kind uint8

const (
	booleanKind kind = iota
	integerKind
	symbolKind
	wordKind
	arrayKind
)

func (k kind) isEnumerable() bool { return k == integerKind || k == symbolKind }

type typ struct {
	kind    kind
	isSet   bool
	isMixed bool // of symbols: there may be integers among them
	signed  bool
	width   int
}

var (
	booleanType = typ{kind: booleanKind}
	integerType = typ{kind: integerKind}
	symbolType  = typ{kind: symbolKind}
	mixedType   = typ{kind: symbolKind, isMixed: true}
	arrayType   = typ{kind: arrayKind}
)

func wordType(width int, signed bool) typ { return typ{kind: wordKind, width: width, signed: signed} }

func (t typ) String() string {
	switch {
	case t.isSet:
		return "a set of " + [...]string{"booleans", "integers", "symbols"}[t.kind]
	case t.kind != wordKind:
		return [...]string{"a boolean", "an integer", "a symbol", arrayKind: "an array"}[t.kind]
	case t.signed:
		return fmt.Sprintf("a signed word[%d]", t.width)
	}
	return fmt.Sprintf("an unsigned word[%d]", t.width)
}

// A value is total. Its fault says when computing it is an error.
type value struct {
	typ
	*term
	*array
	fault *fault
}

type array struct {
	first ir.Int // the index of cells[0]
	cells []value
}

func (a *array) indices() ir.Interval {
	return ir.Interval{Lo: a.first, Hi: a.first.Add(num.Of(int64(len(a.cells) - 1)))}
}

func scalar(t typ, e *ir.Expr) value { return value{typ: t, term: &term{expr: e}} }

// failing adds faults to v.
func (r *Reader) failing(v value, faults ...*fault) value {
	for _, f := range faults {
		v.fault = r.either(v.fault, f)
	}
	return v
}

// number returns an integer or a word as an integer of the IR.
func (r *Reader) number(v value) *ir.Expr { return r.convert(v.term, nil).expr }

func (r *Reader) require(v value, want typ, written *expr) value {
	if v.typ != want {
		panic(mismatch(written.pos, v, want, "expected %s, found %s", want, v.typ))
	}
	return v
}

// mismatch makes a type error, and recognises the dialect that had no booleans.
func mismatch(pos diag.Pos, found value, want typ, format string, args ...any) *diag.Error {
	err := diag.Errorf(pos, format, args...)
	if want.kind == booleanKind && found.kind == integerKind {
		if found.expr == nil || found.expr.Bounds().Within(num.Span(0, 1)) {
			err.Message += ": 0 and 1 as booleans are the dialect before NuSMV 2.5, which is not supported"
		}
		return err.WithHint("write FALSE and TRUE, or convert with bool(n) and toint(b)")
	}
	return err
}

// join returns the type that holds the values of both. Only integers and symbols mix.
func join(x, y value, pos diag.Pos) typ {
	t, u := x.typ, y.typ
	t.isSet, u.isSet = t.isSet || u.isSet, t.isSet || u.isSet
	switch {
	case t == u:
		return t
	case t.kind.isEnumerable() && u.kind.isEnumerable():
		return typ{kind: symbolKind, isMixed: true, isSet: t.isSet}
	}
	panic(clash(x, y, pos))
}

func clash(x, y value, pos diag.Pos) *diag.Error {
	found, other := x, y
	if x.kind == booleanKind {
		found, other = y, x
	}
	return mismatch(pos, found, other.typ, "%s and %s do not mix", x.typ, y.typ)
}

// choose returns cond ? x : y.
func (r *Reader) choose(cond *ir.Expr, x, y value, pos diag.Pos) value {
	r.spend(1, pos)
	v := value{typ: join(x, y, pos), fault: r.either(r.only(cond, x.fault), r.only(r.b.Not(cond), y.fault))}
	if v.kind != arrayKind {
		v.term = r.branch(cond, x.term, y.term)
		return v
	}
	requireSameIndices(x.indices(), y.indices(), pos)
	v.array = &array{first: x.first}
	for i := range x.cells {
		v.cells = append(v.cells, r.choose(cond, x.cells[i], y.cells[i], pos))
	}
	return v
}

func requireSameIndices(x, y ir.Interval, pos diag.Pos) {
	if !x.Within(y) || !y.Within(x) {
		diag.Fail(pos, "arrays with the indices %s and %s do not mix", x, y)
	}
}

// element returns base[index].
func (r *Reader) element(base value, index *ir.Expr, indexFault *fault, place *expr) value {
	r.require(base, arrayType, place)
	indices := base.indices()
	outside := r.hazard(r.b.Not(r.b.Within(index, indices)), place.args[1].pos, "the index can be outside "+indices.String())
	possible := indices.Meet(index.Bounds())
	if possible.IsEmpty() {
		possible = num.Point(base.first)
	}
	cells := base.cells[possible.Lo.Sub(base.first).Index() : possible.Hi.Sub(base.first).Index()+1]
	return r.failing(r.lookUp(index, possible.Lo, cells, place.pos), base.fault, indexFault, outside)
}

// lookUp selects among cells by an index that starts at first. Cells of one sort make a table.
func (r *Reader) lookUp(index *ir.Expr, first ir.Int, cells []value, pos diag.Pos) value {
	r.spend(len(cells), pos)
	last := cells[len(cells)-1]
	key := func(i int) ir.Int { return first.Add(num.Of(int64(i))) }
	var rows []ir.Case
	for i, cell := range cells {
		if cell.typ == last.typ && cell.fault == nil && cell.isLeaf() && last.isLeaf() && cell.expr.Sort() == last.expr.Sort() {
			rows = append(rows, ir.Case{Key: key(i), Value: cell.expr})
		}
	}
	if len(rows) == len(cells) {
		return scalar(last.typ, r.b.Switch(index, rows, last.expr))
	}
	for i := len(cells) - 2; i >= 0; i-- {
		last = r.choose(r.b.Eq(index, r.b.Const(nil, key(i))), cells[i], last, pos)
	}
	return last
}
