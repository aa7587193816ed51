package smacco

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// A node is a JSON value that knows where it stands.
type node struct {
	pos, namePos diag.Pos
	parent       *node
	name         string // as a member; "" as an item
	index        int    // as an item
	kind         hujson.Kind
	text         string // of a string, number or constant
	children     []*node
}

func (n *node) path() string {
	switch {
	case n.parent == nil:
		return "$"
	case n.parent.kind == '[':
		return fmt.Sprintf("%s[%d]", n.parent.path(), n.index)
	}
	if !plainField.MatchString(n.name) {
		return fmt.Sprintf("%s[%.80q]", n.parent.path(), n.name)
	}
	return n.parent.path() + "." + n.name
}

func (n *node) errorf(format string, args ...any) *diag.Error {
	return diag.Errorf(n.pos, "%s: %s", strings.TrimPrefix(n.path(), "$."), fmt.Sprintf(format, args...))
}

// member returns a field of an object, or nil.
func (n *node) member(name string) *node {
	if i := slices.IndexFunc(n.children, func(child *node) bool { return child.name == name }); i >= 0 {
		return n.children[i]
	}
	return nil
}

var (
	plainField    = regexp.MustCompile(`^\w{1,80}$`)
	standardField = regexp.MustCompile(`"standard"\s*:`)
	jsonError     = regexp.MustCompile(`^hujson: line (\d+), column (\d+): (.*)`)
	jsonToken     = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|[][{}/\x00\x{fffd}]`)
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
			problem = `a Smacco file has no comments; use a "description" field`
		default:
			problem = syntax.DescribeStray(r)
		}
		if offset += match[1]; problem != "" {
			diag.Fail((&cursor{source: source}).at(start), "%s", problem)
		}
	}
}

func parseJSON(source *diag.File) *node {
	screen(source)
	value, err := hujson.Parse([]byte(source.Text))
	if err != nil {
		panic(positionError(source, err))
	}
	return convert(value, &node{}, &cursor{source: source})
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

func convert(value hujson.Value, n *node, c *cursor) *node {
	n.pos, n.kind = c.at(value.StartOffset), value.Value.Kind()
	switch v := value.Value.(type) {
	case hujson.Literal:
		n.text = v.String()
	case *hujson.Array:
		for i, item := range v.Elements {
			n.children = append(n.children, convert(item, &node{parent: n, index: i}, c))
		}
	case *hujson.Object:
		for _, member := range v.Members {
			child := &node{parent: n, name: member.Name.Value.(hujson.Literal).String(), namePos: c.at(member.Name.StartOffset)}
			n.children = append(n.children, convert(member.Value, child, c))
		}
	}
	return n
}
