package cpp

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

// maxTokens bounds the tokens that a file and its macros produce.
const maxTokens = 10_000_000

// A Result is a preprocessed file.
type Result struct {
	Tokens     []Token // ending in EOF
	Properties []Token // the property comments
	Warnings   []string
	Headers    map[string]bool
	p          *preprocessor
}

// Config is what the preprocessor needs besides the text.
type Config struct {
	Defines map[string]string // outrank the file's own definitions
	// Condition evaluates the expanded tokens of an #if, which end in EOF.
	Condition func([]Token) bool
	Meter     *limit.Meter
}

type preprocessor struct {
	Config
	result     *Result
	lexer      *lexer
	ahead      Token
	macros     map[string]*macro
	conditions []conditional
	produced   int
	depth      int
}

// A conditional is an #if whose #endif is still to come.
type conditional struct {
	pos     diag.Pos
	active  bool // the current branch is read
	settled bool // no later branch is
	inElse  bool
}

// Preprocess reads a file. It panics with a *diag.Error, for limit.Catch.
func Preprocess(file *diag.File, config Config) *Result {
	p := &preprocessor{Config: config, lexer: newLexer(file), macros: map[string]*macro{}}
	p.result = &Result{Headers: map[string]bool{}, p: p}
	for name := range config.Defines {
		p.macros[name] = p.fromCommandLine(name)
	}
	for _, name := range slices.Sorted(maps.Keys(config.Defines)) {
		if tokens := lexAll(diag.NewFile("-D", name)); len(tokens) != 1 || tokens[0].Kind != Name {
			diag.Fail(diag.Pos{}, "-D: %q is not the name of a macro", name)
		}
	}
	p.include(predefined)
	p.lex()
	input := &stream{more: p.nextInFile}
	p.result.Tokens = collect(func() Token { return p.expandNext(input) }, min(len(file.Text)/3, maxTokens))
	if len(p.conditions) > 0 {
		diag.Fail(p.conditions[len(p.conditions)-1].pos, "this #if has no #endif")
	}
	p.result.Properties = slices.DeleteFunc(p.result.Properties, func(t Token) bool {
		if t.misplaced {
			p.result.Warn(t.Pos, "this is not read as a property: the comment must start with //@ property or /*@ property, and only the second goes on over lines")
		}
		return t.misplaced
	})
	if p.macros["NDEBUG"] != nil {
		p.result.Warn(file.Start(), "NDEBUG has no effect: assertions are always checked")
	}
	return p.result
}

// Expand returns what a name stands for at the end of the file, followed by EOF.
func (r *Result) Expand(name string, pos diag.Pos) []Token {
	return append(r.p.expandAll([]Token{{Kind: Name, Text: name, Pos: pos}}), Token{Pos: pos})
}

func (p *preprocessor) fromCommandLine(name string) *macro {
	return &macro{body: lexAll(diag.NewFile("-D "+name, p.Defines[name]))}
}

func (p *preprocessor) skipping() bool {
	return len(p.conditions) > 0 && !p.conditions[len(p.conditions)-1].active
}

// lex returns the next token of the file, and looks one ahead to see where a directive ends.
func (p *preprocessor) lex() Token {
	t := p.ahead
	p.ahead = p.lexer.next()
	return t
}

// nextInFile returns the next token that is neither in a directive nor skipped.
func (p *preprocessor) nextInFile() Token {
	for {
		p.Meter.Tick()
		switch t := p.lex(); {
		case t.Is("#") && t.startsLine:
			p.directive(t.Pos)
		case t.Kind == EOF:
			return t
		case p.skipping():
		case t.Kind == property:
			p.result.Properties = append(p.result.Properties, t)
		default:
			return t
		}
	}
}

func (p *preprocessor) directive(pos diag.Pos) {
	var line, properties []Token
	for !p.ahead.startsLine {
		if t := p.lex(); t.Kind == property {
			properties = append(properties, t)
		} else {
			line = append(line, t)
		}
	}
	if len(line) > 0 && line[0].Kind != Number { // a number starts a line marker
		p.execute(pos, line[0].Text, line[1:])
	}
	if !p.skipping() {
		p.result.Properties = append(p.result.Properties, properties...)
	}
}

