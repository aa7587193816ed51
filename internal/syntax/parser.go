package syntax

import (
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
)

// A parser reads expressions and programs by hand, for the declarations' grammar and for properties.
type parser struct {
	file      *diag.File
	text      string
	tokens    *lexer.PeekingLexer
	depth     int
	operators int  // in the current expression
	temporal  bool // A, E, X, F, G, U and R are operators
	inDiamond bool // > closes a modality
}

func newParser(file *diag.File, text string, start diag.Pos, freeNames bool) *parser {
	tokens, err := lexer.Upgrade(&scanner{file, text, lexer.Position{Line: start.Line(), Column: start.Column()}, freeNames})
	if err != nil {
		diag.Fail(start, "%v", err)
	}
	return &parser{file: file, text: text, tokens: tokens}
}

func (p *parser) at(pos lexer.Position) diag.Pos { return p.file.At(pos.Line, pos.Column) }
func (p *parser) pos() diag.Pos                  { return p.at(p.tokens.Peek().Pos) }
func (p *parser) is(value string) bool           { return p.tokens.Peek().Value == value }

// second returns the token after the next one.
func (p *parser) second() *lexer.Token {
	ahead := *p.tokens
	ahead.Next()
	return ahead.Peek()
}

func (p *parser) accept(value string) bool {
	found := p.is(value)
	if found {
		p.tokens.Next()
	}
	return found
}

func (p *parser) expect(value string) {
	if !p.accept(value) {
		panic(p.expected("'" + value + "'"))
	}
}

func (p *parser) expected(what string) *diag.Error {
	return diag.Errorf(p.pos(), "expected %s, found %s", what, describe(*p.tokens.Peek()))
}

func describe(token lexer.Token) string {
	if token.EOF() {
		return "the end of the text"
	}
	return "'" + token.Value + "'"
}

func isName(token *lexer.Token) bool { return token.Type == identToken || token.Type == quotedToken }

func unquote(name string) string {
	if inside, err := strconv.Unquote(name); err == nil {
		return inside
	}
	return name
}

func (p *parser) name() string {
	if !isName(p.tokens.Peek()) {
		panic(p.expected("a name"))
	}
	return unquote(p.tokens.Next().Value)
}

// nest guards one level of recursion. Call the result on the way out.
func (p *parser) nest() func() {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(p.pos(), "nesting is deeper than %d levels", diag.MaxNesting)
	}
	inDiamond := p.inDiamond
	return func() { p.depth--; p.inDiamond = inDiamond }
}
