package nuxmv

// This file steers NuSMV's variable order. It puts inputs first and the rest as declared, except that it
// interleaves words that meet in the model, at the place of the first. It is fastest with control on top.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/ir"
)

// steering returns the counters, and then the variables that index tables. NuSMV cannot be made to move a Boolean.
func (w *writer) steering() (vars []*ir.Var) {
	listed := map[*ir.Var]bool{}
	add := func(v *ir.Var) {
		if !listed[v] && v.Type.Kind() != ir.KindBool && !v.Type.Values().IsPoint() {
			vars, listed[v] = append(vars, v), true
		}
	}
	for _, v := range w.model.Vars {
		if v.Control {
			add(v)
		}
	}
	for _, v := range ir.Support(w.indices...) {
		add(v)
	}
	return vars
}

// liftControl declares an idle input for each steering variable, which draws that above all data.
func (w *writer) liftControl() {
	vars := w.steering()
	hasWideInput := slices.ContainsFunc(w.model.Choices, func(v *ir.Var) bool { return formOf(v.Type) != plain })
	if len(vars) == 0 || len(w.modules) < 2 && !hasWideInput && len(w.indices) == 0 {
		return
	}
	w.put("IVAR  -- These mean nothing. They make NuSMV put counters and indices first in its variable order.\n")
	ties := make([]string, len(vars))
	for i, v := range vars {
		id := w.local(w.root, "_"+strconv.Itoa(i+1))
		ties[i] = id + " = " + w.nameOf(v, w.root)
		switch w.put("  ", id, " : "); {
		case v.Type.Kind() == ir.KindEnum:
			w.enumeration(w.symbols[v.Type][:2])
		case w.formOf(v) == plain:
			w.put("0..1")
		default:
			w.put(form{width: 1}.String())
			ties[i] += "[0:0]"
		}
		w.put(";\n")
	}
	w.put("TRANS")
	for line := range slices.Chunk(ties, 4) {
		w.put("\n  ", strings.Join(line, " | "), " |")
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
