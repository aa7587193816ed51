package cc

import (
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/minic/internal/cpp"
)

var precedence = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, "<=": 7, ">": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

var unsupportedWords = map[string]bool{
	"asm": true, "__asm": true, "__asm__": true, "_Generic": true, "_Alignof": true, "__alignof__": true, "_Alignas": true,
	"typeof": true, "__typeof__": true, "_Atomic": true, "_Thread_local": true,
}

// operator consumes an operator and returns its token.
func (p *parser) operator() *cpp.Token {
	if p.operators++; p.operators > diag.MaxChain {
		diag.Fail(p.pos(), "an expression has more than %d operators", diag.MaxChain)
	}
	return p.next()
}

// expression = assignment {"," assignment}
func (p *parser) expression() *Expr {
	e := p.assignment()
	for p.is(",") {
		pos := p.operator().Pos
		last := p.discarded(p.assignment())
		e = node(Comma, pos, last.Type, p.discarded(e), last)
	}
	return e
}

func (p *parser) assignment() *Expr {
	target := p.conditional()
	t := p.peek()
	if t.Kind != cpp.Punct || !strings.HasSuffix(t.Text, "=") {
		return target
	}
	p.operator()
	if t.Text == "=" {
		return p.assign(target, p.assignment())
	}
	return p.update(strings.TrimSuffix(t.Text, "="), target, p.assignment())
}

func (p *parser) conditional() *Expr {
	cond := p.binaryExpr(1)
	if !p.is("?") {
		return cond
	}
	pos := p.operator().Pos
	p.enter()
	if p.is(":") {
		diag.Fail(pos, "the GNU operator ?: with no middle operand is not supported")
	}
	then := p.expression()
	p.leave()
	p.expect(":")
	return p.choose(pos, cond, then, p.conditional())
}

func (p *parser) binaryExpr(loosest int) *Expr {
	left := p.unary()
	for p.peek().Kind == cpp.Punct && precedence[p.peek().Text] >= loosest {
		t := p.operator()
		left = p.binary(t.Text, t.Pos, left, p.binaryExpr(precedence[t.Text]+1))
	}
	return left
}

// constant reads an integer constant expression.
func (p *parser) constant(what string) num.Int {
	e := p.integer(p.conditional())
	value, ok := fold(e, false)
	if !ok {
		diag.Fail(e.Pos, "%s must be a constant expression with a defined value", what)
	}
	return value
}

func (p *parser) unary() *Expr {
	t := p.peek()
	if t.Kind != cpp.Punct && !t.Is("sizeof") {
		return p.postfix(p.primary())
	}
	p.enter()
	defer p.leave()
	switch p.next(); t.Text {
	case "(":
		return p.parenthesised(t.Pos)
	case "++", "--":
		return p.update(t.Text[:1], p.unary(), constant(t.Pos, Int, 1))
	case "+":
		e := p.integer(p.unary())
		return node(Cast, t.Pos, e.Type.promoted(), e)
	case "-":
		return p.binary("-", t.Pos, constant(t.Pos, Int, 0), p.unary())
	case "~":
		return p.binary("^", t.Pos, p.unary(), constant(t.Pos, Int, -1))
	case "!":
		return node(Not, t.Pos, p.truthType(), p.integer(p.unary()))
	case "*":
		return p.element(t.Pos, p.unary(), constant(t.Pos, Int, 0))
	case "&":
		return p.address(t.Pos, p.unary())
	case "sizeof":
		return p.sizeOf(t.Pos)
	}
	p.index--
	panic(p.expected("an expression"))
}

// parenthesised reads a cast, a compound literal or an expression, after the parenthesis.
func (p *parser) parenthesised(pos diag.Pos) *Expr {
	if p.is("{") {
		diag.Fail(pos, "statement expressions are not supported")
	}
	if !p.startsType(p.peek()) {
		e := p.expression()
		p.expect(")")
		return p.postfix(e)
	}
	t := p.typeName()
	if p.is("{") {
		return p.postfix(p.compoundLiteral(pos, t))
	}
	return p.explicitCast(pos, p.unary(), t)
}

