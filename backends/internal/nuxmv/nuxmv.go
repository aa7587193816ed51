// Package nuxmv writes a model in the part of SMV that nuXmv and NuSMV both read.
// Each component is a module, and main holds the globals, the instances and the properties.
package nuxmv

import (
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// A Text is an SMV file, with the names that it gives to variables and properties.
type Text struct {
	Data       []byte
	Names      map[string]string
	Properties []string
	Read       func(printed map[string]string) (map[string]ir.Int, error)
}

type writer struct {
	*names
	model *ir.Model
	meter *limit.Meter

	out      []byte
	module   *module // that out belongs to
	assigned *ir.Var // whose next value is being written

	bounds       func(*ir.Expr) ir.Interval // in any state of the SMV model
	indices      []*ir.Expr                 // the selectors of tables that are numbers
	named        []bool                     // by expression
	plainness    map[*ir.Expr]bool
	definitions  map[written]definition
	constantArms map[*ir.Expr]bool
	zero         string // a variable that is always 0, if one is needed
	temporaries  int
}

// Write panics with a *diag.Error if SMV cannot express a property.
func Write(source *ir.Model, meter *limit.Meter) Text {
	m := pass.NarrowOperands(pass.RemoveBoundary(source), meter)
	m = fitProperties(m, source)
	w := &writer{
		names: newNames(m), model: m, meter: meter, plainness: map[*ir.Expr]bool{}, constantArms: map[*ir.Expr]bool{},
		definitions: map[written]definition{},
	}
	w.chooseStorage()
	w.findNamed()
	w.writeDefines()
	for _, home := range append(w.modules, w.root) {
		w.out, w.module = nil, home
		w.assignments()
		home.body = w.out
	}
	w.constraints()
	text := Text{Properties: w.properties(), Names: map[string]string{}}
	text.Read = reader{m, text.Names, w.symbolIDs}.read
	w.root.body, w.out = w.out, nil

	size := 0
	for _, home := range w.moduleOf {
		size += len(home.defines) + len(home.body)
	}
	w.out = make([]byte, 0, size+size/4) // growing it step by step would copy a large model many times
	w.preamble(source)
	for _, home := range w.modules {
		w.put("\nMODULE ", home.name, "(", w.parameter, ")\n")
		w.sections(home)
	}
	w.put("\nMODULE main\n")
	w.sections(w.root)
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		text.Names[v.FullName()] = w.nameOf(v, w.root)
	}
	text.Data = w.out
	return text
}

// comment writes users' text to the end of the line. It must not open a comment of the other kind.
func (w *writer) comment(indent, text string) {
	w.put(indent, "-- ", strings.ReplaceAll(diag.Printable(text), "/--", "/ --"))
}

func (w *writer) writeDefines() {
	for i, d := range w.model.Defines {
		if key := (written{d.Expr, plain}); w.isNamed(d.Expr) && w.definitions[key].home == nil {
			w.definitions[key] = definition{w.homeOf(d), w.defines[i]}
		}
	}
	for i, d := range w.model.Defines {
		if v := d.Expr.Var(); v == nil || v.Component != d.Component || w.vars[v] != w.defines[i] {
			w.addDefine(definition{w.homeOf(d), w.defines[i]}, func() { w.inline(d.Expr, plain, loosest) })
		}
	}
}

func (w *writer) sections(home *module) {
	// NuSMV orders its variables as they are declared, and does best with control first.
	control := slices.DeleteFunc(slices.Clone(home.vars), func(v *ir.Var) bool { return !v.Control })
	data := slices.DeleteFunc(slices.Clone(home.vars), func(v *ir.Var) bool { return v.Control })
	if home == w.root {
		w.liftControl()
	}
	if len(home.choices) > 0 {
		w.put("IVAR\n")
		w.declare(home.choices)
	}
	if len(home.vars) > 0 || home == w.root {
		w.put("VAR\n")
	}
	if w.declare(control); home == w.root {
		for _, inner := range w.modules {
			w.put("  ", inner.instance, " : ", inner.name, "(self);\n")
		}
	}
	if w.declare(data); home == w.root && w.zero != "" {
		w.put("FROZENVAR  -- This keeps NuSMV from calculating with constants that a guard rules out.\n")
		w.put("  ", w.zero, " : unsigned word[1];\nINIT ", w.zero, " = 0ud1_0;\n")
	}
	if len(home.defines) > 0 {
		w.put("DEFINE\n")
	}
	w.out = append(append(w.out, home.defines...), home.body...)
}

