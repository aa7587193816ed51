package nuxmv

// This file steers NuSMV's variable order. It puts inputs first and the rest as declared, except that it
// interleaves words that meet in the model, at the place of the first. It is fastest with control on top.

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// controlFirst orders the modules with no word before the others.
func controlFirst(a, b *module) int {
	rank := func(m *module) int {
		return num.OfBool(slices.ContainsFunc(m.vars, func(v *ir.Var) bool { return formOf(v.Type) != plain })).Index()
	}
	return cmp.Compare(rank(a), rank(b))
}

// dropCopiedChoices finds each word that is chosen only to be stored in one variable. As an input it would
// lift all the data that it meets above the program counters, so it is written as that variable's next value.
func (w *writer) dropCopiedChoices() {
	w.copiedTo, w.isFreeAtTimes = map[*ir.Var]*ir.Var{}, map[*ir.Var]bool{}
	// storedIn gives the one variable for which an expression is only ever a candidate for the next value, or nil.
	storedIn := map[*ir.Expr]*ir.Var{}
	use := func(e *ir.Expr, v *ir.Var) {
		if earlier, used := storedIn[e]; used && earlier != v {
			v = nil
		}
		storedIn[e] = v
	}
	for _, v := range w.model.Vars {
		use(v.Next, v)
	}
	for e := range w.model.Constraints() {
		use(e, nil)
	}
	for _, e := range slices.Backward(w.used) {
		for i := 0; e != nil && w.readsChoice[e.ID()] && i < len(e.Args()); i++ {
			if i > 0 && (e.Op() == ir.OpIte || e.Op() == ir.OpSwitch) {
				use(e.Args()[i], storedIn[e])
			} else {
				use(e.Args()[i], nil)
			}
		}
	}
	for _, choice := range w.model.Choices {
		if v := storedIn[choice.Expr()]; v != nil && v.Type == choice.Type && v.Type.Kind() == ir.KindWord && w.formOf(v) == w.formOf(choice) {
			w.copiedTo[choice], w.isFreeAtTimes[v] = v, true
		}
	}
	for _, home := range w.moduleOf {
		home.choices = slices.DeleteFunc(home.choices, func(choice *ir.Var) bool { return w.copiedTo[choice] != nil })
	}
}

// nameOf returns how a module writes a variable or a choice.
func (w *writer) nameOf(v *ir.Var, from *module) string {
	if target := w.copiedTo[v]; target != nil {
		return "next(" + w.nameOf(target, from) + ")"
	}
	return w.path(from, w.moduleOf[v.Component], w.vars[v])
}

// orderHints shows NuSMV the comparisons between wide words that only the properties make.
func (w *writer) orderHints() {
	var conditions []*ir.Expr
	for _, p := range w.model.Properties {
		conditions = append(conditions, p.Formula.Conditions()...)
	}
	remark := "-- These constrain nothing. They make NuSMV interleave the bits of words that properties compare.\n"
	ir.Walk(func(e *ir.Expr) {
		if e.Op() != ir.OpEq && e.Op() != ir.OpLess || e.Args()[0].Sort() != nil {
			return
		}
		words, bits := 0, 0
		for _, v := range ir.Support(e) {
			words, bits = words+min(w.formOf(v).width, 1), bits+w.formOf(v).width
		}
		if words > 1 && bits > 16 {
			w.put(remark, "INIT ")
			w.condition(e, comparison)
			w.put(" | TRUE;\n")
			remark = ""
		}
	}, conditions...)
}
