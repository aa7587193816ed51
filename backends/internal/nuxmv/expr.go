package nuxmv

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A level says how tightly a piece of text binds.
type level int

const (
	loosest level = iota
	choice
	disjunction
	conjunction
	comparison
	shift
	sum
	product
	unary
	primary
)

func (w *writer) put(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

// open starts a text of the given level where another is needed, and reports whether that takes parentheses.
func (w *writer) open(own, need level) bool {
	if own < need {
		w.put("(")
	}
	return own < need
}

func (w *writer) close(opened bool) {
	if opened {
		w.put(")")
	}
}

// expr writes e in a form, or the name of a define for it.
func (w *writer) expr(e *ir.Expr, f form, need level) {
	if w.isNamed(e) {
		w.put(w.define(e, f))
	} else {
		w.inline(e, f, need)
	}
}

func (w *writer) condition(e *ir.Expr, need level) { w.expr(e, plain, need) }

func (w *writer) constant(sort *ir.Type, value ir.Int, f form, need level) {
	text := ""
	switch {
	case sort == ir.Bool() && value.IsZero():
		text = "FALSE"
	case sort == ir.Bool():
		text = "TRUE"
	case w.symbols[sort] != nil:
		text = w.symbols[sort][value.Index()]
	case f == plain:
		text = value.String()
	default:
		text = f.constant(value)
	}
	if text[0] == '-' {
		defer w.close(w.open(unary, need))
	}
	w.put(text)
}

func (w *writer) infix(x *ir.Expr, operator string, y *ir.Expr, f form, own, need level) {
	left, right := own, own+1
	switch own {
	case comparison:
		left, right = shift, shift
	case disjunction, conjunction:
		// Readers need not know how the bitwise operators bind.
		if f != plain {
			left, right = unary, unary
		}
	}
	opened := w.open(own, need)
	w.expr(x, f, left)
	w.put(" ", operator, " ")
	w.expr(y, f, right)
	w.close(opened)
}

var infixes = map[ir.Op]struct {
	text  string
	level level
}{
	ir.OpAnd: {"&", conjunction}, ir.OpOr: {"|", disjunction}, ir.OpAdd: {"+", sum}, ir.OpSub: {"-", sum}, ir.OpMul: {"*", product},
	ir.OpBitAnd: {"&", conjunction}, ir.OpBitOr: {"|", disjunction}, ir.OpBitXor: {"xor", disjunction},
}

func (w *writer) inline(e *ir.Expr, f form, need level) {
	w.meter.Tick()
	args := e.Args()
	switch op := e.Op(); op {
	case ir.OpConst:
		w.constant(e.Sort(), e.Value(), f, need)
	case ir.OpVar:
		w.variable(e.Var(), f, need)
	case ir.OpNot:
		if inner := args[0].Op(); (inner == ir.OpEq || inner == ir.OpLess) && !w.isNamed(args[0]) {
			w.compare(args[0], true, need)
		} else {
			w.put("!")
			w.condition(args[0], primary)
		}
	case ir.OpEq, ir.OpLess:
		w.compare(e, false, need)
	case ir.OpDiv, ir.OpRem:
		w.divide(e, f, need)
	case ir.OpShl:
		w.shift(e, f, need)
	case ir.OpShr:
		exact := wordFor(w.bounds(args[0]))
		w.cast(exact, f, need, func(need level) { w.shift(e, exact, need) })
	case ir.OpFit:
		w.fit(e, f, need)
	case ir.OpIte:
		defer w.close(w.open(choice, need))
		w.condition(args[0], disjunction)
		w.put(" ? ")
		w.expr(args[1], f, disjunction)
		w.put(" : ")
		w.expr(args[2], f, choice)
	case ir.OpSwitch:
		if w.symbols[args[0].Sort()] != nil && e.Sort() == ir.Bool() && !slices.ContainsFunc(args[1:], func(arm *ir.Expr) bool { return arm.Op() != ir.OpConst }) {
			w.membership(e, need)
			return
		}
		defer w.close(need == primary && w.open(unary, need))
		w.cases(e, f, " ")
	default:
		w.infix(args[0], infixes[op].text, args[1], f, infixes[op].level, need)
	}
}

func (w *writer) variable(v *ir.Var, f form, need level) {
	declared, name := w.formOf(v), w.nameOf(v, w.module)
	if declared == plain && f != plain {
		declared, name = wordFor(v.Type.Values()), w.asWord(v)
	}
	w.cast(declared, f, need, func(level) { w.put(name) })
}

func (w *writer) compare(e *ir.Expr, negated bool, need level) {
	x, y := e.Args()[0], e.Args()[1]
	operators := [2]string{"<", ">="}
	if e.Op() == ir.OpEq {
		operators = [2]string{"=", "!="}
	} else if x.Op() == ir.OpConst {
		x, y, operators = y, x, [2]string{">", "<="}
	}
	w.infix(x, operators[num.OfBool(negated).Index()], y, w.exact(x, y), comparison, need)
}

func (w *writer) fit(e *ir.Expr, f form, need level) {
	x, values := e.Args()[0], e.Target().Values()
	if e.Target().Kind() == ir.KindRange {
		defer w.close(w.open(choice, need))
		exact := wordFor(w.bounds(x).Join(values))
		if f == plain {
			exact = plain
		}
		w.within(func() { w.expr(x, exact, shift) }, values, exact)
		w.put(" ? ")
		w.expr(x, f, disjunction)
		w.put(" : ")
		w.constant(nil, values.Lo, f, choice)
	} else if target := wordFor(values); target.width < f.width && !w.bounds(x).Within(values) {
		w.cast(target, f, need, func(need level) { w.expr(x, target, need) })
	} else {
		w.expr(x, f, need)
	}
}

// within writes a conjunction that says that an operand lies in a range.
func (w *writer) within(operand func(), values ir.Interval, f form) {
	operand()
	w.put(" >= ")
	w.constant(nil, values.Lo, f, shift)
	w.put(" & ")
	operand()
	w.put(" <= ")
	w.constant(nil, values.Hi, f, shift)
}

// membership writes a table of truth values as the set of the symbols that it lists.
func (w *writer) membership(e *ir.Expr, need level) {
	selector := e.Args()[0]
	if e.Args()[1].IsFalse() {
		w.put("!")
		need = primary
	}
	defer w.close(w.open(comparison, need))
	w.expr(selector, plain, unary)
	w.put(" in ")
	var listed []string
	for _, key := range e.Keys() {
		listed = append(listed, w.symbols[selector.Sort()][key.Index()])
	}
	w.enumeration(listed)
}

// cases writes a chain of conditions and tables as one case expression, with the separator before each arm.
func (w *writer) cases(e *ir.Expr, f form, separator string) {
	arm := func(value *ir.Expr) {
		w.put(" : ")
		w.expr(value, f, disjunction)
		w.put(";")
	}
	w.put("case")
	for first := true; first || !w.isNamed(e) && (e.Op() == ir.OpIte || e.Op() == ir.OpSwitch); first = false {
		args := e.Args()
		if e.Op() == ir.OpIte {
			w.put(separator)
			w.condition(args[0], disjunction)
			arm(args[1])
		}
		for i, key := range e.Keys() {
			if !w.bounds(args[0]).Has(key) {
				continue // the selector's word is too narrow for it
			}
			exact := w.exact(args[0])
			w.put(separator)
			w.expr(args[0], exact, shift)
			w.put(" = ")
			w.constant(args[0].Sort(), key, exact, shift)
			arm(args[i+1])
			if v := w.assigned; separator != " " && v.Type == args[0].Sort() && len(v.Sites) > 0 && v.Sites[key.Index()].Text != "" {
				site := v.Sites[key.Index()]
				w.comment("  ", "line "+strconv.Itoa(site.Pos.Line())+": "+site.Text)
			}
		}
		e = args[len(args)-1]
	}
	w.put(separator, "TRUE")
	arm(e)
	w.put(separator[:max(len(separator)-2, 1)], "esac")
}
