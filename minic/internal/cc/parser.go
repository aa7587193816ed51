package cc

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/minic/internal/cpp"
)

// A symbol is what an identifier names. Exactly one of its pointers is set.
type symbol struct {
	object   *Object
	function *Function
	typedef  *Type
	constant *Expr
	from     int // the index of the token that declared it
}

type scope struct {
	outer   *scope
	symbols map[string]*symbol
	tags    map[string]*Type
}

type parser struct {
	tokens []cpp.Token
	index  int
	meter  *limit.Meter
	file   *File

	scope, fileScope *scope
	depth            int
	operators        int  // in the current statement
	unevaluated      int  // how many sizeofs enclose this place
	widest           bool // in #if, where every integer has 64 bits
	atEnd            bool // every name of the file is in scope
	cells            int

	functionState
}

// A Parsed file can also evaluate macros in its scope.
type Parsed struct {
	*File
	p *parser
}

// Parse reads a translation unit. It panics with a *diag.Error, for limit.Catch.
func Parse(source *cpp.Result, meter *limit.Meter) Parsed {
	warnOfAttributes(source)
	p := newParser(source.Tokens, meter)
	source.Tokens = nil // with the parser's own reference gone too, they can be freed
	defer func() { p.tokens = nil }()
	for header := range source.Headers {
		for name, t := range headerTypes[header] {
			p.scope.symbols[name] = &symbol{typedef: t}
		}
	}
	p.push()
	p.fileScope = p.scope
	for _, t := range p.tokens {
		if t.Kind == cpp.Name {
			p.file.Names[t.Text] = true
		}
	}
	for p.peek().Kind != cpp.EOF {
		p.declaration()
	}
	p.finishGlobals()
	// Bodies come last, so that a call may precede its function's definition.
	for _, f := range p.file.Functions {
		p.body(f)
	}
	p.checkPointerArguments()
	return Parsed{p.file, p}
}

// Constant evaluates tokens as a constant expression at the end of the file.
func (parsed Parsed) Constant(tokens []cpp.Token, what string) num.Int {
	p := newParser(tokens, parsed.p.meter)
	p.scope, p.fileScope, p.atEnd = parsed.p.fileScope, parsed.p.fileScope, true
	return p.wholeConstant(what)
}

// IsVariable reports whether name is a global, or belongs to main.
func (f *File) IsVariable(name string) bool {
	objects := f.Globals
	for _, fn := range f.Functions {
		if fn.Name == "main" {
			objects = slices.Concat(objects, fn.Params, fn.Locals)
		}
	}
	return slices.ContainsFunc(objects, func(o *Object) bool { return o.Name == name })
}

// Condition evaluates the tokens of an #if.
func Condition(tokens []cpp.Token, meter *limit.Meter) bool {
	p := newParser(tokens, meter)
	p.widest = true
	return !p.wholeConstant("a condition").IsZero()
}

func (p *parser) wholeConstant(what string) num.Int {
	value := p.constant(what)
	if p.peek().Kind != cpp.EOF {
		panic(p.expected("an operator"))
	}
	return value
}

var ignoredWords = map[string]bool{
	"volatile": true, "restrict": true, "inline": true, "_Noreturn": true, "__extension__": true,
	"__inline": true, "__inline__": true, "__restrict": true, "__restrict__": true, "__volatile__": true, "__const": true,
}

var meaningfulAttributes = map[string]bool{
	"mode": true, "vector_size": true, "packed": true, "aligned": true, "constructor": true, "destructor": true, "cleanup": true,
}

// warnOfAttributes names, once each, the skipped attributes that change what gcc makes of a file.
func warnOfAttributes(source *cpp.Result) {
	warned := map[string]bool{}
	for i, t := range source.Tokens {
		if !t.Is("__attribute__") && !t.Is("__attribute") {
			continue
		}
		for _, inner := range source.Tokens[i:closing(source.Tokens, i+1, "(", ")")] {
			if name := strings.Trim(inner.Text, "_"); meaningfulAttributes[name] && !warned[name] {
				warned[name] = true
				source.Warn(inner.Pos, "the attribute "+name+" is ignored, though gcc would heed it")
			}
		}
	}
}

func newParser(tokens []cpp.Token, meter *limit.Meter) *parser {
	p := &parser{meter: meter, file: &File{Constants: map[string]num.Int{}, Names: map[string]bool{}}}
	p.tokens = tokens[:0]
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.Is("__attribute__") || t.Is("__attribute"):
			i = closing(tokens, i+1, "(", ")")
		case t.Kind != cpp.Name || !ignoredWords[t.Text]:
			p.tokens = append(p.tokens, t)
		}
	}
	p.push()
	return p
}

