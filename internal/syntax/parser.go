package syntax

import (
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

// A Dialect is what a language changes in the common syntax.
type Dialect struct {
	// FreeNames lets double quotes hold any text, with Go's escapes.
	FreeNames bool
	// Wallets has wallet, plays and folds for its functions. In it ! is looser than a comparison, and <-> than ->.
	Wallets bool
}

// A Parser reads expressions, programs and properties, and the tokens of the declarations around them.
// It panics with a *diag.Error, for limit.Catch.
type Parser struct {
	dialect   Dialect
	file      *diag.File
	text      string
	tokens    *lexer.PeekingLexer
	depth     int
	operators int  // in the current expression
	temporal  bool // A, E, X, F, G, U and R are operators
	inDiamond bool // > closes a modality
}

// NewParser starts on a whole file.
func NewParser(file *diag.File, dialect Dialect, meter *limit.Meter) *Parser {
	return newParser(file, file.Text, file.Start(), dialect, meter)
}

func newParser(file *diag.File, text string, start diag.Pos, dialect Dialect, meter *limit.Meter) *Parser {
	s := scanner{file: file, text: text, pos: lexer.Position{Line: start.Line(), Column: start.Column()}, freeNames: dialect.FreeNames, meter: meter}
	s.refuseIfTooLong()
	tokens, err := lexer.Upgrade(&s)
	if err != nil {
		diag.Fail(start, "%v", err)
	}
	return &Parser{dialect: dialect, file: file, text: text, tokens: tokens}
}

func (p *Parser) at(pos lexer.Position) diag.Pos { return p.file.At(pos.Line, pos.Column) }
func (p *Parser) Pos() diag.Pos                  { return p.at(p.tokens.Peek().Pos) }
func (p *Parser) Is(value string) bool           { return p.tokens.Peek().Value == value }

func (p *Parser) AtEnd() bool { return p.tokens.Peek().EOF() }

// Version reads the optional first declaration "LANGUAGE 1;".
func (p *Parser) Version(language string, known int) {
	if !p.Accept(language) {
		return
	}
	if found := p.tokens.Peek(); found.Type != numberToken {
		panic(p.Expected("the number of the format"))
	} else if !p.Accept(strconv.Itoa(known)) {
		panic(diag.OtherFormat(p.Pos(), "the file", found.Value, known))
	}
	p.Expect(";")
}

// Follows reports whether the token after the next one is value.
func (p *Parser) Follows(value string) bool { return p.second().Value == value }

// second returns the token after the next one.
func (p *Parser) second() *lexer.Token {
	ahead := *p.tokens
	ahead.Next()
	return ahead.Peek()
}

func (p *Parser) Accept(value string) bool {
	found := p.Is(value)
	if found {
		p.tokens.Next()
	}
	return found
}

func (p *Parser) Expect(value string) {
	if !p.Accept(value) {
		panic(p.Expected("'" + value + "'"))
	}
}

func (p *Parser) Expected(what string) *diag.Error {
	return diag.Errorf(p.Pos(), "expected %s, found %s", what, describe(*p.tokens.Peek()))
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

func (p *Parser) Name() string {
	if !isName(p.tokens.Peek()) {
		panic(p.Expected("a name"))
	}
	return unquote(p.tokens.Next().Value)
}

// Nest guards one level of recursion. Call the result on the way out.
func (p *Parser) Nest() func() {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(p.Pos(), "nesting is deeper than %d levels", diag.MaxNesting)
	}
	inDiamond := p.inDiamond
	return func() { p.depth--; p.inDiamond = inDiamond }
}
