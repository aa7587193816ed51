package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// Precedence levels, loosest first.
const (
	arrowLevel = iota + 1
	orLevel
	andLevel
	untilLevel
	temporalLevel
	compareLevel
	sumLevel
	productLevel
	unaryLevel
	atomLevel
)

type operator struct {
	text  string
	level int
}

var operators = map[Op]operator{
	Iff: {"<->", arrowLevel}, Implies: {"->", arrowLevel}, Or: {"|", orLevel}, And: {"&", andLevel},
	Until: {"U", untilLevel}, Release: {"R", untilLevel},
	Eq: {"=", compareLevel}, Ne: {"!=", compareLevel}, Lt: {"<", compareLevel}, Le: {"<=", compareLevel},
	Gt: {">", compareLevel}, Ge: {">=", compareLevel},
	Add: {"+", sumLevel}, Sub: {"-", sumLevel}, Mul: {"*", productLevel}, Div: {"/", productLevel}, Rem: {"%", productLevel},
}

var binaryOps = func() map[string]Op {
	ops := map[string]Op{}
	for op, o := range operators {
		ops[o.text] = op
	}
	return ops
}()

var temporalWords = map[string][]Op{
	"X": {Next}, "F": {Eventually}, "G": {Always}, "A": {All}, "E": {Exists},
	"AX": {All, Next}, "AF": {All, Eventually}, "AG": {All, Always},
	"EX": {Exists, Next}, "EF": {Exists, Eventually}, "EG": {Exists, Always},
}

// WordTypes are the machine words by name. Each name is also the function that wraps into it.
var WordTypes = map[string]*ir.Type{
	"i8": ir.Word(8, true), "i16": ir.Word(16, true), "i32": ir.Word(32, true), "i64": ir.Word(64, true),
	"u8": ir.Word(8, false), "u16": ir.Word(16, false), "u32": ir.Word(32, false), "u64": ir.Word(64, false),
}

// BitOps are the built-in functions on two's complement.
var BitOps = map[string]ir.Op{"band": ir.OpBitAnd, "bor": ir.OpBitOr, "bxor": ir.OpBitXor, "shl": ir.OpShl, "shr": ir.OpShr}

// builtinArity returns 0 if name is no built-in function.
func builtinArity(name string) int {
	switch {
	case name == "ite":
		return 3
	case BitOps[name] != ir.OpConst:
		return 2
	case WordTypes[name] != nil || name == "old":
		return 1
	}
	return 0
}

// expr parses a state expression of a program.
func (p *parser) expr() *Expr { return p.whole(false) }

// formula parses a property.
func (p *parser) formula() *Expr { return p.whole(true) }

func (p *parser) whole(temporal bool) *Expr {
	defer func(was bool, count int) { p.temporal, p.operators = was, count }(p.temporal, p.operators)
	p.temporal = temporal
	return p.binary(arrowLevel)
}

func (p *parser) peekBinary() (Op, int) {
	op, ok := binaryOps[p.tokens.Peek().Value]
	if !ok || op == Gt && p.inDiamond || (op == Until || op == Release) && !p.temporal {
		return 0, 0
	}
	return op, operators[op].level
}

// binary parses operators of the given level and tighter ones, by precedence climbing.
func (p *parser) binary(loosest int) *Expr {
	left := p.unary()
	for {
		op, level := p.peekBinary()
		if level < loosest {
			return left
		}
		e := &Expr{Op: op, Pos: p.pos()}
		p.tokens.Next()
		if p.operators++; p.operators > diag.MaxChain {
			diag.Fail(e.Pos, "an expression has more than %d operators", diag.MaxChain)
		}
		if op == Implies {
			e.Args = []*Expr{left, p.binary(level)}
		} else {
			e.Args = []*Expr{left, p.binary(level + 1)}
		}
		refuseAmbiguousGrouping(e)
		left = e
	}
}

// refuseAmbiguousGrouping rejects the chains that other tools group in different ways.
func refuseAmbiguousGrouping(e *Expr) {
	this := operators[e.Op]
	for _, arg := range e.Args {
		other := operators[arg.Op]
		if arg.Bracket || other.level != this.level {
			continue
		}
		if this.level == compareLevel || this.level == untilLevel || this.level == arrowLevel && arg.Op != e.Op {
			panic(diag.Errorf(e.Pos, "'%s' next to '%s' can be read in two ways", this.text, other.text).WithHint("add parentheses"))
		}
	}
}

