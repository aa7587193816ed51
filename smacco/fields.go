package smacco

// This file reads JSON values as the kinds that a Smacco file has. It stops at the first fault, for limit.Catch.

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/jsontree"
)

type node = jsontree.Node

var numberForm = regexp.MustCompile(`^(0|[1-9][0-9]*)$`)

func isNumber(n *node) bool {
	return (n.Kind == '"' || n.Kind == '0') && numberForm.MatchString(n.Text)
}

// number reads a decimal, quoted or not. One that is too large for any field comes out as 2^62.
func number(n *node) int64 {
	if !isNumber(n) {
		found := n.Describe()
		if n.Kind == '"' || n.Kind == '0' {
			found = strconv.Quote(n.Text)
		}
		panic(n.Errorf("expected a whole number with no sign or leading zero, found %.80s", found))
	}
	value, _ := strconv.ParseInt(n.Text, 10, 63)
	return value
}

// checkFields refuses a field that is given twice, and warns of those that mean nothing here.
func (r *reader) checkFields(object *node, known ...string) {
	known = append(known, "description", "target_language", "condition_name")
	for _, unknown := range object.UnknownFields("this field is ignored", known...) {
		r.warn(unknown)
	}
}

func (r *reader) warn(w *diag.Error) {
	r.warnings = append(r.warnings, strings.TrimSuffix(w.Error()+"; "+diag.Printable(w.Hint), "; "))
}
