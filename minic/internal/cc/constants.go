package cc

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
	"github.com/modelc/modelc/minic/internal/cpp"
)

var (
	integerSuffix = regexp.MustCompile(`^([uU]?(l|L|ll|LL)?|(l|L|ll|LL)[uU])$`)
	floatLiteral  = regexp.MustCompile(`(?i)\.|^[0-9]+e[-+]?[0-9]|^0x[0-9a-f]+p`)
)

// number gives a literal the first type of C11's list that holds it.
func (p *parser) number(t *cpp.Token) *Expr {
	digits := strings.TrimRight(t.Text, "uUlL")
	suffix, base := t.Text[len(digits):], 10
	if len(digits) > 1 && digits[0] == '0' {
		switch digits[1] {
		case 'x', 'X':
			digits, base = digits[2:], 16
		case 'b', 'B':
			digits, base = digits[2:], 2
		default:
			base = 8
		}
	}
	raw, err := strconv.ParseUint(digits, base, 64)
	if err != nil && floatLiteral.MatchString(t.Text) {
		diag.Fail(t.Pos, noFloats)
	}
	if err == nil && (suffix == "" || integerSuffix.MatchString(suffix)) {
		value, isUnsigned := num.OfUint64(raw), strings.ContainsAny(suffix, "uU")
		wide := p.widest || strings.Contains(suffix, "ll") || strings.Contains(suffix, "LL")
		for _, candidate := range [...]*Type{Int, unsigned, LongLong, ulongLong} {
			allowed := candidate.Signed && !isUnsigned || !candidate.Signed && (isUnsigned || base != 10)
			if allowed && (!wide || candidate.Bits == 64) && candidate.Values().Has(value) {
				return &Expr{Op: Constant, Pos: t.Pos, Type: candidate, Value: value}
			}
		}
	}
	panic(diag.Errorf(t.Pos, "%s is not a number that fits an integer type", t.Text))
}

var simpleEscapes = map[byte]int{
	'a': 7, 'b': 8, 't': 9, 'n': 10, 'v': 11, 'f': 12, 'r': 13, 'e': 27, '\\': '\\', '\'': '\'', '"': '"', '?': '?',
}

func character(t *cpp.Token) *Expr {
	text := t.Text[1 : len(t.Text)-1]
	if len(text) == 1 {
		return constant(t.Pos, Int, int(int8(text[0])))
	}
	if escape, ok := strings.CutPrefix(text, `\`); ok {
		if value, known := simpleEscapes[escape[0]]; known && len(escape) == 1 {
			return constant(t.Pos, Int, value)
		}
		digits, base := escape, 8
		if escape[0] == 'x' {
			digits, base = escape[1:], 16
		}
		if value, err := strconv.ParseUint(digits, base, 8); err == nil && (base == 16 || len(digits) <= 3) {
			return constant(t.Pos, Int, int(int8(value)))
		}
	}
	panic(diag.Errorf(t.Pos, "a character constant must be one ASCII character or one escape"))
}

// Arithmetic maps C's operators to exact arithmetic, whose result C then converts to the operands' type.
var Arithmetic = map[string]ir.Op{
	"+": ir.OpAdd, "-": ir.OpSub, "*": ir.OpMul, "/": ir.OpDiv, "%": ir.OpRem,
	"&": ir.OpBitAnd, "|": ir.OpBitOr, "^": ir.OpBitXor, "<<": ir.OpShl, ">>": ir.OpShr,
}

// Compare applies a comparison.
func Compare(operator string, x, y num.Int) bool {
	switch order := x.Cmp(y); operator {
	case "==":
		return order == 0
	case "!=":
		return order != 0
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	default:
		return order >= 0
	}
}

// fold evaluates a constant expression. As gcc does, an initialiser may also read const variables.
func fold(e *Expr, inInitialiser bool) (num.Int, bool) {
	switch e.Op {
	case Constant:
		return e.Value, true
	case Variable:
		if o := e.Object; inInitialiser && o.readOnly && o.Type.Kind == Integer && o.Init != nil && len(o.Init.Items) == 1 {
			return fold(o.Init.Items[0].Value, true)
		}
		return num.Int{}, false
	case Cast, Not, Binary, Logical, Choose:
	default:
		return num.Int{}, false
	}
	x, ok := fold(e.Args[0], inInitialiser)
	switch {
	case !ok || e.Type.Kind != Integer:
		return x, false
	case e.Op == Cast:
		return e.Type.Convert(x), true
	case e.Op == Not:
		return num.OfBool(x.IsZero()), true
	case e.Op == Choose:
		return fold(e.Args[1+num.OfBool(x.IsZero()).Index()], inInitialiser)
	case e.Op == Logical && x.IsZero() == (e.Operator == "&&"):
		return Bool.Convert(x), true
	}
	y, ok := fold(e.Args[1], inInitialiser)
	switch op := Arithmetic[e.Operator]; {
	case e.Op == Logical:
		return Bool.Convert(y), ok
	case IsComparison(e.Operator):
		return num.OfBool(Compare(e.Operator, x, y)), ok
	case IsShift(e.Operator) && !num.Span(0, e.Type.Bits-1).Has(y),
		(op == ir.OpDiv || op == ir.OpRem) && (y.IsZero() || !e.Type.Values().Has(x.Div(y))):
		return x, false
	default:
		return e.Type.Convert(op.Bounds(num.Point(x), num.Point(y)).Lo), ok
	}
}
