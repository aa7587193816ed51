package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

const (
	identToken lexer.TokenType = lexer.EOF - 1 - iota
	quotedToken
	numberToken
	punctToken
)

// punctuation maps each spelling to the one that the parser sees, longest first.
var punctuation = [][2]string{
	{"<->", "<->"}, {"->", "->"}, {":=", ":="}, {"..", ".."}, {"++", "++"}, {"<=", "<="}, {">=", ">="}, {"!=", "!="},
	{"&&", "&"}, {"||", "|"}, {"==", "="},
	{"¬", "!"}, {"∧", "&"}, {"∨", "|"}, {"→", "->"}, {"↔", "<->"}, {"∪", "++"}, {"≤", "<="}, {"≥", ">="}, {"≠", "!="},
	{"⟨", "<"}, {"⟩", ">"},
}

const singlePunctuation = "()[]{}<>=!&|+-*/%?;:,."

// IsNameStart and IsNamePart say which characters make up names, in PDL and in C.
func IsNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }
func IsNamePart(r rune) bool  { return IsNameStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// A scanner is the lexer.Lexer for a text that may begin in the middle of a file.
type scanner struct {
	file *diag.File
	text string
	pos  lexer.Position
	// freeNames lets double quotes hold any text, with Go's escapes.
	freeNames bool
	last      string       // the value of the token before
	depth     int          // of brackets: the parser would refuse them too, but only once the whole text is in tokens
	meter     *limit.Meter // nil for a single property
}

func (s *scanner) advance(bytes int) {
	for _, r := range s.text[s.pos.Offset : s.pos.Offset+bytes] {
		s.pos.Column++
		if r == '\n' {
			s.pos.Line, s.pos.Column = s.pos.Line+1, 1
		}
	}
	s.pos.Offset += bytes
}

func (s *scanner) fail(format string, args ...any) {
	diag.Fail(s.file.At(s.pos.Line, s.pos.Column), format, args...)
}

func (s *scanner) take(kind lexer.TokenType, value string, bytes int) (lexer.Token, error) {
	token := lexer.Token{Type: kind, Value: value, Pos: s.pos}
	if s.meter != nil {
		s.meter.Tick()
	}
	switch s.last = value; value {
	case "(", "[", "{":
		if s.depth++; s.depth > diag.MaxNesting {
			s.fail("nesting is deeper than %d levels", diag.MaxNesting)
		}
	case ")", "]", "}":
		s.depth = max(s.depth-1, 0)
	}
	s.advance(bytes)
	return token, nil
}

func (s *scanner) skipSpace() {
	for {
		rest := s.text[s.pos.Offset:]
		switch r, size := utf8.DecodeRuneInString(rest); {
		case unicode.IsSpace(r):
			s.advance(size)
		case strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			s.advance(len(line))
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				s.fail("this comment is never closed")
			}
			s.advance(end + 4)
		default:
			return
		}
	}
}

func nameLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, IsNamePart)) }

func (s *scanner) Next() (lexer.Token, error) {
	end := s.pos
	s.skipSpace()
	rest := s.text[s.pos.Offset:]
	r, _ := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return lexer.EOFToken(end), nil
	case IsNameStart(r):
		return s.take(identToken, rest[:nameLength(rest)], nameLength(rest))
	case r >= '0' && r <= '9':
		return s.take(numberToken, rest[:nameLength(rest)], nameLength(rest))
	case r == '"' && (s.freeNames || s.namesProperty(rest)):
		quoted, err := strconv.QuotedPrefix(rest)
		if err != nil || quoted == `""` {
			s.fail("expected a name between double quotes")
		}
		return s.take(quotedToken, quoted, len(quoted))
	case r == '"':
		size := nameLength(rest[1:])
		if size == 0 || !strings.HasPrefix(rest[1+size:], `"`) {
			s.fail("expected one name between double quotes")
		}
		// The quotes stay in the value, so that it matches no keyword.
		return s.take(quotedToken, rest[:size+2], size+2)
	}
	for _, p := range punctuation {
		if strings.HasPrefix(rest, p[0]) {
			return s.take(punctToken, p[1], len(p[0]))
		}
	}
	if !strings.ContainsRune(singlePunctuation, r) {
		s.fail("%s", diag.DescribeStray(r))
	}
	return s.take(punctToken, rest[:1], 1)
}

// refuseIfTooLong counts the tokens on a copy of the scanner, since storing too many would exhaust the memory.
func (s scanner) refuseIfTooLong() {
	const most = 10_000_000
	for count := 0; len(s.text)-s.pos.Offset > most-count; count++ {
		if token, _ := s.Next(); token.EOF() {
			return
		}
		if count == most {
			s.fail("the text has more than %d tokens", most)
		}
	}
}

// namesProperty reports whether a text starts with the name of a property, which may be any in every dialect.
func (s *scanner) namesProperty(text string) bool {
	quoted, _ := strconv.QuotedPrefix(text)
	return (s.last == "" || s.last == "property") && strings.HasPrefix(strings.TrimSpace(text[len(quoted):]), ":")
}
