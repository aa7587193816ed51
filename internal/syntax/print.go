package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/modelc/modelc/ir"
)

var keywords = map[string]bool{
	"skip": true, "goto": true, "return": true, "assert": true, "require": true, "abort": true, "exit": true,
	"any": true, "_": true, "var": true, "true": true, "false": true,
}

var prefixWords = map[Op]string{Next: "X", Eventually: "F", Always: "G", All: "A", Exists: "E"}

// A printer writes text that parses back to the same meaning.
type printer struct {
	strings.Builder
	indent    int
	oneLine   bool
	inFormula bool
}

func (p *printer) name(name string, quoted bool) {
	operator := p.inFormula && (temporalWords[name] != nil || name == "U" || name == "R")
	if quoted || operator || keywords[name] || builtinArity(name) > 0 {
		name = `"` + name + `"`
	}
	p.WriteString(name)
}

func (p *printer) newline() {
	if p.oneLine {
		p.WriteByte(' ')
		return
	}
	const deepest = 40 // beyond this, indentation would make the text quadratic
	p.WriteString("\n" + strings.Repeat("  ", min(p.indent, deepest)))
}

func (e *Expr) String() string {
	p := printer{oneLine: true}
	p.expr(e, 0)
	return p.String()
}

func level(e *Expr) int {
	switch {
	case e.Op >= Next, e.Op == Not && e.Args[0].Op >= Next:
		return temporalLevel
	case e.Op == Not, e.Op == Neg, e.Op == Number && e.Value.Sign() < 0:
		return unaryLevel
	case e.Op <= Builtin:
		return atomLevel
	}
	return operators[e.Op].level
}

func (p *printer) expr(e *Expr, loosest int) {
	if level(e) < loosest {
		p.WriteByte('(')
		defer p.WriteByte(')')
	}
	switch e.Op {
	case Number:
		p.WriteString(e.Value.String())
	case Boolean:
		p.WriteString(strconv.FormatBool(!e.Value.IsZero()))
	case Any:
		p.WriteString("any")
	case Name:
		p.name(e.Name, e.Quoted)
	case Field:
		p.expr(e.Args[0], 0)
		if p.WriteByte('.'); e.Quoted {
			p.name(e.Name, true)
		} else {
			p.WriteString(e.Name)
		}
	case Index:
		p.expr(e.Args[0], 0)
		p.WriteByte('[')
		p.expr(e.Args[1], 0)
		p.WriteByte(']')
	case ForAll, Some, Sum, Count:
		p.WriteString(map[Op]string{ForAll: "forall(", Some: "exists(", Sum: "sum(", Count: "count("}[e.Op])
		p.name(e.Name, false)
		for i, arg := range e.Args {
			p.WriteString([]string{" in ", "..", " : "}[i])
			p.expr(arg, 0)
		}
		p.WriteByte(')')
	case Builtin:
		p.WriteString(e.Name)
		p.arguments(e.Args)
	case Not:
		p.WriteString("¬")
		p.expr(e.Args[0], atomLevel)
	case Neg:
		p.WriteByte('-')
		p.expr(e.Args[0], atomLevel)
	case Next, Eventually, Always, All, Exists:
		p.WriteString(prefixWords[e.Op])
		if inner := e.Args[0].Op; e.Op < All || inner < Next || inner > Always {
			p.WriteByte(' ')
			if inner == Box {
				p.expr(e.Args[0], atomLevel) // after A or E, a bracket would open an until
				return
			}
		}
		p.temporalOperand(e.Args[0])
	case Box, Diamond:
		p.modality(e)
	case Coalition:
		p.WriteString("<<")
		for i, agent := range e.Args[1:] {
			if i > 0 {
				p.WriteString(", ")
			}
			p.expr(agent, 0)
		}
		if e.Guard != nil {
			p.WriteString(" : ")
			p.expr(e.Guard, 0)
		}
		p.WriteString(">> ")
		p.temporalOperand(e.Args[0])
	default:
		p.binary(e)
	}
}

// temporalOperand parenthesises comparisons too, so that no operand starts with a minus sign.
func (p *printer) temporalOperand(e *Expr) {
	if e.Op >= Next || e.Op == Not {
		p.expr(e, 0)
	} else {
		p.expr(e, atomLevel)
	}
}

func (p *printer) binary(e *Expr) {
	o := operators[e.Op]
	left, right := o.level, o.level+1
	if o.level == compareLevel || o.level == untilLevel || o.level == arrowLevel {
		left++
	}
	if o.level >= compareLevel && e.Args[0].Op == Not {
		left = atomLevel
	}
	p.expr(e.Args[0], left)
	p.WriteString(" " + o.text + " ")
	p.expr(e.Args[1], right)
}

func (p *printer) modality(e *Expr) {
	opener, closer := "[", "] "
	if e.Op == Diamond {
		opener, closer = "<", "> "
		if e.Program.Kind != Call && e.Program.Kind != Star {
			opener, closer = "<(", ")> " // a > inside would close the modality
		}
	}
	p.WriteString(opener)
	p.stmt(e.Program, Choice)
	p.WriteString(closer)
	p.temporalOperand(e.Args[0])
}

func (p *printer) arguments(args []*Expr) {
	p.WriteByte('(')
	for i, arg := range args {
		if i > 0 {
			p.WriteString(", ")
		}
		if arg.Op == Any {
			p.WriteByte('_')
		} else {
			p.expr(arg, 0)
		}
	}
	p.WriteByte(')')
}

