package nuxmv

// This file chooses the SMV type in which each of the IR's mathematical integers is written.
// NuSMV works on an integer value by value and on a word bit by bit, so only small ranges stay integers.

import (
	"strconv"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/ranges"
	"github.com/modelc/modelc/ir"
)

// A form is a word type, in which a value is right modulo 2^width. The zero form is a Boolean, a symbol or an integer.
type form struct {
	width  int
	signed bool
}

var plain form

func (f form) String() string {
	if f.signed {
		return "signed word[" + strconv.Itoa(f.width) + "]"
	}
	return "unsigned word[" + strconv.Itoa(f.width) + "]"
}

func (f form) constant(value ir.Int) string {
	value = value.Wrap(f.width, f.signed)
	prefix := "0ud"
	if value.Sign() < 0 {
		prefix = "-0sd"
	} else if f.signed {
		prefix = "0sd"
	}
	// NuSMV refuses a signed decimal constant only above 2^(width-1), so the minimum can be written too.
	return prefix + strconv.Itoa(f.width) + "_" + value.Abs().String()
}

func wordFor(values ir.Interval) form {
	width, signed := values.Bits()
	return form{width, signed}
}

const mostValues = 64

// safeIntegers lies well inside the 32 bits at which NuSMV's integers wrap.
var safeIntegers = num.Word(30, true)

func isSmall(values ir.Interval, most int64) bool {
	return values.Within(safeIntegers) && !num.Of(most).Less(values.Size())
}

// chooseStorage declares each wide word with only as many bytes as its reachable values need. Products
// and quotients of 32-bit words are beyond NuSMV, and most C variables never need them. Unlike a pass,
// this folds nothing: every condition is still written, for the checker to decide.
func (w *writer) chooseStorage() {
	stored := pass.Ranges(w.model, w.meter)
	for i, v := range w.model.Vars {
		declared := wordFor(v.Type.Values())
		needed := wordFor(stored[i])
		if declared.signed && !needed.signed {
			needed.width++
		}
		stored[i] = v.Type.Values()
		if width := (needed.width + 7) &^ 7; v.Type.Kind() == ir.KindWord && width < declared.width {
			stored[i] = num.Word(width, declared.signed)
		}
	}
	w.bounds = ranges.OfExpressions(w.model, stored)
}

// formOf returns the form in which a variable or a choice is declared.
func (w *writer) formOf(v *ir.Var) form {
	if formOf(v.Type) == plain {
		return plain
	}
	return wordFor(w.bounds(v.Expr()))
}

func formOf(t *ir.Type) form {
	if t.Kind() == ir.KindWord || t.Kind() == ir.KindRange && !isSmall(t.Values(), mostValues) {
		return wordFor(t.Values())
	}
	return plain
}

// isPlain reports whether e can be written with no word, other than inside conditions.
func (w *writer) isPlain(e *ir.Expr) bool {
	if len(e.Args()) == 0 || e.Sort() != nil {
		return w.computePlain(e)
	}
	if _, known := w.plainness[e]; !known {
		w.plainness[e] = w.computePlain(e)
	}
	return w.plainness[e]
}

func (w *writer) computePlain(e *ir.Expr) bool {
	operands := e.Args()
	switch op := e.Op(); {
	case e.Sort() != nil:
		return true
	case op == ir.OpVar:
		return formOf(e.Var().Type) == plain
	case op >= ir.OpBitAnd && op <= ir.OpShr, op == ir.OpFit && formOf(e.Target()) != plain, !isSmall(e.Bounds(), 4*mostValues),
		(op == ir.OpDiv || op == ir.OpRem) && w.mayBeMisfolded(e):
		return false
	case op == ir.OpIte, op == ir.OpSwitch:
		operands = operands[1:]
	}
	for _, operand := range operands {
		if !w.isPlain(operand) {
			return false
		}
	}
	return true
}

// exact returns a form that holds the values of all the expressions as they are.
func (w *writer) exact(exprs ...*ir.Expr) form {
	values, allPlain := w.bounds(exprs[0]), true
	for _, e := range exprs {
		values, allPlain = values.Join(w.bounds(e)), allPlain && w.isPlain(e)
	}
	if allPlain {
		return plain
	}
	return wordFor(values)
}

// cast writes a word in another form. It extends by the sign of the old one.
func (w *writer) cast(from, to form, need level, write func(need level)) {
	if from == to {
		write(need)
		return
	}
	signed := from.signed && to.width >= from.width
	if signed != to.signed {
		defer w.put(")")
		if to.signed {
			w.put("signed(")
		} else {
			w.put("unsigned(")
		}
	}
	switch {
	case to.width < from.width:
		write(primary)
		w.put("[", strconv.Itoa(to.width-1), ":0]")
	case to.width > from.width:
		w.put("extend(")
		write(loosest)
		w.put(", ", strconv.Itoa(to.width-from.width), ")")
	default:
		write(loosest)
	}
}
