package cc

import (
	"fmt"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
)

// A TypeKind is a family of C types.
type TypeKind uint8

const (
	Void TypeKind = iota
	Integer
	Array
	Struct
	Pointer
	Func
	Unsupported
)

// A Type is a C type on ILP32. Integer types of one width and sign are one value: nothing in the subset tells them apart.
type Type struct {
	Kind   TypeKind
	Bits   int // 1 for _Bool
	Signed bool
	Elem   *Type // of an array or pointer; a function's result
	Len    int   // 0 while an array's length is unknown
	Fields []*Field
	Cells  int // how many scalars it holds, up to syntax.MaxCells+1

	name     string
	complete bool // for a struct
	params   []*Object
	variadic bool
	size     int
	align    int // of a struct
	depth    int
	refusal  *diag.Error // why no object can have this type
}

// A Field is a member of a struct.
type Field struct {
	Name  string
	Type  *Type
	Index int
}

func integerType(name string, bits int, signed bool) *Type {
	return &Type{Kind: Integer, name: name, Bits: bits, Signed: signed, size: (bits + 7) / 8, Cells: 1}
}

var (
	VoidType   = &Type{Kind: Void, name: "void"}
	Bool       = integerType("_Bool", 1, false)
	Int        = integerType("int", 32, true)
	char       = integerType("char", 8, true)
	uchar      = integerType("unsigned char", 8, false)
	short      = integerType("short", 16, true)
	ushort     = integerType("unsigned short", 16, false)
	unsigned   = integerType("unsigned", 32, false)
	LongLong   = integerType("long long", 64, true)
	ulongLong  = integerType("unsigned long long", 64, false)
	stringType = &Type{Kind: Unsupported, name: "string"}
)

func unsupportedType(name string, pos diag.Pos, message string) *Type {
	return &Type{Kind: Unsupported, name: name, refusal: diag.Errorf(pos, "%s", message)}
}

func pointerTo(elem *Type) *Type { return &Type{Kind: Pointer, Elem: elem, size: 4} }

func saturate(n int) int { return min(n, syntax.MaxCells+1) }

func arrayOf(elem *Type, length int, pos diag.Pos) *Type {
	t := &Type{Kind: Array, Elem: elem, Len: length, Cells: saturate(elem.Cells * length), depth: elem.depth + 1}
	t.size, t.refusal = min(elem.size*length, 1<<31), elem.memberRefusal(pos)
	t.limitDepth(pos)
	return t
}

func (t *Type) limitDepth(pos diag.Pos) {
	if t.depth > diag.MaxNesting {
		diag.Fail(pos, "types nest deeper than %d levels", diag.MaxNesting)
	}
}

// memberRefusal says why an array, a struct or a variable that is no reference cannot hold a t.
func (t *Type) memberRefusal(pos diag.Pos) *diag.Error {
	switch {
	case t.refusal != nil:
		return t.refusal
	case t.Kind == Func || t.Kind == Pointer && t.Elem.Kind == Func:
		return diag.Errorf(pos, "function pointers are not supported")
	case t.Kind == Pointer:
		return diag.Errorf(pos, "a pointer can only be a parameter, or a local with an initialiser")
	case t.Kind == Void:
		return diag.Errorf(pos, "a value cannot have the type void")
	case t.Kind == Struct && !t.complete:
		return diag.Errorf(pos, "%s is not defined here", t).WithHint("give its fields first, as in %s { int n; };", t)
	case t.Kind == Array && t.Len == 0:
		return diag.Errorf(pos, "this array has no length").WithHint("write one between the brackets; a variable may take it from its initial values")
	}
	return nil
}

// referenceRefusal says why a local or a parameter cannot have the type t.
func (t *Type) referenceRefusal(pos diag.Pos) *diag.Error {
	switch {
	case t.Kind != Pointer:
		return t.memberRefusal(pos)
	case t.Elem.Kind == Pointer || t.Elem.Kind == Void:
		return diag.Errorf(pos, "a pointer of type %s is not supported", t)
	}
	return t.Elem.memberRefusal(pos)
}

