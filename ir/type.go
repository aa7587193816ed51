package ir

import (
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
)

type (
	// An Int is an integer of any size. Every value is one: false is 0, true is 1, and a symbol is its index.
	Int = num.Int
	// An Interval holds the integers from Lo to Hi.
	Interval = num.Interval
	// A Pos is a place in a source text.
	Pos = diag.Pos
)

// IntOf returns n as an Int.
func IntOf(n int64) Int { return num.Of(n) }

// A Kind is one of the four families of types.
type Kind uint8

const (
	KindBool Kind = iota
	KindEnum
	KindRange
	KindWord
)

// A Type is the finite set of values of a variable.
// Two enumerations are the same type only if they are the same pointer.
type Type struct {
	kind    Kind
	values  Interval
	symbols []string
}

var boolType = &Type{kind: KindBool, values: num.Span(0, 1)}

var wordTypes = func() (table [65][2]Type) {
	for width := 1; width <= 64; width++ {
		table[width] = [2]Type{{kind: KindWord, values: num.Word(width, false)}, {kind: KindWord, values: num.Word(width, true)}}
	}
	return table
}()

// Bool returns the type of false and true.
func Bool() *Type { return boolType }

// Enum returns a new type whose values are the given distinct symbols.
func Enum(symbols ...string) *Type {
	return &Type{kind: KindEnum, values: num.Span(0, len(symbols)-1), symbols: symbols}
}

// Range returns the type of the integers in values, which must fit in a 64-bit word.
func Range(values Interval) *Type { return &Type{kind: KindRange, values: values} }

// Word returns the type of a machine word of 1 to 64 bits.
func Word(width int, signed bool) *Type { return &wordTypes[width][num.OfBool(signed).Index()] }

func (t *Type) Kind() Kind { return t.kind }

// Values returns the type's values.
func (t *Type) Values() Interval { return t.values }

// Symbols returns the names of an enumeration's values. The caller must not change them.
func (t *Type) Symbols() []string { return t.symbols }

// Zero returns 0, or the lowest value of a range without it.
func (t *Type) Zero() Int {
	if t.values.Has(Int{}) {
		return Int{}
	}
	return t.values.Lo
}

// Format returns a value of this type as users write it.
func (t *Type) Format(value Int) string {
	switch t.kind {
	case KindBool:
		return strconv.FormatBool(!value.IsZero())
	case KindEnum:
		return t.symbols[value.Index()]
	}
	return value.String()
}

func (t *Type) String() string {
	switch t.kind {
	case KindBool:
		return "bool"
	case KindEnum:
		return "{" + strings.Join(t.symbols, ", ") + "}"
	case KindRange:
		return t.values.String()
	}
	width, signed := t.values.Bits()
	if signed {
		return "i" + strconv.Itoa(width)
	}
	return "u" + strconv.Itoa(width)
}

// sort returns the type that expressions of this type carry: integers of all types mix, and carry nil.
func (t *Type) sort() *Type {
	if t.kind == KindRange || t.kind == KindWord {
		return nil
	}
	return t
}
