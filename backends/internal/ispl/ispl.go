// Package ispl writes a model for MCMAS. Agents cannot read each other there, so all state
// is the Environment's, and an agent only picks the value of one choice, as its action.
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

// A player is an agent of ISPL.
type player struct {
	name   string
	owner  *ir.Agent // nil for nature
	choice *ir.Var   // nil if it has nothing to pick
}

type writer struct {
	*lower.Model
	names   *lower.Names
	meter   *limit.Meter
	out     bytes.Buffer
	players []player
	pickers map[*ir.Var]string
	symbols map[string]string
	idle    string // the one variable of each player, which is always true
	isPure  map[*ir.Expr]bool
	sizes   lower.Sizes
}

// Write panics with a *diag.Error if ISPL cannot express the model.
func Write(source *ir.Model, meter *limit.Meter) lower.Text {
	m := lower.Lower(source, lower.Target{Name: "ISPL", Sums: true, Fairness: true, LinearTime: true}, meter)
	w := &writer{
		Model: m, names: lower.NewNames(m, reserved), meter: meter,
		pickers: map[*ir.Var]string{}, symbols: map[string]string{}, isPure: map[*ir.Expr]bool{}, sizes: lower.Sizes{},
	}
	w.refuseIfTooLarge(source)
	w.castPlayers()
	formulas := w.newFormulas()
	w.line("", "Semantics = SingleAssignment;")
	w.environment()
	for _, p := range w.players {
		w.agent(p)
	}
	formulas.evaluation()
	w.initialStates()
	formulas.rest()

	text := lower.Text{VarNames: w.names.ByFullName(m)}
	for _, note := range append([]string{"Model " + m.Name + ". Check it with: mcmas -atlk 1 -nobddcache FILE"}, w.names.Preamble(m)...) {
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

// castPlayers gives each choice a player. ISPL needs one for each agent, and at least one in all.
func (w *writer) castPlayers() {
	for _, owner := range append(slices.Clone(w.Agents), nil) {
		own := slices.DeleteFunc(slices.Clone(w.Choices), func(v *ir.Var) bool { return v.Owner != owner })
		if owner != nil && len(own) <= 1 {
			w.players = append(w.players, player{w.names.Agents[owner], owner, append(own, nil)[0]})
			continue
		}
		for _, v := range own {
			w.players = append(w.players, player{w.names.Vars[v], owner, v})
		}
	}
	if len(w.players) == 0 {
		w.players = []player{{name: w.names.Claim("Nobody")}}
	}
	for _, p := range w.players {
		w.pickers[p.choice] = p.name
	}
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
	w.idle = w.names.Claim("present")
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

func (w *writer) environment() {
	w.line("", "")
	w.line("", "Agent Environment")
	w.line("  ", "Obsvars:")
	for i, v := range w.Vars {
		if _, isBit := w.Bits[v]; !isBit && v.Component != "" && (i == 0 || w.Vars[i-1].Component != v.Component) {
			w.comment("    ", strings.TrimPrefix(v.Component, "$"))
		}
		w.line("    ", w.names.Vars[v], " : ", w.typeOf(v), ";")
	}
	w.line("  ", "end Obsvars")
	w.line("  ", "Actions = {};")
	w.line("  ", "Protocol: end Protocol")
	w.line("  ", "Evolution:")
	for _, c := range w.Components() {
		w.comment("    ", cmp.Or(strings.TrimPrefix(c.Name, "$"), "globals"))
		for _, v := range c.Vars {
			for _, r := range w.Rules[v] {
				w.rule(v, r)
			}
		}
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

func (w *writer) rule(v *ir.Var, r lower.Rule) {
	inside := context{writer: w}
	assign := func(value string, guard *ir.Expr) {
		if guard.IsTrue() {
			w.line("    ", w.names.Vars[v], " = ", value, " if ", w.names.Vars[v], " = ", w.names.Vars[v], ";")
		} else if !guard.IsFalse() {
			w.line("    ", w.names.Vars[v], " = ", value, " if ", inside.style().Condition(guard, true), ";")
		}
	}
	switch b := w.Builder; {
	case v.Type != ir.Bool() || r.Value.Op() == ir.OpConst:
		assign(inside.value(r.Value), r.Guard)
	case w.readsOnlyBits(r.Value):
		assign(inside.bitwise().Condition(r.Value, true), r.Guard)
	default:
		assign("true", b.And(r.Guard, r.Value))
		assign("false", b.And(r.Guard, b.Not(r.Value)))
	}
}

func (w *writer) agent(p player) {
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
	w.line("  ", "Vars: ", w.idle, " : boolean; end Vars")
	w.line("  ", "Actions = ", actions(all))
	w.line("  ", "Protocol:")
	for _, move := range moves {
		guard := w.idle + " = true"
		if !move.Guard.IsTrue() {
			guard = w.outside().style().Condition(move.Guard, true)
		}
		w.line("    ", guard, " : ", actions(slices.Values(move.Values)))
	}
	w.line("  ", "end Protocol")
	w.line("  ", "Evolution: ", w.idle, " = true if ", w.idle, " = true; end Evolution")
	w.line("", "end Agent")
}

func (w *writer) initialStates() {
	start := w.outside()
	start.onlyEqualities = true
	var parts []string
	for _, p := range w.players {
		parts = append(parts, p.name+"."+w.idle+" = true")
	}
	for _, v := range w.Vars {
		if v.Init != nil {
			parts = append(parts, start.value(v.Expr())+" = "+start.value(v.Init))
		}
	}
	if style := start.style(); !w.Init.IsTrue() {
		parts = append(parts, style.Operand(w.Init, true, style.And))
	}
	w.line("", "")
	w.line("", "InitStates")
	w.line("  ", strings.Join(parts, " and "), ";")
	w.line("", "end InitStates")
}