func (p *preprocessor) execute(pos diag.Pos, name string, operands []Token) {
	switch name {
	case "if", "ifdef", "ifndef":
		outerSkipped := p.skipping()
		taken := !outerSkipped && p.test(pos, name, operands)
		p.conditions = append(p.conditions, conditional{pos: pos, active: taken, settled: taken || outerSkipped})
		return
	case "elif", "elifdef", "elifndef", "else", "endif":
		p.continueConditional(pos, name, operands)
		return
	}
	if p.skipping() {
		return
	}
	switch name {
	case "define":
		p.define(macroName(pos, operands), operands[1:])
	case "undef":
		delete(p.macros, macroName(pos, operands).Text)
	case "include":
		p.include(strings.Trim(spell(operands, ""), `<>"`))
	case "error":
		diag.Fail(pos, "#error %s", spell(operands, " "))
	case "pragma":
		if len(operands) > 0 && operands[0].Is("pack") {
			p.result.Warn(pos, "#pragma pack is ignored, so sizeof may differ from gcc's")
		}
	case "line", "warning", "ident":
	default:
		diag.Fail(pos, "unknown directive #%s", name)
	}
}

func (p *preprocessor) continueConditional(pos diag.Pos, name string, operands []Token) {
	if len(p.conditions) == 0 {
		diag.Fail(pos, "#%s without #if", name)
	}
	c := &p.conditions[len(p.conditions)-1]
	switch {
	case name == "endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
	case c.inElse:
		diag.Fail(pos, "#%s after #else", name)
	default:
		c.inElse = name == "else"
		c.active = !c.settled && (c.inElse || p.test(pos, strings.TrimPrefix(name, "el"), operands))
		c.settled = c.settled || c.active
	}
}

func macroName(pos diag.Pos, operands []Token) Token {
	if len(operands) == 0 || operands[0].Kind != Name {
		diag.Fail(pos, "expected the name of a macro")
	}
	return operands[0]
}

func spell(tokens []Token, separator string) string {
	words := make([]string, len(tokens))
	for i, t := range tokens {
		words[i] = t.Text
	}
	return strings.Join(words, separator)
}

func (p *preprocessor) test(pos diag.Pos, directive string, operands []Token) bool {
	if directive != "if" {
		return (p.macros[macroName(pos, operands).Text] != nil) == (directive == "ifdef")
	}
	input := streamOf(operands)
	return p.Condition(collect(func() Token {
		t := p.expandNext(input)
		switch t.Kind {
		case EOF:
			t.Pos = pos
		case Name:
			value := "0"
			if t.Text == "defined" && p.isDefined(t.Pos, input) {
				value = "1"
			}
			t.Kind, t.Text = Number, value
		}
		return t
	}, len(operands)+1))
}

// isDefined reads the operand of "defined".
func (p *preprocessor) isDefined(pos diag.Pos, input *stream) bool {
	name := p.read(input)
	if name.Is("(") {
		if name = p.read(input); !p.read(input).Is(")") {
			diag.Fail(pos, "expected defined(NAME)")
		}
	}
	return p.macros[macroName(pos, []Token{name}).Text] != nil
}

func (p *preprocessor) include(header string) {
	if header == "inttypes.h" {
		header = "stdint.h"
	}
	p.result.Headers[header] = true
	for definition := range strings.Lines(headerMacros[header]) {
		if tokens := lexAll(diag.NewFile(header, definition)); len(tokens) > 0 && p.macros[tokens[0].Text] == nil {
			p.define(tokens[0], tokens[1:])
		}
	}
}

// Warn notes something that is legal, but may not mean what its author thinks.
func (r *Result) Warn(pos diag.Pos, text string) {
	r.Warnings = append(r.Warnings, diag.Errorf(pos, "%s", text).Error())
}
