package nuxmv

// This file decides which expressions get a DEFINE. Those that are shared do, unless they are short, so that
// the text is linear in the model; and so do those that are very deep, for the sake of readers and parsers.

import (
	"strconv"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

const (
	longestShared = 12 // operators and operands
	deepest       = 60
)

type extent struct{ size, depth int32 }

type definition struct {
	home *module
	id   string
}

type written struct {
	expr *ir.Expr
	form form
}

// findNamed marks the expressions that get a define.
func (w *writer) findNamed() {
	roots, count := w.model.Roots(), w.model.Builder().Count()
	uses, byID := make([]int32, count), make([]*ir.Expr, count)
	for _, e := range roots {
		uses[e.ID()], byID[e.ID()] = uses[e.ID()]+1, e
	}
	for id := count - 1; id >= 0; id-- {
		for i := 0; byID[id] != nil && i < len(byID[id].Args()); i++ {
			arg := byID[id].Args()[i]
			uses[arg.ID()], byID[arg.ID()] = uses[arg.ID()]+timesWritten(byID[id], i), arg
		}
	}
	w.named = make([]bool, count)
	for _, d := range w.model.Defines {
		w.named[d.Expr.ID()] = len(d.Expr.Args()) > 0
	}
	extents := make([]extent, count)
	for id, e := range byID {
		if e == nil {
			continue
		}
		if e.Op() == ir.OpSwitch && e.Args()[0].Sort() == nil {
			w.indices = append(w.indices, e.Args()[0])
		}
		own := extent{1, 1}
		for i, arg := range e.Args() {
			inner := extents[arg.ID()]
			if isChained := i == len(e.Args())-1 && (e.Op() == ir.OpIte || e.Op() == ir.OpSwitch); !isChained {
				inner.depth++
			}
			own = extent{min(own.size+inner.size*timesWritten(e, i), 1000), max(own.depth, inner.depth)}
		}
		if w.named[id] = w.named[id] || uses[id] > 1 && own.size > longestShared || own.depth > deepest; w.named[id] {
			own = extent{1, 1}
		}
		extents[id] = own
	}
}

// timesWritten returns 2 for an operand that the text repeats, in a guard or in each arm.
func timesWritten(e *ir.Expr, operand int) int32 {
	switch op := e.Op(); {
	case op == ir.OpSwitch && operand == 0, op == ir.OpFit && e.Target().Kind() == ir.KindRange,
		op >= ir.OpDiv && op <= ir.OpRem && e.Args()[1].Op() != ir.OpConst, (op == ir.OpShl || op == ir.OpShr) && operand == 1:
		return 2
	}
	return 1
}

func (w *writer) isNamed(e *ir.Expr) bool { return e.ID() < len(w.named) && w.named[e.ID()] }

// define returns the name of e in a form. The define goes to the first module that needs it.
func (w *writer) define(e *ir.Expr, f form) string {
	key := written{e, f}
	d, known := w.definitions[key]
	if !known {
		w.temporaries++
		d = definition{w.module, w.local(w.module, "t"+strconv.Itoa(w.temporaries))}
		w.definitions[key] = d
		w.addDefine(d, func() { w.inline(e, f, loosest) })
	}
	return w.path(w.module, d.home, d.id)
}

func (w *writer) addDefine(d definition, write func()) {
	outer, module := w.out, w.module
	w.out, w.module = nil, d.home
	w.put("  ", d.id, " := ")
	write()
	w.put(";\n")
	d.home.defines = append(d.home.defines, w.out...)
	w.out, w.module = outer, module
}

// asWord returns the name of a define that gives a range variable as a word. SMV has no such cast.
func (w *writer) asWord(v *ir.Var) string {
	values := v.Type.Values()
	key := written{v.Expr(), wordFor(values)}
	d, known := w.definitions[key]
	if !known {
		home := w.moduleOf[v.Component]
		d = definition{home, w.local(home, w.vars[v]+"_word")}
		w.definitions[key] = d
		w.addDefine(d, func() {
			w.put("case ")
			for value := values.Lo; value.Less(values.Hi); value = value.Add(num.Of(1)) {
				w.put(w.vars[v], " = ", value.String(), " : ", key.form.constant(value), "; ")
			}
			w.put("TRUE : ", key.form.constant(values.Hi), "; esac")
		})
	}
	return w.path(w.module, d.home, d.id)
}