func (p *parser) unary() *Expr {
	e := &Expr{Pos: p.pos()}
	word := p.tokens.Peek().Value
	switch {
	case word == "!" || word == "-":
		defer p.nest()()
		p.tokens.Next()
		e.Op, e.Args = Not, []*Expr{p.unary()}
		if word == "-" {
			e.Op = Neg
		}
		return e
	case p.temporal && word == "<" && p.second().Value == "<":
		return p.coalition()
	case p.temporal && (word == "[" || word == "<"):
		return p.modality()
	case p.temporal && temporalWords[word] != nil && p.operandFollows():
		return p.temporalOperator()
	}
	return p.primary()
}

// operandFollows tells the operator in "X p" from the name in "X = 3".
func (p *parser) operandFollows() bool {
	ahead := *p.tokens
	word := ahead.Next().Value
	next := ahead.Next()
	switch next.Value {
	case "(", "!", "-":
		return true
	case "U", "R":
		return false
	case "[":
		return word == "A" || word == "E" || ahead.Peek().Type != numberToken
	case "<":
		return ahead.Peek().Value == "<" || closesModality(ahead)
	}
	return isName(next) || next.Type == numberToken
}

// closesModality reports whether the tokens after a < reach a > before anything that only follows a comparison.
func closesModality(ahead lexer.PeekingLexer) bool {
	for depth := 0; depth >= 0 && !ahead.Peek().EOF(); {
		switch ahead.Next().Value {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		case ">", ":=", "?":
			if depth == 0 {
				return true
			}
		case "&", "|", "->", "<->", "U", "R", "property":
			if depth == 0 {
				return false
			}
		}
	}
	return false
}

func (p *parser) temporalOperator() *Expr {
	defer p.nest()()
	pos := p.pos()
	word := p.tokens.Next().Value
	couldBeName := p.is("-")
	var e *Expr
	if (word == "A" || word == "E") && p.accept("[") {
		e = p.binary(arrowLevel)
		p.expect("]")
		refuseLooseUntil(e)
	} else {
		e = p.binary(temporalLevel)
	}
	ops := temporalWords[word]
	for i := range ops {
		e = &Expr{Op: ops[len(ops)-1-i], Pos: pos, Args: []*Expr{e}}
	}
	if couldBeName {
		e.Name = word
	}
	return e
}

// refuseLooseUntil rejects E[a & b U c], which is (a & b) U c in CTL and a & (b U c) by precedence.
func refuseLooseUntil(e *Expr) {
	if level := operators[e.Op].level; e.Bracket || level == 0 || level >= untilLevel {
		return
	}
	for _, arg := range e.Args {
		if !arg.Bracket && operators[arg.Op].level == untilLevel {
			this := operators[arg.Op].text
			panic(diag.Errorf(arg.Pos, "'%s' next to '%s' in brackets can be read in two ways", this, operators[e.Op].text).
				WithHint("put the operands of %s in parentheses", this))
		}
		refuseLooseUntil(arg)
	}
}

// modality = "[" choice "]" formula | "<" choice ">" formula
func (p *parser) modality() *Expr {
	defer p.nest()()
	e, closer := &Expr{Op: Box, Pos: p.pos()}, "]"
	if p.tokens.Next().Value == "<" {
		e.Op, closer = Diamond, ">"
	}
	p.inDiamond = e.Op == Diamond
	e.Program = p.choice()
	p.inDiamond = false
	p.expect(closer)
	e.Args = []*Expr{p.binary(temporalLevel)}
	return e
}

// coalition = "<<" [place {"," place}] ">>" formula
func (p *parser) coalition() *Expr {
	defer p.nest()()
	e := &Expr{Op: Coalition, Pos: p.pos(), Args: []*Expr{nil}}
	p.expect("<")
	p.expect("<")
	for more := !p.is(">"); more; more = p.accept(",") {
		e.Args = append(e.Args, p.place())
	}
	if !p.accept(">") || !p.accept(">") {
		panic(p.expected("'>>'"))
	}
	e.Args[0] = p.binary(temporalLevel)
	return e
}