func (t *Type) addField(name string, fieldType *Type, pos diag.Pos) {
	if t.field(name) != nil {
		diag.Fail(pos, "the field %s is declared twice", name)
	}
	if t.refusal == nil {
		t.refusal = fieldType.memberRefusal(pos)
	}
	t.Fields = append(t.Fields, &Field{name, fieldType, len(t.Fields)})
	t.size = min(alignUp(t.size, fieldType.alignment())+fieldType.size, 1<<31)
	t.Cells, t.depth = saturate(t.Cells+fieldType.Cells), max(t.depth, fieldType.depth+1)
	t.align = max(t.align, fieldType.alignment())
	t.limitDepth(pos)
}

func alignUp(size, alignment int) int { return (size + alignment - 1) / alignment * alignment }

func (t *Type) alignment() int {
	switch t.Kind {
	case Array:
		return t.Elem.alignment()
	case Struct:
		return max(t.align, 1)
	}
	return min(max(t.size, 1), 4)
}

func (t *Type) field(name string) *Field {
	for _, f := range t.Fields {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Members returns how many elements or fields an aggregate has.
func (t *Type) Members() int { return t.Len + len(t.Fields) }

// Member returns the type of an aggregate's i-th element or field.
func (t *Type) Member(i int) *Type {
	if t.Kind == Array {
		return t.Elem
	}
	return t.Fields[i].Type
}

// Values returns the values of an integer type.
func (t *Type) Values() num.Interval { return num.Word(t.Bits, t.Signed) }

// Convert returns n as C converts it to an integer type.
func (t *Type) Convert(n num.Int) num.Int {
	if t == Bool {
		return num.OfBool(!n.IsZero())
	}
	return n.Wrap(t.Bits, t.Signed)
}

func (t *Type) promoted() *Type {
	if t.Bits < Int.Bits {
		return Int
	}
	return t
}

// commonType applies the usual arithmetic conversions.
func commonType(a, b *Type) *Type {
	a, b = a.promoted(), b.promoted()
	if a.Bits > b.Bits || a.Bits == b.Bits && !a.Signed {
		return a
	}
	return b
}

func sameType(a, b *Type) bool {
	if a.Kind != b.Kind || a.Kind != Array && a.Kind != Pointer {
		return a == b
	}
	return a.Len == b.Len && sameType(a.Elem, b.Elem)
}

func (t *Type) String() string {
	switch t.Kind {
	case Array:
		dims := ""
		for ; t.Kind == Array; t = t.Elem {
			dims += strings.Replace(fmt.Sprintf("[%d]", t.Len), "[0]", "[]", 1)
		}
		return t.String() + dims
	case Pointer:
		return t.Elem.String() + " *"
	case Func:
		return "function"
	}
	return t.name
}

// headerTypes are the type names that each standard header switches on.
var headerTypes = map[string]map[string]*Type{
	"stddef.h": {"size_t": unsigned, "ptrdiff_t": Int, "wchar_t": Int},
	"stdlib.h": {"size_t": unsigned},
	"stdio.h":  {"size_t": unsigned},
	"stdint.h": {
		"int8_t": char, "int16_t": short, "int32_t": Int, "int64_t": LongLong,
		"uint8_t": uchar, "uint16_t": ushort, "uint32_t": unsigned, "uint64_t": ulongLong,
		"int_least8_t": char, "int_least16_t": short, "int_least32_t": Int, "int_least64_t": LongLong,
		"uint_least8_t": uchar, "uint_least16_t": ushort, "uint_least32_t": unsigned, "uint_least64_t": ulongLong,
		"int_fast8_t": char, "int_fast16_t": Int, "int_fast32_t": Int, "int_fast64_t": LongLong,
		"uint_fast8_t": uchar, "uint_fast16_t": unsigned, "uint_fast32_t": unsigned, "uint_fast64_t": ulongLong,
		"intptr_t": Int, "uintptr_t": unsigned, "intmax_t": LongLong, "uintmax_t": ulongLong,
	},
}
