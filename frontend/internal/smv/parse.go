package smv

import (
	"strings"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

type parser struct {
	lexer
	meter      *limit.Meter
	last, next token
	tokens     int
	depth      int
	untilEnds  bool             // U belongs to an enclosing E[ or A[
	transcript *strings.Builder // of a property, without its comments
}

func newParser(file *diag.File, text string, start diag.Pos, meter *limit.Meter) *parser {
	p := &parser{lexer: lexer{file, text, start.Line(), start.Column()}, meter: meter}
	p.advance()
	return p
}

func (p *parser) advance() token {
	p.meter.Tick()
	if p.tokens++; p.tokens > maxNodes {
		diag.Fail(p.next.pos, "the file has more than %d tokens", maxNodes)
	}
	t := p.next
	if p.last, p.next = t, p.scan(); p.transcript != nil {
		if t.afterSpace {
			p.transcript.WriteByte(' ')
		}
		p.transcript.WriteString(t.text)
	}
	return t
}

func (p *parser) is(keyword string) bool {
	return p.next.kind == keywordToken && p.next.text == keyword
}

func (p *parser) accept(keyword string) bool {
	found := p.is(keyword)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(keyword string) {
	if !p.accept(keyword) {
		panic(p.expected("'" + keyword + "'"))
	}
}

// nuXmvSections are ordinary names to NuSMV, so they are recognised only once parsing has failed at or after one.
var nuXmvSections = wordSet("PRED PREDICATES MIRROR URGENT PARSYNTH")

// m4Macros are what a file for NuSMV -pre m4 starts with.
var m4Macros = wordSet("define dnl include divert changequote changecom ifdef")

func (p *parser) expected(what string) *diag.Error {
	for _, t := range []token{p.last, p.next} {
		if nuXmvSections[t.text] {
			return diag.Errorf(t.pos, "nuXmv's section %s is not supported", t.text)
		}
	}
	switch t := p.next; {
	case p.last.kind == endToken && m4Macros[strings.TrimRight(t.text, "-")]:
		return diag.Errorf(t.pos, "m4 macros are not supported").WithHint("run the file through m4 first")
	case t.text == "@" && strings.HasPrefix(p.rest, "TIME_DOMAIN"):
		return diag.Errorf(t.pos, "nuXmv's timed models (@TIME_DOMAIN) are not supported")
	case t.kind == endToken:
		return diag.Errorf(t.pos, "expected %s, found the end of the text", what)
	case t.text == "#":
		return diag.Errorf(t.pos, "preprocessor lines are not supported").WithHint("run the file through cpp -P first")
	case t.kind == strayToken:
		r, _ := utf8.DecodeRuneInString(t.text)
		return diag.Errorf(t.pos, "%s", diag.DescribeStray(r))
	case reserved[t.text]:
		return diag.Errorf(t.pos, "expected %s, found the reserved word %s", what, t.text)
	}
	return diag.Errorf(p.next.pos, "expected %s, found '%.60s'", what, p.next.text)
}

func (p *parser) name() token {
	if p.next.kind != nameToken {
		panic(p.expected("a name"))
	}
	return p.advance()
}

func (p *parser) atSectionEnd() bool { return p.next.kind == endToken || sections[p.next.text] }

// list = element {"," element} closing
func list[T any](p *parser, element func() T, closing string) []T {
	elements := []T{element()}
	for p.accept(",") {
		elements = append(elements, element())
	}
	p.expect(closing)
	return elements
}

// file = {"MODULE" name ["(" [names] ")"] {section}}
func (p *parser) modules() (modules []*module) {
	for len(modules) == 0 || p.next.kind != endToken {
		first := p.tokens
		p.expect("MODULE")
		m := &module{name: p.name()}
		if p.accept("(") && !p.accept(")") {
			m.params = list(p, p.name, ")")
		}
		for p.next.kind != endToken && !p.is("MODULE") {
			m.items = append(m.items, p.section()...)
		}
		m.tokens, modules = p.tokens-first, append(modules, m)
	}
	return modules
}

func (p *parser) section() (items []*item) {
	if !p.atSectionEnd() {
		panic(p.expected("an operator or a section such as VAR, ASSIGN or CTLSPEC"))
	}
	keyword := p.advance()
	it := &item{section: section(keyword.text), pos: keyword.pos}
	switch it.section {
	case "VAR", "IVAR", "FROZENVAR", "DEFINE", "MDEFINE", "ASSIGN":
		for !p.atSectionEnd() {
			items = append(items, p.entry(it.section))
			p.expect(";")
		}
		return items
	case "FUN":
		diag.Fail(it.pos, "FUN is not supported: a function has no finite definition")
	case "CONSTANTS":
		if it.shape = (&shape{kind: enumerationShape}); !p.accept(";") {
			it.shape.args = list(p, p.place, ";")
		}
	case "ISA":
		name := p.name()
		it.shape = &shape{kind: instanceShape, pos: name.pos, module: name.text}
	case "COMPASSION":
		p.expect("(")
		it.body = p.expr()
		p.expect(",")
		it.second = p.expr()
		p.expect(")")
	case "INIT", "INVAR", "TRANS", "FAIRNESS", "JUSTICE":
		it.body = p.expr()
	default:
		p.property(it)
	}
	p.accept(";")
	return []*item{it}
}

// entry = place ":" shape | (place | "init" "(" place ")" | "next" "(" place ")") ":=" expr
func (p *parser) entry(under section) *item {
	it := &item{section: under, pos: p.next.pos}
	switch {
	case under == "ASSIGN" && (p.is("init") || p.is("next")):
		it.section = section(p.advance().text + "()")
		p.expect("(")
		it.name = p.place()
		p.expect(")")
	case under == "ASSIGN":
		it.section, it.name = assignCurrent, p.place()
	case under == "DEFINE" || under == "MDEFINE":
		it.section, it.name = "DEFINE", p.place()
	default:
		it.name = p.place()
		p.expect(":")
		it.shape = p.shape()
		return it
	}
	p.expect(":=")
	it.body = p.expr()
	return it
}

// property = ["NAME" place ":="] expr ["IN" place]
func (p *parser) property(it *item) {
	if p.accept("NAME") {
		it.name = p.place()
		p.expect(":=")
	}
	p.transcript = &strings.Builder{}
	if it.section == "PSLSPEC" || it.section == "COMPUTE" {
		// These are refused only if they are asked for.
		for !p.atSectionEnd() {
			p.advance()
		}
	} else if it.body = p.expr(); p.accept("IN") {
		it.second = p.place()
	}
	it.text, p.transcript = diag.Printable(strings.TrimSpace(p.transcript.String())), nil
}

// shape = "boolean" | expr ".." expr | "{" members "}" | ["signed" | "unsigned"] "word" "[" expr "]"
//
//	| "array" expr ".." expr "of" shape | ["process"] name ["(" [exprs] ")"]
func (p *parser) shape() *shape {
	defer p.nest()()
	s := &shape{pos: p.next.pos}
	switch {
	case p.accept("boolean"):
	case p.accept("{"):
		s.kind, s.args = enumerationShape, list(p, p.unary, "}")
	case p.is("signed") || p.is("unsigned") || p.is("word") || p.is("Word"):
		if s.signed = p.accept("signed"); !s.signed {
			p.accept("unsigned")
		}
		if !p.accept("Word") {
			p.expect("word")
		}
		p.expect("[")
		s.kind, s.args = wordShape, []*expr{p.expr()}
		p.expect("]")
	case p.accept("array"):
		if p.is("of") || p.is("word") || p.is("Word") || p.is("unsigned") || p.next.text == "integer" {
			diag.Fail(s.pos, "array %s is not supported: an array's indices are a range, as in array 0..3 of", p.next.text)
		}
		s.kind, s.args = arrayShape, p.ends(p.binary(shiftLevel))
		p.expect("of")
		s.element = p.shape()
	default:
		s.isProcess = p.accept("process")
		if e := p.binary(shiftLevel); (e.op == opName || e.op == opApply) && !p.is("..") {
			s.kind, s.module, s.args = instanceShape, e.text, e.args
		} else if s.kind, s.args = rangeShape, p.ends(e); s.isProcess {
			diag.Fail(e.pos, "expected a module after process")
		}
	}
	return s
}

func (p *parser) ends(low *expr) []*expr {
	p.expect("..")
	return []*expr{low, p.binary(shiftLevel)}
}
