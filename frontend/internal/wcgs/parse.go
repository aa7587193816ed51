package wcgs

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/syntax"
)

// version is the number of the .wcgs format.
const version = 1

// Dialect is that of the file, and of the properties for it.
var Dialect = syntax.Dialect{Wallets: true}

var reserved = strings.Fields(`const agent wallet var action pays to when tick order label property in bool self require pay from if else for
	true false forall exists sum count plays A E X F G U R AX AF AG EX EF EG`)

type name struct {
	text string
	pos  diag.Pos
}

// A span is a range, with the name of the constant that runs over it, if it has one.
type span struct {
	variable name
	lo, hi   *syntax.Expr
}

// A typeName is a range, some symbols, or else bool.
type typeName struct {
	values  *span
	symbols []name
}

type kind int

const (
	constantKind kind = iota
	agentKind
	variableKind
	labelKind
	symbolKind
)

// A declaration is that of a constant, an agent, a variable or a label.
type declaration struct {
	name
	kind  kind
	order int // among the file's declarations and actions
	dim   *span
	typ   typeName
	value *syntax.Expr
}

type parameter struct {
	name
	typ typeName
}

type action struct {
	name
	order             int
	agent, index      name
	params            []parameter
	cost, payee, when *syntax.Expr // each may be nil
	body              []statement
}

type (
	statement interface{ isStatement() }

	assignment  struct{ target, value *syntax.Expr }
	requirement struct{ condition *syntax.Expr }
	payment     struct{ amount, from, to *syntax.Expr }
	// A conditional runs the first arm whose condition holds. That of an else is nil.
	conditional []arm
	arm         struct {
		condition *syntax.Expr
		body      []statement
	}
	loop struct {
		span
		body []statement
	}
)

func (assignment) isStatement()  {}
func (requirement) isStatement() {}
func (payment) isStatement()     {}
func (conditional) isStatement() {}
func (loop) isStatement()        {}

type file struct {
	start        diag.Pos
	declarations []*declaration
	actions      []*action
	tick         *action  // nil if there is none
	orderAt      diag.Pos // of the declaration of the order, if there is one
	anyOrder     bool
	properties   []*syntax.Property
}

type parser struct{ *syntax.Parser }

func parse(source *diag.File, meter *limit.Meter) *file {
	p, f := parser{syntax.NewParser(source, Dialect, meter)}, &file{start: source.Start()}
	p.Version("wcgs", version)
	for order := 0; !p.AtEnd(); order++ {
		pos := p.Pos()
		switch {
		case p.Accept("action"):
			f.actions = append(f.actions, p.action(order))
		case p.Accept("tick"):
			if f.tick != nil {
				diag.Fail(pos, "there is already a tick, on line %d", f.tick.pos.Line())
			}
			f.tick = &action{name: name{"tick", pos}, order: order, body: p.block()}
		case p.Accept("order"):
			if f.orderAt.Line() > 0 {
				diag.Fail(pos, "the order is already given, on line %d", f.orderAt.Line())
			}
			if f.orderAt, f.anyOrder = pos, p.Accept("any"); !f.anyOrder && !p.Accept("fixed") {
				panic(p.Expected("'fixed' or 'any'"))
			}
			p.Expect(";")
		case p.Accept("property"):
			f.properties = append(f.properties, p.Property())
			p.Expect(";")
		default:
			f.declarations = append(f.declarations, p.declaration(order))
		}
	}
	return f
}

func (p parser) newName() name {
	n := name{pos: p.Pos()}
	if n.text = p.Name(); slices.Contains(reserved, n.text) {
		diag.Fail(n.pos, "%s is a reserved word, so it cannot be a name", n.text)
	}
	return n
}

func (p parser) declaration(order int) *declaration {
	d, beforeValue := &declaration{order: order}, "="
	switch {
	case p.Accept("const"):
		d.kind, d.name = constantKind, p.newName()
	case p.Accept("label"):
		d.kind, d.name = labelKind, p.newName()
	case p.Accept("agent"):
		d.kind, d.name, d.dim, beforeValue = agentKind, p.newName(), p.dim(), "wallet"
	case p.Accept("var"):
		d.kind, d.name, d.dim = variableKind, p.newName(), p.dim()
		p.Expect(":")
		d.typ = p.typeName()
	default:
		panic(p.Expected("const, agent, var, action, tick, order, label or property"))
	}
	p.Expect(beforeValue)
	d.value = p.Expr()
	p.Expect(";")
	return d
}

func (p parser) dim() *span {
	if !p.Accept("[") {
		return nil
	}
	s := p.span(p.Follows("in"))
	p.Expect("]")
	return &s
}

func (p parser) span(isNamed bool) (s span) {
	if isNamed {
		s.variable = p.newName()
		p.Expect("in")
	}
	s.lo = p.Sum()
	p.Expect("..")
	s.hi = p.Sum()
	return s
}

func (p parser) typeName() (t typeName) {
	switch {
	case p.Accept("bool"):
	case p.Accept("{"):
		for more := true; more; more = p.Accept(",") {
			t.symbols = append(t.symbols, p.newName())
		}
		p.Expect("}")
	case p.Follows("=") || p.Follows(";") || p.Follows(")") || p.Follows(","):
		panic(p.Expected("a type: bool, a range such as 0..9, or {a, b}"))
	default:
		t.values = new(p.span(false))
	}
	return t
}

func (p parser) action(order int) *action {
	a := &action{order: order, agent: p.newName()}
	if p.Accept("[") {
		a.index = p.newName()
		p.Expect("]")
	}
	p.Expect(".")
	if a.name = p.newName(); p.Accept("(") {
		for more := true; more; more = p.Accept(",") {
			param := p.newName()
			p.Expect(":")
			a.params = append(a.params, parameter{param, p.typeName()})
		}
		p.Expect(")")
	}
	if p.Accept("pays") {
		a.cost = p.Expr()
		p.Expect("to")
		a.payee = p.Place()
	}
	if p.Accept("when") {
		a.when = p.Expr()
	}
	if !p.Is(";") && !p.Is("{") {
		panic(p.Expected("';' or '{'"))
	}
	if !p.Accept(";") {
		a.body = p.block()
	}
	return a
}

func (p parser) block() (body []statement) {
	defer p.Nest()()
	p.Expect("{")
	for !p.Accept("}") {
		if p.AtEnd() {
			panic(p.Expected("'}'"))
		}
		body = append(body, p.statement())
	}
	return body
}

func (p parser) statement() (s statement) {
	switch {
	case p.Accept("if"):
		return p.conditional()
	case p.Accept("for"):
		return loop{p.span(true), p.block()}
	case p.Accept("require"):
		s = requirement{p.Expr()}
	case p.Accept("pay"):
		amount := p.Expr()
		p.Expect("from")
		from := p.Place()
		p.Expect("to")
		s = payment{amount, from, p.Place()}
	default:
		target := p.Place()
		p.Expect(":=")
		s = assignment{target, p.Expr()}
	}
	p.Expect(";")
	return s
}

func (p parser) conditional() (arms conditional) {
	for {
		if arms = append(arms, arm{p.Expr(), p.block()}); !p.Accept("else") {
			return arms
		}
		if !p.Accept("if") {
			return append(arms, arm{nil, p.block()})
		}
	}
}
