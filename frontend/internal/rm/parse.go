package rm

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

// The word "in" is no keyword, since Mocha's own examples have variables of that name.
var modelLexicon = &scan.Lexicon{
	Keywords: strings.Fields(`atom endatom lazy event controls reads awaits init update wait timer clock module endmodule private interface
		external hide endhide array bitvector bitvector_n forall true false if then else fi of type default nondet`),
	Symbols:       strings.Fields(`<=> :<= => -> [] := || <= >= != .. ( ) [ ] { } < > = & | ^ ~ + - * / % ! ? ' : ; ,`),
	BlockComments: true, DottedNames: true,
}

type atom struct {
	pos                     diag.Pos
	isLazy, isEvent         bool
	controls, reads, awaits []*expr
	init, update            []command
}

type command struct {
	guard       *expr // nil for default
	assignments []assignment
}

type assignment struct {
	target *expr
	forall bool  // the target's index is a name, which takes each value
	value  *expr // nil for nondet and for an event
	sends  bool
}

// A parser reads a model or a specification. Names are defined before use, so it resolves types and modules as it goes.
type parser struct {
	*scan.Scanner
	*budget
	grammar       *grammar
	types, shapes map[string]*dataType
	symbols       map[string]symbol
	modules       map[string]*module
	defined       []*module
}

func parse(source *diag.File, meter *limit.Meter) *parser {
	p := &parser{
		Scanner: scan.New(source, source.Text, modelLexicon, meter), budget: &budget{meter: meter}, grammar: modelGrammar,
		types: map[string]*dataType{"bool": boolType}, shapes: map[string]*dataType{}, symbols: map[string]symbol{}, modules: map[string]*module{},
	}
	for p.Kind != scan.End {
		switch p.refuseUnsupported(); {
		case p.Accept("type"):
			name := p.Name()
			if p.Expect(":"); p.types[name.Text] != nil {
				diag.Fail(name.Pos, "the type %s is already defined", name.Text)
			}
			p.types[name.Text] = p.dataType(name.Text)
		case p.Accept("module"):
			p.define(p.Name(), p.simpleModule())
		case p.Kind == scan.Name && p.Peek().Text == ":=":
			name := p.Name()
			p.Expect(":=")
			p.define(name, alias(p.composition()))
		default:
			panic(p.Expected("'type', 'module' or 'NAME :='"))
		}
	}
	if len(p.defined) == 0 {
		diag.Fail(source.Start(), "the file defines no module")
	}
	return p
}

// refuseUnsupported names the construct that starts here, if it is one that Mocha has and modelc has not.
func (p *parser) refuseUnsupported() {
	switch p.Text {
	case "#":
		panic(diag.Errorf(p.Pos, "the macro #%s is not supported", p.Peek().Text).WithHint("write it out"))
	case "$":
		panic(diag.Errorf(p.Pos, "the macro $%s is not supported", p.Peek().Text).WithHint("write it out"))
	case "timer", "clock", "wait", ":<=":
		diag.Fail(p.Pos, "'%s' is not supported: it belongs to real-time modules", p.Text)
	case "bitvector_n":
		panic(diag.Errorf(p.Pos, "bitvector_n is not supported").WithHint("use bitvector"))
	}
}

// module = "module" ID { class ids ":" type { ";" ids ":" type } [";"] } { atom } "endmodule"
func (p *parser) simpleModule() *module {
	m, start := &module{isSimple: true}, p.Count
	if p.Is("is") {
		panic(diag.Errorf(p.Pos, "'module M is' belongs to jMocha, whose dialect is not supported").WithHint("modelc reads the dialect of cMocha"))
	}
	for p.Is("private", "interface", "external") {
		class := class(p.Next().Text)
		for more := true; more; more = p.Accept(";") && p.Kind == scan.Name {
			p.refuseUnsupported()
			names := scan.List(p.Scanner, p.Name)
			p.Expect(":")
			t := p.dataType("")
			for _, name := range names {
				m.declared = append(m.declared, declaration{name, class, t})
			}
		}
	}
	for p.refuseUnsupported(); !p.Accept("endmodule"); p.refuseUnsupported() {
		m.atoms = append(m.atoms, p.atom())
	}
	m.open(p.Count - start)
	return m
}