// closing returns the index of the token that closes the bracket at start.
func closing(tokens []cpp.Token, start int, opener, closer string) int {
	if !tokens[start].Is(opener) {
		diag.Fail(tokens[start].Pos, "expected '%s'", opener)
	}
	for i, depth := start, 0; i < len(tokens); i++ {
		if tokens[i].Is(opener) {
			depth++
		} else if tokens[i].Is(closer) {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	panic(diag.Errorf(tokens[start].Pos, "this '%s' is never closed", opener))
}

func (p *parser) peek() *cpp.Token {
	t := &p.tokens[p.index]
	if t.Kind == cpp.Invalid {
		diag.Fail(t.Pos, "%s", t.Text)
	}
	return t
}

func (p *parser) second() *cpp.Token { return &p.tokens[min(p.index+1, len(p.tokens)-1)] }
func (p *parser) pos() diag.Pos      { return p.tokens[p.index].Pos }
func (p *parser) is(s string) bool   { return p.peek().Is(s) }

func (p *parser) next() *cpp.Token {
	p.meter.Tick()
	t := p.peek()
	p.index = min(p.index+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if p.accept(text) {
		return
	}
	err := p.expected("'" + text + "'")
	if text == ";" && p.index > 0 && p.tokens[p.index-1].Pos.Line() < err.Pos.Line() {
		err.WithHint("is a ';' missing at the end of line %d?", p.tokens[p.index-1].Pos.Line())
	}
	panic(err)
}

func (p *parser) expected(what string) *diag.Error {
	if p.peek().Kind == cpp.EOF {
		return diag.Errorf(p.pos(), "expected %s, found the end of the text", what)
	}
	return diag.Errorf(p.pos(), "expected %s, found '%s'", what, p.peek().Text)
}

var statementWords = map[string]bool{
	"if": true, "else": true, "while": true, "do": true, "for": true, "switch": true, "case": true, "default": true,
	"goto": true, "break": true, "continue": true, "return": true, "sizeof": true,
}

func isIdentifier(t *cpp.Token) bool {
	return t.Kind == cpp.Name && !statementWords[t.Text] && !specifierWords[t.Text]
}

func (p *parser) identifier() *cpp.Token {
	if !isIdentifier(p.peek()) {
		panic(p.expected("a name"))
	}
	return p.next()
}

func (p *parser) enter() {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(p.pos(), "nesting is deeper than %d levels", diag.MaxNesting)
	}
}

func (p *parser) leave() { p.depth-- }

func (p *parser) push() {
	p.scope = &scope{outer: p.scope, symbols: map[string]*symbol{}, tags: map[string]*Type{}}
}

func (p *parser) pop() { p.scope = p.scope.outer }

// lookup finds a name. Only functions may be used before their declaration.
func (p *parser) lookup(name string) *symbol {
	for s := p.scope; s != nil; s = s.outer {
		if found := s.symbols[name]; found != nil && (found.from <= p.index || found.function != nil || p.atEnd) {
			return found
		}
	}
	return nil
}

func (p *parser) bind(name *cpp.Token, s symbol) {
	if old := p.scope.symbols[name.Text]; old != nil && (old.typedef == nil || s.typedef == nil || !sameType(old.typedef, s.typedef)) {
		diag.Fail(name.Pos, "%s is declared twice", name.Text)
	} else if old == nil {
		s.from = p.index
		p.scope.symbols[name.Text] = &s
	}
}

var headerOf = map[string]string{"bool": "stdbool.h", "true": "stdbool.h", "false": "stdbool.h", "NULL": "stddef.h", "INT_MAX": "limits.h"}

func (p *parser) undeclared(name *cpp.Token) *diag.Error {
	if next := p.peek(); next.Kind != cpp.Punct && next.Kind != cpp.EOF && (name.Is("L") || name.Is("u") || name.Is("U") || name.Is("u8")) {
		return diag.Errorf(name.Pos, "wide characters and strings are not supported")
	}
	err := diag.Errorf(name.Pos, "%s is not declared", name.Text)
	for _, header := range []string{"stdint.h", "stddef.h"} {
		if headerTypes[header][name.Text] != nil {
			return err.WithHint("add #include <%s>", header)
		}
	}
	if header := headerOf[name.Text]; header != "" {
		return err.WithHint("add #include <%s>", header)
	}
	return err.Suggest(name.Text, func(yield func(string) bool) {
		for s := p.scope; s != nil; s = s.outer {
			maps.Keys(s.symbols)(yield)
		}
	})
}
