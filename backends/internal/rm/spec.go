package rm

import (
	"strings"

	"github.com/modelc/modelc/backends/internal/ident"
	"github.com/modelc/modelc/backends/internal/infix"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// specification returns the properties, and their names. An atom cannot constrain its own
// variable, so where the initial states are constrained, the formulas are claimed only of those.
func (w *writer) specification() (text []byte, names []string) {
	text, scope := []byte{}, ident.NewScope(nil, ident.Strict)
	for _, p := range w.Properties {
		kind, f := "atl", p.Formula
		if p.Invariant {
			f = logic.A(ir.Always, f)
		}
		if !w.Init.IsTrue() {
			f = ir.NewFormula(ir.Implies, ir.NewAtom(w.Init), f)
		}
		if f.Op() == ir.All && f.Args()[0].Op() == ir.Always && f.Args()[0].Args()[0].Op() == ir.Atom {
			kind, f = "inv", f.Args()[0].Args()[0]
		}
		name := scope.Claim(p.Name)
		names = append(names, name)
		text = append(text, infix.Comment("", p.Name+": "+p.Text)+infix.Wrap("", kind+` "`+name+`" `+(&claim{w, map[string]bool{}}).formula(f)+";")...)
	}
	if !w.Init.IsTrue() {
		w.Notes = append(w.Notes, "Not every first round gives an initial state, so each formula starts with the condition that it does.")
	}
	return text, names
}

// A claim is one formula that is being written.
type claim struct {
	*writer
	goals map[string]bool // the last operands of its temporal operators, without signs
}

var signs = strings.NewReplacer("~", "", "(", "", ")", "")

// distinct writes the last operand of a temporal operator. Mocha merges the subformulas that
// are equal once it has rewritten their negations, and then stops with an error, so each is made to differ.
func (w *claim) distinct(f *ir.Formula) string {
	text, padding := w.operand(f), ""
	key := signs.Replace(text)
	for w.goals[key+padding] {
		padding += " & true"
	}
	if w.goals[key+padding] = true; padding == "" {
		return text
	}
	return "(" + text + padding + ")"
}

func (w *claim) operand(f *ir.Formula) string {
	if f.Op() == ir.Atom {
		return w.newContext(false).style().Operand(f.Condition(), true, "~")
	}
	return "(" + w.formula(f) + ")"
}

var connectives = map[ir.Connective]string{ir.And: " & ", ir.Or: " | ", ir.Implies: " => ", ir.Iff: " <=> "}

func (w *claim) formula(f *ir.Formula) string {
	switch op, args := f.Op(), f.Args(); op {
	case ir.Atom:
		return w.newContext(false).condition(f.Condition())
	case ir.Not:
		if args[0].Op() == ir.Atom {
			return w.formula(ir.NewAtom(w.Builder.Not(args[0].Condition())))
		}
		return "~" + w.operand(args[0])
	case ir.All, ir.Exists, ir.Coalition:
		if !args[0].IsPath() {
			return w.formula(args[0])
		}
		return w.quantifier(f) + " " + w.path(args[0])
	default:
		return w.operand(args[0]) + connectives[op] + w.operand(args[1])
	}
}

func (w *claim) quantifier(f *ir.Formula) string {
	var members []string
	for _, agent := range f.Agents() {
		members = append(members, w.names.Agents[agent])
	}
	switch {
	case f.Op() == ir.Exists:
		return "E"
	case len(members) == 0:
		return "A"
	}
	return "<<" + strings.Join(members, ", ") + ">>"
}

func (w *claim) path(f *ir.Formula) string {
	switch args := f.Args(); f.Op() {
	case ir.Until:
		return "(" + w.operand(args[0]) + " U " + w.distinct(args[1]) + ")"
	case ir.Release:
		return "(" + w.operand(args[1]) + " W " + w.distinct(ir.NewFormula(ir.And, args...)) + ")"
	default:
		return f.Op().String() + " " + w.distinct(args[0])
	}
}
