package srml

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// A place is where a formula stands, which says what it may contain.
type place uint8

const (
	inCommand place = iota
	inLTL
	inQuery
)

type parser struct {
	Options
	lexer            lexer
	previous, token  token
	depth, operators int
}

func parse(file *diag.File, options Options) (modules []*module, queries []*syntax.Property) {
	p := &parser{Options: options, lexer: lexer{file: file}}
	for p.advance(); p.token.text != ""; {
		switch {
		case p.accept("module"):
			modules = append(modules, p.module())
		case p.accept("property"):
			queries = append(queries, p.query("p"+strconv.Itoa(len(queries)+1)))
		default:
			panic(p.expected("'module' or 'property'"))
		}
	}
	return modules, queries
}

func (p *parser) advance() token {
	p.previous, p.token = p.token, p.lexer.next()
	return p.previous
}

func (p *parser) accept(text string) bool {
	found := p.token.text == text
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		panic(p.expected("'" + text + "'"))
	}
}

var fusedOperators = regexp.MustCompile(`^[XFG]{2,}$`)

func (p *parser) expected(what string) *diag.Error {
	found := "the end of the text"
	if p.token.text != "" {
		found = "'" + p.lexer.file.Text[p.token.start:p.token.end] + "'"
	}
	err := diag.Errorf(p.token.pos, "expected %s, found %s", what, found)
	if p.token.text == "'" && p.previous.isName {
		return err.WithHint("only the target of an assignment has a prime, and commas separate assignments")
	}
	if fused := p.previous.text; fusedOperators.MatchString(fused) {
		return err.WithHint("%s is a name: write %s", fused, strings.Join(strings.Split(fused, ""), " "))
	}
	return err
}

func (p *parser) name() *syntax.Expr {
	if !p.token.isName {
		panic(p.expected("a name"))
	}
	t := p.advance()
	return &syntax.Expr{Op: syntax.Name, Pos: t.pos, Name: t.text}
}

func (p *parser) module() *module {
	m := &module{name: p.name(), isFree: true}
	p.expect("controls")
	isBraced := p.accept("{")
	for more := true; more; more = p.accept(",") {
		m.controls = append(m.controls, p.name())
	}
	if isBraced {
		p.expect("}")
	}
	m.init, m.update = p.commands(m, "init"), p.commands(m, "update")
	if p.accept("goal") {
		p.expect("::")
		m.goal = p.formula(inLTL)
		p.accept(";")
	}
	if next := p.token.text; next != "" && next != "module" && next != "property" {
		panic(p.expected("the rest of the module (init, update and goal, in that order), 'module' or 'property'"))
	}
	return m
}

func (p *parser) commands(m *module, section string) (commands []command) {
	if !p.accept(section) {
		return nil
	}
	if m.isFree = false; p.OnlyFree {
		panic(diag.Errorf(p.previous.pos, "the modules of an iterated Boolean game are free, so they have no %s", section).WithHint("call the file .srml"))
	}
	for p.accept("::") {
		c := command{pos: p.previous.pos, guard: p.formula(inCommand)}
		if p.expect("~>"); p.accept("skip") {
			p.accept(";")
		} else {
			c.assigns = p.assignments()
		}
		commands = append(commands, c)
	}
	return commands
}

func (p *parser) assignments() (assigns []assignment) {
	for more := true; more; more = p.accept(",") || p.accept(";") && p.token.isName {
		target := p.name()
		if !p.accept("'") {
			panic(p.expected("a prime").WithHint("write %s' := ...", target.Name))
		}
		p.expect(":=")
		assigns = append(assigns, assignment{target, p.formula(inCommand)})
	}
	return assigns
}

var comments = regexp.MustCompile(`--.*`)

func (p *parser) query(name string) *syntax.Property {
	p.expect("::")
	first := p.token
	formula := p.formula(inQuery)
	text := comments.ReplaceAllString(p.lexer.file.Text[first.start:p.previous.end], "")
	p.accept(";")
	return &syntax.Property{Pos: first.pos, Name: name, Text: strings.Join(strings.Fields(text), " "), Formula: formula}
}

// A level is some binary operators that bind equally.
type level struct {
	signs   []string
	toRight bool
}

// The levels of each reading, loosest first.
var (
	usualLevels = []level{{[]string{"<->"}, false}, {[]string{"->"}, true}, {[]string{"|"}, false}, {[]string{"&"}, false}, {[]string{"U", "R"}, true}}
	eveCommands = []level{{[]string{"->", "<->"}, false}, {[]string{"&", "|"}, false}, {[]string{"U", "R"}, false}}
	eveLTL      = []level{{[]string{"->", "<->", "&", "|"}, false}, {[]string{"U", "R"}, false}}
)

var operators = map[string]syntax.Op{
	"<->": syntax.Iff, "->": syntax.Implies, "|": syntax.Or, "&": syntax.And, "U": syntax.Until, "R": syntax.Release,
	"!": syntax.Not, "X": syntax.Next, "F": syntax.Eventually, "G": syntax.Always,
}

func (p *parser) formula(where place) *syntax.Expr {
	if p.depth == 0 {
		p.operators = 0
	}
	switch {
	case !p.AsEVE:
		return p.binary(where, usualLevels)
	case where == inCommand:
		return p.binary(where, eveCommands)
	}
	return p.binary(where, eveLTL)
}

// operator reads one, and returns it without its operands.
func (p *parser) operator(where place) *syntax.Expr {
	t := p.advance()
	e := &syntax.Expr{Op: operators[t.text], Pos: t.pos}
	if e.IsTemporal() && where == inCommand {
		diag.Fail(t.pos, "a command cannot have the temporal operator %s", t.text)
	}
	if p.operators++; p.operators > diag.MaxChain {
		diag.Fail(t.pos, "this formula has more than %d operators", diag.MaxChain)
	}
	return e
}

func (p *parser) binary(where place, levels []level) *syntax.Expr {
	if len(levels) == 0 {
		return p.unary(where)
	}
	operands, links := []*syntax.Expr{p.binary(where, levels[1:])}, []*syntax.Expr(nil)
	for slices.Contains(levels[0].signs, p.token.text) {
		links = append(links, p.operator(where))
		operands = append(operands, p.binary(where, levels[1:]))
	}
	if levels[0].toRight {
		for i, link := range slices.Backward(links) {
			link.Args, operands[i] = []*syntax.Expr{operands[i], operands[i+1]}, link
		}
		return operands[0]
	}
	for i, link := range links {
		link.Args, operands[i+1] = []*syntax.Expr{operands[i], operands[i+1]}, link
	}
	return operands[len(links)]
}

func (p *parser) unary(where place) *syntax.Expr {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(p.token.pos, "nesting is deeper than %d levels", diag.MaxNesting)
	}
	defer func() { p.depth-- }()
	switch t := p.token; t.text {
	case "!", "X", "F", "G":
		e := p.operator(where)
		e.Args = []*syntax.Expr{p.unary(where)}
		return e
	case "true", "false":
		e := constant(p.advance().text == "true")
		e.Pos = t.pos
		return e
	case "enash", "anash":
		if p.advance(); where != inQuery {
			diag.Fail(t.pos, "%s can stand only in a property, and not inside another", t.text)
		}
		e := question(t.text, p.bracketed(inLTL))
		e.Pos = t.pos
		return e
	case "(":
		return p.bracketed(where)
	}
	if !p.token.isName {
		panic(p.expected("a formula"))
	}
	return p.name()
}

func (p *parser) bracketed(where place) *syntax.Expr {
	p.expect("(")
	e := p.formula(where)
	p.expect(")")
	return e
}
