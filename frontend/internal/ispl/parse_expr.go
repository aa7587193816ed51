package ispl

import (
	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type operator uint8

const (
	nameOp   operator = iota // x or P.x
	actionOp                 // Action or P.Action
	numberOp                 // 3 or -3
	truthOp                  // true
	prefixOp                 // !a or ~a
	infixOp                  // a + b
)

// An expr is a condition or a value. Its token is its name, literal or operator.
type expr struct {
	scan.Token
	op    operator
	args  []*expr
	owner scan.Token // the agent before the dot, if there is one
	value ir.Int
}

const comparisonLevel = 4

// The levels of the operators, loosest first. All group to the left.
var (
	infixLevels = map[string]int{
		"or": 1, "and": 2, "=": comparisonLevel, "<>": comparisonLevel, "<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
		"|": 5, "^": 5, "&": 6, "+": 8, "-": 8, "*": 9, "/": 9,
	}
	prefixLevels = map[string]int{"!": 3, "~": 7}
)

// foreignOperators are those of other languages, with what to write instead.
var foreignOperators = map[string]string{
	"!=": "write x <> y", "->": "write !p or q", "<->": "write (p and q) or (!p and !q)", "%": "list the cases",
}

// expr reads an expression whose operators bind tighter than a level.
func (p *parser) expr(level int) *expr {
	defer p.Nest()()
	return p.climb(level)
}

func (p *parser) climb(level int) *expr {
	left := p.operand()
	for infixLevels[p.Text] > level {
		op := p.Operator()
		left = &expr{Token: op, op: infixOp, args: []*expr{left, p.climb(infixLevels[op.Text])}}
	}
	if hint := foreignOperators[p.Text]; hint != "" {
		panic(diag.Errorf(p.Pos, "an ISPL condition has no operator '%s'", p.Text).WithHint("%s", hint))
	}
	return left
}

func (p *parser) operand() *expr {
	switch token := p.Token; {
	case prefixLevels[p.Text] > 0:
		return &expr{Token: p.Next(), op: prefixOp, args: []*expr{p.expr(prefixLevels[token.Text])}}
	case p.Is("-") && p.Peek().Kind != scan.Number:
		panic(diag.Errorf(p.Pos, "unary '-' applies only to a number").WithHint("write 0 - x"))
	case p.Is("-") || p.Kind == scan.Number:
		return &expr{Token: token, op: numberOp, value: p.integer()}
	case p.Is("true", "false"):
		return &expr{Token: p.Next(), op: truthOp}
	case p.Is("Action"):
		return &expr{Token: p.Next(), op: actionOp}
	case p.Accept("("):
		e := p.expr(0)
		p.Expect(")")
		return e
	case p.Kind != scan.Name && !p.Is(environment):
		panic(p.Expected("an expression"))
	}
	name := p.Next()
	if name.Text != environment && !p.Is(".") {
		return &expr{Token: name}
	}
	if p.Expect("."); p.Is("Action") {
		return &expr{Token: p.Next(), op: actionOp, owner: name}
	}
	return &expr{Token: p.Name(), owner: name}
}

// integer = ["-"] NUMBER
func (p *parser) integer() ir.Int {
	pos, isNegative := p.Pos, p.Accept("-")
	value := p.Number()
	if isNegative {
		value = value.Neg()
	}
	if !num.Word(32, true).Has(value) {
		diag.Fail(pos, "the number %s does not fit in 32 bits, as ISPL's must", value)
	}
	return value
}
