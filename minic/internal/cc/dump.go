package cc

import (
	"fmt"
	"strings"
)

// Dump returns the tree with one node a line, children indented.
func (f *File) Dump() string {
	d := &dumper{}
	for _, o := range f.Globals {
		d.object("global", o)
	}
	for _, fn := range f.Functions {
		kind := "function"
		if fn.Static {
			kind = "static function"
		}
		d.node(func() {
			for _, param := range fn.Params {
				d.object("parameter", param)
			}
			for _, o := range fn.Locals {
				if o.Storage == Static {
					d.object("static", o)
				}
			}
			d.stmt(fn.Body)
		}, "%s %s : %s (line %d)", kind, fn.Name, fn.Result, fn.Pos.Line())
	}
	return d.String()
}

type dumper struct {
	strings.Builder
	depth int
}

func (d *dumper) node(children func(), format string, args ...any) {
	const deepest = 100 // beyond this, indentation would make the text quadratic
	d.WriteString(strings.Repeat("  ", min(d.depth, deepest)))
	fmt.Fprintf(d, format+"\n", args...)
	d.depth++
	children()
	d.depth--
}

func (d *dumper) object(kind string, o *Object) {
	d.node(func() { d.initialiser(o) }, "%s %s : %s (line %d)", kind, o.Name, o.Type, o.Pos.Line())
}

func (d *dumper) initialiser(o *Object) {
	if o.Init == nil {
		return
	}
	for _, item := range o.Init.Items {
		part, t := o.Name, o.Type
		for _, i := range item.Path {
			if t.Kind == Array {
				part += fmt.Sprintf("[%d]", i)
			} else {
				part += "." + t.Fields[i].Name
			}
			t = t.Member(i)
		}
		d.node(func() { d.expr(item.Value) }, "init %s", part)
	}
}

var kindWords = [...]string{"block", "evaluate", "local", "if", "while", "do", "switch", "label", "goto", "break", "continue", "return"}

func (d *dumper) stmt(s *Stmt) {
	title := kindWords[s.Kind]
	switch l := s.Label; {
	case s.Kind == Declare:
		d.object(title, s.Object)
		return
	case l == nil:
	case l.Default:
		title = "default"
	case l.Name == "":
		title = "case " + l.Value.String()
	default:
		title += " " + l.Name
	}
	d.node(func() {
		if s.Expr != nil {
			d.expr(s.Expr)
		}
		for i, inner := range s.Body {
			if i < len(s.Conds) {
				d.expr(s.Conds[i])
			}
			d.stmt(inner)
		}
		if s.Step != nil {
			d.node(func() { d.expr(s.Step) }, "step")
		}
	}, "%s (line %d)", title, s.Pos.Line())
}

var opWords = [...]string{
	"constant", "string", "variable", "literal", "field", "element", "address", "convert", "not", "binary", "logical",
	"conditional", "comma", "assign", "update", "call", "built-in",
}

func (d *dumper) expr(e *Expr) {
	detail := e.Operator
	switch {
	case e.Op == Constant:
		detail = e.Value.String()
	case e.Op == Variable:
		detail = e.Object.Name
	case e.Op == Member:
		detail = e.Field.Name
	case e.Op == Call:
		detail = e.Function.Name
	case e.Postfix:
		detail += " postfix"
	}
	d.node(func() {
		if e.Op == Literal {
			d.initialiser(e.Object)
		}
		for _, arg := range e.Args {
			d.expr(arg)
		}
	}, "%s : %s", strings.TrimSpace(opWords[e.Op]+" "+detail), e.Type)
}
