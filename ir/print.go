package ir

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// textVersion is the number of the IR's text format, which docs/ir.md describes.
const textVersion = 1

// String returns the model as text that Parse reads back. Positions are not part of it.
func (m *Model) String() string {
	p := &printer{enums: map[*Type]string{}, uses: make([]int, m.builder.count), terms: map[*Expr]term{}, probes: map[*Probe]int{}}
	p.countUses(m)
	p.line("ir %d", textVersion)
	p.line("model %s", quoteName(m.Name))
	for _, agent := range m.Agents {
		p.line("agent %s", quoteName(agent.Name))
	}
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		p.declare(v)
	}
	for _, v := range m.Vars {
		if v.Init != nil {
			p.line("init %s = %s", varName(v), p.expr(v.Init))
		}
		if v.Next != v.expr {
			p.line("next %s = %s", varName(v), p.expr(v.Next))
		}
	}
	p.constraints(m)
	for _, d := range m.Defines {
		p.line("define %s = %s", varName(&Var{Component: d.Component, Name: d.Name}), p.expr(d.Expr))
	}
	for _, property := range m.Properties {
		keyword := "property"
		if property.Invariant {
			keyword = "invariant"
		}
		p.line("%s %s %q = %s", keyword, quoteName(property.Name), property.Text, p.formula(property.Formula).text)
	}
	return p.out.String()
}

type printer struct {
	out    strings.Builder
	enums  map[*Type]string
	uses   []int
	terms  map[*Expr]term
	probes map[*Probe]int
	lets   int
}

type term struct {
	text  string
	depth int
}

func (p *printer) line(format string, args ...any) { fmt.Fprintf(&p.out, format+";\n", args...) }

func (p *printer) countUses(m *Model) {
	roots := m.Roots()
	for _, e := range roots {
		p.uses[e.id]++
	}
	Walk(func(e *Expr) {
		for _, arg := range e.args {
			p.uses[arg.id]++
		}
	}, roots...)
}

var plainName = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

func quoteName(name string) string {
	if plainName.MatchString(name) && name != "true" && name != "false" {
		return name
	}
	return strconv.Quote(name)
}

func varName(v *Var) string {
	if v.Component == "" {
		return quoteName(v.Name)
	}
	return quoteName(v.Component) + "." + quoteName(v.Name)
}

func (p *printer) typeName(t *Type) string {
	if t.kind != KindEnum {
		return t.String()
	}
	if p.enums[t] == "" {
		p.enums[t] = "@" + strconv.Itoa(len(p.enums)+1)
		symbols := make([]string, len(t.symbols))
		for i, symbol := range t.symbols {
			symbols[i] = quoteName(symbol)
		}
		p.line("enum %s {%s}", p.enums[t], strings.Join(symbols, ", "))
	}
	return p.enums[t]
}

func (p *printer) declare(v *Var) {
	keyword, marks := "var", ""
	if v.choice {
		keyword = "choice"
	}
	if v.Control {
		marks += " control"
	}
	if v.Auxiliary {
		marks += " auxiliary"
	}
	if v.Owner != nil {
		marks += " by " + quoteName(v.Owner.Name)
	}
	p.line("%s %s : %s%s", keyword, varName(v), p.typeName(v.Type), marks)
}

func (p *printer) constraints(m *Model) {
	if !m.Init.IsTrue() {
		p.line("initially %s", p.expr(m.Init))
	}
	for _, agent := range m.Agents {
		p.line("legal %s by %s", p.expr(agent.Legal), quoteName(agent.Name))
	}
	if !m.Legal.IsTrue() {
		p.line("legal %s", p.expr(m.Legal))
	}
	for _, e := range m.Fairness {
		p.line("fair %s", p.expr(e))
	}
	if m.Atomic == nil {
		return
	}
	p.line("boundary %s", p.expr(m.Atomic.Boundary))
	for i, probe := range m.Atomic.Runs() {
		keyword, marks := "probe", ""
		if p.probes[probe] = i; probe == m.Atomic.Rest {
			keyword = "rest"
		}
		if probe.Strays {
			marks = " strays"
		}
		if probe.Binds {
			marks += " binds"
		}
		p.line("%s %q start %s inside %s%s", keyword, probe.Name, p.expr(probe.Start), p.expr(probe.Inside), marks)
	}
}

func (p *printer) constant(sort *Type, value Int) string {
	switch {
	case sort == nil:
		return value.String()
	case sort.kind == KindBool:
		return sort.Format(value)
	}
	return p.typeName(sort) + "." + quoteName(sort.Format(value))
}

func (p *printer) expr(e *Expr) string { return p.term(e).text }

func (p *printer) term(e *Expr) term {
	switch t, known := p.terms[e]; {
	case known:
		return t
	case e.op == OpConst:
		return term{text: p.constant(e.sort, e.Value())}
	case e.op == OpVar:
		return term{text: varName(e.variable)}
	}
	name := e.op.String()
	var args []term
	for i, arg := range e.args {
		if i > 0 && i <= len(e.keys) {
			args = append(args, term{text: p.constant(e.args[0].sort, e.keys[i-1])})
		}
		args = append(args, p.term(arg))
	}
	if e.op == OpFit && e.target.kind == KindWord {
		name = e.target.String()
	} else if e.op == OpFit {
		args = append(args, term{text: e.target.values.Lo.String()}, term{text: e.target.values.Hi.String()})
	}
	p.terms[e] = p.apply("let", name, args, p.uses[e.id] > 1)
	return p.terms[e]
}

// apply gives the application a number if it is shared or deep, which keeps the text linear and shallow.
func (p *printer) apply(keyword, name string, args []term, shared bool) term {
	const deepest = 8
	texts, depth := make([]string, len(args)), 0
	for i, arg := range args {
		texts[i], depth = arg.text, max(depth, arg.depth+1)
	}
	t := term{name + "(" + strings.Join(texts, ", ") + ")", depth}
	if shared || depth > deepest {
		p.lets++
		p.line("%s %%%d = %s", keyword, p.lets, t.text)
		return term{text: "%" + strconv.Itoa(p.lets)}
	}
	return t
}

func (p *printer) formula(f *Formula) term {
	var args []term
	switch f.op {
	case Atom:
		args = append(args, term{text: p.expr(f.atom)})
	case Knowledge:
		for _, view := range f.views {
			seen := []string{"true"} // an application needs an operand
			for _, e := range view {
				seen = append(seen, p.expr(e))
			}
			args = append(args, term{text: "view(" + strings.Join(seen[min(1, len(view)):], ", ") + ")"})
		}
	case Coalition:
		for _, agent := range f.agents {
			args = append(args, term{text: quoteName(agent.Name)})
		}
	case Diamond:
		args = append(args, term{text: strconv.Itoa(p.probes[f.probe])})
	}
	for _, arg := range f.args {
		args = append(args, p.formula(arg))
	}
	return p.apply("formula", f.op.String(), args, false)
}
