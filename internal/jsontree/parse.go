package jsontree

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

var (
	plainField = regexp.MustCompile(`^\w+$`)
	jsonError  = regexp.MustCompile(`^hujson: line (\d+), column (\d+): (.*)`)
	jsonToken  = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|[][{}/\x00\x{fffd}]`)
)

// A cursor turns offsets, which never decrease, into positions.
type cursor struct {
	source               *diag.File
	offset, line, column int
}

func (c *cursor) at(offset int) diag.Pos {
	for _, r := range c.source.Text[c.offset:offset] {
		if c.column++; r == '\n' {
			c.line, c.column = c.line+1, 0
		}
	}
	c.offset = offset
	return c.source.At(c.line+1, c.column+1)
}

// screen refuses what hujson would take or choke on: comments, and nesting without end.
func screen(source *diag.File) {
	depth := 0
	for offset := 0; ; {
		match := jsonToken.FindStringIndex(source.Text[offset:])
		if match == nil {
			return
		}
		start, problem := offset+match[0], ""
		switch r, _ := utf8.DecodeRuneInString(source.Text[start:]); r {
		case '"':
		case '[', '{':
			if depth++; depth > diag.MaxNesting {
				problem = fmt.Sprintf("nesting is deeper than %d levels", diag.MaxNesting)
			}
		case ']', '}':
			depth--
		case '/':
			problem = `JSON has no comments`
		default:
			problem = diag.DescribeStray(r)
		}
		if offset += match[1]; problem != "" {
			diag.Fail((&cursor{source: source}).at(start), "%s", problem)
		}
	}
}

// Parse returns the value of a file.
func Parse(source *diag.File) *Node {
	screen(source)
	value, err := hujson.Parse([]byte(source.Text))
	if err != nil {
		panic(positionError(source, err))
	}
	return convert(value, &Node{}, &cursor{source: source})
}

// positionError moves the position from the library's message, where columns count bytes, into the error.
func positionError(source *diag.File, err error) *diag.Error {
	parts := jsonError.FindStringSubmatch(err.Error())
	if parts == nil {
		return diag.Errorf(source.Start(), "invalid JSON: %v", err)
	}
	line, _ := strconv.Atoi(parts[1])
	column, _ := strconv.Atoi(parts[2])
	text := bytes.Split([]byte(source.Text), []byte("\n"))[line-1]
	e := diag.Errorf(source.At(line, 1+utf8.RuneCount(text[:min(column-1, len(text))])), "invalid JSON: %.200s", parts[3])
	if strings.HasPrefix(strings.TrimSpace(source.Text), `"`) {
		return e.WithHint("the fields must stand between { and }")
	}
	return e
}

func convert(value hujson.Value, n *Node, c *cursor) *Node {
	n.Pos, n.Kind = c.at(value.StartOffset), value.Value.Kind()
	switch v := value.Value.(type) {
	case hujson.Literal:
		n.Text = v.String()
	case *hujson.Array:
		for i, item := range v.Elements {
			n.Children = append(n.Children, convert(item, &Node{parent: n, index: i}, c))
		}
	case *hujson.Object:
		for _, member := range v.Members {
			child := &Node{parent: n, Name: member.Name.Value.(hujson.Literal).String(), namePos: c.at(member.Name.StartOffset)}
			n.Children = append(n.Children, convert(member.Value, child, c))
		}
	}
	return n
}

// HasField reports whether a file is an object with some field. Of a broken file, it reports whether that name occurs.
func HasField(data []byte, name string) bool {
	source, err := diag.Decode("", data)
	if err != nil || !strings.Contains(source.Text, strconv.Quote(name)) {
		return false
	}
	var root *Node
	func() {
		defer limit.Catch(&err)
		root = Parse(source)
	}()
	return err != nil || root.Member(name) != nil
}
