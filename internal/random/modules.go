package random

import (
	"fmt"
	"slices"
	"strings"
)

// A port is a variable of Reactive Modules, or its new value.
type port struct{ name, sort string }

type reactive struct {
	Source
	text strings.Builder
}

var reactiveLiterals = map[string][]string{
	"bool": {"false", "true"}, "colour": {"red", "green", "blue"}, "(0..2)": {"0", "1", "2", "4"}, "bitvector 2": {"0", "1", "2", "3"},
}

// Modules returns Reactive Modules and their specification. They avoid what Mocha is known to get wrong.
func Modules(seed int) (model, specification string) {
	g := &reactive{Source: New(seed)}
	var ports []port
	for _, name := range []string{"in", "a", "b", "c", "d", "e", "f"} {
		ports = append(ports, port{name + "1", Pick(g.Source, "bool", "bool", "colour", "(0..2)", "bitvector 2")})
	}
	g.text.WriteString("type colour : {red, green, blue}\n")
	// The first port is external. Only the last module awaits others, so it is in no coalition.
	g.module("P", ports, ports[1:3], nil)
	g.module("Q", ports, ports[3:5], nil)
	g.module("R", ports, ports[5:], ports[:5])
	ports = append(ports, g.listener(ports[1])...)
	g.text.WriteString("Main := P || Q || R || hide ring in Bell[heard := " + ports[1].name + "] || Ear endhide\n")
	for i := range 8 {
		specification += fmt.Sprintf("atl \"p%d\" %s;\n", i+1, g.formula(ports[1:], 1+i%2))
	}
	return g.text.String(), specification
}

// listener writes a module that issues an event, and one that notes it in an array, whose elements it returns.
func (g *reactive) listener(heard port) []port {
	fmt.Fprintf(&g.text, `module Bell
  interface ring : event
  external heard : %s
  %s atom controls ring reads ring, heard
  update [] %s -> ring!
  endatom
endmodule
module Ear
  interface log : array (0..1) of bool
  external ring : event
  %s atom controls log reads log, ring awaits ring
  init [] true -> forall i log'[i] := false
  update
    [] ring? -> forall i log'[i] := %s
    [] %s -> log'[0] := false
  endatom
endmodule
`, heard.sort, Pick(g.Source, "", "lazy"), g.condition([]port{{"heard", heard.sort}}), Pick(g.Source, "", "event"),
		Pick(g.Source, "~log[i]", "if i = 0 then true else log[0] fi"), Pick(g.Source, "true", "log[1]", "default"))
	return []port{{"log[0]", "bool"}, {"log[1]", "bool"}}
}

func (g *reactive) module(name string, all, own, awaitable []port) {
	fmt.Fprintf(&g.text, "module %s\n", name)
	for _, p := range all {
		class := "external"
		if slices.Contains(own, p) {
			class = "interface"
		}
		fmt.Fprintf(&g.text, "  %s %s : %s\n", class, p.name, p.sort)
	}
	if g.OneIn(2) {
		g.atom(own, all, awaitable)
	} else {
		g.atom(own[:1], all, awaitable)
		g.atom(own[1:], all, slices.Concat(awaitable, own[:1]))
	}
	g.text.WriteString("endmodule\n")
}

func (g *reactive) atom(controls, all, awaitable []port) {
	isLazy := g.OneIn(4)
	reads := []port{Pick(g.Source, all...)}
	for _, p := range controls {
		if p != reads[0] && (isLazy || !g.OneIn(6)) {
			reads = append(reads, p)
		}
	}
	list := func(ports []port) string {
		var names []string
		for _, p := range ports {
			names = append(names, p.name)
		}
		return strings.Join(names, ", ")
	}
	if isLazy {
		g.text.WriteString("  lazy")
	}
	fmt.Fprintf(&g.text, "  atom controls %s reads %s", list(controls), list(reads))
	var awaited []port
	if awaitable != nil && !g.OneIn(3) {
		p := Pick(g.Source, awaitable...)
		awaited = []port{{p.name + "'", p.sort}}
		fmt.Fprintf(&g.text, " awaits %s", p.name)
	}
	g.text.WriteString("\n  init\n")
	g.command("true", controls, awaited)
	g.text.WriteString("  update\n")
	seen := slices.Concat(reads, awaited)
	for range 1 + g.IntN(3) {
		g.command(Pick(g.Source, "true", g.condition(seen), g.condition(seen)+Pick(g.Source, " & ", " | ", " => ")+g.condition(seen)), controls, seen)
	}
	if g.OneIn(3) {
		g.command("default", controls, seen)
	}
	g.text.WriteString("  endatom\n")
}

func (g *reactive) command(guard string, controls, seen []port) {
	var assignments []string
	for _, p := range controls {
		if g.OneIn(12) {
			assignments = append(assignments, p.name+"' := nondet")
		} else if assignments == nil && guard == "true" || !g.OneIn(6) { // Mocha has no empty init command
			assignments = append(assignments, p.name+"' := "+g.value(p.sort, seen))
		}
	}
	fmt.Fprintf(&g.text, "    [] %s -> %s\n", guard, strings.Join(assignments, "; "))
}

func (g *reactive) value(sort string, seen []port) string {
	literal := Pick(g.Source, reactiveLiterals[sort]...)
	like := slices.DeleteFunc(slices.Clone(seen), func(p port) bool { return p.sort != sort })
	if len(like) == 0 || g.OneIn(3) {
		return literal
	}
	x, y := Pick(g.Source, like...).name, Pick(g.Source, literal, Pick(g.Source, like...).name)
	switch {
	case sort == "colour" || g.OneIn(4):
		return Pick(g.Source, x, "if "+g.condition(seen)+" then "+x+" else "+y+" fi")
	case sort == "bool" || sort == "bitvector 2" && g.OneIn(2):
		return "(" + Pick(g.Source, "", "~") + x + Pick(g.Source, " & ", " | ", " ^ ") + y + ")"
	}
	return "(" + x + Pick(g.Source, " + ", " - ") + y + ")"
}

func (g *reactive) condition(seen []port) string {
	p := Pick(g.Source, seen...)
	literal := Pick(g.Source, reactiveLiterals[p.sort]...)
	switch {
	case p.sort == "bool":
		return Pick(g.Source, "", "~") + p.name
	case p.sort == "colour":
		return "(" + p.name + " = " + literal + ")"
	}
	return "(" + p.name + Pick(g.Source, " = ", " < ", " >= ") + literal + ")"
}

func (g *reactive) formula(ports []port, depth int) string {
	if depth == 0 {
		return g.condition(ports)
	}
	quantifier := Pick(g.Source, "A", "E", "<<P>>", "<<Q>>", "<<P, Q>>", "[[P]]", "[[P, Q]]")
	form := Pick(g.Source, "", "", "~") + "(" + quantifier + Pick(g.Source, " X #", " F #", " G #", " (# U #)", " (# W #)") + ")"
	return withOperands(form, func() string { return g.formula(ports, depth-1) })
}