func (w *writer) declare(vars []*ir.Var) {
	for _, v := range vars {
		w.put("  ", w.vars[v], " : ")
		switch t := v.Type; {
		case t.Kind() == ir.KindBool:
			w.put("boolean")
		case t.Kind() == ir.KindEnum:
			w.enumeration(w.symbols[t])
		case formOf(t) == plain:
			w.put(t.Values().String())
		default:
			w.put(w.formOf(v).String())
		}
		if w.put(";"); v.Pos.Line() > 0 && !v.Control {
			w.comment("  ", "line "+strconv.Itoa(v.Pos.Line()))
			if w.formOf(v) != formOf(v.Type) {
				w.put(", declared as ", v.Type.String())
			}
		}
		w.put("\n")
	}
}

func (w *writer) enumeration(symbols []string) {
	const lineLength = 90
	start := len(w.out)
	w.put("{", symbols[0])
	for _, symbol := range symbols[1:] {
		if w.put(","); len(w.out)-start+len(symbol) > lineLength {
			start = len(w.out)
			w.put("\n   ")
		}
		w.put(" ", symbol)
	}
	w.put("}")
}

func (w *writer) assignments() {
	// NuSMV takes a variable with one value for a constant, which cannot be assigned.
	assigned := slices.DeleteFunc(slices.Clone(w.module.vars), func(v *ir.Var) bool { return v.Type.Values().IsPoint() && formOf(v.Type) == plain })
	if len(assigned) > 0 {
		w.put("ASSIGN\n")
	}
	for _, v := range assigned {
		if v.Init != nil {
			w.put("  init(", w.vars[v], ") := ")
			w.expr(v.Init, w.formOf(v), loosest)
			w.put(";\n")
		}
		w.put("  next(", w.vars[v], ") := ")
		w.nextValue(v)
	}
	for _, v := range slices.Concat(w.module.vars, w.module.choices) {
		if f := formOf(v.Type); f != plain && v.Type.Kind() == ir.KindRange && v.Init == nil {
			w.put(map[bool]string{false: "INIT ", true: "TRANS "}[v.IsChoice()])
			w.within(func() { w.put(w.vars[v]) }, v.Type.Values(), f)
			w.put(";\n")
		}
	}
}

func (w *writer) nextValue(v *ir.Var) {
	w.assigned = v
	switch f, op := w.formOf(v), v.Next.Op(); {
	case f == plain && !w.isPlain(v.Next):
		w.wordAsInteger(v.Next, v.Type.Values())
	case (op == ir.OpIte || op == ir.OpSwitch) && !w.isNamed(v.Next):
		w.cases(v.Next, f, "\n    ")
	default:
		w.expr(v.Next, f, loosest)
	}
	w.put(";\n")
}

// wordAsInteger lists the values: NuSMV would object to toint, which gives some outside the range.
func (w *writer) wordAsInteger(e *ir.Expr, values ir.Interval) {
	f := wordFor(values)
	d := definition{w.module, w.local(w.module, w.vars[w.assigned]+"_next")}
	w.addDefine(d, func() { w.expr(e, f, loosest) })
	w.put("case ")
	for value := values.Lo; value.Less(values.Hi); value = value.Add(ir.IntOf(1)) {
		w.put(d.id, " = ", f.constant(value), " : ", value.String(), "; ")
	}
	w.put("TRUE : ", values.Hi.String(), "; esac")
}

func (w *writer) constraints() {
	section := func(keyword string, e *ir.Expr) {
		if !e.IsTrue() {
			w.put(keyword, " ")
			w.condition(e, loosest)
			w.put(";\n")
		}
	}
	section("INIT", w.model.Init)
	w.orderHints()
	for _, agent := range w.model.Agents {
		section("TRANS", agent.Legal)
	}
	section("TRANS", w.model.Legal)
	for _, e := range w.model.Fairness {
		section("JUSTICE", e)
	}
}
