package syntax

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Version is the number of the .pdl format.
const Version = 1

// MaxCells is how many scalars the variables of one model may be flattened to.
const MaxCells = 1_000_000

type declarationRule struct {
	Var      *varRule     `parser:"  'var' @@ ';'"`
	Program  *programRule `parser:"| @@"`
	Property propertyNode `parser:"| 'property' @@ ';'"`
}

type programRule struct {
	Pos    lexer.Position
	Static bool       `parser:"@'static'? 'program'"`
	Name   string     `parser:"@(Ident | Quoted)"`
	Params []*varRule `parser:"( '(' ( @@ ( ',' @@ )* )? ')' )?"`
	Result *typeRule  `parser:"( ':' @@ )?"`
	Locals []*varRule `parser:"'{' ( 'var' @@ ';' )*"`
	Body   bodyNode   `parser:"@@ '}'"`
}

type varRule struct {
	Place  exprNode   `parser:"@@ ':'"`
	Type   *typeRule  `parser:"@@"`
	Values []exprNode `parser:"( ':=' ( '{' @@ ( ',' @@ )* '}' | @@ ) )?"`
}

type typeRule struct {
	Pos     lexer.Position
	Symbols []string `parser:"  '{' @(Ident | Quoted) ( ',' @(Ident | Quoted) )* '}'"`
	Name    string   `parser:"| @Ident"`
	Lo      string   `parser:"| @('-'? Number) '..'"`
	Hi      string   `parser:"  @('-'? Number)"`
}

// participle hands a part of the grammar to a function only through an interface type.
type (
	exprNode     interface{ exprNode() }
	bodyNode     interface{ bodyNode() }
	propertyNode interface{ propertyNode() }
)

type body struct {
	stmt *Stmt
	end  diag.Pos
}

func (*Expr) exprNode()         {}
func (body) bodyNode()          {}
func (*Property) propertyNode() {}

// tokenNames tells participle the scanner's token types. Parsing starts from tokens, never from a reader.
type tokenNames struct{}

func (tokenNames) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{"EOF": lexer.EOF, "Ident": identToken, "Quoted": quotedToken, "Number": numberToken}
}

func (tokenNames) Lex(string, io.Reader) (lexer.Lexer, error) { return nil, errors.ErrUnsupported }

// byHand lets the grammar call one of p's own rules.
func byHand[Node any](p *Parser, rule func() Node) participle.Option {
	return participle.ParseTypeWith(func(tokens *lexer.PeekingLexer) (Node, error) {
		defer func(outer *lexer.PeekingLexer) { p.tokens = outer }(p.tokens)
		p.tokens = tokens
		return rule(), nil
	})
}

// ParseFile reads a .pdl file. It panics with a *diag.Error, for limit.Catch.
func ParseFile(source *diag.File, meter *limit.Meter) *File {
	p := NewParser(source, Dialect{}, meter)
	grammar := participle.MustBuild[declarationRule](participle.Lexer(tokenNames{}), participle.UseLookahead(0),
		byHand(p, func() exprNode { return p.Expr() }),
		byHand(p, func() bodyNode { return body{p.choice(), p.Pos()} }),
		byHand(p, func() propertyNode { return p.Property() }))
	p.Version("pdl", Version)
	file := &File{Source: source}
	for !p.tokens.Peek().EOF() {
		if !p.Is("var") && !p.Is("program") && !p.Is("static") && !p.Is("property") {
			panic(p.Expected("'var', 'program' or 'property'"))
		}
		rule, err := grammar.ParseFromLexer(p.tokens, participle.AllowTrailing(true))
		switch {
		case err != nil:
			panic(p.reword(err))
		case rule.Var != nil:
			file.Vars = append(file.Vars, p.variable(rule.Var))
		case rule.Program != nil:
			file.Programs = append(file.Programs, p.program(rule.Program))
		default:
			file.Properties = append(file.Properties, rule.Property.(*Property))
		}
	}
	return file
}

// reword keeps the names of Go types out of participle's messages.
func (p *Parser) reword(err error) *diag.Error {
	var unexpected *participle.UnexpectedTokenError
	if !errors.As(err, &unexpected) {
		return diag.Errorf(p.Pos(), "this declaration is incomplete")
	}
	pos, found := p.at(unexpected.Position()), describe(unexpected.Unexpected)
	_, rest, _ := strings.Cut(unexpected.Message(), "(expected ")
	switch parts := strings.Split(rest, `"`); {
	case len(parts) > 2 && parts[0] == "":
		return diag.Errorf(pos, "expected '%s', found %s", parts[1], found)
	case strings.HasPrefix(rest, "TypeRule"):
		return diag.Errorf(pos, "expected a type, found %s", found)
	}
	return diag.Errorf(pos, "unexpected %s", found)
}

