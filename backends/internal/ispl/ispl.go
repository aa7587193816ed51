// Package ispl writes a model for MCMAS.
package ispl

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/backends/internal/ident"
	"github.com/modelc/modelc/backends/internal/infix"
	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

var reserved = ident.Words(`Semantics MultiAssignment SingleAssignment MA SA Agent Environment Obsvars Lobsvars Vars RedStates GreenStates
	Actions Action Protocol Other Evolution Evaluation InitStates Groups Fairness Formulae end boolean true false if and or LTL
	A E X F G U K O AG EG AX EX AF EF GK GCK DK`)

type writer struct {
	*lower.Model
	names       *lower.Names
	meter       *limit.Meter
	out         bytes.Buffer
	environment *player
	players     []*player
	homes       map[*ir.Var]*player // also of choices
	symbols     map[string]string
	isPure      map[*ir.Expr]bool
	sizes       lower.Sizes
	isStrategic bool               // the text is for MCMAS-SLK
	observers   map[string]*player // by the list of what they see
}

// Write panics with a *diag.Error if ISPL cannot express the model.
func Write(source *ir.Model, meter *limit.Meter) lower.Text {
	isStrategic := asksEquilibria(source)
	m := lower.Briefly(source, lower.Target{Name: "ISPL", Sums: true, Fairness: true, LinearTime: true, AgentLogics: true}, meter)
	w := &writer{
		Model: m, names: lower.NewNames(m, reserved), meter: meter,
		environment: &player{name: "Environment"}, homes: map[*ir.Var]*player{},
		symbols: map[string]string{}, isPure: map[*ir.Expr]bool{}, sizes: lower.Sizes{}, isStrategic: isStrategic,
	}
	w.refuseIfTooLarge(source)
	w.castPlayers()
	w.castObservers()
	w.nameSymbols()
	w.houseVariables()
	formulas := w.newFormulas()
	w.line("", "Semantics = SingleAssignment;")
	w.writeEnvironment()
	for _, p := range w.players {
		w.agent(p)
	}
	formulas.evaluation()
	w.initialStates()
	formulas.rest()

	spelling := lower.Spelling{Symbol: func(t *ir.Type, i int) string { return w.symbols[t.Symbols()[i]] }}
	text := lower.Text{VarNames: w.names.ByFullName(m), Read: w.names.Reader(m, source, spelling)}
	notes := []string{"Model " + m.Name + ". Check it with: mcmas -atlk 1 -nobddcache FILE"}
	if isStrategic {
		notes = append([]string{"Model " + m.Name + ". Check it with: mcmas-slk FILE"}, memorylessNote...)
	}
	for _, note := range append(notes, w.names.Preamble(m)...) {
		text.Model = append(text.Model, infix.Comment("", note)...)
	}
	text.Model = append(append(text.Model, '\n'), w.out.Bytes()...)
	for i := range m.Properties {
		text.PropertyNames = append(text.PropertyNames, strconv.Itoa(i+1))
	}
	return text
}

func (w *writer) line(indent string, parts ...string) {
	w.meter.Poll()
	w.out.WriteString(infix.Wrap(indent, strings.Join(parts, "")))
}

func (w *writer) comment(indent, text string) { w.out.WriteString(infix.Comment(indent, text)) }

func (w *writer) nameSymbols() {
	for _, v := range slices.Concat(w.Vars, w.Choices) {
		for _, symbol := range v.Type.Symbols() {
			if w.symbols[symbol] != "" {
				continue
			}
			if v.Auxiliary || strings.Contains(v.Name, "$") {
				w.symbols[symbol] = w.names.Claim(symbol)
			} else {
				w.symbols[symbol] = w.names.Give("the value ", symbol)
			}
		}
	}
}

// action returns the name of a choice's value.
func (w *writer) action(choice *ir.Var, value ir.Int) string {
	word := choice.Type.Format(value)
	switch choice.Type.Kind() {
	case ir.KindEnum:
		return w.symbols[word]
	case ir.KindBool:
		return w.word(map[string]string{"false": "no", "true": "yes"}[word])
	}
	return w.word("is" + strings.Replace(word, "-", "_minus", 1))
}

// word returns the identifier of an action of our own.
func (w *writer) word(text string) string {
	if w.symbols[text] == "" {
		w.symbols[text] = w.names.Claim(text)
	}
	return w.symbols[text]
}

