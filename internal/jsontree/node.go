// Package jsontree reads JSON, with trailing commas, into values that know their position and their path.
// It stops at the first fault with a panic, for limit.Catch.
package jsontree

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/modelc/modelc/internal/diag"
)

// A Node is a JSON value that knows where it stands.
type Node struct {
	Pos, namePos diag.Pos
	parent       *Node
	Name         string // as a member; "" as an item
	index        int    // as an item
	Kind         hujson.Kind
	Text         string // of a string, number or constant
	Children     []*Node
}

func (n *Node) path() string {
	switch {
	case n.parent == nil:
		return "$"
	case n.parent.Kind == '[':
		return fmt.Sprintf("%s[%d]", n.parent.path(), n.index)
	}
	if len(n.Name) > 80 || !plainField.MatchString(n.Name) {
		return fmt.Sprintf("%s[%.80q]", n.parent.path(), n.Name)
	}
	return n.parent.path() + "." + n.Name
}

func (n *Node) Errorf(format string, args ...any) *diag.Error {
	return diag.Errorf(n.Pos, "%s: %s", strings.TrimPrefix(n.path(), "$."), fmt.Sprintf(format, args...))
}

// Member returns a field of an object, or nil.
func (n *Node) Member(name string) *Node {
	if i := slices.IndexFunc(n.Children, func(child *Node) bool { return child.Name == name }); i >= 0 {
		return n.Children[i]
	}
	return nil
}

var kindNames = map[hujson.Kind]string{'{': "an object", '[': "a list", '"': "a string", '0': "a number", 'n': "null", 't': "true", 'f': "false"}

func (n *Node) Expect(kind hujson.Kind) *Node {
	if n.Kind != kind {
		panic(n.Errorf("expected %s, found %s", kindNames[kind], kindNames[n.Kind]))
	}
	return n
}

func (n *Node) List() []*Node { return n.Expect('[').Children }

func (n *Node) Required(name string) *Node {
	if n.Expect('{').Member(name) == nil {
		panic(n.Errorf("the field %s is missing", name))
	}
	return n.Member(name)
}

// OneOf returns a string that must be among some values.
func (n *Node) OneOf(values ...string) string {
	if !slices.Contains(values, n.Expect('"').Text) {
		panic(n.Errorf("expected one of %s, found %.80q", strings.Join(values, ", "), n.Text).Suggest(n.Text, slices.Values(values)))
	}
	return n.Text
}

// Describe names the kind of a value.
func (n *Node) Describe() string { return kindNames[n.Kind] }

// UnknownFields refuses a field that is given twice, and returns a complaint about each that is not known.
func (n *Node) UnknownFields(complaint string, known ...string) (unknown []*diag.Error) {
	seen := map[string]bool{}
	for _, field := range n.Expect('{').Children {
		atName := *field
		if atName.Pos = field.namePos; seen[field.Name] {
			panic(atName.Errorf("this field is given twice"))
		}
		if seen[field.Name] = true; !slices.Contains(known, field.Name) {
			unknown = append(unknown, atName.Errorf("%s", complaint).Suggest(field.Name, slices.Values(known)))
		}
	}
	return unknown
}
