package random

import (
	"fmt"
	"slices"
	"strings"
)

// A CProgram ends, reads no input, raises no error, and does not depend on the order of evaluation.
type CProgram struct {
	Text    string
	Globals []string // every scalar, as a property names it
}

var cTypes = []string{
	"_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int", "int", "unsigned", "long", "unsigned long",
	"long long", "unsigned long long", "enum level", "small",
}

var cLiterals = strings.Fields(`0 1 2 3 7 10 100 127 128 255 256 32767 65535 2147483647 2147483648 0x80000000 0xffffffff 4294967296
	017 3u 5L 9LL 6ull 0x7fffffffffffffff 0xffffffffffffffff 'a' '\377' HIGH LIMIT sizeof(struct_t) sizeof(long)`)

type cFunction struct {
	name   string
	params int
}

type cWriter struct {
	Source
	out      strings.Builder
	names    int
	readable []string
	writable []string
	pure     []cFunction // they write only their own variables
	impure   []cFunction // they also take a pointer to a cell and one to a record
	isPure   bool
	inLoop   bool
	left     int // statements
}

// C returns a program of about so many statements.
func C(seed, statements int) CProgram {
	const perFunction = 25
	w := &cWriter{Source: New(seed)}
	w.line("#define LIMIT (40 + 2)\n#define MAX(a, b) ((a) > (b) ? (a) : (b))")
	w.line("enum level { LOW = %d, HIGH = 9 };\ntypedef %s small;", w.IntN(3)-1, Pick(w.Source, cTypes[:6]...))
	w.line("typedef struct { %s a; %s b[2]; struct { %s c; } inner; } struct_t;", w.typeName(), w.typeName(), w.typeName())
	w.line("struct_t records[2] = { { %s, { %s } }, [1] = { .inner.c = %s } };", w.literal(), w.literal(), w.literal())
	w.line("typedef %s cell;\ncell grid[2][2] = { %s, %s, %s };", w.typeName(), w.literal(), w.literal(), w.literal())
	program := CProgram{Globals: strings.Fields("grid[0][0] grid[0][1] grid[1][0] grid[1][1]")}
	for _, field := range []string{"a", "b[0]", "b[1]", "inner.c"} {
		program.Globals = append(program.Globals, "records[0]."+field, "records[1]."+field)
	}
	for range 5 {
		name := w.fresh("g")
		w.line("%s %s = %s;", w.typeName(), name, w.literal())
		program.Globals, w.readable = append(program.Globals, name), append(w.readable, name)
	}
	for i := range max(statements/perFunction-1, 2) {
		w.function(i%2 == 0, min(perFunction, statements/4))
	}
	w.line("int main(void) {")
	w.isPure, w.writable, w.left = false, slices.Clone(w.readable), min(perFunction, statements/2)
	w.body()
	w.line("return 0;\n}")
	program.Text = w.out.String()
	return program
}

func (w *cWriter) line(format string, args ...any) { fmt.Fprintf(&w.out, format+"\n", args...) }
func (w *cWriter) typeName() string                { return Pick(w.Source, cTypes...) }
func (w *cWriter) literal() string {
	return Pick(w.Source, "", "", "", "-") + Pick(w.Source, cLiterals...)
}

