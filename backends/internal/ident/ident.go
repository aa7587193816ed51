// Package ident turns users' names into the identifiers of a target.
package ident

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Words returns the set of the words in a text.
func Words(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(text) {
		words[word] = true
	}
	return words
}

// Loose returns an identifier as in C that looks like a name.
func Loose(name string) string {
	var id strings.Builder
	for _, r := range strings.TrimPrefix(name, "$") {
		switch {
		case r >= '0' && r <= '9' && id.Len() == 0:
			id.WriteString("_" + string(r))
		case r == '_' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9':
			id.WriteRune(r)
		case r > '~':
			fmt.Fprintf(&id, "u%04x", r)
		case r != ']':
			id.WriteByte('_')
		}
	}
	if id.Len() == 0 {
		return "_"
	}
	return id.String()
}

// Strict is Loose for a target in which an identifier starts with a letter, and each underscore is followed by a letter or a digit.
func Strict(name string) string {
	id := strings.Join(strings.FieldsFunc(Loose(name), func(r rune) bool { return r == '_' }), "_")
	if id == "" || id[0] <= '9' {
		return "n" + id
	}
	return id
}

// A Scope hands out distinct identifiers.
type Scope struct {
	reserved, taken map[string]bool
	suffix          map[string]int
	spell           func(string) string
}

func NewScope(reserved map[string]bool, spell func(string) string) *Scope {
	return &Scope{reserved, map[string]bool{}, map[string]int{}, spell}
}

// IsFree reports whether Claim would spell a name with no suffix.
func (s *Scope) IsFree(name string) bool {
	return !s.reserved[s.spell(name)] && !s.taken[s.spell(name)]
}

// Take marks an identifier as used.
func (s *Scope) Take(id string) { s.taken[id] = true }

// Claim returns an identifier for a name that is free here and in the other scopes.
func (s *Scope) Claim(name string, others ...*Scope) string {
	base := s.spell(name)
	id := base
	for s.reserved[id] || s.taken[id] || slices.ContainsFunc(others, func(other *Scope) bool { return other.taken[id] }) {
		s.suffix[base]++
		id = base + "_" + strconv.Itoa(s.suffix[base])
	}
	s.taken[id] = true
	return id
}