func (w *writer) writeEnvironment() {
	w.line("", "")
	w.line("", "Agent Environment")
	if len(w.observers) > 0 {
		w.declare("Vars", w.environment.vars)
	} else {
		w.declare("Obsvars", w.environment.vars)
	}
	if w.isStrategic { // it has to be bound to a strategy too
		w.line("  ", "Actions = {", w.word("pass"), "};")
		w.line("  ", "Protocol: Other : {", w.word("pass"), "}; end Protocol")
	} else {
		w.line("  ", "Actions = {};")
		w.line("  ", "Protocol: end Protocol")
	}
	w.evolution(w.environment)
}

func (w *writer) declare(section string, vars []*ir.Var) {
	w.line("  ", section, ":")
	for _, v := range vars {
		w.line("    ", w.names.Vars[v], " : ", w.typeOf(v), ";")
	}
	w.line("  ", "end ", section)
}

// evolution also ends the agent.
func (w *writer) evolution(p *player) {
	w.line("  ", "Evolution:")
	vars, start := w.Ordered(p.vars), w.out.Len()
	for i, v := range vars {
		if p == w.environment && (i == 0 || vars[i-1].Component != v.Component) {
			w.comment("    ", cmp.Or(strings.TrimPrefix(v.Component, "$"), "globals"))
		}
		for _, r := range w.Rules[v] {
			context{writer: w, inside: p}.rule(v, r)
		}
	}
	if p != w.environment && w.out.Len() == start { // an agent needs a line
		name := w.names.Vars[vars[0]]
		w.line("    ", name, " = ", name, " if ", name, " = ", name, ";")
	}
	w.line("  ", "end Evolution")
	w.line("", "end Agent")
}

func (w *writer) typeOf(v *ir.Var) string {
	switch v.Type.Kind() {
	case ir.KindBool:
		return "boolean"
	case ir.KindEnum:
		var ids []string
		for _, symbol := range v.Type.Symbols() {
			ids = append(ids, w.symbols[symbol])
		}
		return "{" + strings.Join(ids, ", ") + "}"
	}
	return v.Type.Values().String()
}

func (c context) rule(v *ir.Var, r lower.Rule) {
	assign := func(value string, guard *ir.Expr) {
		if !guard.IsFalse() {
			c.line("    ", c.names.Vars[v], " = ", value, " if ", c.style().Condition(guard, true), ";")
		}
	}
	switch b := c.Builder; {
	case v.Type != ir.Bool() || r.Value.Op() == ir.OpConst:
		assign(c.value(r.Value), r.Guard)
	case c.readsOnlyBits(r.Value):
		assign(c.bitwise().Condition(r.Value, true), r.Guard)
	default:
		assign("true", b.And(r.Guard, r.Value))
		assign("false", b.And(r.Guard, b.Not(r.Value)))
	}
}

func (w *writer) agent(p *player) {
	actions := func(values iter.Seq[ir.Int]) string {
		if p.choice == nil {
			return "{" + w.word("pass") + "};"
		}
		var names []string
		for value := range values {
			names = append(names, w.action(p.choice, value))
		}
		return "{" + strings.Join(names, ", ") + "};"
	}
	moves, all := []lower.Move{{Guard: w.Builder.Bool(true)}}, iter.Seq[ir.Int](nil)
	if p.choice != nil {
		moves, all = w.Moves[p.choice], p.choice.Type.Values().All()
	}
	w.line("", "")
	w.line("", "Agent ", p.name)
	if len(p.sees) > 0 {
		w.line("  ", "Lobsvars = {", w.list(p.sees), "};")
	}
	w.declare("Vars", p.vars)
	w.line("  ", "Actions = ", actions(all))
	w.line("  ", "Protocol:")
	for _, move := range moves {
		guard := "Other"
		if len(moves) > 1 || !move.Guard.IsTrue() {
			guard = context{writer: w, inside: p}.style().Condition(move.Guard, true)
		}
		w.line("    ", guard, " : ", actions(slices.Values(move.Values)))
	}
	w.line("  ", "end Protocol")
	w.evolution(p)
}

func (w *writer) initialStates() {
	start := context{writer: w, onlyEqualities: true}
	var parts []string
	for _, p := range append([]*player{w.environment}, w.players...) {
		for _, v := range p.vars {
			if v.Init != nil {
				parts = append(parts, start.value(v.Expr())+" = "+start.value(v.Init))
			}
		}
	}
	if style := start.style(); !w.Init.IsTrue() || len(parts) == 0 {
		parts = append(parts, style.Operand(w.Init, true, style.And))
	}
	w.line("", "")
	w.line("", "InitStates")
	w.line("  ", strings.Join(parts, " and "), ";")
	w.line("", "end InitStates")
}
