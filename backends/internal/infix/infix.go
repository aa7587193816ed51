// Package infix writes lowered conditions and sums. Negations move onto the atoms, and two connectives never meet without parentheses.
package infix

import (
	"strings"

	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// A Style is how one context of a language writes conditions.
type Style struct {
	And, Or string
	Xor     string // "" if there is none
	// Atom writes a constant or an atom, or its negation, as an operand of any connective.
	Atom func(e *ir.Expr, holds bool) string
	// Short, if it is not nil, may write any other condition in that way. It returns "" if it does not.
	Short func(e *ir.Expr, holds bool) string
}

// Condition writes e, or its negation.
func (s Style) Condition(e *ir.Expr, holds bool) string { return s.Operand(e, holds, "") }

// Operand is Condition for an operand of a connective.
func (s Style) Operand(e *ir.Expr, holds bool, connective string) string {
	var out strings.Builder
	s.write(&out, e, holds, connective)
	return out.String()
}

func (s Style) write(out *strings.Builder, e *ir.Expr, holds bool, outer string) {
	if lower.IsAtom(e) {
		out.WriteString(s.Atom(e, holds))
		return
	}
	if s.Short != nil {
		if text := s.Short(e, holds); text != "" {
			out.WriteString(text)
			return
		}
	}
	join := func(connective, outer string, left, right func(outer string)) {
		if outer != "" && outer != connective {
			out.WriteByte('(')
			defer out.WriteByte(')')
		}
		left(connective)
		out.WriteString(connective)
		right(connective)
	}
	operand := func(i int, holds bool) func(string) {
		return func(outer string) { s.write(out, e.Args()[i], holds, outer) }
	}
	both := func(left, right func(string)) func(string) {
		return func(outer string) { join(s.And, outer, left, right) }
	}
	switch op := e.Op(); {
	case op == ir.OpNot:
		s.write(out, e.Args()[0], !holds, outer)
	case op == ir.OpIte:
		join(s.Or, outer, both(operand(0, true), operand(1, holds)), both(operand(0, false), operand(2, holds)))
	case op == ir.OpEq && s.Xor != "":
		join(s.Xor, outer, operand(0, !holds), operand(1, true))
	case op == ir.OpEq:
		join(s.Or, outer, both(operand(0, true), operand(1, holds)), both(operand(0, false), operand(1, !holds)))
	case (op == ir.OpAnd) == holds:
		join(s.And, outer, operand(0, holds), operand(1, holds))
	default:
		join(s.Or, outer, operand(0, holds), operand(1, holds))
	}
}

var arithmetic = map[ir.Op]string{ir.OpAdd: " + ", ir.OpSub: " - ", ir.OpMul: " * "}

// Sum writes a lowered integer or symbol, whose constants and variables are written by leaf.
func Sum(e *ir.Expr, leaf func(*ir.Expr) string) string {
	if len(e.Args()) == 0 {
		return leaf(e)
	}
	left, right := Sum(e.Args()[0], leaf), Sum(e.Args()[1], leaf)
	if e.Op() == ir.OpSub && e.Args()[1].Op() == ir.OpAdd {
		right = "(" + right + ")"
	}
	return left + arithmetic[e.Op()] + right
}

// Comparison returns the operands and the sign of an atom that compares, or of its negation. A constant is on the right.
func Comparison(e *ir.Expr, holds bool) (left *ir.Expr, sign string, right *ir.Expr) {
	left, right = e.Args()[0], e.Args()[1]
	signs := [2]string{">=", "<"}
	if e.Op() == ir.OpEq {
		signs = [2]string{"<>", "="}
	} else if left.Op() == ir.OpConst {
		left, right, signs = right, left, [2]string{"<=", ">"}
	}
	if holds {
		return left, signs[1], right
	}
	return left, signs[0], right
}

// Wrap indents a text, and breaks it after some of its spaces, as late as it can.
func Wrap(indent, text string) string {
	const columns = 120
	var out strings.Builder
	for margin := indent; ; margin = indent + "    " {
		cut := -1
		if room := columns - len(margin); len(text) > room {
			if cut = lastBreak(text[:room]); cut < 0 {
				cut = strings.LastIndexByte(text[:room], ' ')
			}
		}
		if cut <= 0 {
			out.WriteString(margin + text + "\n")
			return out.String()
		}
		out.WriteString(margin + text[:cut] + "\n")
		text = text[cut+1:]
	}
}

// lastBreak returns the place of the last space that follows a connective or a comma, or -1.
func lastBreak(line string) int {
	cut := -1
	for _, after := range []string{" and ", " or ", " & ", " | ", ", "} {
		if i := strings.LastIndex(line, after); i >= 0 {
			cut = max(cut, i+len(after)-1)
		}
	}
	return cut
}

// Comment returns users' text as one line of comment in ISPL or in Reactive Modules.
func Comment(indent, text string) string {
	return strings.TrimRight(indent+"-- "+diag.Printable(text), " ") + "\n"
}