func (p *parser) compoundLiteral(pos diag.Pos, t *Type) *Expr {
	if p.function == nil || t.Kind == Pointer {
		diag.Fail(pos, "a compound literal is supported only inside a function, and not as a pointer")
	}
	o := &Object{Type: t, Pos: pos, Storage: Local, Owner: p.function, defined: true}
	p.initialise(o)
	p.countCells(o)
	p.function.Locals = append(p.function.Locals, o)
	return &Expr{Op: Literal, Pos: pos, Type: o.Type, Object: o, Effects: true}
}

func (p *parser) sizeOf(pos diag.Pos) *Expr {
	var t *Type
	if p.is("(") && p.startsType(p.second()) {
		p.next()
		t = p.typeName()
	} else {
		p.unevaluated++
		operand := p.discarded(p.unary())
		if t = operand.Type; t.Kind == Array && operand.Op == Comma {
			t = pointerTo(t.Elem)
		}
		p.unevaluated--
	}
	if t.Kind != Pointer {
		refuse(t.memberRefusal(pos))
	}
	if t.size >= 1<<31 {
		diag.Fail(pos, "the type %s is too large", t)
	}
	return constant(pos, unsigned, t.size)
}

func (p *parser) postfix(e *Expr) *Expr {
	for p.peek().Kind == cpp.Punct {
		switch t := p.peek(); t.Text {
		case "[":
			p.operator()
			p.enter()
			e = p.element(e.Pos, e, p.expression())
			p.leave()
			p.expect("]")
		case "->":
			p.operator()
			e = p.member(p.element(e.Pos, e, constant(t.Pos, Int, 0)))
		case ".":
			p.operator()
			e = p.member(e)
		case "++", "--":
			e = p.update(p.operator().Text[:1], e, constant(t.Pos, Int, 1))
			e.Postfix = true
		case "(":
			diag.Fail(t.Pos, "only a function's name can be called: function pointers are not supported")
		default:
			return e
		}
	}
	return e
}

func (p *parser) primary() *Expr {
	t := p.peek()
	switch {
	case t.Kind == cpp.Number:
		return p.number(p.next())
	case t.Kind == cpp.Char:
		return cast(character(p.next()), p.truthType())
	case t.Kind == cpp.String:
		for p.peek().Kind == cpp.String {
			p.next()
		}
		return &Expr{Op: Text, Pos: t.Pos, Type: stringType}
	case !isIdentifier(t):
		panic(p.expected("an expression"))
	}
	s := p.lookup(p.next().Text)
	switch {
	case s == nil && unsupportedWords[t.Text]:
		diag.Fail(t.Pos, "%s is not supported", t.Text)
	case p.is("(") && (s == nil || s.function != nil):
		return p.call(t, s)
	case s == nil && t.Text == "__LINE__":
		return constant(t.Pos, Int, t.Pos.Line())
	case s == nil && (t.Text == "__FILE__" || t.Text == "__func__" || t.Text == "__FUNCTION__" || t.Text == "__PRETTY_FUNCTION__"):
		return &Expr{Op: Text, Pos: t.Pos, Type: stringType}
	case s == nil:
		panic(p.undeclared(t))
	case s.function != nil:
		diag.Fail(t.Pos, "%s is used as a value: function pointers are not supported", t.Text)
	case s.typedef != nil:
		diag.Fail(t.Pos, "expected an expression, found the type %s", t.Text)
	case s.constant != nil:
		return &Expr{Op: Constant, Pos: t.Pos, Type: Int, Value: s.constant.Value}
	}
	o := s.object
	if p.unevaluated == 0 {
		if o.Used, o.lastUse = true, p.index; o.Storage == Param {
			refuse(o.Type.referenceRefusal(o.Pos))
		}
		if !o.defined {
			diag.Fail(t.Pos, "%s is declared extern, but the file does not define it", o.Name)
		}
	}
	return &Expr{Op: Variable, Pos: t.Pos, Type: o.Type, Object: o}
}
