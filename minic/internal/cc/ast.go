// Package cc parses preprocessed C into a tree whose names are resolved, whose expressions have
// types, and whose conversions are explicit. It refuses what lies outside Mini-C.
//
// The parser is written by hand, because what a C token means depends on the typedefs in scope.
package cc

import (
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
)

// A File is a translation unit.
type File struct {
	Globals   []*Object
	Functions []*Function        // those with a body, in source order
	Constants map[string]num.Int // enumeration constants
	Names     map[string]bool    // every identifier in the text
}

// Storage says how long an object lives.
type Storage uint8

const (
	Global Storage = iota
	Static         // a static local
	Local
	Param
)

// An Object is a variable or a parameter.
type Object struct {
	Name    string // "" for a compound literal
	Type    *Type
	Pos     diag.Pos
	Storage Storage
	Owner   *Function
	Init    *Initialiser // nil if there is none

	Used         bool
	AddressTaken bool
	ReadsItself  bool    // its initialiser mentions it
	Outermost    bool    // declared in its function's outer block
	Previous     *Object // the local that was the newest in scope when this one was declared
	Depth        int     // the length of that chain

	defined  bool
	readOnly bool
	lastUse  int // the index of a token
	loops    int // how many enclose its declaration
}

// UsedAfter reports whether control could get from a label to a use of o without passing its declaration.
func (o *Object) UsedAfter(label *Label) bool {
	return o.lastUse > label.index || o.Used && (o.Owner.repeats || label.loops > o.loops)
}

// Dropped reports whether o is a parameter that is left out: never used, and of a type outside the subset.
func (o *Object) Dropped() bool {
	return o.Storage == Param && !o.Used && o.Type.memberRefusal(o.Pos) != nil
}

// An Initialiser sets the listed parts of an object, in order. The other parts are zero.
type Initialiser struct{ Items []InitItem }

// An InitItem is the value of the part that Path reaches, by element or field index.
type InitItem struct {
	Path  []int
	Value *Expr
}

// A Function is a declared function.
type Function struct {
	Name     string
	Pos, End diag.Pos
	Static   bool
	Result   *Type
	Params   []*Object
	Locals   []*Object // static ones too, in source order
	Body     *Stmt
	Calls    []*Expr
	Exits    bool // its own body calls exit

	defined   bool
	repeats   bool // it has a goto that leads backwards
	bodyStart int  // the index of its first token
}

// An Op is the form of an expression.
type Op uint8

const (
	Constant  Op = iota // Value
	Text                // a string
	Variable            // Object
	Literal             // Object, set by its initialiser here
	Member              // Args[0].Field
	Element             // Args[0][Args[1]], on an array or a pointer; also *Args[0]
	Address             // &Args[0]
	Cast                // (Type)Args[0]
	Not                 // !Args[0]
	Binary              // Args[0] Operator Args[1], with the operands converted
	Logical             // Args[0] && Args[1], or ||
	Choose              // Args[0] ? Args[1] : Args[2]
	Comma               // Args[0], Args[1]
	Assign              // Args[0] = Args[1]
	Update              // Args[0] Operator= Args[1], computed in type Within; also ++ and --
	Call                // Function(Args...)
	Intrinsic           // Builtin(Args...)
)

// A Builtin is a function that needs no definition.
type Builtin uint8

const (
	Fail Builtin = iota
	Assert
	Assume
	Require
	Abort
	Exit
	Nondet
	Print
	ExternalCall
)

// An Expr is a typed expression. -x is 0 - x, and ~x is x ^ -1.
type Expr struct {
	Op       Op
	Builtin  Builtin
	Postfix  bool // an Update whose value is the old one
	Stores   bool // a Cast that an assignment, argument or result implies, and that can lose value
	Effects  bool // it can write, choose, or end the run
	Operator string
	Pos      diag.Pos
	Type     *Type
	Within   *Type
	Value    num.Int
	Args     []*Expr
	Object   *Object
	Field    *Field
	Function *Function
}

// Start returns the position of the expression's first operand.
func (e *Expr) Start() diag.Pos {
	for e.Op >= Binary && e.Op <= Comma || e.Op == Cast {
		e = e.Args[0]
	}
	return e.Pos
}

// A Kind is the form of a statement.
type Kind uint8

const (
	Block    Kind = iota // Body
	Evaluate             // Expr
	Declare              // Object
	If                   // the first of Body whose Conds holds; one more in Body is the else
	While                // Expr, Body[0]; also a for loop, with Step
	Do                   // Body[0], Expr
	Switch               // Expr, Body[0], Cases
	Mark                 // Label stands here
	Goto                 // Label
	Break
	Continue
	Return // Expr, if any
)

// A Stmt is a statement.
type Stmt struct {
	Kind   Kind
	Pos    diag.Pos
	Expr   *Expr
	Step   *Expr
	Conds  []*Expr
	Body   []*Stmt
	Object *Object
	Label  *Label
	Cases  []*Label
	Scope  *Object // for a Goto or Switch, the newest local in scope
}

// A Label is the target of a goto, or a case of a switch.
type Label struct {
	Name    string // "" for a case
	Pos     diag.Pos
	Value   num.Int
	Default bool
	Scope   *Object // the newest local in scope there

	placed bool
	index  int // of its token
	loops  int // how many enclose it
}
