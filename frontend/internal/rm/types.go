package rm

import (
	"strconv"
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type kind uint8

const (
	boolKind kind = iota
	eventKind
	enumKind
	rangeKind
	bitsKind
	arrayKind
	integerKind
)

// A dataType equals another only if it is the same pointer.
type dataType struct {
	kind           kind
	name           string   // or its text, if it has none
	cell           *ir.Type // of each of its cells
	cells          int
	index, element *dataType // of an array or a bitvector
}

var (
	boolType  = &dataType{kind: boolKind, name: "bool", cell: ir.Bool(), cells: 1}
	eventType = &dataType{kind: eventKind, name: "event", cell: ir.Bool(), cells: 1}
	// integerType is that of literals that are compared only with each other.
	integerType = &dataType{kind: integerKind, name: "number"}
)

// count returns how many values a scalar type has.
func (t *dataType) count() ir.Int { return t.cell.Values().Size() }

// A symbol is a value of an enumeration.
type symbol struct {
	of    *dataType
	value ir.Int
}

// dataType reads a type. The name is "" for one that is written inline.
func (p *parser) dataType(name string) *dataType {
	defer p.Nest()()
	switch start := p.Token; {
	case p.Is("int", "nat") && p.types[p.Text] == nil:
		panic(diag.Errorf(p.Pos, "the type %s is not supported: it is infinite", p.Text).WithHint("use a range, as in (0..7)"))
	case p.Accept("event"):
		return eventType
	case p.Accept("{"):
		return p.enumeration(name)
	case p.Accept("("):
		if !p.Number().IsZero() {
			diag.Fail(start.Pos, "a range must start at 0")
		}
		p.Expect("..")
		last := p.constant(0)
		if p.Expect(")"); last.Sign() < 0 || last.BitLen() > 63 {
			diag.Fail(start.Pos, "the range (0..%s) is empty or does not fit in 63 bits", last)
		}
		return p.rangeTo(name, last)
	case p.Accept("bitvector"):
		width := p.constant(0)
		if !num.Span(1, 64).Has(width) {
			diag.Fail(start.Pos, "a bitvector of %s bits is not supported: it must have from 1 to 64", width)
		}
		t := dataType{kind: bitsKind, cell: ir.Word(width.Index(), false), cells: 1, index: p.rangeTo("", width.Sub(one)), element: boolType}
		return p.intern(name, "bitvector "+strconv.Itoa(width.Index()), t)
	case p.Accept("array"):
		return p.array(name, start.Pos)
	}
	p.refuseUnsupported()
	named := p.Name()
	if p.types[named.Text] == nil {
		panic(scan.Unknown("type", named, p.types))
	}
	return p.types[named.Text]
}

// intern makes inline types of one shape equal.
func (p *parser) intern(name, shape string, t dataType) *dataType {
	if t.name = name; name != "" {
		return &t
	}
	if t.name = shape; p.shapes[shape] == nil {
		p.shapes[shape] = &t
	}
	return p.shapes[shape]
}

func (p *parser) rangeTo(name string, last ir.Int) *dataType {
	return p.intern(name, "(0.."+last.String()+")", dataType{kind: rangeKind, cell: ir.Range(ir.Interval{Hi: last}), cells: 1})
}

func (p *parser) enumeration(name string) *dataType {
	listed := scan.List(p.Scanner, p.Name)
	p.Expect("}")
	var texts []string
	for _, value := range listed {
		texts = append(texts, value.Text)
	}
	t := p.intern(name, "{"+strings.Join(texts, ", ")+"}", dataType{kind: enumKind, cell: ir.Enum(texts...), cells: 1})
	for i, value := range listed {
		s := symbol{t, num.Of(int64(i))}
		if first, exists := p.symbols[value.Text]; exists && (first.of != t || !first.value.Eq(s.value)) {
			diag.Fail(value.Pos, "%s is already a value of %s", value.Text, first.of.name)
		}
		p.symbols[value.Text] = s
	}
	return t
}

func (p *parser) array(name string, pos diag.Pos) *dataType {
	index := p.dataType("")
	p.Expect("of")
	element := p.dataType("")
	switch {
	case index.kind != rangeKind && index.kind != enumKind && index.kind != bitsKind:
		diag.Fail(pos, "an array cannot be indexed by %s", index.name)
	case element == eventType:
		diag.Fail(pos, "an array of events is not supported")
	case num.Of(int64(maxInstances / element.cells)).Less(index.count()):
		diag.Fail(pos, "this array has more than %d elements", maxInstances)
	}
	t := dataType{kind: arrayKind, cell: element.cell, cells: index.count().Index() * element.cells, index: index, element: element}
	return p.intern(name, "array "+index.name+" of "+element.name, t)
}

var constantLevels = map[string]int{"+": 1, "-": 1, "*": 2, "/": 2, "%": 2}

// constant computes the end of a range, with the operators that bind tighter than a level.
func (p *parser) constant(level int) (value ir.Int) {
	defer p.Nest()()
	if p.Accept("(") {
		value = p.constant(0)
		p.Expect(")")
	} else {
		value = p.Number()
	}
	for constantLevels[p.Text] > level {
		op := p.Operator()
		right := p.constant(constantLevels[op.Text])
		if right.IsZero() && (op.Text == "/" || op.Text == "%") {
			diag.Fail(op.Pos, "division by zero")
		}
		if value = constantOps[op.Text](value, right); value.BitLen() > ir.MaxBits {
			diag.Fail(op.Pos, "this calculation needs more than %d bits", ir.MaxBits)
		}
	}
	return value
}

var constantOps = map[string]func(ir.Int, ir.Int) ir.Int{"+": ir.Int.Add, "-": ir.Int.Sub, "*": ir.Int.Mul, "/": ir.Int.Div, "%": ir.Int.Rem}