func (p *Parser) program(rule *programRule) *Program {
	code := rule.Body.(body)
	program := &Program{Pos: p.at(rule.Pos), End: code.end, Name: unquote(rule.Name), Static: rule.Static, Body: code.stmt}
	if rule.Result != nil {
		program.Result = p.typeOf(rule.Result)
	}
	for _, param := range rule.Params {
		v := p.variable(param)
		if v.Init != nil {
			diag.Fail(v.Pos, "a parameter has no initial value")
		}
		program.Params = append(program.Params, v)
	}
	for _, local := range rule.Locals {
		program.Locals = append(program.Locals, p.variable(local))
	}
	return program
}

func (p *Parser) variable(rule *varRule) *Var {
	place := rule.Place.(*Expr)
	if !place.IsPlace() {
		diag.Fail(place.Pos, "expected the name of a variable")
	}
	v := &Var{Pos: place.Pos, Type: p.typeOf(rule.Type)}
	for ; place.Op != Name; place = place.Args[0] {
		selector := Selector{Name: place.Name}
		if place.Op == Index {
			size := place.Args[1]
			if size.Op != Number || !num.Span(1, MaxCells).Has(size.Value) {
				diag.Fail(size.Pos, "an array's size is a number from 1 to %d", MaxCells)
			}
			selector.Size = size.Value.Index()
		}
		v.Path = append(v.Path, selector)
	}
	v.Path = append(v.Path, Selector{Name: place.Name})
	slices.Reverse(v.Path)
	for _, node := range rule.Values {
		value := node.(*Expr)
		if value.Op == Name && value.Name == "any" && !value.Quoted {
			value = &Expr{Op: Any, Pos: value.Pos}
		}
		v.Init = append(v.Init, value)
	}
	return v
}

func (p *Parser) typeOf(rule *typeRule) *ir.Type {
	pos := p.at(rule.Pos)
	switch {
	case rule.Symbols != nil:
		seen := map[string]bool{}
		for i, symbol := range rule.Symbols {
			symbol = unquote(symbol)
			if seen[symbol] {
				diag.Fail(pos, "this enumeration has %s twice", symbol)
			}
			rule.Symbols[i], seen[symbol] = symbol, true
		}
		return ir.Enum(rule.Symbols...)
	case rule.Name == "bool":
		return ir.Bool()
	case WordTypes[rule.Name] != nil:
		return WordTypes[rule.Name]
	case rule.Name != "":
		panic(diag.Errorf(pos, "unknown type %s", rule.Name).WithHint("a type is bool, i8 to u64, a range such as 0..9, or {a, b}"))
	}
	values := num.Interval{Lo: parseSigned(rule.Lo, pos), Hi: parseSigned(rule.Hi, pos)}
	if width, _ := values.Bits(); values.IsEmpty() || width > 64 {
		diag.Fail(pos, "the range %s is empty or does not fit in 64 bits", values)
	}
	return ir.Range(values)
}

func parseSigned(text string, pos diag.Pos) num.Int {
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		return parseNumber(digits, pos).Neg()
	}
	return parseNumber(text, pos)
}

// Property = [name ":"] formula
func (p *Parser) Property() *Property {
	property := &Property{Pos: p.Pos()}
	if isName(p.tokens.Peek()) && p.second().Value == ":" {
		property.Name = p.Name()
		p.Expect(":")
	}
	start := p.tokens.Peek().Pos.Offset
	property.Formula = p.formula()
	property.Text = diag.Printable(strings.Join(strings.Fields(p.text[start:p.tokens.Peek().Pos.Offset]), " "))
	return property
}

// ParseProperty reads "[name:] formula" from text, which stands in file at start.
// It panics with a *diag.Error, for limit.Catch.
func ParseProperty(file *diag.File, text string, start diag.Pos) *Property {
	return newParser(file, text, start, Dialect{}, nil).wholeProperty()
}

// ParseProperty is the function of that name, for a model whose names are in Unicode's composed form.
func (d Dialect) ParseProperty(file *diag.File, text string, start diag.Pos) *Property {
	return newParser(file, norm.NFC.String(text), start, d, nil).wholeProperty()
}

func (p *Parser) wholeProperty() *Property {
	property := p.Property()
	if p.Accept(";"); !p.tokens.Peek().EOF() {
		panic(p.Expected("an operator or the end of the property"))
	}
	return property
}