func (w *cWriter) fresh(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

func (w *cWriter) function(isPure bool, statements int) {
	globals := w.readable
	f := cFunction{w.fresh("f"), 1 + w.IntN(2)}
	w.isPure, w.readable, w.writable, w.left = isPure, slices.Clone(globals), nil, statements
	var params []string
	if !isPure {
		params = []string{"cell *p", "struct_t *r"}
		w.readable = append(w.readable, "(*p)", "r->a", "r->inner.c", "r[0].b[1]")
		w.writable = slices.Clone(w.readable)
	}
	for range f.params {
		params = append(params, w.typeName()+" "+w.declare("a"))
	}
	w.line("%s %s(%s) {", w.typeName(), f.name, strings.Join(params, ", "))
	if !isPure {
		w.line("static %s %s = %s;", w.typeName(), w.declare("s"), w.literal())
	}
	w.body()
	w.line("return %s;\n}", w.expr(2))
	if w.readable = globals; isPure {
		w.pure = append(w.pure, f)
	} else {
		w.impure = append(w.impure, f)
	}
}

func (w *cWriter) declare(prefix string) string {
	name := w.fresh(prefix)
	w.readable, w.writable = append(w.readable, name), append(w.writable, name)
	return name
}

func (w *cWriter) body() {
	for w.left > 0 {
		w.statement(2)
	}
}

func (w *cWriter) block(depth int) {
	readable, writable := len(w.readable), len(w.writable)
	w.line("{")
	for range 1 + w.IntN(3) {
		w.statement(depth - 1)
	}
	w.line("}")
	w.readable, w.writable = w.readable[:readable], w.writable[:writable]
}

func (w *cWriter) loop(depth int) {
	defer func(outer bool) { w.inLoop = outer }(w.inLoop)
	w.inLoop = true
	i, times := w.fresh("i"), 1+w.IntN(3)
	form := Pick(w.Source,
		[2]string{"{ for (int %s = 0; %[1]s < %d; %[1]s++)", "}"},
		[2]string{"{ int %s = %d; while (%[1]s-- > 0)", "}"},
		[2]string{"{ int %s = %d; do", "while (--" + i + "); }"})
	w.line(form[0], i, times)
	w.readable = append(w.readable, i)
	w.block(depth)
	w.readable = w.readable[:len(w.readable)-1]
	w.line("%s", form[1])
}

func (w *cWriter) statement(depth int) {
	w.left--
	switch n := w.IntN(20); {
	case n < 2 && depth > 0:
		w.line("if (%s)", w.expr(2))
		if w.block(depth); n == 0 {
			w.line("else")
			w.block(depth)
		}
	case n < 4 && depth > 0:
		w.loop(depth)
	case n == 4 && depth > 0:
		w.line("switch ((%s) & 3) {", w.expr(1))
		for _, label := range w.Perm(3) {
			w.line("%s:", []string{"case 0", "case 2", "default"}[label])
			if w.block(depth); w.OneIn(2) {
				w.line("break;")
			}
		}
		w.line("}")
	case n == 5 && depth > 0:
		label := w.fresh("skip")
		w.line("if (%s) goto %s;", w.expr(1), label)
		w.block(depth)
		w.line("%s:;", label)
	case n == 6 && w.inLoop:
		w.line("if (%s) %s;", w.expr(1), Pick(w.Source, "break", "continue"))
	case n == 7:
		value := w.expr(2)
		w.line("%s %s = %s;", w.typeName(), w.declare("v"), value)
	case n < 10 && !w.isPure && len(w.impure) > 0:
		f := Pick(w.Source, w.impure[max(len(w.impure)-3, 0):]...)
		w.line("%s = %s(&grid[%s][%s], &records[%s], %s);", w.readable[w.IntN(5)], f.name, w.index(), w.index(), w.index(), w.arguments(f))
	case n == 10 && !w.isPure:
		w.line("records[%s] = records[%s];", w.index(), w.index())
	default:
		w.line("%s;", w.effect())
	}
}

// effect returns an expression with side effects that sequence points keep apart.
func (w *cWriter) effect() string {
	target := Pick(w.Source, w.writable...)
	if !w.isPure && w.OneIn(3) {
		target = w.element()
	}
	switch n := w.IntN(12); {
	case n == 0:
		return fmt.Sprintf(Pick(w.Source, "%s++", "%s--", "++%s", "--%s"), target)
	case n == 1:
		return fmt.Sprintf("(%s) %s (%s)", w.effect(), Pick(w.Source, "&&", "||", ","), w.effect())
	case n == 2:
		return fmt.Sprintf("(%s) ? (%s) : (%s)", w.effect(), w.effect(), w.expr(1))
	case n < 7:
		operator, operand := w.operation(2)
		return fmt.Sprintf("%s %s= %s", target, operator, operand)
	}
	return target + " = " + w.expr(2)
}

func (w *cWriter) operation(depth int) (operator, operand string) {
	switch operator, operand = Pick(w.Source, strings.Fields("+ + - - * & | ^ / % << >>")...), w.expr(depth-1); operator {
	case "/", "%":
		operand = fmt.Sprintf("(%s((%s & 15) + 2))", Pick(w.Source, "", "", "-"), operand)
	case "<<", ">>":
		operand = fmt.Sprintf("(%s & 31)", operand)
	}
	return operator, operand
}

func (w *cWriter) index() string { return Pick(w.Source, "0", "1", w.expr(0)+" & 1") }

func (w *cWriter) element() string {
	return fmt.Sprintf(Pick(w.Source, "grid[%s][%s]", "records[%s].b[%s]", "records[%[1]s].a", "records[%[1]s].inner.c"), w.index(), w.index())
}

func (w *cWriter) arguments(f cFunction) string {
	args := make([]string, f.params)
	for i := range args {
		args[i] = w.expr(1)
	}
	return strings.Join(args, ", ")
}

func (w *cWriter) expr(depth int) string {
	switch n := w.IntN(20); {
	case depth == 0 && n < 5:
		return "(" + w.literal() + ")"
	case depth == 0 || n < 4:
		return Pick(w.Source, w.readable...)
	case n == 4:
		return w.element()
	case n < 7:
		return fmt.Sprintf("(%s%s)", Pick(w.Source, "-", "~", "!", "+", "("+w.typeName()+")", "("+w.typeName()+")"), w.expr(depth-1))
	case n < 10:
		return fmt.Sprintf("(%s %s %s)", w.expr(depth-1), Pick(w.Source, strings.Fields("< <= > >= == != && ||")...), w.expr(depth-1))
	case n == 10:
		return fmt.Sprintf("(%s ? %s : %s)", w.expr(depth-1), w.expr(depth-1), w.expr(depth-1))
	case n == 11:
		return fmt.Sprintf("MAX(%s, %s)", w.expr(0), w.expr(0))
	case n == 12 && len(w.pure) > 0:
		f := Pick(w.Source, w.pure[max(len(w.pure)-3, 0):]...)
		return f.name + "(" + w.arguments(f) + ")"
	}
	operator, operand := w.operation(depth)
	return fmt.Sprintf("(%s %s %s)", w.expr(depth-1), operator, operand)
}
