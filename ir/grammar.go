package ir

import (
	"errors"
	"strconv"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
)

type statementRule struct {
	Pos      lexer.Position
	Version  string        `parser:"(  'ir' @Number"`
	Model    *nameRule     `parser:" | 'model' @@"`
	Agent    *nameRule     `parser:" | 'agent' @@"`
	Enum     *enumRule     `parser:" | 'enum' @@"`
	Var      *varRule      `parser:" | @@"`
	Binding  *bindingRule  `parser:" | @@"`
	Rule     *ruleRule     `parser:" | @@"`
	Probe    *probeRule    `parser:" | @@"`
	Property *propertyRule `parser:" | @@ ) ';'"`
}

type nameRule struct {
	Text string `parser:"@(Name | String)"`
}

func (n *nameRule) String() string {
	if n == nil {
		return ""
	}
	if text, err := strconv.Unquote(n.Text); err == nil {
		return text
	}
	return n.Text
}

type enumRule struct {
	ID      string      `parser:"@Enum"`
	Symbols []*nameRule `parser:"'{' @@ ( ',' @@ )* '}'"`
}

type varRule struct {
	Keyword   string    `parser:"@('var' | 'choice')"`
	First     *nameRule `parser:"@@"`
	Second    *nameRule `parser:"( '.' @@ )? ':'"`
	Type      string    `parser:"( @(Name | Enum)"`
	Range     []string  `parser:"| @Number '..' @Number )"`
	Control   bool      `parser:"@'control'?"`
	Auxiliary bool      `parser:"@'auxiliary'?"`
	Owner     *nameRule `parser:"( 'by' @@ )?"`
}

type bindingRule struct {
	Keyword string    `parser:"@('let' | 'formula' | 'init' | 'next' | 'define')"`
	Target  *termRule `parser:"@@ '='"`
	Value   *termRule `parser:"@@"`
}

type ruleRule struct {
	Keyword string    `parser:"@('initially' | 'legal' | 'fair' | 'boundary')"`
	Value   *termRule `parser:"@@"`
	Agent   *nameRule `parser:"( 'by' @@ )?"`
}

type probeRule struct {
	Keyword string    `parser:"@('probe' | 'rest')"`
	Name    *nameRule `parser:"@@"`
	Start   *termRule `parser:"'start' @@"`
	Inside  *termRule `parser:"'inside' @@"`
	Strays  bool      `parser:"@'strays'?"`
	Binds   bool      `parser:"@'binds'?"`
}

type propertyRule struct {
	Keyword string    `parser:"@('property' | 'invariant')"`
	Name    *nameRule `parser:"@@"`
	Text    *nameRule `parser:"@@? '='"`
	Formula *termRule `parser:"@@"`
}

type termRule struct {
	Pos    lexer.Position
	Number string      `parser:"  @Number"`
	Let    string      `parser:"| @Let"`
	Enum   string      `parser:"| ( @Enum"`
	First  *nameRule   `parser:"  | @@ )"`
	Second *nameRule   `parser:"  ( '.' @@"`
	Args   []*termRule `parser:"  | '(' @@ ( ',' @@ )* ')' )?"`
}

var textLexer = lexer.MustSimple([]lexer.SimpleRule{
	{Name: "space", Pattern: `\s+|//[^\n]*`},
	{Name: "Name", Pattern: `[A-Za-z_$][A-Za-z0-9_$]*`},
	{Name: "Punct", Pattern: `\.\.|[(){},;:=.]`},
	{Name: "Number", Pattern: `-?[0-9]+`},
	{Name: "Let", Pattern: `%[0-9]+`},
	{Name: "Enum", Pattern: `@[0-9]+`},
	{Name: "String", Pattern: `"(?:[^"\\\n]|\\.)*"`},
	{Name: "Stray", Pattern: `(?s).`},
})

var textGrammar = sync.OnceValue(func() *participle.Parser[statementRule] {
	return participle.MustBuild[statementRule](participle.Lexer(textLexer), participle.UseLookahead(0))
})

var strayToken = textLexer.Symbols()["Stray"]

// A guard refuses stray characters, and deep brackets before the parser recurses into them.
type guard struct {
	lexer.Lexer
	depth int
}

func (g *guard) Next() (lexer.Token, error) {
	token, err := g.Lexer.Next()
	if token.Type == strayToken {
		return token, participle.Errorf(token.Pos, "%s", diag.DescribeStray([]rune(token.Value)[0]))
	} else if token.Value == ")" {
		g.depth = max(g.depth-1, 0)
	} else if token.Value == "(" {
		if g.depth++; g.depth > diag.MaxNesting {
			return token, participle.Errorf(token.Pos, "nesting is deeper than %d levels", diag.MaxNesting)
		}
	}
	return token, err
}

// eachStatement parses a text. It panics with a *diag.Error.
func eachStatement(source *diag.File, visit func(*statementRule)) {
	check := func(err error) {
		var unexpected *participle.UnexpectedTokenError
		var positioned participle.Error
		switch {
		case errors.As(err, &unexpected):
			diag.Fail(source.At(unexpected.Position().Line, unexpected.Position().Column), "unexpected %q", unexpected.Unexpected)
		case errors.As(err, &positioned):
			diag.Fail(source.At(positioned.Position().Line, positioned.Position().Column), "%s", positioned.Message())
		case err != nil:
			diag.Fail(source.Start(), "%v", err)
		}
	}
	scanner, err := textLexer.LexString("", source.Text)
	check(err)
	tokens, err := lexer.Upgrade(&guard{Lexer: scanner})
	check(err)
	for !tokens.Peek().EOF() {
		statement, err := textGrammar().ParseFromLexer(tokens, participle.AllowTrailing(true))
		check(err)
		visit(statement)
	}
}
