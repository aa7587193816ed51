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
	loosestLevel = iota + 1
	arrowLevel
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

// Expr parses a state expression of a program.
func (p *Parser) Expr() *Expr { return p.whole(false, loosestLevel) }

// Sum parses arithmetic, and stops before a comparison.
func (p *Parser) Sum() *Expr { return p.whole(false, sumLevel) }

// formula parses a property.
func (p *Parser) formula() *Expr { return p.whole(true, loosestLevel) }

func (p *Parser) whole(temporal bool, loosest int) *Expr {
	defer func(was bool, count int) { p.temporal, p.operators = was, count }(p.temporal, p.operators)
	p.temporal = temporal
	return p.binary(loosest)
}

func (p *Parser) peekBinary() (Op, int) {
	op, ok := binaryOps[p.tokens.Peek().Value]
	if !ok || op == Gt && (p.inDiamond || p.Follows(">")) || (op == Until || op == Release) && !p.temporal {
		return 0, 0
	}
	if op == Iff && p.dialect.Wallets {
		return op, loosestLevel
	}
	return op, operators[op].level
}

// binary parses operators of the given level and tighter ones, by precedence climbing.
func (p *Parser) binary(loosest int) *Expr {
	left := p.unary()
	for {
		op, level := p.peekBinary()
		if level < loosest {
			return left
		}
		e := &Expr{Op: op, Pos: p.Pos()}
		p.tokens.Next()
		if p.operators++; p.operators > diag.MaxChain {
			diag.Fail(e.Pos, "an expression has more than %d operators", diag.MaxChain)
		}
		if op == Implies {
			e.Args = []*Expr{left, p.binary(level)}
		} else {
			e.Args = []*Expr{left, p.binary(level + 1)}
		}
		if level > arrowLevel || !p.dialect.Wallets {
			refuseAmbiguousGrouping(e)
		}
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

func (p *Parser) unary() *Expr {
	e := &Expr{Pos: p.Pos()}
	word := p.tokens.Peek().Value
	switch {
	case word == "!" && p.dialect.Wallets:
		defer p.Nest()()
		p.tokens.Next()
		e.Op, e.Bracket, e.Args = Not, true, []*Expr{p.binary(temporalLevel)}
		return e
	case word == "!" || word == "-":
		defer p.Nest()()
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
func (p *Parser) operandFollows() bool {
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

func (p *Parser) temporalOperator() *Expr {
	defer p.Nest()()
	pos := p.Pos()
	word := p.tokens.Next().Value
	couldBeName := p.Is("-")
	var e *Expr
	if (word == "A" || word == "E") && p.Accept("[") {
		e = p.binary(loosestLevel)
		p.Expect("]")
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
func (p *Parser) modality() *Expr {
	defer p.Nest()()
	e, closer := &Expr{Op: Box, Pos: p.Pos()}, "]"
	if p.tokens.Next().Value == "<" {
		e.Op, closer = Diamond, ">"
	}
	p.inDiamond = e.Op == Diamond
	e.Program = p.choice()
	p.inDiamond = false
	p.Expect(closer)
	e.Args = []*Expr{p.binary(temporalLevel)}
	return e
}

// coalition = "<<" [agent {"," agent}] [":" formula] ">>" formula
func (p *Parser) coalition() *Expr {
	defer p.Nest()()
	e := &Expr{Op: Coalition, Pos: p.Pos(), Args: []*Expr{nil}}
	p.Expect("<")
	p.Expect("<")
	for more := !p.Is(">") && !p.Is(":"); more; more = p.Accept(",") {
		e.Args = append(e.Args, p.agent())
	}
	if p.Accept(":") {
		e.Guard = p.binary(loosestLevel)
	}
	for range len(">>") {
		if !p.Accept(">") {
			panic(p.Expected("'>>'"))
		}
	}
	if p.Is("[") {
		e.Args[0] = p.enclosed("[", "]")
		refuseLooseUntil(e.Args[0])
	} else {
		e.Args[0] = p.binary(temporalLevel)
	}
	return e
}

// knowledge = "K" "(" agent "," formula ")"
func (p *Parser) knowledge() *Expr {
	defer p.Nest()()
	e := &Expr{Op: Builtin, Pos: p.Pos(), Name: p.Name()}
	p.inDiamond = false
	p.Expect("(")
	e.Args = []*Expr{p.agent()}
	p.Expect(",")
	e.Args = append(e.Args, p.binary(loosestLevel))
	p.Expect(")")
	return e
}

// agent = place | number
func (p *Parser) agent() *Expr {
	if p.tokens.Peek().Type == numberToken {
		return &Expr{Op: Name, Pos: p.Pos(), Name: p.tokens.Next().Value}
	}
	return p.Place()
}

func (p *Parser) primary() *Expr {
	token, pos := p.tokens.Peek(), p.Pos()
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
		panic(p.Expected("an expression"))
	case p.second().Value != "(":
		return p.Place()
	case token.Value == "forall" || token.Value == "exists":
		return p.quantifier()
	case p.temporal && token.Value == "K":
		return p.knowledge()
	case p.temporal && (token.Value == "enash" || token.Value == "anash"):
		return &Expr{Op: Builtin, Pos: pos, Name: p.Name(), Args: []*Expr{p.enclosed("(", ")")}}
	case p.dialect.Wallets:
		return p.walletFunction()
	}
	arity := builtinArity(token.Value)
	if arity == 0 {
		panic(diag.Errorf(pos, "%s is not a function of expressions", token.Value).
			WithHint("these are: forall, exists, old, ite, band, bor, bxor, shl, shr, and i8 to u64"))
	}
	e := &Expr{Op: Builtin, Pos: pos, Name: p.Name(), Args: p.arguments(func() *Expr { return p.binary(loosestLevel) })}
	if len(e.Args) != arity {
		diag.Fail(pos, "%s takes %d argument(s), not %d", e.Name, arity, len(e.Args))
	}
	return e
}

var folds = map[string]Op{"forall": ForAll, "exists": Some, "sum": Sum, "count": Count}

// quantifier = fold "(" name "in" expr ".." expr ":" formula ")"
func (p *Parser) quantifier() *Expr {
	defer p.Nest()()
	e := &Expr{Pos: p.Pos(), Op: folds[p.tokens.Next().Value]}
	if !p.temporal && !p.dialect.Wallets {
		diag.Fail(e.Pos, "a quantifier can stand in a property, but not in a program")
	}
	p.inDiamond = false
	p.Expect("(")
	e.Name = p.Name()
	for _, before := range []string{"in", "..", ":"} {
		p.Expect(before)
		e.Args = append(e.Args, p.binary(loosestLevel))
	}
	p.Expect(")")
	return e
}

func (p *Parser) enclosed(opener, closer string) *Expr {
	defer p.Nest()()
	p.inDiamond = false
	p.Expect(opener)
	e := p.binary(loosestLevel)
	p.Expect(closer)
	return e
}

// arguments = "(" [argument {"," argument}] ")"
func (p *Parser) arguments(argument func() *Expr) []*Expr {
	defer p.Nest()()
	p.inDiamond = false
	p.Expect("(")
	var args []*Expr
	for more := !p.Is(")"); more; more = p.Accept(",") {
		args = append(args, argument())
	}
	p.Expect(")")
	return args
}

// Place = name {"." name | "[" expr "]"}
func (p *Parser) Place() *Expr {
	e := &Expr{Op: Name, Pos: p.Pos(), Quoted: p.tokens.Peek().Type == quotedToken}
	e.Name = p.Name()
	for range diag.MaxNesting {
		switch {
		case p.Accept("."):
			e = &Expr{Op: Field, Pos: e.Pos, Quoted: p.tokens.Peek().Type == quotedToken, Args: []*Expr{e}}
			e.Name = p.Name()
		case p.Is("["):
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
