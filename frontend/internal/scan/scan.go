// Package scan reads the tokens of the peers' languages, in which -- starts a comment, for a recursive descent.
// It panics with a *diag.Error, for limit.Catch.
package scan

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
)

// A Kind is a class of tokens.
type Kind uint8

const (
	End Kind = iota
	Name
	Number
	Quoted // its text keeps the quotes
	Fixed  // a keyword or a symbol
	Stray  // a character that starts no token; the parser may know why it is there
)

type Token struct {
	Kind Kind
	Text string
	Pos  diag.Pos
}

// A Lexicon is what one language's tokens are.
type Lexicon struct {
	Keywords      []string
	Symbols       []string // each before its own prefixes
	BlockComments bool
	DottedNames   bool
}

// A Scanner stands at one token of a text.
type Scanner struct {
	Token
	// Comments are those that end with their line, without the dashes.
	Comments []Token
	// Count is the number of tokens so far.
	Count int

	lexicon      *Lexicon
	meter        *limit.Meter
	file         *diag.File
	rest         string
	line, column int
	spaced       bool // something was skipped before the token
	transcript   *strings.Builder
	depth        int
	above        int // operators in the levels of nesting that are open
	below        int // the height of the tallest operand that the innermost one has closed
}

// New starts on a text that has the lines and columns of a file.
func New(file *diag.File, text string, lexicon *Lexicon, meter *limit.Meter) *Scanner {
	s := &Scanner{lexicon: lexicon, meter: meter, file: file, rest: text, line: 1, column: 1}
	s.Next()
	return s
}

func (s *Scanner) take(kind Kind, bytes int) Token {
	token := Token{kind, s.rest[:bytes], s.file.At(s.line, s.column)}
	for _, r := range token.Text {
		if s.column++; r == '\n' {
			s.line, s.column = s.line+1, 1
		}
	}
	s.rest = s.rest[bytes:]
	return token
}

func (s *Scanner) skipSpace() {
	for {
		switch r, size := utf8.DecodeRuneInString(s.rest); {
		case unicode.IsSpace(r):
			s.take(Stray, size)
		case strings.HasPrefix(s.rest, "--"):
			s.take(Stray, 2)
			comment, _, _ := strings.Cut(s.rest, "\n")
			s.Comments = append(s.Comments, s.take(Stray, len(comment)))
		case s.lexicon.BlockComments && strings.HasPrefix(s.rest, "/*"):
			end := strings.Index(s.rest[2:], "*/")
			if end < 0 {
				diag.Fail(s.file.At(s.line, s.column), "this comment is never closed")
			}
			s.take(Stray, end+4)
		default:
			return
		}
	}
}

func (s *Scanner) nameLength() int {
	rest := strings.TrimLeftFunc(s.rest, syntax.IsNamePart)
	for s.lexicon.DottedNames && strings.HasPrefix(rest, ".") {
		if r, _ := utf8.DecodeRuneInString(rest[1:]); !unicode.IsLetter(r) {
			break
		}
		rest = strings.TrimLeftFunc(rest[1:], syntax.IsNamePart)
	}
	return len(s.rest) - len(rest)
}

func (s *Scanner) classify() (Kind, int) {
	r, size := utf8.DecodeRuneInString(s.rest)
	for _, symbol := range s.lexicon.Symbols {
		if symbol[0] == s.rest[0] && strings.HasPrefix(s.rest, symbol) {
			return Fixed, len(symbol)
		}
	}
	switch {
	case unicode.IsLetter(r):
		if size = s.nameLength(); slices.Contains(s.lexicon.Keywords, s.rest[:size]) {
			return Fixed, size
		}
		return Name, size
	case r >= '0' && r <= '9':
		return Number, len(s.rest) - len(strings.TrimLeft(s.rest, "0123456789"))
	case r == '"':
		if end := 1 + strings.IndexAny(s.rest[1:], "\"\n"); end > 0 && s.rest[end] == '"' {
			return Quoted, end + 1
		}
	}
	return Stray, size
}

