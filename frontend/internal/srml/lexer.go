package srml

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

type token struct {
	text       string // in its usual spelling; "" at the end
	isName     bool
	pos        diag.Pos
	start, end int // in the file's text
}

// signs maps each spelling to the usual one, longest first.
var signs = [][2]string{
	{"<->", "<->"}, {"->", "->"}, {"~>", "~>"}, {"::", "::"}, {":=", ":="}, {"&&", "&"}, {"||", "|"},
	{"&", "&"}, {"|", "|"}, {"!", "!"}, {"(", "("}, {")", ")"}, {"{", "{"}, {"}", "}"}, {",", ","}, {";", ";"}, {"'", "'"},
	{"∧", "&"}, {"∨", "|"}, {"¬", "!"}, {"→", "->"}, {"↔", "<->"}, {"⊤", "true"}, {"⊥", "false"}, {"⇝", "~>"}, {"↝", "~>"}, {"′", "'"},
}

var reserved = map[string]string{
	"module": "module", "controls": "controls", "init": "init", "update": "update", "goal": "goal", "property": "property", "skip": "skip",
	"true": "true", "false": "false", "and": "&", "or": "|", "enash": "enash", "anash": "anash", "X": "X", "F": "F", "G": "G", "U": "U", "R": "R",
}

type lexer struct {
	file         *diag.File
	offset       int
	line, column int // from 0
}

func (l *lexer) advance(bytes int) {
	for _, r := range l.file.Text[l.offset : l.offset+bytes] {
		if l.column++; r == '\n' {
			l.line, l.column = l.line+1, 0
		}
	}
	l.offset += bytes
}

func (l *lexer) pos() diag.Pos { return l.file.At(l.line+1, l.column+1) }

func (l *lexer) take(text string, isName bool, bytes int) token {
	t := token{text, isName, l.pos(), l.offset, l.offset + bytes}
	l.advance(bytes)
	return t
}

func (l *lexer) next() token {
	for end := l.pos(); ; {
		rest := l.file.Text[l.offset:]
		switch r, size := utf8.DecodeRuneInString(rest); {
		case rest == "":
			return token{pos: end}
		case unicode.IsSpace(r):
			l.advance(size)
		case strings.HasPrefix(rest, "--"):
			comment, _, _ := strings.Cut(rest, "\n")
			l.advance(len(comment))
		case syntax.IsNameStart(r):
			word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, syntax.IsNamePart))]
			if usual, isReserved := reserved[word]; isReserved {
				return l.take(usual, false, len(word))
			}
			return l.take(word, true, len(word))
		default:
			for _, sign := range signs {
				if strings.HasPrefix(rest, sign[0]) {
					return l.take(sign[1], false, len(sign[0]))
				}
			}
			if strings.HasPrefix(rest, "<<") {
				panic(diag.Errorf(l.pos(), "SRML has no coalitions").WithHint("give this property with -p"))
			}
			diag.Fail(l.pos(), "%s", diag.DescribeStray(r))
		}
	}
}
