// Package rm writes a model as Reactive Modules, in the dialect of cMocha, with its specification file.
// A round is a step. A choice is a variable that its agent sets from the old state, and that the others await.
package rm

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/backends/internal/ident"
	"github.com/modelc/modelc/backends/internal/infix"
	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

var reserved = ident.Words(`atom endatom lazy event controls reads awaits init update wait timer clock module endmodule private interface external
	hide in endhide array bitvector bitvector_n forall true false if then else fi of type default nondet bool int nat
	formula invariant Formula Invariant TRUE FALSE A E F G O X U W Main`)

// An atom sets one variable.
type atom struct {
	controls      *ir.Var
	reads, awaits []*ir.Var
	init, update  []string // commands; with no init, the update serves for both
}

type module struct {
	name  string
	atoms []atom
}

type writer struct {
	*lower.Model
	names   *lower.Names
	meter   *limit.Meter
	out     bytes.Buffer
	types   map[*ir.Type]string
	symbols map[*ir.Type][]string
	wires   map[*ir.Expr]*wire
}

// Write panics with a *diag.Error if Reactive Modules cannot express the model.
func Write(source *ir.Model, meter *limit.Meter) lower.Text {
	m := lower.Briefly(source, lower.Target{Name: "Reactive Modules", Wires: true}, meter)
	w := &writer{Model: m, names: lower.NewNames(m, reserved), meter: meter, types: map[*ir.Type]string{}, symbols: map[*ir.Type][]string{}}
	w.declareTypes()
	shared := w.findWires()
	modules := slices.Concat(w.choosers(), shared, w.components())
	var names []string
	for _, m := range modules {
		names = append(names, m.name)
		w.module(m)
	}
	w.line("", "")
	w.line("", "Main := ", strings.Join(names, " || "))

	spelling := lower.Spelling{Symbol: func(t *ir.Type, i int) string { return w.symbols[t][i] }, FromZero: true}
	text := lower.Text{VarNames: w.names.ByFullName(m), Read: w.names.Reader(m, source, spelling)}
	text.Properties, text.PropertyNames = w.specification()
	for _, note := range append([]string{"Model " + m.Name + ". The top module is Main."}, w.names.Preamble(m)...) {
		text.Model = append(text.Model, infix.Comment("", note)...)
	}
	text.Model = append(text.Model, w.out.Bytes()...)
	return text
}

func (w *writer) line(indent string, parts ...string) {
	w.meter.Poll()
	w.out.WriteString(infix.Wrap(indent, strings.Join(parts, "")))
}

// declareTypes names the enumerations. A symbol belongs to one of them, so it takes a prefix in the next.
func (w *writer) declareTypes() {
	for _, v := range slices.Concat(w.Vars, w.Choices) {
		if v.Type.Kind() != ir.KindEnum || w.types[v.Type] != "" {
			continue
		}
		needsPrefix := slices.ContainsFunc(v.Type.Symbols(), func(symbol string) bool { return !w.names.IsFree(symbol) })
		for _, symbol := range v.Type.Symbols() {
			if needsPrefix {
				symbol = w.names.Vars[v] + "." + symbol
			}
			if v.Auxiliary || v.IsChoice() {
				w.symbols[v.Type] = append(w.symbols[v.Type], w.names.Claim(symbol))
			} else {
				w.symbols[v.Type] = append(w.symbols[v.Type], w.names.Give("the value ", symbol))
			}
		}
		if w.types[v.Type] = w.names.Claim(w.names.Vars[v] + "_type"); len(w.types) == 1 {
			w.line("", "")
		}
		w.line("", "type ", w.types[v.Type], " : {", strings.Join(w.symbols[v.Type], ", "), "}")
	}
	for _, v := range w.Vars {
		if lowest := v.Type.Values().Lo; !lowest.IsZero() {
			w.Notes = append(w.Notes, "A range starts at 0, so "+w.names.Vars[v]+" = 0 means "+lowest.String()+".")
		}
	}
}

func (w *writer) typeOf(v *ir.Var) string {
	if v.Type == ir.Bool() {
		return "bool"
	}
	values := v.Type.Values()
	return cmp.Or(w.types[v.Type], "(0.."+values.Hi.Sub(values.Lo).String()+")")
}

func (w *writer) command(guard string, v *ir.Var, value string) string {
	return "[] " + guard + " -> " + w.names.Vars[v] + "' := " + value
}