// atom = ["lazy"|"event"] "atom" [ID] "controls" vars ["reads" vars] ["awaits" vars] ["init" [cmds]] "update" cmds "endatom"
func (p *parser) atom() *atom {
	a := &atom{pos: p.Pos, isLazy: p.Accept("lazy")}
	if a.isEvent = !a.isLazy && p.Accept("event"); !p.Accept("atom") {
		panic(p.Expected("'atom' or 'endmodule'"))
	}
	if p.Kind == scan.Name {
		p.Next()
	}
	p.Expect("controls")
	a.controls = scan.List(p.Scanner, p.place)
	if p.Accept("reads") {
		a.reads = scan.List(p.Scanner, p.place)
	}
	if p.Accept("awaits") {
		a.awaits = scan.List(p.Scanner, p.place)
	}
	hasInit := p.Accept("init")
	if hasInit && !p.Is("update") {
		a.init = p.commands()
	}
	p.refuseUnsupported()
	p.Expect("update")
	if a.update = p.commands(); hasInit && a.init == nil {
		if a.init = a.update; a.reads != nil {
			diag.Fail(a.reads[0].Pos, "an atom with 'init update' cannot read: the first round has no old values")
		}
	}
	p.Expect("endatom")
	return a
}

// cmds = "[]" (expr|"default") "->" [ assign { ";" assign } ] [";"] { cmds }
func (p *parser) commands() (commands []command) {
	p.refuseUnsupported()
	for p.Expect("[]"); ; p.Next() {
		var c command
		if pos := p.Pos; !p.Accept("default") {
			c.guard = p.expr(0)
		} else if slices.ContainsFunc(commands, func(c command) bool { return c.guard == nil }) {
			diag.Fail(pos, "there is already a default command")
		}
		p.Expect("->")
		for more := true; more; more = p.Accept(";") {
			if p.Kind == scan.Name || p.Is("forall") {
				c.assignments = append(c.assignments, p.assignment())
			}
		}
		if commands = append(commands, c); len(commands) > diag.MaxChain {
			diag.Fail(p.Pos, "this atom has more than %d commands", diag.MaxChain)
		}
		if p.refuseUnsupported(); !p.Is("[]") {
			return commands
		}
	}
}

// assign = (ID' | ID'[const] | "forall" ID ID'[ID]) ":=" (expr|"nondet") | ID "!"
func (p *parser) assignment() (a assignment) {
	var bound scan.Token
	if a.forall = p.Accept("forall"); a.forall {
		bound = p.Name()
	}
	a.target = p.place()
	if index := a.target.args; a.forall && (index == nil || index[0].op != nameOp || index[0].Text != bound.Text) {
		diag.Fail(a.target.Pos, "expected %s'[%s] after forall %[2]s", a.target.Text, bound.Text)
	}
	if a.sends = p.Accept("!"); a.sends {
		return a
	}
	p.refuseUnsupported()
	if p.Expect(":="); !p.Accept("nondet") {
		a.value = p.expr(0)
	}
	return a
}

// mexpr = term { "||" term }
func (p *parser) composition() *module {
	defer p.Nest()()
	var parts []*module
	var places []diag.Pos
	for more := true; more; more = p.Accept("||") {
		places = append(places, p.Pos)
		parts = append(parts, p.moduleTerm())
	}
	return p.compose(parts, places)
}

// term = (ID | "(" mexpr ")") ["[" ids ":=" ids "]"] | "hide" ids "in" mexpr "endhide"
func (p *parser) moduleTerm() (m *module) {
	switch p.refuseUnsupported(); {
	case p.Accept("hide"):
		names := scan.List(p.Scanner, p.Name)
		p.Expect("in")
		m = p.composition()
		p.Expect("endhide")
		return p.hide(m, names)
	case p.Accept("("):
		m = p.composition()
		p.Expect(")")
	default:
		name := p.Name()
		if m = p.modules[name.Text]; m == nil {
			panic(scan.Unknown("module", name, p.modules))
		}
	}
	if !p.Accept("[") {
		return m
	}
	from := scan.List(p.Scanner, p.Name)
	p.Expect(":=")
	to := scan.List(p.Scanner, p.Name)
	p.Expect("]")
	return p.rename(m, from, to)
}