func (p *parser) primary() *Expr {
	token, pos := p.tokens.Peek(), p.pos()
	switch {
	case token.Type == numberToken:
		return &Expr{Op: Number, Pos: pos, Value: parseNumber(p.tokens.Next().Value, pos)}
	case token.Value == "true" || token.Value == "false":
		return &Expr{Op: Boolean, Pos: pos, Value: num.OfBool(p.tokens.Next().Value == "true")}
	case token.Value == "(":
		e := p.enclosed("(", ")")
		e.Bracket = true
		return e
	case !isName(token):
		panic(p.expected("an expression"))
	case p.second().Value != "(":
		return p.place()
	case token.Value == "forall" || token.Value == "exists":
		return p.quantifier()
	}
	arity := builtinArity(token.Value)
	if arity == 0 {
		panic(diag.Errorf(pos, "%s is not a function of expressions", token.Value).
			WithHint("these are: forall, exists, old, ite, band, bor, bxor, shl, shr, and i8 to u64"))
	}
	e := &Expr{Op: Builtin, Pos: pos, Name: p.name(), Args: p.arguments(func() *Expr { return p.binary(arrowLevel) })}
	if len(e.Args) != arity {
		diag.Fail(pos, "%s takes %d argument(s), not %d", e.Name, arity, len(e.Args))
	}
	return e
}

// quantifier = ("forall" | "exists") "(" name "in" expr ".." expr ":" formula ")"
func (p *parser) quantifier() *Expr {
	defer p.nest()()
	e := &Expr{Op: ForAll, Pos: p.pos()}
	if !p.temporal {
		diag.Fail(e.Pos, "a quantifier can stand in a property, but not in a program")
	}
	if p.tokens.Next().Value == "exists" {
		e.Op = Some
	}
	p.inDiamond = false
	p.expect("(")
	e.Name = p.name()
	for _, before := range []string{"in", "..", ":"} {
		p.expect(before)
		e.Args = append(e.Args, p.binary(arrowLevel))
	}
	p.expect(")")
	return e
}

func (p *parser) enclosed(opener, closer string) *Expr {
	defer p.nest()()
	p.inDiamond = false
	p.expect(opener)
	e := p.binary(arrowLevel)
	p.expect(closer)
	return e
}

// arguments = "(" [argument {"," argument}] ")"
func (p *parser) arguments(argument func() *Expr) []*Expr {
	defer p.nest()()
	p.inDiamond = false
	p.expect("(")
	var args []*Expr
	for more := !p.is(")"); more; more = p.accept(",") {
		args = append(args, argument())
	}
	p.expect(")")
	return args
}

// place = name {"." name | "[" expr "]"}
func (p *parser) place() *Expr {
	e := &Expr{Op: Name, Pos: p.pos(), Quoted: p.tokens.Peek().Type == quotedToken}
	e.Name = p.name()
	for range diag.MaxNesting {
		switch {
		case p.accept("."):
			e = &Expr{Op: Field, Pos: e.Pos, Quoted: p.tokens.Peek().Type == quotedToken, Args: []*Expr{e}}
			e.Name = p.name()
		case p.is("["):
			e = &Expr{Op: Index, Pos: e.Pos, Args: []*Expr{e, p.enclosed("[", "]")}}
		default:
			return e
		}
	}
	panic(diag.Errorf(e.Pos, "a name has more than %d fields and indices", diag.MaxNesting))
}

func parseNumber(text string, pos diag.Pos) num.Int {
	const longest = 200
	digits, base := text, 10
	if hex, ok := strings.CutPrefix(strings.ToLower(text), "0x"); ok {
		digits, base = hex, 16
	}
	if len(digits) > longest {
		diag.Fail(pos, "a number has more than %d digits", longest)
	}
	value, ok := num.Parse(digits, base)
	if !ok {
		panic(diag.Errorf(pos, "%s is not a number", text).WithHint("write decimal or 0x digits, with no suffix"))
	}
	if base == 10 && text[0] == '0' && num.Of(7).Less(value) {
		panic(diag.Errorf(pos, "%s could be octal or decimal", text).WithHint("write it in decimal, without the leading 0"))
	}
	return value
}
