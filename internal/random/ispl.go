package random

import (
	"fmt"
	"slices"
	"strings"
)

type interpreted struct {
	Source
	text              strings.Builder
	isSingle, hasFair bool
}

// A named is a variable as some part of a text calls it, with the literals of its type.
type named struct {
	name   string
	values []string
}

func (v named) isNumber() bool { return v.values[0] == "0" || v.values[0] == "-1" }

var interpretedAgents = []string{"Environment", "P", "Q"}

// ISPL returns an interpreted system with dead ends, fairness and knowledge. Its formulas avoid what MCMAS is known to get wrong.
func ISPL(seed int) string {
	g := &interpreted{Source: New(seed)}
	if g.isSingle, g.hasFair = g.OneIn(2), g.OneIn(3); g.isSingle {
		g.text.WriteString("Semantics = SingleAssignment;\n")
	}
	var all []named
	for _, agent := range interpretedAgents {
		for _, v := range g.agent(agent, all[:min(len(all), 2)]) {
			all = append(all, named{agent + "." + v.name, v.values})
		}
	}
	initial := []string{g.equation(all[0])}
	for _, v := range all[1:] {
		if !g.OneIn(5) {
			initial = append(initial, g.equation(v))
		}
	}
	fmt.Fprintf(&g.text, "Evaluation\n  p if %s;\n  q if %s;\n  r if %s;\n  fair if %s;\nend Evaluation\n",
		g.condition(all, 0), g.condition(all, 1), g.condition(all, 1), g.condition(all, 0))
	fmt.Fprintf(&g.text, "InitStates\n  %s;\nend InitStates\n", strings.Join(initial, " and "))
	g.text.WriteString("Groups\n  one = {P};\n  two = {P, Q};\n  other = {Environment, Q};\nend Groups\n")
	if g.hasFair {
		g.text.WriteString("Fairness\n  fair;\nend Fairness\n")
	}
	g.text.WriteString("Formulae\n")
	for i := range 8 {
		fmt.Fprintf(&g.text, "  %s;\n", g.branching(1+i%3))
	}
	fmt.Fprintf(&g.text, "  LTL %s;\n  CTL* %s (%s);\nend Formulae\n", g.linear(2), Pick(g.Source, "A", "E"), g.linear(2))
	return g.text.String()
}

// agent writes one, and returns its variables. Of the Environment's, the first is public.
func (g *interpreted) agent(name string, environment []named) (own []named) {
	fmt.Fprintf(&g.text, "Agent %s\n", name)
	if name == "P" {
		g.text.WriteString("  Lobsvars = {y};\n")
	} else if name == "Q" {
		environment = environment[:1]
	}
	declare := func(name string) string {
		t := Pick(g.Source, named{"boolean", []string{"false", "true"}}, named{"{u, v, w}", []string{"u", "v", "w"}},
			named{"0..3", []string{"0", "1", "2", "3"}}, named{"-1..1", []string{"-1", "0", "1"}})
		own = append(own, named{name, t.values})
		return name + " : " + t.name + ";"
	}
	if name == "Environment" {
		fmt.Fprintf(&g.text, "  Obsvars: %s end Obsvars\n  Vars: %s end Vars\n", declare("x"), declare("y"))
	} else {
		fmt.Fprintf(&g.text, "  Vars: %s end Vars\n", declare("z"))
	}
	seen := slices.Concat(own, environment)
	fmt.Fprintf(&g.text, "  RedStates: %s; end RedStates\n  Actions = {a, b, c};\n  Protocol:\n", g.condition(own, 0))
	actions := func() string { return Pick(g.Source, "a", "b", "a, b", "b, c", "a, b, c") }
	for range 1 + g.IntN(2) {
		fmt.Fprintf(&g.text, "    %s : {%s};\n", g.condition(seen, 1), actions())
	}
	if !g.OneIn(8) {
		fmt.Fprintf(&g.text, "    Other : {%s};\n", actions())
	}
	g.text.WriteString("  end Protocol\n  Evolution:\n")
	sources := seen[:min(len(seen), 2)] // MCMAS does not find Lobsvars on the right of an assignment
	for range 2 + g.IntN(3) {
		assignments := g.assignment(Pick(g.Source, own...), sources)
		if len(own) > 1 && !g.isSingle && g.OneIn(2) {
			assignments = g.assignment(own[0], sources) + " and " + g.assignment(own[1], sources)
		}
		guard := strings.TrimPrefix(Pick(g.Source, interpretedAgents...)+".", name+".") + "Action = " + Pick(g.Source, "a", "b", "c")
		if g.OneIn(2) {
			guard += Pick(g.Source, " and ", " or ") + g.condition(seen, 1)
		}
		fmt.Fprintf(&g.text, "    %s if %s;\n", assignments, guard)
	}
	g.text.WriteString("  end Evolution\nend Agent\n")
	return own
}

