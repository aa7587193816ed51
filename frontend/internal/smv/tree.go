package smv

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// An operator is the keyword or mark of an expression as it is written, or one of the constants below.
type operator string

const (
	opName    operator = "name"    // text
	opNumber  operator = "number"  // text, an integer or a word
	opApply   operator = "apply"   // text(args...)
	opField   operator = "."       // args[0].text
	opIndex   operator = "[]"      // args[0][args[1]]
	opBits    operator = "[:]"     // args[0][args[1]:args[2]]
	opNegate  operator = "unary -" // -args[0]
	opCase    operator = "case"    // conditions and results in turn; also c ? a : b
	opSet     operator = "union"   // also {args...}
	opArray   operator = "array"   // [args...]
	opSomeU   operator = "E[U]"
	opAlwaysU operator = "A[U]"
)

// A logicSet says which families of temporal operators occur.
type logicSet uint8

const (
	branching logicSet = 1 << iota
	future
	past
)

var temporalOperators = map[operator]logicSet{
	"EX": branching, "EF": branching, "EG": branching, "EBF": branching, "EBG": branching, opSomeU: branching,
	"AX": branching, "AF": branching, "AG": branching, "ABF": branching, "ABG": branching, opAlwaysU: branching,
	"X": future, "F": future, "G": future, "U": future, "V": future,
	"Y": past, "Z": past, "O": past, "H": past, "S": past, "T": past,
}

type expr struct {
	op     operator
	text   string
	pos    diag.Pos
	args   []*expr
	window *window  // of a bounded temporal operator
	logics logicSet // here and below
}

// A window holds the steps from first to last, counted from now.
type window struct{ first, last int }

func newExpr(op operator, pos diag.Pos, args ...*expr) *expr {
	e := &expr{op: op, pos: pos, args: args, logics: temporalOperators[op]}
	for _, arg := range args {
		e.logics |= arg.logics
	}
	return e
}

func numberExpr(n ir.Int, pos diag.Pos) *expr {
	e := &expr{op: opNumber, pos: pos, text: n.Abs().String()}
	if n.Sign() < 0 {
		return newExpr(opNegate, pos, e)
	}
	return e
}

func (e *expr) isPlace() bool {
	return e.op == opName || e.op == "self" || e.op == opField || e.op == opIndex
}

// dotted spells a name such as a.b.c, and returns "" for anything else.
func (e *expr) dotted() string {
	if e.op == opName {
		return e.text
	}
	if e.op == opField {
		if base := e.args[0].dotted(); base != "" {
			return base + "." + e.text
		}
	}
	return ""
}

type shapeKind uint8

const (
	booleanShape     shapeKind = iota
	rangeShape                 // args[0]..args[1]
	enumerationShape           // {args...}
	wordShape                  // word[args[0]]
	arrayShape                 // array args[0]..args[1] of element
	instanceShape              // module(args...)
)

// A shape is a type as it is written.
type shape struct {
	kind              shapeKind
	pos               diag.Pos
	args              []*expr
	element           *shape
	module            string
	signed, isProcess bool
}

// A section is the keyword that an item stands under. In ASSIGN it is one of the constants below.
type section string

const (
	assignInit    section = "init()"
	assignNext    section = "next()"
	assignCurrent section = "an assignment to a current value"
)

// An item is one declaration, assignment, constraint or property of a module.
type item struct {
	section section
	pos     diag.Pos
	name    *expr // what is declared or assigned; the NAME of a property
	shape   *shape
	body    *expr
	second  *expr  // of COMPASSION; what follows IN in a property
	text    string // of a property
}

type module struct {
	name   token
	params []token
	items  []*item
	tokens int
}
