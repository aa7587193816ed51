package smv

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/internal/diag"
)

// A level says how tightly an operator binds.
type level uint8

const (
	impliesLevel level = iota + 1
	iffLevel
	conditionalLevel
	orLevel
	andLevel
	untilLevel
	comparisonLevel
	inLevel
	unionLevel
	rangeLevel
	shiftLevel
	sumLevel
	productLevel
	concatenationLevel
)

var levels = map[string]level{
	"->": impliesLevel, "<->": iffLevel, "?": conditionalLevel, "|": orLevel, "xor": orLevel, "xnor": orLevel, "&": andLevel,
	"U": untilLevel, "V": untilLevel, "S": untilLevel, "T": untilLevel,
	"=": comparisonLevel, "!=": comparisonLevel, "<": comparisonLevel, "<=": comparisonLevel, ">": comparisonLevel, ">=": comparisonLevel,
	"in": inLevel, "union": unionLevel, "..": rangeLevel, "<<": shiftLevel, ">>": shiftLevel, "+": sumLevel, "-": sumLevel,
	"*": productLevel, "/": productLevel, "mod": productLevel, "::": concatenationLevel,
}

// arities has the built-in functions. 0 stands for any number of arguments.
var arities = map[operator]int{
	"next": 1, "abs": 1, "toint": 1, "bool": 1, "word1": 1, "signed": 1, "unsigned": 1, "sizeof": 1,
	"min": 2, "max": 2, "extend": 2, "resize": 2, "uwconst": 2, "swconst": 2, "count": 0,
}

// nest guards one level of recursion. Call the result on the way out.
func (p *parser) nest() func() {
	if p.depth++; p.depth > diag.MaxNesting {
		diag.Fail(p.next.pos, "nesting is deeper than %d levels", diag.MaxNesting)
	}
	untilEnds := p.untilEnds
	return func() { p.depth, p.untilEnds = p.depth-1, untilEnds }
}

func (p *parser) expr() *expr { return p.binary(impliesLevel) }

// binary reads the operators that bind at least so tightly. A chain of them takes no recursion.
func (p *parser) binary(least level) *expr {
	left := p.unary()
	for {
		t := p.next
		at := levels[t.text]
		switch {
		case at < least || p.untilEnds && t.text == "U":
			return left
		case at == impliesLevel:
			left = p.implications(left)
		case at == conditionalLevel:
			left = p.conditionals(left)
		default:
			if p.advance(); at == untilLevel && p.is("[") {
				diag.Fail(t.pos, "the bounded operator %s[m,n] is not supported", t.text)
			}
			left = newExpr(operator(t.text), t.pos, left, p.binary(at+1))
		}
	}
}

// implications = operand {"->" operand}, grouped to the right
func (p *parser) implications(last *expr) *expr {
	var premises []*expr
	var arrows []diag.Pos
	for p.is("->") {
		premises, arrows = append(premises, last), append(arrows, p.advance().pos)
		last = p.binary(iffLevel)
	}
	for i, premise := range slices.Backward(premises) {
		last = newExpr("->", arrows[i], premise, last)
	}
	return last
}

// conditionals = operand {"?" expr ":" operand}
func (p *parser) conditionals(last *expr) *expr {
	defer p.nest()()
	pos := p.next.pos
	var arms []*expr
	for p.accept("?") {
		arms = append(arms, last, p.expr())
		p.expect(":")
		last = p.binary(orLevel)
	}
	return newExpr(opCase, pos, append(arms, newExpr("TRUE", pos), last)...)
}

func (p *parser) unary() *expr {
	t := p.next
	op := operator(t.text)
	if op != "!" && op != "-" && op != "+" && (temporalOperators[op] == 0 || levels[t.text] != 0) {
		return p.suffixes(p.primary())
	}
	defer p.nest()()
	var steps *window
	switch p.advance(); op {
	case "!":
		return newExpr(op, t.pos, p.unary())
	case "-":
		return newExpr(opNegate, t.pos, p.unary())
	case "+":
		return numberOf(p.number())
	case "EBF", "EBG", "ABF", "ABG":
		steps = p.window("..")
	case "F", "G", "O", "H":
		if p.accept("[") {
			steps = p.window(",")
			p.expect("]")
		}
	}
	e := newExpr(op, t.pos, p.binary(comparisonLevel))
	e.window = steps
	return e
}

func (p *parser) number() token {
	if p.next.kind != numberToken {
		panic(p.expected("a number"))
	}
	return p.advance()
}