// choosers returns a module for each agent, and one for nature's free choices. Their atoms await nothing.
func (w *writer) choosers() (modules []module) {
	for _, owner := range append(slices.Clone(w.Agents), nil) {
		m := module{name: w.names.Agents[owner]}
		for _, v := range w.Choices {
			if v.Owner == owner {
				m.atoms = append(m.atoms, w.choice(v))
			}
		}
		if len(m.atoms) == 0 && owner == nil && len(modules)+len(w.Vars) > 0 {
			break
		}
		if owner == nil {
			m.name = w.names.Claim("Nature")
		}
		if len(m.atoms) == 0 { // a module needs a variable
			v := w.addVar(m.name + "_present")
			m.atoms = []atom{{controls: v, update: []string{w.command("true", v, "true")}}}
		}
		modules = append(modules, m)
	}
	return modules
}

// addVar returns a Boolean variable that only the text has.
func (w *writer) addVar(name string) *ir.Var {
	v := &ir.Var{Type: ir.Bool()}
	w.names.Vars[v] = w.names.Claim(name)
	return v
}

func (w *writer) choice(v *ir.Var) atom {
	c := w.newContext(false)
	a := atom{controls: v, init: []string{w.command("true", v, w.constant(v, v.Type.Values().Lo))}}
	for _, move := range w.Moves[v] {
		guard := c.condition(move.Guard)
		if len(move.Values) == v.Type.Values().Size().Index() {
			a.update = append(a.update, w.command(guard, v, "nondet"))
			continue
		}
		for _, value := range move.Values {
			a.update = append(a.update, w.command(guard, v, w.constant(v, value)))
		}
	}
	a.reads = c.reads
	return a
}

func (w *writer) components() (modules []module) {
	for _, component := range w.Components() {
		m := module{name: w.names.Claim(cmp.Or(component.Name, "global") + "_vars")}
		for _, v := range component.Vars {
			m.atoms = append(m.atoms, w.variable(v))
		}
		modules = append(modules, m)
	}
	return modules
}

// variable returns an atom that reads its own variable. Only then does that keep its value, and does inv_check see it change.
func (w *writer) variable(v *ir.Var) atom {
	c, first := w.newContext(false), "nondet"
	if c.use(v, false); v.Init != nil {
		first = w.constant(v, v.Init.Value())
	}
	a := atom{controls: v, init: []string{w.command("true", v, first)}}
	for _, r := range w.Rules[v] {
		a.update = append(a.update, w.command(c.condition(r.Guard), v, c.value(v, r.Value)))
	}
	if len(a.update) == 0 {
		a.update = []string{w.command("true", v, w.names.Vars[v])}
	}
	a.reads, a.awaits = c.reads, c.awaits
	return a
}

func (w *writer) module(m module) {
	w.line("", "")
	w.line("", "module ", m.name)
	var own, foreign []*ir.Var
	isDeclared := map[*ir.Var]bool{}
	for _, a := range m.atoms {
		own, isDeclared[a.controls] = append(own, a.controls), true
	}
	for _, a := range m.atoms {
		for _, v := range slices.Concat(a.reads, a.awaits) {
			if !isDeclared[v] {
				foreign, isDeclared[v] = append(foreign, v), true
			}
		}
	}
	w.declare("interface", own)
	w.declare("external", foreign)
	for _, a := range m.atoms {
		w.line("  ", "atom", w.clause("controls", a.controls), w.clause("reads", a.reads...), w.clause("awaits", a.awaits...))
		if a.init == nil {
			w.commands("init update", a.update)
		} else {
			w.commands("init", a.init)
			w.commands("update", a.update)
		}
		w.line("  ", "endatom")
	}
	w.line("", "endmodule")
}

func (w *writer) declare(keyword string, vars []*ir.Var) {
	var text strings.Builder
	for i, v := range vars {
		if text.WriteString(w.names.Vars[v]); i+1 < len(vars) && w.typeOf(vars[i+1]) == w.typeOf(v) {
			text.WriteString(", ")
		} else {
			text.WriteString(" : " + w.typeOf(v) + "; ")
		}
	}
	if len(vars) > 0 {
		w.line("  ", keyword, " ", strings.TrimSuffix(text.String(), "; "))
	}
}

func (w *writer) clause(keyword string, vars ...*ir.Var) string {
	var ids []string
	for _, v := range vars {
		ids = append(ids, w.names.Vars[v])
	}
	if len(ids) == 0 {
		return ""
	}
	return " " + keyword + " " + strings.Join(ids, ", ")
}

func (w *writer) commands(keyword string, commands []string) {
	if len(commands) == 1 {
		w.line("    ", keyword, " ", commands[0])
		return
	}
	w.line("    ", keyword)
	for _, command := range commands {
		w.line("      ", command)
	}
}
