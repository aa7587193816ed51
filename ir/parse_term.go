package ir

import (
	"maps"
	"slices"
)

// MaxBits bounds the intermediate results of exact arithmetic in any input.
const MaxBits = 1024

func (r *reader) sorted(t *termRule, sort *Type) *Expr {
	e, expected := r.expr(t), "an integer"
	if sort != nil {
		expected = "a value of type " + sort.String()
	}
	r.require(e.sort == sort, t.Pos, "expected %s", expected)
	return e
}

func (r *reader) condition(t *termRule) *Expr { return r.sorted(t, boolType) }

func (r *reader) constant(t *termRule, sort *Type) Int {
	e := r.sorted(t, sort)
	r.require(e.op == OpConst, t.Pos, "expected a constant")
	return e.Value()
}

func (r *reader) expr(t *termRule) *Expr {
	b := r.model.builder
	switch {
	case t.Number != "":
		return b.Const(nil, r.number(t.Number, t.Pos))
	case t.Let != "":
		r.require(r.exprs[t.Let] != nil, t.Pos, "%s is not an earlier expression", t.Let)
		return r.exprs[t.Let]
	case t.Enum != "":
		enum := r.types[t.Enum]
		r.require(enum != nil && t.Second != nil && slices.Contains(enum.symbols, t.Second.String()), t.Pos, "expected a symbol of a declared enumeration")
		return b.Const(enum, IntOf(int64(slices.Index(enum.symbols, t.Second.String()))))
	case t.Args != nil:
		e := r.application(t)
		width, _ := e.bounds.Bits()
		r.require(width <= MaxBits, t.Pos, "this calculation needs more than %d bits", MaxBits)
		return e
	case t.Second == nil && (t.First.Text == "true" || t.First.Text == "false"):
		return b.Bool(t.First.Text == "true")
	}
	name := qualified(t.First, t.Second)
	r.require(r.vars[name] != nil, t.Pos, "unknown variable %s", name[1])
	return r.vars[name].expr
}

func (r *reader) arity(t *termRule, n int) {
	r.require(len(t.Args) == n, t.Pos, "%s takes %d operands, not %d", t.First, n, len(t.Args))
}

func (r *reader) application(t *termRule) *Expr {
	b, args := r.model.builder, t.Args
	if word := r.types[t.First.Text]; word != nil && word.kind == KindWord {
		r.arity(t, 1)
		return b.Fit(word, r.sorted(args[0], nil))
	}
	op := slices.Index(opNames[:], t.First.Text)
	r.require(op > int(OpVar), t.Pos, "unknown operator %s", t.First)
	switch op := Op(op); op {
	case OpNot:
		r.arity(t, 1)
		return b.Not(r.condition(args[0]))
	case OpFit:
		r.arity(t, 3)
		return b.Fit(r.rangeOf(r.constant(args[1], nil), r.constant(args[2], nil), t.Pos), r.sorted(args[0], nil))
	case OpIte:
		r.arity(t, 3)
		then := r.expr(args[1])
		return b.Ite(r.condition(args[0]), then, r.sorted(args[2], then.sort))
	case OpSwitch:
		return r.table(t)
	case OpAnd, OpOr:
		r.arity(t, 2)
		return b.Binary(op, r.condition(args[0]), r.condition(args[1]))
	case OpEq:
		r.arity(t, 2)
		left := r.expr(args[0])
		return b.Eq(left, r.sorted(args[1], left.sort))
	default:
		r.arity(t, 2)
		return b.Binary(op, r.sorted(args[0], nil), r.sorted(args[1], nil))
	}
}

func (r *reader) table(t *termRule) *Expr {
	args := t.Args
	r.require(len(args)%2 == 0, t.Pos, "switch takes a selector, pairs of a key and a value, and a last value")
	selector, otherwise := r.expr(args[0]), r.expr(args[len(args)-1])
	r.require(selector.sort != boolType, args[0].Pos, "a selector cannot be a condition")
	rows := map[string]Case{}
	for i := 1; i+1 < len(args); i += 2 {
		key := r.constant(args[i], selector.sort)
		r.require(rows[key.String()].Value == nil, args[i].Pos, "this key is given twice")
		rows[key.String()] = Case{key, r.sorted(args[i+1], otherwise.sort)}
	}
	return r.model.builder.Switch(selector, slices.SortedFunc(maps.Values(rows), func(a, b Case) int { return a.Key.Cmp(b.Key) }), otherwise)
}

func (r *reader) formula(t *termRule) *Formula {
	if f := r.formulas[t.Let]; f != nil {
		// Back ends print a formula as a tree, so sharing could make the output exponential.
		delete(r.formulas, t.Let)
		return f
	}
	op := slices.Index(connectiveNames[:], t.First.String())
	r.require(op >= 0 && t.Args != nil, t.Pos, "expected a formula, such as atom(x), or the number of one that is not yet used")
	switch op := Connective(op); op {
	case Atom:
		r.arity(t, 1)
		return NewAtom(r.condition(t.Args[0]))
	case Coalition:
		var agents []*Agent
		for _, member := range t.Args[:len(t.Args)-1] {
			r.require(member.First != nil && member.Second == nil && member.Args == nil, member.Pos, "expected the name of an agent")
			agents = append(agents, r.agent(member.First, member.Pos))
		}
		return NewCoalition(agents, r.formula(t.Args[len(t.Args)-1]))
	case Knowledge:
		var views [][]*Expr
		for _, view := range t.Args[:len(t.Args)-1] {
			r.require(view.First != nil && view.First.Text == "view" && view.Args != nil, view.Pos, "expected view(...)")
			var seen []*Expr
			for _, arg := range view.Args {
				seen = append(seen, r.expr(arg))
			}
			views = append(views, seen)
		}
		return NewKnowledge(views, r.formula(t.Args[len(t.Args)-1]))
	case Nash:
		r.arity(t, 1+len(r.model.Agents))
		var args []*Formula
		for _, arg := range t.Args {
			args = append(args, r.formula(arg))
		}
		return NewNash(slices.Clone(r.model.Agents), args[1:], args[0])
	case Diamond:
		r.arity(t, 2)
		atomic, index := r.model.Atomic, r.constant(t.Args[0], nil)
		r.require(atomic != nil && index.Sign() >= 0 && index.Less(IntOf(int64(len(atomic.Probes)))), t.Pos, "there is no probe %s", index)
		return NewDiamond(atomic.Probes[index.Index()], r.formula(t.Args[1]))
	default:
		r.arity(t, op.arity())
		var args []*Formula
		for _, arg := range t.Args {
			args = append(args, r.formula(arg))
		}
		return NewFormula(op, args...)
	}
}