// String returns the program on one line.
func (s *Stmt) String() string {
	p := printer{oneLine: true}
	p.stmt(s, Choice)
	return p.String()
}

// stmt prints s as an operand of a program of the given kind.
func (p *printer) stmt(s *Stmt, within Kind) {
	switch s.Kind {
	case Sequence:
		p.sequence(s.Body)
	case Choice:
		if within == Sequence {
			p.group(s)
			return
		}
		for i, branch := range s.Body {
			if i > 0 {
				p.newline()
				p.WriteString("∪ ")
			}
			if branch.Kind == Sequence {
				p.group(branch)
			} else {
				p.stmt(branch, Sequence)
			}
		}
	case Star:
		p.group(s.Body[0])
		p.WriteByte('*')
	case Label:
		p.sequence([]*Stmt{s})
	default:
		p.atomic(s)
	}
}

func (p *printer) group(s *Stmt) {
	p.WriteByte('(')
	p.indent++
	p.stmt(s, Choice)
	p.indent--
	p.WriteByte(')')
}

func (p *printer) sequence(items []*Stmt) {
	for i, item := range items {
		if item.Kind == Label {
			p.name(item.Name, false)
			p.WriteString(": ")
			continue
		}
		p.stmt(item, Sequence)
		if i < len(items)-1 {
			p.WriteByte(';')
			p.newline()
		}
	}
	if len(items) == 0 || items[len(items)-1].Kind == Label {
		p.WriteString("skip")
	}
}

var statementWords = map[Kind]string{Skip: "skip", Abort: "abort", Exit: "exit", Return: "return", Assert: "assert", Require: "require"}

func (p *printer) atomic(s *Stmt) {
	if s.Target != nil {
		p.expr(s.Target, 0)
		p.WriteString(" := ")
	}
	p.WriteString(statementWords[s.Kind])
	switch s.Kind {
	case Assign:
		p.expr(s.Value, 0)
	case Goto:
		p.WriteString("goto ")
		p.name(s.Name, false)
	case Call:
		if p.name(s.Name, false); !s.AnyArgs {
			p.arguments(s.Args)
		}
	case Return:
		if s.Value != nil {
			p.WriteByte(' ')
			p.expr(s.Value, 0)
		}
	case Assert, Require:
		p.arguments([]*Expr{s.Value})
	case Test:
		p.arguments([]*Expr{s.Value})
		p.WriteByte('?')
	}
}

func (p *printer) typeName(t *ir.Type) {
	if t.Kind() != ir.KindEnum {
		p.WriteString(t.String())
		return
	}
	for i, symbol := range t.Symbols() {
		p.WriteString([]string{"{", ", "}[min(i, 1)])
		p.name(symbol, false)
	}
	p.WriteByte('}')
}

func (p *printer) variable(v *Var) {
	p.name(v.Path[0].Name, false)
	for _, s := range v.Path[1:] {
		if s.Name == "" {
			fmt.Fprintf(p, "[%d]", s.Size)
		} else {
			p.WriteString("." + s.Name)
		}
	}
	p.WriteString(" : ")
	p.typeName(v.Type)
	for i, value := range v.Init {
		switch {
		case i > 0:
			p.WriteString(", ")
		case len(v.Init) > 1:
			p.WriteString(" := {")
		default:
			p.WriteString(" := ")
		}
		p.expr(value, 0)
	}
	if len(v.Init) > 1 {
		p.WriteByte('}')
	}
}

func (p *printer) variables(vars []*Var) {
	for _, v := range vars {
		p.WriteString("var ")
		p.variable(v)
		p.WriteByte(';')
		p.newline()
	}
}

func (p *printer) program(program *Program) {
	if program.Static {
		p.WriteString("static ")
	}
	p.WriteString("program ")
	p.name(program.Name, false)
	for i, param := range program.Params {
		p.WriteString([]string{"(", ", "}[min(i, 1)])
		p.variable(param)
	}
	if len(program.Params) > 0 {
		p.WriteByte(')')
	}
	if program.Result != nil {
		p.WriteString(" : ")
		p.typeName(program.Result)
	}
	p.WriteString(" {")
	p.indent++
	p.newline()
	p.variables(program.Locals)
	p.stmt(program.Body, Choice)
	p.indent--
	p.WriteString("\n}\n")
}

// String returns the file as .pdl text.
func (f *File) String() string {
	p := &printer{}
	fmt.Fprintf(p, "pdl %d;\n", Version)
	p.variables(f.Vars)
	for _, program := range f.Programs {
		p.WriteByte('\n')
		p.program(program)
	}
	p.oneLine, p.inFormula = true, true
	for i, property := range f.Properties {
		if i == 0 {
			p.WriteByte('\n')
		}
		p.WriteString("property ")
		if property.Name != "" {
			p.WriteString(Quote(property.Name) + ": ")
		}
		p.expr(property.Formula, 0)
		p.WriteString(";\n")
	}
	return p.String()
}

// Quote returns a name as a property has to spell it.
func Quote(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); !IsNameStart(first) || nameLength(name) < len(name) {
		return strconv.Quote(name)
	}
	p := printer{inFormula: true}
	p.name(name, false)
	return p.String()
}
