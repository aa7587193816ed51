package rm

// This file reads Mocha's specifications, and adapts modelc's own properties to modules.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

var specLexicon = &scan.Lexicon{
	Keywords:      strings.Fields(`true false TRUE FALSE`),
	Symbols:       strings.Fields(`<=> << >> [[ ]] <> [] => <= >= ( ) [ ] < > = & | ^ ~ + - * / % ? ; ,`),
	BlockComments: true, DottedNames: true,
}

// Specification reads the entries of a .spec file, as properties that only Scope can compile.
func (s *System) Specification(source *diag.File) []*syntax.Property {
	return s.entries(source, source.Text)
}

// InlineSpecification reads the model's "-- spec:" lines.
func (s *System) InlineSpecification() []*syntax.Property {
	const mark = "spec:"
	var lines []string
	for _, comment := range s.file.Comments {
		if entry, isMarked := strings.CutPrefix(strings.TrimLeft(comment.Text, " \t"), mark); isMarked {
			lines = append(lines, make([]string, max(comment.Pos.Line()-len(lines), 0))...)
			lines[comment.Pos.Line()-1] = strings.Repeat(" ", comment.Pos.Column()-1+len(comment.Text)-len(entry)) + entry
		}
	}
	return s.entries(s.source, strings.Join(lines, "\n"))
}

// entry = ("inv"|"atl") [STRING] formula ";"
func (s *System) entries(source *diag.File, text string) (properties []*syntax.Property) {
	p := &parser{Scanner: scan.New(source, text, specLexicon, s.file.meter)}
	for p.Kind != scan.End {
		property := &syntax.Property{Pos: p.Pos, Formula: &syntax.Expr{Pos: p.Pos}}
		if p.grammar = map[string]*grammar{"inv": invGrammar, "atl": atlGrammar}[p.Text]; p.grammar == nil {
			panic(p.Expected("'inv' or 'atl'"))
		}
		// Mocha cannot spell every name, so emitted text has the real one in a comment.
		if p.IsEmitted() || source == s.source && s.file.IsEmitted() {
			property.Name = p.Caption("")
		}
		if p.Next(); p.Kind == scan.Quoted {
			property.Name = cmp.Or(property.Name, diag.Printable(strings.Trim(p.Next().Text, `"`)))
		}
		var e *expr
		property.Text = p.Transcribe(func() { e = p.expr(0) })
		if e.op == nameOp && len(e.Text) == 2 && strings.Contains("AE", e.Text[:1]) && unaryPaths[e.Text[1:]] != "" && !p.Is(";") {
			panic(diag.Errorf(e.Pos, "%s is a name in a specification", e.Text).WithHint("write %c %c", e.Text[0], e.Text[1]))
		}
		if p.Expect(";"); p.grammar == invGrammar {
			e = &expr{Token: scan.Token{Text: "A"}, op: quantifierOp, path: "G", args: []*expr{e}, isTemporal: true}
			property.Text = "A G (" + property.Text + ")"
		}
		s.formulas[property.Formula], properties = e, append(properties, property)
	}
	return properties
}

var formulaConnectives = map[string]ir.Connective{"~": ir.Not, "&": ir.And, "|": ir.Or, "=>": ir.Implies, "<=>": ir.Iff, "^": ir.Iff}

func (c *compiler) formula(e *expr) *ir.Formula {
	op, isConnective := formulaConnectives[e.Text]
	if !e.isTemporal || !isConnective && e.op != quantifierOp {
		return ir.NewAtom(c.condition(e))
	}
	var args []*ir.Formula
	for _, arg := range e.args {
		args = append(args, c.formula(arg))
	}
	switch {
	case e.op == quantifierOp:
		return c.quantified(e, args)
	case e.Text == "^":
		return ir.NewFormula(ir.Not, ir.NewFormula(op, args...))
	}
	return ir.NewFormula(op, args...)
}

var (
	paths = map[string]ir.Connective{"X": ir.Next, "F": ir.Eventually, "G": ir.Always, "U": ir.Until, "W": ir.Release}
	duals = map[ir.Connective]ir.Connective{ir.Next: ir.Next, ir.Eventually: ir.Always, ir.Always: ir.Eventually, ir.Until: ir.Release, ir.Release: ir.Until}
)

