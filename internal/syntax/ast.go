// Package syntax reads and prints the text that our languages share: expressions, formulas,
// PDL programs and .pdl files. Its trees are also what Mini-C is lowered to.
package syntax

import (
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// An Op is the operator of an expression or formula.
type Op uint8

const (
	Number  Op = iota // Value
	Boolean           // Value is 0 or 1
	Any               // any, or _ as an argument
	Name              // Name
	Field             // Args[0].Name
	Index             // Args[0][Args[1]]
	ForAll            // forall(Name in Args[0]..Args[1] : Args[2])
	Some              // exists(...), likewise
	Sum               // sum(...), likewise
	Count             // count(...), likewise
	Builtin           // Name(Args...)
	Not
	Neg
	Mul
	Div
	Rem
	Add
	Sub
	Eq
	Ne
	Lt
	Le
	Gt
	Ge
	And
	Or
	Implies
	Iff
	Until
	Release
	Next
	Eventually
	Always
	All
	Exists
	Box       // [Program] Args[0]
	Diamond   // <Program> Args[0]
	Coalition // <<Args[1:] : Guard>> Args[0]
)

func (op Op) IsComparison() bool { return op >= Eq && op <= Ge }

// An Expr is an expression or a formula. Trees may share subtrees.
type Expr struct {
	Op      Op
	Quoted  bool // the Name was in double quotes, so it is no keyword
	Bracket bool // it was written in parentheses, or made by a front end
	Pos     diag.Pos
	Name    string // for a temporal operator: its word, if that could also be a name here
	Value   num.Int
	Args    []*Expr
	Program *Stmt
	Guard   *Expr // nil if a coalition has none
}

// Equal reports whether two state expressions are written alike.
func (e *Expr) Equal(other *Expr) bool {
	return e == other || e.Op == other.Op && e.Name == other.Name && e.Value.Eq(other.Value) &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// Walk visits e and all below it, parents first, including the expressions inside modalities.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	if e.Program != nil {
		e.Program.Walk(func(s *Stmt) {
			for _, inner := range s.Exprs() {
				inner.Walk(visit)
			}
		})
	}
	if e.Guard != nil {
		e.Guard.Walk(visit)
	}
	for _, arg := range e.Args {
		arg.Walk(visit)
	}
}

// Size counts the nodes of e.
func (e *Expr) Size() (size int) {
	e.Walk(func(*Expr) { size++ })
	return size
}

// IsPlace reports whether e has the form of a variable, with its fields and indices.
func (e *Expr) IsPlace() bool { return e.Op >= Name && e.Op <= Index }

// IsOld reports whether e is old(...).
func (e *Expr) IsOld() bool { return e.Op == Builtin && e.Name == "old" }

// IsTemporal reports whether e is a temporal operator or a path quantifier.
func (e *Expr) IsTemporal() bool { return e.Op >= Until && e.Op <= Exists }

// IsPath reports whether e has a temporal operator outside every path quantifier and modality.
func (e *Expr) IsPath() bool {
	return e.Op < All && (e.IsTemporal() || slices.ContainsFunc(e.Args, (*Expr).IsPath))
}

// Has reports whether e or anything below it matches.
func (e *Expr) Has(matches func(*Expr) bool) (found bool) {
	e.Walk(func(sub *Expr) { found = found || matches(sub) })
	return found
}

// Root returns the name that a place starts with.
func (e *Expr) Root() *Expr {
	for e.Op != Name {
		e = e.Args[0]
	}
	return e
}

// WithoutRoot returns b[i] for the place a.b[i], or nil if no field follows its first name.
func (e *Expr) WithoutRoot() *Expr {
	switch {
	case e.Op == Name:
		return nil
	case e.Op == Field && e.Args[0].Op == Name:
		return &Expr{Op: Name, Pos: e.Pos, Name: e.Name, Quoted: e.Quoted}
	}
	shorter := *e
	if shorter.Args = slices.Concat([]*Expr{e.Args[0].WithoutRoot()}, e.Args[1:]); shorter.Args[0] == nil {
		return nil
	}
	return &shorter
}

// FreeNames calls visit on each name that stands alone, and that no quantifier binds.
func (e *Expr) FreeNames(visit func(*Expr)) {
	hidden := map[*Expr]bool{}
	e.Walk(func(sub *Expr) {
		switch {
		case sub.Op == Field || sub.Op == Index:
			hidden[sub.Args[0]] = true
		case sub.Op == ForAll || sub.Op == Some:
			sub.Args[2].Walk(func(inner *Expr) { hidden[inner] = hidden[inner] || inner.Op == Name && inner.Name == sub.Name })
		case sub.Op == Name && !hidden[sub]:
			visit(sub)
		}
	})
}

