package nuxmv

// This file steers NuSMV's variable order. It puts inputs first and the rest as declared, except that it
// interleaves words that meet in the model, at the place of the first. It is fastest with control on top.

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/ir"
)

// liftCounters declares an idle input for each counter, which draws the counter above all data.
func (w *writer) liftCounters() {
	hasWideInput := slices.ContainsFunc(w.model.Choices, func(v *ir.Var) bool { return formOf(v.Type) != plain })
	var counters []*ir.Var
	for _, v := range w.model.Vars {
		if v.Control && v.Type.Kind() == ir.KindEnum && len(w.symbols[v.Type]) > 1 {
			counters = append(counters, v)
		}
	}
	if len(counters) == 0 || len(w.modules) < 2 && !hasWideInput {
		return
	}
	w.put("IVAR  -- These mean nothing. They make NuSMV put the counters first in its variable order.\n")
	ids := make([]string, len(counters))
	for i, v := range counters {
		ids[i] = w.local(w.root, "_"+strconv.Itoa(i+1))
		w.put("  ", ids[i], " : ")
		w.enumeration(w.symbols[v.Type][:2])
		w.put(";\n")
	}
	w.put("TRANS")
	for i, v := range counters {
		if i%4 == 0 {
			w.put("\n ")
		}
		w.put(" ", ids[i], " = ", w.nameOf(v, w.root), " |")
	}
	w.put(" TRUE;\n")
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
