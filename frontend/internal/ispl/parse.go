package ispl

// This file parses the sections that come before Fairness. An agent may test the actions of a later one, so names wait.

import (
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

const environment = "Environment"

var lexicon = &scan.Lexicon{
	Keywords: strings.Fields(`Semantics MultiAssignment SingleAssignment MA SA Agent Environment Obsvars Lobsvars Vars RedStates GreenStates
		Actions Action Protocol Other Evolution Evaluation InitStates Groups Fairness Formulae end boolean true false if and or LTL
		A E X F G U K O AG EG AX EX AF EF GK GCK DK`),
	Symbols: strings.Fields(`CTL* <-> << [[ <= >= <> != -> .. ( ) { } [ ] < > = ! : , . ; - + * / % & | ~ ^`),
}

type file struct {
	isSingle bool // the semantics is SingleAssignment
	agents   []*agentText
	atoms    []definition
	initial  *expr
	groups   []group
}

type agentText struct {
	name         scan.Token
	observes     []scan.Token
	declarations []declaration
	red          *expr // nil if every state is green
	actions      []scan.Token
	protocol     []protocolLine
	evolution    []evolutionLine
}

// A declaration is of a Boolean if it has neither a range nor values.
type declaration struct {
	scan.Token
	isPublic bool // it is one of Obsvars
	span     *ir.Interval
	values   []scan.Token
}

type protocolLine struct {
	guard   *expr // nil for Other
	actions []scan.Token
}

type evolutionLine struct {
	assignments []assignment
	guard       *expr
}

type assignment struct{ target, value *expr }

type definition struct {
	scan.Token
	condition *expr
}

type group struct {
	scan.Token
	members []scan.Token
}

type parser struct{ *scan.Scanner }

// file = ["Semantics" "=" semantics ";"] [env] agent+ evaluation "InitStates" cond ";" "end" "InitStates" [groups]
func (p *parser) file() (f file) {
	if p.Accept("Semantics") {
		if p.Expect("="); !p.Is("MultiAssignment", "MA", "SingleAssignment", "SA") {
			panic(p.Expected("MultiAssignment or SingleAssignment"))
		}
		f.isSingle = strings.HasPrefix(p.Next().Text, "S")
		p.Expect(";")
	}
	for len(f.agents) == 0 || f.agents[len(f.agents)-1].name.Text == environment || p.Is("Agent") {
		if p.Expect("Agent"); p.Is(environment) && len(f.agents) > 0 {
			diag.Fail(p.Pos, "the Environment must be the first agent")
		}
		f.agents = append(f.agents, p.agent())
	}
	p.Expect("Evaluation")
	p.lines("Evaluation", true, func() {
		name := p.Name()
		p.Expect("if")
		f.atoms = append(f.atoms, definition{name, p.expr(0)})
	})
	p.Expect("InitStates")
	f.initial = p.expr(0)
	if p.Expect(";", "end", "InitStates"); p.Accept("Groups") {
		p.lines("Groups", false, func() {
			name := p.Name()
			if p.Expect("="); p.Is("{") && p.Peek().Text == "}" {
				panic(diag.Errorf(p.Pos, "the group %s is empty", name.Text).WithHint("for a coalition of nobody, write AX, AF, AG or A(p U q)"))
			}
			f.groups = append(f.groups, group{name, p.set(p.agentName, true)})
		})
	}
	return f
}

// lines reads up to the end of a section. Each line ends with a semicolon.
func (p *parser) lines(section string, needsOne bool, line func()) {
	if needsOne && p.Is("end") {
		diag.Fail(p.Pos, "this %s section cannot be empty", section)
	}
	for !p.Accept("end") {
		line()
		p.Expect(";")
	}
	p.Expect(section)
}

// set = "{" [ item { "," item } ] "}"
func (p *parser) set(item func() scan.Token, needsOne bool) (items []scan.Token) {
	if p.Expect("{"); needsOne || !p.Is("}") {
		items = scan.List(p.Scanner, item)
	}
	p.Expect("}")
	return items
}

func (p *parser) agentName() scan.Token {
	if p.Is(environment) {
		return p.Next()
	}
	return p.Name()
}

// agent = name [obsvars | lobsvars] [vars] [red] "Actions" "=" set ";" protocol evolution "end" "Agent"
func (p *parser) agent() *agentText {
	a := &agentText{name: p.agentName()}
	isOrdinary := a.name.Text != environment
	if isOrdinary && p.Accept("Lobsvars") {
		p.Expect("=")
		a.observes = p.set(p.Name, false)
		p.Expect(";")
	}
	if !isOrdinary && p.Accept("Obsvars") {
		p.Expect(":")
		p.lines("Obsvars", false, func() { a.declarations = append(a.declarations, p.declaration(true)) })
	}
	if p.refuseStrategyType(); isOrdinary || p.Is("Vars") {
		p.Expect("Vars", ":")
		p.lines("Vars", isOrdinary, func() { a.declarations = append(a.declarations, p.declaration(false)) })
	}
	if p.Accept("RedStates") {
		if p.Expect(":"); !p.Is("end") {
			a.red = p.expr(0)
			p.Expect(";")
		}
		p.Expect("end", "RedStates")
	}
	p.refuseStrategyType()
	p.Expect("Actions", "=")
	a.actions = p.set(p.Name, isOrdinary)
	p.Expect(";", "Protocol", ":")
	p.lines("Protocol", isOrdinary, func() {
		if n := len(a.protocol); n > 0 && a.protocol[n-1].guard == nil {
			diag.Fail(p.Pos, "Other must be the last line of a protocol")
		}
		a.protocol = append(a.protocol, p.protocolLine())
		p.limitLines(len(a.protocol))
	})
	p.Expect("Evolution", ":")
	p.lines("Evolution", isOrdinary, func() {
		assignments := appendAssignments(nil, p.expr(0))
		p.Expect("if")
		a.evolution = append(a.evolution, evolutionLine{assignments, p.expr(0)})
		p.limitLines(len(a.evolution))
	})
	p.Expect("end", "Agent")
	return a
}

func (p *parser) refuseStrategyType() {
	if p.Is("StrType") {
		panic(diag.Errorf(p.Pos, "StrType belongs to MCMAS-ACGS, whose dialect is not supported").WithHint("without it, every agent has full information"))
	}
}

func (p *parser) limitLines(count int) {
	if count > diag.MaxChain {
		diag.Fail(p.Pos, "this section has more than %d lines", diag.MaxChain)
	}
}

// decl = ID ":" ("boolean" | INT ".." INT | set)
func (p *parser) declaration(isPublic bool) declaration {
	d := declaration{Token: p.Name(), isPublic: isPublic}
	switch p.Expect(":"); {
	case p.Accept("boolean"):
	case p.Is("{"):
		d.values = p.set(p.Name, true)
	case p.Is("-") || p.Kind == scan.Number:
		pos, lowest := p.Pos, p.integer()
		p.Expect("..")
		if d.span = (&ir.Interval{Lo: lowest, Hi: p.integer()}); d.span.IsEmpty() {
			diag.Fail(pos, "the range %s is empty", d.span)
		}
	default:
		panic(p.Expected("boolean, a range or '{'"))
	}
	return d
}

// protocolLine = (cond | "Other") ":" set
func (p *parser) protocolLine() (line protocolLine) {
	if !p.Accept("Other") {
		line.guard = p.expr(0)
	}
	p.Expect(":")
	line.actions = p.set(p.Name, true)
	return line
}

// appendAssignments takes apart the left side of an evolution line, which has the syntax of a condition.
func appendAssignments(list []assignment, e *expr) []assignment {
	switch {
	case e.op == infixOp && e.Text == "and":
		return appendAssignments(appendAssignments(list, e.args[0]), e.args[1])
	case e.op != infixOp || e.Text != "=" || e.args[0].op != nameOp:
		diag.Fail(e.Pos, "expected an assignment, as in x = 1")
	case e.args[0].owner.Text != "":
		diag.Fail(e.args[0].owner.Pos, "an agent assigns only to its own variables, by their bare names")
	}
	return append(list, assignment{e.args[0], e.args[1]})
}