// Path splits a place into the Key of its variable and its indices.
func (e *Expr) Path() (key string, indices []*Expr) {
	if e.Op == Name {
		return e.Name, nil
	}
	key, indices = e.Args[0].Path()
	if e.Op == Field {
		return key + "." + e.Name, indices
	}
	return key + "[]", append(indices, e.Args[1])
}

// A Kind is the form of a program.
type Kind uint8

const (
	Sequence Kind = iota // Body, in order
	Choice               // one of Body
	Star                 // Body[0], any number of times
	Label                // Name: marks the place before the next item of a sequence
	Goto                 // Name
	Skip
	Test    // Value?
	Assign  // Target := Value
	Call    // [Target :=] Name(Args...)
	Return  // [Value]
	Assert  // Value
	Require // Value
	Abort
	Exit
)

// A Stmt is a PDL program.
type Stmt struct {
	Kind    Kind
	AnyArgs bool // a Call with no parentheses
	Pos     diag.Pos
	Name    string // for an Assert that a front end made, what its failure means
	Target  *Expr
	Value   *Expr
	Args    []*Expr
	Body    []*Stmt
}

// Walk visits s and the programs in it, in source order.
func (s *Stmt) Walk(visit func(*Stmt)) {
	visit(s)
	for _, inner := range s.Body {
		inner.Walk(visit)
	}
}

// Exprs returns the expressions of s itself.
func (s *Stmt) Exprs() []*Expr {
	return slices.DeleteFunc(append([]*Expr{s.Target, s.Value}, s.Args...), func(e *Expr) bool { return e == nil })
}

// A Selector is one part of a declared place: a name, or with no name, an array dimension.
type Selector struct {
	Name string
	Size int
}

// A Var declares a scalar, or an array of them.
type Var struct {
	Pos  diag.Pos
	Path []Selector
	Type *ir.Type
	// Init has one value for all cells, or one for each. With none, the cells start at zero,
	// and a local keeps its value from call to call.
	Init      []*Expr
	Auxiliary bool // a front end made it up
}

// Key identifies the variable whatever its indices: a[].f.
func (v *Var) Key() string {
	var key strings.Builder
	for i, s := range v.Path {
		switch {
		case s.Name == "":
			key.WriteString("[]")
		case i > 0:
			key.WriteString("." + s.Name)
		default:
			key.WriteString(s.Name)
		}
	}
	return key.String()
}

// A Program is a named PDL program: a function.
type Program struct {
	Pos, End diag.Pos
	Name     string
	Static   bool
	Params   []*Var
	Result   *ir.Type // nil if there is none
	Locals   []*Var
	Body     *Stmt
	// Original names the function of which this is a copy for re-entrant calls.
	Original string
	// IsAdversary marks the program that makes those calls.
	IsAdversary bool
}

// A Property is a formula with an optional name.
type Property struct {
	Pos     diag.Pos
	Name    string
	Text    string
	Formula *Expr
}

// A File is a .pdl file, or what another language was lowered to.
type File struct {
	Source     *diag.File
	Vars       []*Var
	Programs   []*Program
	Properties []*Property
	// Adopt, if it is not nil, does what the source language must once the properties are final.
	Adopt func(*File)
	// Accepts, if it is not nil, says whether a run of main that ends is an accepted transaction.
	Accepts *Expr
	// Summarize, if it is not nil, puts a verdict into words, from the values at the end of its trace, if it has one.
	Summarize func(p *Property, holds bool, values map[string]string) string
	// DescribeRun, if it is not nil, puts a run of main into words, from the values after it.
	DescribeRun func(values map[string]string) string
	// Reentry is how deeply calls can re-enter, if the source can be re-entered.
	Reentry  *int
	Warnings []string
}

// Settle runs Adopt, once.
func (f *File) Settle() {
	if adopt := f.Adopt; adopt != nil {
		f.Adopt = nil // it holds on to all that the lowering knew
		adopt(f)
	}
}

// IsSinkName reports whether a property means a sink by this name.
func IsSinkName(name string) bool { return name == "error" || name == "done" || name == "aborted" }

// IsSink reports whether e, in a property, names a sink and not a variable.
func (e *Expr) IsSink() bool { return e.Op == Name && !e.Quoted && IsSinkName(e.Name) }

// A Unit is a File that public packages can pass around without exposing its tree.
type Unit struct{ file *File }

// String returns the unit as .pdl text.
func (u Unit) String() string {
	u.file.Settle()
	return u.file.String()
}

func Seal(f *File) Unit { return Unit{f} }
func Open(u Unit) *File { return u.file }