func (g *interpreted) equation(v named) string { return v.name + " = " + Pick(g.Source, v.values...) }

// like returns a variable of the same kind as v, which may be v.
func (g *interpreted) like(v named, seen []named) string {
	return Pick(g.Source, slices.DeleteFunc(slices.Clone(seen), func(w named) bool {
		return w.values[0] != v.values[0] && !(v.isNumber() && w.isNumber())
	})...).name
}

func (g *interpreted) calculation(v named, seen []named) string {
	return g.like(v, seen) + Pick(g.Source, " + ", " - ", " * ", " / ") + Pick(g.Source, "1", "2", g.like(v, seen))
}

func (g *interpreted) assignment(v named, seen []named) string {
	switch {
	case v.isNumber() && g.OneIn(3):
		return v.name + " = " + g.calculation(v, seen)
	case !v.isNumber() && g.OneIn(4):
		return v.name + " = " + g.like(v, seen)
	}
	return g.equation(v)
}

func (g *interpreted) condition(seen []named, depth int) string {
	switch v := Pick(g.Source, seen...); {
	case depth > 0 && g.OneIn(4):
		return "!(" + g.condition(seen, depth-1) + ")"
	case depth > 0 && g.OneIn(2):
		return g.condition(seen, depth-1) + Pick(g.Source, " and ", " or ") + g.condition(seen, depth-1)
	case v.isNumber() && g.OneIn(2):
		return Pick(g.Source, v.name, g.calculation(v, seen)) + Pick(g.Source, " < ", " <= ", " > ", " >= ", " <> ") + Pick(g.Source, "0", "1", g.like(v, seen))
	case g.OneIn(4):
		return v.name + Pick(g.Source, " = ", " <> ") + g.like(v, seen)
	default:
		return g.equation(v)
	}
}

func (g *interpreted) branching(depth int) string {
	if depth == 0 {
		return Pick(g.Source, "", "!") + Pick(g.Source, "p", "q", "r", "P.RedStates")
	}
	forms := []string{"AX #", "EX #", "AF #", "EF #", "AG #", "EG #", "E(# U #)", "# -> #", "# or #", "!#",
		"K(P, #)", "K(Q, #)", "K(Environment, #)", "GK(@, #)", "DK(@, #)", "GCK(@, #)", "O(Q, #)", "<@> X #", "<@> X #"}
	if !g.hasFair {
		// MCMAS denies a goal that no reachable state meets, even if a move with no successor wins it.
		forms = append(forms, "A(# U #)", "<@> G #", "<@> G #", "(EF r and <@> F r)", "(EF q and <@> (# U q))")
	}
	form := strings.ReplaceAll(Pick(g.Source, forms...), "@", Pick(g.Source, "one", "two", "other"))
	return withOperands(form, func() string { return g.branching(depth - 1) })
}

func (g *interpreted) linear(depth int) string {
	if depth == 0 {
		return g.branching(0)
	}
	return withOperands(Pick(g.Source, "X #", "F #", "G #", "# U #", "# or #", "!#"), func() string { return g.linear(depth - 1) })
}

// withOperands puts a new operand, in parentheses, in the place of each #.
func withOperands(form string, operand func() string) string {
	parts := strings.Split(form, "#")
	for i := range parts[1:] {
		parts[i] += "(" + operand() + ")"
	}
	return strings.Join(parts, "")
}
