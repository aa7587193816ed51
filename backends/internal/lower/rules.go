package lower

import (
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// next returns the arms of a variable's next value, before their leaves are lowered.
func (l *lowerer) next(v *ir.Var) []arm {
	e := v.Next
	if e.Op() == ir.OpFit && l.isTight[e.Target()] {
		e = e.Args()[0]
	}
	if v.Type != ir.Bool() {
		return l.leaves(e, l.fork, l.branches)
	}
	// The builder has turned each Ite with a constant into And or Or. Those that may keep the value are turned back.
	keeps := map[*ir.Expr]bool{v.Expr(): true}
	ir.Walk(func(e *ir.Expr) {
		if op := e.Op(); op == ir.OpAnd || op == ir.OpOr || op == ir.OpIte || op == ir.OpSwitch {
			keeps[e] = slices.ContainsFunc(e.Args(), func(arg *ir.Expr) bool { return keeps[arg] })
		}
	}, e)
	return l.leaves(e, func(e *ir.Expr) []arm {
		if op := e.Op(); !keeps[e] || op != ir.OpAnd && op != ir.OpOr {
			return l.fork(e)
		}
		test, rest := e.Args()[0], e.Args()[1]
		if !keeps[rest] {
			test, rest = rest, test
		}
		if e.Op() == ir.OpOr {
			test = l.b.Not(test)
		}
		return []arm{{guard: l.b.Not(test), leaf: l.b.Bool(e.Op() == ir.OpOr)}, {guard: test, leaf: rest}}
	}, map[*ir.Expr][]arm{})
}

// stores returns the cases of the next value of an integer or a symbol, or nil if it gives up.
// They leave out values outside the type, which no reachable state leads to.
func (l *lowerer) stores(v *ir.Var) []arm {
	arms := l.each(l.next(v), func(a arm) []arm { return l.cases(a.leaf) })
	if v.Expr().Sort() != nil {
		return arms
	}
	arms = l.each(arms, func(a arm) []arm {
		sum, _ := linearOf(a.leaf)
		vars, isStep := sum.vars(), len(sum.factors) == 1 && sum.factors[v].Eq(num.Of(1))
		if !slices.Contains(vars, v) {
			vars = append(vars, v)
		}
		if len(sum.factors) > 0 && !isStep && (!l.hasSums || choose.Exceeds(vars, maxOperand)) {
			return l.tabulate(a, maxTable)
		}
		return []arm{{l.b.Bool(true), a.leaf, a.values}}
	})
	return l.each(arms, func(a arm) []arm {
		inside := l.clip(a, v.Type.Values())
		return []arm{inside, {l.b.Not(inside.guard), v.Expr(), v.Type.Values()}}
	})
}

// addRules lists the rules that keep the value too, which settleChoices drops.
func (l *lowerer) addRules(v *ir.Var) {
	add := func(target *ir.Var, guard, value *ir.Expr) {
		if guard = l.condition(guard); !guard.IsFalse() {
			l.out.Rules[target] = append(l.out.Rules[target], Rule{guard, value})
		}
	}
	switch bits := l.words[v]; {
	case v.Type.Values().IsPoint():
	case bits != nil:
		for _, a := range l.next(v) {
			for place, bit := range bits {
				add(bit.Var(), a.guard, l.circuits.bit(a.leaf, place, len(bits)))
			}
		}
	case v.Type == ir.Bool():
		for _, a := range l.next(v) {
			add(v, a.guard, l.condition(a.leaf))
		}
	default:
		arms := l.stores(v)
		if arms == nil {
			panic("lower: no cases for " + v.FullName())
		}
		for _, a := range arms {
			add(v, a.guard, a.leaf)
		}
	}
}

// moves lists the values that share a guard together. A disjunct that does not read the choice allows them all.
func (l *lowerer) moves(v *ir.Var) (moves []Move) {
	own, free := l.b.Bool(false), l.b.Bool(true)
	if v.Owner != nil && slices.Contains(choicesIn(v.Owner.Legal), v) {
		for own, free = v.Owner.Legal, l.b.Bool(false); own.Op() == ir.OpOr && len(choicesIn(own.Args()[1])) == 0; own = own.Args()[0] {
			free = l.b.Or(own.Args()[1], free)
		}
	}
	index := map[*ir.Expr]int{}
	allow := func(guard *ir.Expr, value ir.Int) {
		if guard = l.condition(guard); guard.IsFalse() {
			return
		}
		if _, known := index[guard]; !known {
			index[guard], moves = len(moves), append(moves, Move{Guard: guard})
		}
		if m := &moves[index[guard]]; len(m.Values) == 0 || m.Values[len(m.Values)-1].Less(value) {
			m.Values = append(m.Values, value)
		}
	}
	for value := range choose.Valuations([]*ir.Var{v}) {
		allow(free, value[0])
		allow(l.subst.With([]*ir.Var{v}, value).Apply(own), value[0])
	}
	return moves
}

// settleChoices turns each choice of nature's that only one variable reads into rules that overlap,
// which spares the target a variable. It drops the choices that nothing reads, and the rules that say nothing.
func (l *lowerer) settleChoices() {
	out, reads, readers := l.out, map[*ir.Var][]*ir.Var{}, map[*ir.Var]int{}
	for _, v := range out.Vars {
		reads[v] = choicesIn(out.Parts(v)...)
		for _, choice := range reads[v] {
			readers[choice]++
		}
	}
	for _, v := range out.Vars {
		var private []*ir.Var
		for _, choice := range reads[v] {
			if choice.Owner == nil && readers[choice] == 1 && !choose.Exceeds(append(private, choice), maxRange) {
				private, readers[choice] = append(private, choice), 0
			}
		}
		out.Rules[v] = l.forAnyValues(v, private)
	}
	out.Choices = slices.DeleteFunc(slices.Clone(l.model.Choices), func(v *ir.Var) bool { return readers[v] == 0 })
}

func (l *lowerer) forAnyValues(v *ir.Var, private []*ir.Var) (rules []Rule) {
	list := l.newList()
	for _, r := range l.out.Rules[v] {
		var read []*ir.Var
		if len(private) > 0 {
			read = slices.DeleteFunc(choicesIn(r.Guard, r.Value), func(choice *ir.Var) bool { return !slices.Contains(private, choice) })
		}
		if len(read) == 0 && r.Value != v.Expr() {
			list.add(r.Guard, l.always(r.Value))
		} else if len(read) > 0 {
			for values := range choose.Valuations(read) {
				s := l.subst.With(read, values)
				list.add(s.Apply(r.Guard), l.always(s.Apply(r.Value)))
			}
		}
	}
	for _, a := range list.arms {
		rules = append(rules, Rule{a.guard, a.leaf})
	}
	return rules
}
