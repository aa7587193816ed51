package smacco

// This file reads JSON values as the kinds that a Smacco file has. It stops at the first fault, for limit.Catch.

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/modelc/modelc/internal/diag"
)

var kindNames = map[hujson.Kind]string{'{': "an object", '[': "a list", '"': "a string", '0': "a number", 'n': "null", 't': "true", 'f': "false"}

func (n *node) expect(kind hujson.Kind) *node {
	if n.kind != kind {
		panic(n.errorf("expected %s, found %s", kindNames[kind], kindNames[n.kind]))
	}
	return n
}

func (n *node) list() []*node { return n.expect('[').children }

func (n *node) required(name string) *node {
	if n.expect('{').member(name) == nil {
		panic(n.errorf("the field %s is missing", name))
	}
	return n.member(name)
}

// oneOf returns a string that must be among some values.
func (n *node) oneOf(values ...string) string {
	if !slices.Contains(values, n.expect('"').text) {
		panic(n.errorf("expected one of %s, found %.80q", strings.Join(values, ", "), n.text).Suggest(n.text, slices.Values(values)))
	}
	return n.text
}

var numberForm = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)

func (n *node) isNumber() bool {
	return (n.kind == '"' || n.kind == '0') && numberForm.MatchString(n.text)
}

// number reads a decimal, quoted or not. One that is too large for any field comes out as 2^62.
func (n *node) number() int64 {
	if !n.isNumber() {
		found := kindNames[n.kind]
		if n.kind == '"' || n.kind == '0' {
			found = strconv.Quote(n.text)
		}
		panic(n.errorf("expected a whole number with no sign or leading zero, found %.80s", found))
	}
	value, _ := strconv.ParseInt(n.text, 10, 63)
	return value
}

// checkFields refuses a field that is given twice, and warns of those that mean nothing here.
func (r *reader) checkFields(object *node, known ...string) {
	known = append(known, "description", "target_language", "condition_name")
	seen := map[string]bool{}
	for _, field := range object.expect('{').children {
		atName := *field
		if atName.pos = field.namePos; seen[field.name] {
			panic(atName.errorf("this field is given twice"))
		}
		if seen[field.name] = true; !slices.Contains(known, field.name) {
			r.warn(atName.errorf("this field is ignored").Suggest(field.name, slices.Values(known)))
		}
	}
}

func (r *reader) warn(w *diag.Error) {
	r.warnings = append(r.warnings, strings.TrimSuffix(w.Error()+"; "+diag.Printable(w.Hint), "; "))
}
