package smv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

type tokenKind uint8

const (
	endToken     tokenKind = iota
	nameToken              // with its double quotes, if it has any
	numberToken            // anything that starts with a digit
	keywordToken           // a reserved word or punctuation
	strayToken             // an error only if it is parsed, since PSL is skipped
)

type token struct {
	kind       tokenKind
	text       string
	pos        diag.Pos
	afterSpace bool
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

var (
	sections = wordSet(`MODULE VAR IVAR FROZENVAR FUN DEFINE MDEFINE CONSTANTS ISA ASSIGN INIT INVAR TRANS
		FAIRNESS JUSTICE COMPASSION SPEC CTLSPEC LTLSPEC INVARSPEC PSLSPEC COMPUTE`)
	reserved = wordSet(`A E F G H O S T U V X Y Z AF AG AX EF EG EX BU ABF ABG EBF EBG IN MIN MAX NAME READ WRITE TRUE FALSE
		CONSTRAINT CONSTARRAY ITYPE COMPID SIMPWFF NEXTWFF CTLWFF LTLWFF COMPWFF Word abs array bool boolean case count esac extend
		in init max min mod next of process resize self signed sizeof swconst toint typeof union unsigned uwconst word word1 xnor xor`)
	// punctuation has the longest spellings first.
	punctuation = strings.Fields(`<-> -> := :: .. << >> <= >= != ( ) [ ] { } < > = ! & | + - * / ? ; : , .`)
)

type lexer struct {
	file         *diag.File
	rest         string
	line, column int
}

func (l *lexer) pos() diag.Pos { return l.file.At(l.line, l.column) }

func (l *lexer) take(bytes int) (text string) {
	text, l.rest = l.rest[:bytes], l.rest[bytes:]
	for _, r := range text {
		if l.column++; r == '\n' {
			l.line, l.column = l.line+1, 1
		}
	}
	return text
}

func (l *lexer) skipSpace() {
	for {
		l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, isSpace)))
		switch {
		case strings.HasPrefix(l.rest, "--"):
			line, _, _ := strings.Cut(l.rest, "\n")
			l.take(len(line))
		case strings.HasPrefix(l.rest, "/--"):
			end := strings.Index(l.rest[3:], "--/")
			if end < 0 {
				diag.Fail(l.pos(), "this comment is never closed")
			}
			l.take(end + 6)
		default:
			return
		}
	}
}

// isSpace also takes the mark with which DOS ends a file.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\x1a' }

func isNamePart(r rune) bool { return syntax.IsNamePart(r) || r == '$' || r == '#' || r == '-' }

func (l *lexer) takeWhile(belongs func(rune) bool) string {
	return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, belongs)))
}

func (l *lexer) scan() token {
	end, before := l.pos(), len(l.rest)
	l.skipSpace()
	t := token{pos: l.pos(), afterSpace: len(l.rest) < before}
	switch r, size := utf8.DecodeRuneInString(l.rest); {
	case l.rest == "":
		t.pos = end
	case syntax.IsNameStart(r):
		if t.kind, t.text = nameToken, l.takeWhile(isNamePart); reserved[t.text] || sections[t.text] {
			t.kind = keywordToken
		}
	case r >= '0' && r <= '9':
		t.kind, t.text = numberToken, l.takeWhile(syntax.IsNamePart)
	case r == '"':
		closing := 1 + strings.IndexAny(l.rest[1:], "\"\n")
		if closing == 0 || l.rest[closing] != '"' {
			diag.Fail(t.pos, "this quoted name is never closed")
		}
		t.kind, t.text = nameToken, l.take(closing+1)
	default:
		t.kind = strayToken
		for _, mark := range punctuation {
			if strings.HasPrefix(l.rest, mark) {
				t.kind, size = keywordToken, len(mark)
				break
			}
		}
		t.text = l.take(size)
	}
	return t
}
