package rm

import (
	"slices"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

type operator uint8

const (
	nameOp       operator = iota // x, x' or x[args[0]]
	numberOp                     // 3
	truthOp                      // true
	queryOp                      // e?
	prefixOp                     // ~a, and the reductions & w, | w and ^ w
	infixOp                      // a + b
	ifOp                         // if a then b else c fi
	quantifierOp                 // A, E, <<members>> or [[members]], with a temporal operator on args
)

// An expr is an expression or a formula. Its token is its name, literal or operator.
type expr struct {
	scan.Token
	op       operator
	args     []*expr
	value    ir.Int
	isPrimed bool

	members    []scan.Token
	path       string // X, F, G, U or W
	isTemporal bool   // it has a quantifier

	isTyped  bool
	dataType *dataType // once isTyped; nil if literals leave it to the context
}

func newExpr(token scan.Token, op operator, args ...*expr) *expr {
	return &expr{Token: token, op: op, args: args, isTemporal: op == quantifierOp || slices.ContainsFunc(args, func(e *expr) bool { return e.isTemporal })}
}

// A grammar gives the levels of operators, loosest first. All group to the left.
type grammar struct {
	infix, prefix map[string]int
	quantifier    int // 0 if there are none
}

var (
	modelGrammar = &grammar{
		infix:  map[string]int{"=>": 1, "<=>": 1, "&": 2, "|": 2, "^": 2, "=": 4, "!=": 4, "<": 5, "<=": 5, ">": 5, ">=": 5, "+": 6, "-": 6},
		prefix: map[string]int{"&": 2, "|": 2, "^": 2, "~": 3},
	}
	invGrammar = &grammar{
		infix:  map[string]int{"<": 1, "<=": 1, ">": 1, ">=": 1, "=>": 2, "<=>": 3, "^": 4, "|": 5, "&": 6, "=": 9, "+": 10, "-": 10},
		prefix: map[string]int{"~": 8},
	}
	atlGrammar = &grammar{infix: invGrammar.infix, prefix: invGrammar.prefix, quantifier: 7}
)

// expr reads an expression whose operators bind tighter than a level.
func (p *parser) expr(level int) *expr {
	defer p.Nest()()
	return p.climb(level)
}

func (p *parser) climb(level int) *expr {
	left := p.operand()
	for p.grammar.infix[p.Text] > level {
		op := p.Operator()
		left = newExpr(op, infixOp, left, p.climb(p.grammar.infix[op.Text]))
	}
	if p.Is("*", "/", "%") {
		diag.Fail(p.Pos, "Reactive Modules have no operator '%s'", p.Text)
	}
	p.refuseBang()
	return left
}

// refuseBang rejects a character that Mocha drops from a specification without a word.
func (p *parser) refuseBang() {
	if p.Is("!") && p.grammar != modelGrammar {
		panic(diag.Errorf(p.Pos, "a specification has no '!', and Mocha would ignore it").WithHint("write ~p for !p, and ~(x = y) for x != y"))
	}
}

func (p *parser) operand() *expr {
	p.refuseBang()
	switch token := p.Token; {
	case p.grammar.prefix[p.Text] > 0:
		return newExpr(p.Next(), prefixOp, p.expr(p.grammar.prefix[token.Text]))
	case p.Is("-"):
		panic(diag.Errorf(p.Pos, "unary '-' is not supported").WithHint("write 0 - x"))
	case p.Kind == scan.Number:
		return &expr{Token: token, op: numberOp, value: p.Number()}
	case p.Kind == scan.Fixed && p.Is("true", "false", "TRUE", "FALSE"):
		return newExpr(p.Next(), truthOp)
	case p.Accept("("):
		e := p.expr(0)
		p.Expect(")")
		return e
	case p.Kind == scan.Fixed && p.Accept("if"):
		var args []*expr
		for _, end := range []string{"then", "else", "fi"} {
			args = append(args, p.expr(0))
			p.Expect(end)
		}
		return newExpr(token, ifOp, args...)
	case p.startsQuantifier():
		return p.quantifier()
	case p.Kind != scan.Name:
		p.refuseUnsupported()
		panic(p.Expected("an expression"))
	}
	e := p.place()
	if e.args == nil && !e.isPrimed && p.Accept("?") {
		e.op = queryOp
	}
	return e
}

// place = ID ["'"] ["[" expr "]"]
func (p *parser) place() *expr {
	p.refuseUnsupported()
	e := &expr{Token: p.Name(), isPrimed: p.Accept("'")}
	if p.Accept("[") {
		e.args = []*expr{p.expr(0)}
		p.Expect("]")
	}
	return e
}

var unaryPaths = map[string]string{"X": "X", "O": "X", "F": "F", "<>": "F", "G": "G", "[]": "G"}

// startsQuantifier tells A and E from variables of those names.
func (p *parser) startsQuantifier() bool {
	return p.grammar.quantifier > 0 && (p.Is("<<", "[[") || p.Is("A", "E") && (unaryPaths[p.Peek().Text] != "" || p.Peek().Text == "("))
}

func (p *parser) quantifier() *expr {
	e := newExpr(p.Next(), quantifierOp)
	if end := map[string]string{"<<": ">>", "[[": "]]"}[e.Text]; end != "" {
		if !p.Is(end) {
			e.members = scan.List(p.Scanner, p.Name)
		}
		p.Expect(end)
	}
	if e.path = unaryPaths[p.Text]; e.path != "" {
		p.Next()
		e.args = []*expr{p.expr(p.grammar.quantifier)}
		return e
	}
	if !p.Accept("(") {
		panic(p.Expected("X, F, G or '('"))
	}
	first := p.expr(0)
	if !p.Is("U", "W") {
		panic(p.Expected("U or W"))
	}
	e.path = p.Next().Text
	e.args = []*expr{first, p.expr(0)}
	p.Expect(")")
	return e
}