func (c *compiler) quantified(e *expr, args []*ir.Formula) *ir.Formula {
	op, maker := paths[e.path], logic.Maker{Builder: c.b}
	if e.path == "W" {
		args = []*ir.Formula{args[1], maker.Or(args[0], args[1])}
	}
	switch isDual := e.Text == "[["; {
	case e.Text == "E" || isDual && e.members == nil:
		return logic.E(op, args...)
	case e.members == nil:
		return logic.A(op, args...)
	case isDual:
		for i, arg := range args {
			args[i] = maker.Not(arg)
		}
		return maker.Not(ir.NewCoalition(c.coalition(e.members), ir.NewFormula(duals[op], args...)))
	}
	return ir.NewCoalition(c.coalition(e.members), ir.NewFormula(op, args...))
}

// coalition returns the agents of some modules. They move first, so they may await only each other.
func (s *System) coalition(members []scan.Token) (agents []*ir.Agent) {
	inside := map[*ir.Agent]bool{}
	for _, member := range members {
		found := s.occurrences[member.Text]
		if s.file.modules[member.Text] == nil {
			panic(scan.Unknown("module", member, s.occurrences))
		}
		if found.count != 1 {
			diag.Fail(member.Pos, "%s occurs %d times in %s, but a member of a coalition must occur once", member.Text, found.count, s.top.name.Text)
		}
		s.file.spend(len(found.agents)+len(found.processes), member.Pos)
		for _, agent := range found.agents {
			if !inside[agent] {
				inside[agent], agents = true, append(agents, agent)
			}
		}
	}
	for _, member := range members {
		for _, p := range s.occurrences[member.Text].processes {
			s.file.spend(len(p.awaitedCells), member.Pos)
			for _, at := range p.awaitedCells {
				if at.parts == nil || slices.ContainsFunc(at.parts, func(own *part) bool { return own.bits&p.awaited[at] != 0 && !inside[own.by.agent] }) {
					panic(diag.Errorf(member.Pos, "%s awaits %s, which the coalition does not control", member.Text, at.FullName()).
						WithHint("a coalition moves before the others, so it cannot see their new values"))
				}
			}
		}
	}
	return agents
}

// openScope makes the scope in which properties of either syntax are compiled.
func (s *System) openScope() {
	s.Scope = semantics.NewScope(s.Model, s.file.meter)
	for name, found := range s.occurrences {
		s.Scope.Agents[name] = found.agents
	}
	common := s.Scope.Operator
	s.Scope.Read = s.readInProperty
	s.Scope.Operator = func(e *syntax.Expr) *ir.Formula {
		if entry := s.formulas[e]; entry != nil {
			return (&compiler{System: s, names: s.visible}).formula(entry)
		}
		if e.Op == syntax.Coalition {
			var members []scan.Token
			for _, member := range e.Args[1:] {
				members = append(members, scan.Token{Text: member.String(), Pos: member.Pos})
				if member.Op == syntax.Name {
					members[len(members)-1].Text = member.Name
				}
			}
			s.coalition(members)
		}
		return common(e)
	}
}

// readInProperty adds to the common names the bits of a bitvector, and the elements of an array that symbols index.
func (s *System) readInProperty(e *syntax.Expr) semantics.Value {
	if e.Op == syntax.Index && e.Args[0].Op == syntax.Name {
		switch v, index := s.visible[e.Args[0].Name], e.Args[1]; {
		case v == nil:
		case v.dataType.kind == bitsKind:
			i := s.Scope.Constant(index, "an index")
			if !v.dataType.index.cell.Values().Has(i) {
				diag.Fail(index.Pos, "%s has no index %s", v.Text, i)
			}
			return s.Scope.Safe(s.bit(v.cells[0].Expr(), s.b.Const(nil, i)))
		case v.dataType.kind == arrayKind && index.Op == syntax.Name && s.file.symbols[index.Name].of == v.dataType.index:
			e = &syntax.Expr{Op: syntax.Name, Pos: e.Pos, Name: v.Text + "[" + index.Name + "]"}
		}
	}
	value := s.Scope.ReadCommon(e)
	if v := value.Var(); v != nil && s.cells[v.Index()].dataType == eventType {
		diag.Fail(e.Pos, "a property cannot name an event")
	}
	return value
}
