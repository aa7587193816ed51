// Package diag holds source texts, positions in them, and the messages that point there.
package diag

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxNesting is how deeply brackets, blocks and prefix operators may nest in any input.
const MaxNesting = 1000

// MaxChain is how many operators one expression, and how many arms one else-if chain, may have.
// It bounds the depth of the trees that later stages walk recursively.
const MaxChain = 200_000

// A File is a decoded source text.
type File struct {
	Name  string
	Text  string // with \n line ends
	lines []string
}

// Decode reads a file as editors save it.
func Decode(name string, data []byte) (*File, error) {
	text, _, err := transform.Bytes(decoder(), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return NewFile(name, string(text)), nil
}

// DecodeStream is Decode for a text that is not kept whole. It leaves line ends alone.
func DecodeStream(r io.Reader) io.Reader { return transform.NewReader(r, decoder()) }

func decoder() transform.Transformer { return encoding.BOMOverride(encoding.UTF8.NewDecoder()) }

// NewFile returns a source text that did not come from a file, such as an argument.
func NewFile(name, text string) *File {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	return &File{Name: name, Text: text, lines: strings.Split(text, "\n")}
}

// Stem returns a file's name without its folder and its extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Start returns the position of the first character.
func (f *File) Start() Pos { return f.At(1, 1) }

// At returns a position in f. Lines and columns count from 1, and columns count characters.
func (f *File) At(line, column int) Pos { return Pos{f, int32(line), int32(column)} }

// A Pos is a place in a source text. The zero value is nowhere.
type Pos struct {
	file         *File
	line, column int32
}

func (p Pos) Line() int   { return int(p.line) }
func (p Pos) Column() int { return int(p.column) }

// Filename returns the name of the text, or "" for nowhere.
func (p Pos) Filename() string {
	if p.file == nil {
		return ""
	}
	return p.file.Name
}

// SourceLine returns the line that p points into, without control characters.
func (p Pos) SourceLine() string {
	if p.file == nil || p.line < 1 || int(p.line) > len(p.file.lines) {
		return ""
	}
	return Printable(p.file.lines[p.line-1])
}

func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.Filename(), p.line, p.column) }

// Printable makes users' text safe for one line of a terminal or of a comment.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// An Error is a fault in the user's input.
type Error struct {
	Pos     Pos
	Message string
	Hint    string
}

// Errorf returns an error at pos.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// OtherFormat is the refusal of a stored text whose format has another number than the one that is known.
func OtherFormat(pos Pos, what string, found any, known int) *Error {
	return Errorf(pos, "%s has format %v, but this modelc reads format %d", what, found, known).WithHint("if a newer modelc wrote it, upgrade this one")
}

// WithHint adds advice on how to repair the input.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string {
	if e.Pos.file == nil {
		return Printable(e.Message)
	}
	return Printable(e.Pos.String() + ": " + e.Message)
}

// Render returns the message, the source line with a caret, and the hint.
func (e *Error) Render() string {
	var out strings.Builder
	out.WriteString(e.Error() + "\n")
	if line := []rune(e.Pos.SourceLine()); len(line) > 0 {
		const context = 80 // characters shown on each side of the caret
		caret := min(max(e.Pos.Column()-1, 0), len(line))
		from, to := max(caret-context, 0), min(caret+context, len(line))
		fmt.Fprintf(&out, "%5d | %s\n      | %*s\n", e.Pos.line, string(line[from:to]), caret-from+1, "^")
	}
	if e.Hint != "" {
		out.WriteString("  hint: " + Printable(e.Hint) + "\n")
	}
	return out.String()
}

// Fail stops a recursive descent at its first error. limit.Catch turns it back into a value.
func Fail(pos Pos, format string, args ...any) {
	panic(Errorf(pos, format, args...))
}
