package random

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A template writes a formula, given the text that stands for each bound name and for old(x).
type template func(names map[string]string, unroll bool) string

// Quantified returns a property of a Contract with quantifiers and old, and the same property without them.
func (r Source) Quantified(isProgram, onChain bool) (quantified, unrolled string) {
	g := &quantifying{Source: r, isProgram: isProgram, onChain: onChain}
	f := g.formula(4, nil, false)
	return f(map[string]string{"old": "old(x)"}, false), f(map[string]string{}, true)
}

type quantifying struct {
	Source
	isProgram, onChain bool
	quantifiers        int
}

func fill(text string, names map[string]string) string {
	for name, value := range names {
		text = strings.ReplaceAll(text, "{"+name+"}", value)
	}
	return text
}

func with(names map[string]string, name, value string) map[string]string {
	more := map[string]string{name: value}
	for other, value := range names {
		if other != name {
			more[other] = value
		}
	}
	return more
}

func (g *quantifying) formula(depth int, bound []string, stateOnly bool) template {
	operand := Pick(g.Source, append([]string{"1"}, slices.Repeat(bound, 3)...)...)
	switch n := g.IntN(10); {
	case depth == 0:
		text := "(" + Pick(g.Source, "x = "+operand, "x != "+operand, "y != "+operand, "x + y > "+operand, "open | y = "+operand) + ")"
		return func(names map[string]string, _ bool) string { return fill(text, names) }
	case n < 4 && g.quantifiers < 2:
		return g.quantifier(depth, bound, stateOnly)
	case n < 6:
		return g.modality(depth, bound, operand, stateOnly)
	}
	forms := []string{"!%[1]s", "%s -> %s", "%s & %s", "%s | %s", "%s <-> %s"}
	if !stateOnly {
		forms = append(forms, "AG %[1]s", "AG %[1]s", "EF %[1]s", "AF %[1]s", "EG %[1]s", "AX %[1]s", "E[%s U %s]", "G %[1]s", "F %[1]s", "%s U %s", "%s R %s")
	}
	form, a, b := "("+Pick(g.Source, forms...)+")", g.formula(depth-1, bound, stateOnly), g.formula(0, bound, stateOnly)
	if g.OneIn(2) && !strings.Contains(form, "[1]") {
		a, b = b, a
	}
	return func(names map[string]string, unroll bool) string {
		return fmt.Sprintf(form, a(names, unroll), b(names, unroll))
	}
}

func (g *quantifying) quantifier(depth int, bound []string, stateOnly bool) template {
	g.quantifiers++
	name, lo, word := fmt.Sprint("v", g.quantifiers), g.IntN(2), Pick(g.Source, [2]string{"forall", " & "}, [2]string{"exists", " | "})
	body := g.formula(depth-1, append(slices.Clone(bound), "{"+name+"}"), stateOnly)
	return func(names map[string]string, unroll bool) string {
		if !unroll {
			return fmt.Sprintf("%s(%s in %d..2 : %s)", word[0], name, lo, body(with(names, name, name), false))
		}
		var parts []string
		for value := lo; value <= 2; value++ {
			parts = append(parts, body(with(names, name, strconv.Itoa(value)), true))
		}
		return "(" + strings.Join(parts, word[1]) + ")"
	}
}

// modality unrolls old(x) by cases on x, which stays within 0..3.
func (g *quantifying) modality(depth int, bound []string, operand string, stateOnly bool) template {
	program := Pick(g.Source, "f("+operand+")", "g; f", "(x != "+operand+")?; g("+operand+")")
	if g.isProgram {
		program = "main"
	}
	form := Pick(g.Source, "([%s] %s)", "(<%s> %s)")
	body := g.formula(min(depth-1, 2), append(slices.Clone(bound), "{old}"), stateOnly || g.onChain && !g.isProgram)
	return func(names map[string]string, unroll bool) string {
		if !unroll {
			return fmt.Sprintf(form, fill(program, names), body(names, false))
		}
		var parts []string
		for value := range 4 {
			parts = append(parts, fmt.Sprintf("(x = %d -> "+form+")", value, fill(program, names), body(with(names, "old", strconv.Itoa(value)), true)))
		}
		return "(" + strings.Join(parts, " & ") + ")"
	}
}
