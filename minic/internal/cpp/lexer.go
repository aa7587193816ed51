// Package cpp splits C text into tokens and runs the preprocessor on them.
package cpp

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// A Kind classifies a token.
type Kind uint8

const (
	EOF Kind = iota
	Name
	Number
	Char
	String
	Punct
	Invalid  // Text says what is wrong; it is an error only where it is read
	property // the text of a property comment
)

func (k Kind) String() string {
	return [...]string{"end", "name", "number", "char", "string", "punct", "invalid"}[k]
}

// A Token is a word of C. One that comes from a macro has the position of the macro's use.
type Token struct {
	Text       string
	Pos        diag.Pos
	Kind       Kind
	startsLine bool
	spaced     bool // white space comes before it
	misplaced  bool // a comment that looks like a property, but is none
	painted    bool // a macro's name that must never be expanded
}

// Is reports whether the token is the given word or punctuation.
func (t Token) Is(text string) bool { return t.Text == text && (t.Kind == Name || t.Kind == Punct) }

var splice = regexp.MustCompile(`\\[ \t]*\n`)

var longPunctuation = map[string]bool{
	"<<=": true, ">>=": true, "...": true, "->": true, "++": true, "--": true, "<<": true, ">>": true, "<=": true, ">=": true,
	"==": true, "!=": true, "&&": true, "||": true, "+=": true, "-=": true, "*=": true, "/=": true, "%=": true, "&=": true,
	"|=": true, "^=": true, "##": true,
}

type lexer struct {
	file         *diag.File
	text         string // with continued lines joined
	splices      []int  // where in text a line was joined
	offset       int
	line, column int
	startsLine   bool
}

func newLexer(file *diag.File) *lexer {
	l := &lexer{file: file, text: file.Text, line: 1, column: 1, startsLine: true}
	if strings.Contains(l.text, `\`) {
		pieces := splice.Split(l.text, -1)
		length := 0
		for _, piece := range pieces[:len(pieces)-1] {
			length += len(piece)
			l.splices = append(l.splices, length)
		}
		l.text = strings.Join(pieces, "")
	}
	l.advance(0)
	return l
}

func (l *lexer) advance(bytes int) {
	for end := l.offset + bytes; ; l.offset++ {
		for len(l.splices) > 0 && l.splices[0] == l.offset {
			l.line, l.column, l.splices = l.line+1, 1, l.splices[1:]
		}
		switch {
		case l.offset == end:
			return
		case l.text[l.offset] == '\n':
			l.line, l.column = l.line+1, 1
		case utf8.RuneStart(l.text[l.offset]):
			l.column++
		}
	}
}

func (l *lexer) pos() diag.Pos { return l.file.At(l.line, l.column) }

func (l *lexer) next() Token {
	for start := l.offset; ; {
		rest := l.text[l.offset:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r):
			l.startsLine = l.startsLine || r == '\n'
			l.advance(size)
		case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
			if t, ok := l.comment(rest); ok {
				return t
			}
		default:
			t := Token{Pos: l.pos(), startsLine: l.startsLine || rest == "", spaced: l.offset > start}
			t.Kind, t.Text, size = scan(rest, r, size)
			l.startsLine = false
			l.advance(size)
			return t
		}
	}
}

var (
	propertyStart = regexp.MustCompile(`^/[/*]@[\s@]*property\b`)
	nearProperty  = regexp.MustCompile(`(?i)@\s+property\b|^/[/*]+[\s*]*@property\b.*:|^/[/*]@[\s@]*[^\s@{}]`)
	// Annotation comments often repeat the @ at the start of each line and at the end.
	propertyMargin = regexp.MustCompile(`\n[ \t]*[@*]|@$`)
)

// comment skips one comment, and returns it if it states a property.
func (l *lexer) comment(rest string) (Token, bool) {
	body, _, _ := strings.Cut(rest, "\n")
	size := len(body)
	if rest[1] == '*' {
		end := strings.Index(rest[2:], "*/")
		if end < 0 {
			diag.Fail(l.pos(), "this comment is never closed")
		}
		body, size = rest[:end+2], end+4
	}
	head := len(propertyStart.FindString(body))
	l.advance(head)
	t := Token{Kind: property, Pos: l.pos(), startsLine: l.startsLine}
	l.advance(size - head)
	if head > 0 {
		t.Text = propertyMargin.ReplaceAllStringFunc(body[head:], func(margin string) string { return margin[:len(margin)-1] + " " })
	}
	t.misplaced = head == 0 && nearProperty.MatchString(body)
	return t, head > 0 || t.misplaced
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// scan classifies the token that starts with the rune r.
func scan(rest string, r rune, size int) (kind Kind, text string, length int) {
	switch {
	case rest == "":
		return EOF, "", 0
	case syntax.IsNameStart(r):
		length = len(rest) - len(strings.TrimLeftFunc(rest, syntax.IsNamePart))
		return Name, rest[:length], length
	case isDigit(rest[0]) || r == '.' && len(rest) > 1 && isDigit(rest[1]):
		for length = 1; length < len(rest); length++ {
			c := rest[length]
			sign := (c == '+' || c == '-') && strings.IndexByte("eEpP", rest[length-1]) >= 0
			if !sign && c != '.' && (c >= utf8.RuneSelf || !syntax.IsNamePart(rune(c))) {
				break
			}
		}
		return Number, rest[:length], length
	case r == '"' || r == '\'':
		return scanQuoted(rest)
	case !strings.ContainsRune("()[]{}<>=!&|^~+-*/%?;:,.#", r):
		return Invalid, diag.DescribeStray(r), size
	}
	for length = min(3, len(rest)); length > 1 && !longPunctuation[rest[:length]]; {
		length--
	}
	return Punct, rest[:length], length
}

func scanQuoted(rest string) (kind Kind, text string, length int) {
	kind = String
	if rest[0] == '\'' {
		kind = Char
	}
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case rest[0]:
			return kind, rest[:i+1], i + 1
		}
	}
	return Invalid, "this quotation mark is never closed", 1
}

// lexAll returns the tokens of a short text.
func lexAll(file *diag.File) []Token {
	var tokens []Token
	for l := newLexer(file); ; {
		t := l.next()
		if t.Kind == EOF {
			return tokens
		}
		if t.Kind != property {
			tokens = append(tokens, t)
		}
	}
}