func numberOf(t token) *expr { return &expr{op: opNumber, pos: t.pos, text: t.text} }

// window = number separator number
func (p *parser) window(separator string) *window {
	pos := p.next.pos
	first, err := strconv.Atoi(p.number().text)
	p.expect(separator)
	last, lastErr := strconv.Atoi(p.number().text)
	if err != nil || lastErr != nil || first > last || last > diag.MaxNesting {
		diag.Fail(pos, "the bounds of a temporal operator must rise, and end at step %d or before", diag.MaxNesting)
	}
	return &window{first, last}
}

// place = (name | "self") suffixes
func (p *parser) place() *expr {
	if p.is("self") {
		return p.suffixes(p.primary())
	}
	name := p.name()
	return p.suffixes(&expr{op: opName, pos: name.pos, text: name.text})
}

// suffixes = {"." (name | number) | "[" expr [":" expr] "]"}
func (p *parser) suffixes(e *expr) *expr {
	for count := 0; p.is(".") || p.is("["); count++ {
		if count == diag.MaxNesting {
			diag.Fail(p.next.pos, "fields and indices nest deeper than %d levels", diag.MaxNesting)
		}
		switch {
		case !p.accept("."):
			e = p.subscript(e)
		case e.op == opNumber:
			diag.Fail(e.pos, "real numbers are not supported")
		default:
			if e = newExpr(opField, e.pos, e); p.next.kind == numberToken {
				e.text = p.advance().text
			} else {
				e.text = p.name().text
			}
		}
	}
	return e
}

func (p *parser) subscript(base *expr) *expr {
	defer p.nest()()
	p.expect("[")
	e := newExpr(opIndex, base.pos, base, p.expr())
	if p.accept(":") {
		e = newExpr(opBits, base.pos, base, e.args[1], p.expr())
	}
	p.expect("]")
	return e
}

func (p *parser) primary() *expr {
	switch t := p.next; {
	case t.kind == numberToken:
		return numberOf(p.advance())
	case t.kind == nameToken:
		e := &expr{op: opName, pos: t.pos, text: p.advance().text}
		if p.is("(") {
			defer p.nest()()
			if p.advance(); !p.accept(")") {
				e.args = list(p, p.expr, ")")
			}
			e.op = opApply
		}
		return e
	case p.accept("TRUE") || p.accept("FALSE") || p.accept("self"):
		return newExpr(operator(t.text), t.pos)
	}
	return p.bracketed()
}

// bracketed reads the primaries that enclose expressions.
func (p *parser) bracketed() *expr {
	defer p.nest()()
	p.untilEnds = false
	t := p.next
	switch arity, isFunction := arities[operator(t.text)]; {
	case p.accept("("):
		e := p.expr()
		p.expect(")")
		return e
	case p.accept("{"):
		return newExpr(opSet, t.pos, list(p, p.expr, "}")...)
	case p.accept("["):
		return newExpr(opArray, t.pos, list(p, p.expr, "]")...)
	case p.accept("case"):
		return p.arms(t.pos)
	case p.accept("E") || p.accept("A"):
		return p.until(t)
	case isFunction:
		p.advance()
		p.expect("(")
		args := list(p, p.expr, ")")
		if arity != 0 && len(args) != arity {
			diag.Fail(t.pos, "the number of arguments of %s is %d, not %d", t.text, arity, len(args))
		}
		return newExpr(operator(t.text), t.pos, args...)
	case p.is("READ") || p.is("WRITE") || p.is("CONSTARRAY"):
		diag.Fail(t.pos, "%s is not supported: an array's indices are a range", t.text)
	}
	panic(p.expected("an expression"))
}

// arms = expr ":" expr ";" {expr ":" expr ";"} "esac"
func (p *parser) arms(pos diag.Pos) *expr {
	var arms []*expr
	for len(arms) == 0 || !p.accept("esac") {
		condition := p.expr()
		p.expect(":")
		arms = append(arms, condition, p.expr())
		p.expect(";")
	}
	return newExpr(opCase, pos, arms...)
}

// until = "[" expr ("U" | "BU" window) expr "]"
func (p *parser) until(quantifier token) *expr {
	p.expect("[")
	p.untilEnds = true
	through := p.expr()
	var steps *window
	if p.accept("BU") {
		steps = p.window("..")
	} else {
		p.expect("U")
	}
	e := newExpr(operator(quantifier.text+"[U]"), quantifier.pos, through, p.expr())
	e.window = steps
	p.expect("]")
	return e
}