// Next moves on, and returns the token that it leaves.
func (s *Scanner) Next() Token {
	s.meter.Tick()
	left, end, before := s.Token, s.file.At(s.line, s.column), len(s.rest)
	if s.transcript != nil {
		if s.spaced && s.transcript.Len() > 0 {
			s.transcript.WriteByte(' ')
		}
		s.transcript.WriteString(left.Text)
	}
	s.skipSpace()
	if s.Token, s.spaced = (Token{Pos: end}), len(s.rest) < before; s.rest != "" {
		s.Token, s.Count = s.take(s.classify()), s.Count+1
	}
	return left
}

// Peek returns the token after this one.
func (s *Scanner) Peek() Token {
	ahead := *s
	ahead.transcript, ahead.Comments = nil, nil
	ahead.Next()
	return ahead.Token
}

// Transcribe returns the text that parse reads, on one line and without comments.
func (s *Scanner) Transcribe(parse func()) string {
	s.transcript = &strings.Builder{}
	defer func() { s.transcript = nil }()
	parse()
	return s.transcript.String()
}

// Is reports whether the token is one of some texts.
func (s *Scanner) Is(texts ...string) bool { return slices.Contains(texts, s.Text) }

func (s *Scanner) Accept(text string) bool {
	found := s.Text == text
	if found {
		s.Next()
	}
	return found
}

// Expect reads some tokens in a row.
func (s *Scanner) Expect(texts ...string) {
	for _, text := range texts {
		if !s.Accept(text) {
			panic(s.Expected("'" + text + "'"))
		}
	}
}

func (s *Scanner) Expected(what string) *diag.Error {
	switch r, _ := utf8.DecodeRuneInString(s.Text); s.Kind {
	case End:
		return diag.Errorf(s.Pos, "expected %s, found the end of the text", what)
	case Stray:
		return diag.Errorf(s.Pos, "%s", diag.DescribeStray(r))
	}
	return diag.Errorf(s.Pos, "expected %s, found '%.40s'", what, s.Text)
}

func (s *Scanner) Name() Token {
	if slices.Contains(s.lexicon.Keywords, s.Text) {
		diag.Fail(s.Pos, "expected a name, found the keyword '%s'", s.Text)
	}
	if s.Kind != Name {
		panic(s.Expected("a name"))
	}
	return s.Next()
}

func (s *Scanner) Number() num.Int {
	const longest = 200
	if s.Kind != Number {
		panic(s.Expected("a number"))
	}
	if len(s.Text) > longest {
		diag.Fail(s.Pos, "this number has more than %d digits", longest)
	}
	value, _ := num.Parse(s.Next().Text, 10)
	return value
}

// Unknown reports a name that is none of the known ones.
func Unknown[T any](what string, name Token, known map[string]T) *diag.Error {
	return diag.Errorf(name.Pos, "unknown %s %s", what, name.Text).Suggest(name.Text, maps.Keys(known))
}

// List reads one or more items with commas between them.
func List[T any](s *Scanner, item func() T) []T {
	items := []T{item()}
	for s.Accept(",") {
		items = append(items, item())
	}
	return items
}

// Nest guards one level of recursion. Call the result on the way out.
func (s *Scanner) Nest() func() {
	if s.depth++; s.depth > diag.MaxNesting {
		diag.Fail(s.Pos, "nesting is deeper than %d levels", diag.MaxNesting)
	}
	above, beside := s.above, s.below
	s.below = 0
	return func() {
		height := s.above - above + s.below
		if s.above, s.below, s.depth = above, max(beside, height), s.depth-1; s.depth == 0 {
			s.below = 0
		}
	}
}

// Operator reads an infix operator. It bounds the height of an expression and not its size, since emitted ISPL is wide.
func (s *Scanner) Operator() Token {
	if s.above++; s.above+s.below > diag.MaxChain {
		diag.Fail(s.Pos, "this expression has a chain of more than %d operators", diag.MaxChain)
	}
	return s.Next()
}
