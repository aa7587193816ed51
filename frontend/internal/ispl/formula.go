package ispl

// This file reads Fairness and Formulae. All their names are declared by then, so it needs no tree.

import (
	"slices"
	"strconv"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// A fragment is the logic of one formula, as a message names it.
type fragment string

const (
	propositional fragment = "Fairness"
	branching     fragment = "a formula without LTL or CTL* before it"
	ltl           fragment = "LTL"
	ctlStar       fragment = "CTL*"
)

// The levels of the operators, loosest first.
const (
	impliesLevel = iota + 1
	orLevel
	andLevel
	notLevel
	untilLevel
)

var (
	connectiveLevels = map[string]int{"->": impliesLevel, "or": orLevel, "and": andLevel, "U": untilLevel}
	temporal         = map[string]ir.Connective{"X": ir.Next, "F": ir.Eventually, "G": ir.Always}
	quantifiers      = map[string]ir.Connective{"A": ir.All, "E": ir.Exists}
)

type formulaParser struct {
	*System
	*scan.Scanner
	fragment fragment
	// timed counts the temporal operators and path quantifiers so far, apart from those under knowledge.
	timed int
}

func (s *System) fairness() (constraints []*ir.Expr) {
	p := &formulaParser{System: s, Scanner: s.parser.Scanner, fragment: propositional}
	if p.Accept("Fairness") {
		s.parser.lines("Fairness", false, func() {
			constraints = append(constraints, p.formula(0).Condition())
			s.parser.limitLines(len(constraints))
		})
	}
	return constraints
}

// Properties reads the formulas. They are named p1, p2 and so on, unless modelc wrote the file and their names into it.
func (s *System) Properties() (properties []ir.Property) {
	p, taken := &formulaParser{System: s, Scanner: s.parser.Scanner}, map[string]bool{}
	s.parser.lines("Formulae", true, func() {
		number := strconv.Itoa(len(properties) + 1)
		property := ir.Property{Name: "p" + number, Pos: p.Pos}
		if name := p.Caption(number + ". "); name != "" && p.IsEmitted() {
			property.Name = name
		}
		for taken[property.Name] {
			property.Name += "_"
		}
		property.Text = p.Transcribe(func() { property.Formula = p.property() })
		properties, taken[property.Name] = append(properties, s.asInvariant(property)), true
	})
	if p.Kind != scan.End {
		panic(p.Expected("the end of the file"))
	}
	return properties
}

// property = ["LTL"|"CTL*"] formula
func (p *formulaParser) property() *ir.Formula {
	switch {
	case p.Accept("LTL"):
		p.fragment = ltl
		return p.quantify(ir.All, 0)
	case p.Accept("CTL*"):
		p.fragment = ctlStar
	case p.Is("LDL", "CDL") && p.atoms[p.Text] == nil:
		diag.Fail(p.Pos, "%s formulas are not supported", p.Text)
	default:
		p.fragment = branching
	}
	return p.stateFormula()
}

func (p *formulaParser) stateFormula() *ir.Formula {
	pos, f := p.Pos, p.formula(0)
	if f.IsPath() {
		panic(diag.Errorf(pos, "this formula has a temporal operator outside every A and E").WithHint("A and E bind tighter than U, so write A (p U q)"))
	}
	return f
}

// quantify reads a path formula and closes it. As in MCMAS, one that says nothing of time needs no path.
func (p *formulaParser) quantify(quantifier ir.Connective, level int) *ir.Formula {
	before := p.timed
	path := p.pathOperand(level)
	if p.timed == before {
		return path
	}
	return p.linear(quantifier, path)
}

// pathOperand refuses what MCMAS reads against its own precedence: E F p and q is E F (p and q) there.
func (p *formulaParser) pathOperand(level int) *ir.Formula {
	f := p.formula(level)
	p.refuseAmbiguous(f)
	return f
}

func (p *formulaParser) refuseAmbiguous(operand *ir.Formula) {
	if p.fragment == ctlStar && !operand.IsPath() && p.Is("and", "or", "->") {
		panic(diag.Errorf(p.Pos, "in CTL*, a state formula between a temporal operator and '%s' can be read in two ways", p.Text).
			WithHint("write (F p) %s q, or F (p %[1]s q)", p.Text))
	}
}

// formula reads one whose operators bind tighter than a level.
func (p *formulaParser) formula(level int) *ir.Formula {
	defer p.Nest()()
	return p.climb(level)
}

func (p *formulaParser) climb(level int) *ir.Formula {
	left := p.unary()
	for connectiveLevels[p.Text] > level && (!p.Is("U") || p.fragment == ltl || p.fragment == ctlStar) {
		p.spend(1, p.Pos)
		switch op := p.Operator().Text; op {
		case "->":
			left = p.maker.Implies(left, p.climb(impliesLevel-1))
		case "or":
			left = p.maker.Or(left, p.climb(orLevel))
		case "and":
			left = p.maker.And(left, p.climb(andLevel))
		default:
			right := p.climb(untilLevel)
			p.refuseAmbiguous(right)
			left, p.timed = ir.NewFormula(ir.Until, left, right), p.timed+1
		}
	}
	if p.Is("<->") {
		panic(diag.Errorf(p.Pos, "ISPL has no operator '<->'").WithHint("write (p -> q) and (q -> p)"))
	}
	return left
}

func (p *formulaParser) unary() *ir.Formula {
	p.spend(1, p.Pos)
	switch word := p.Text; word {
	case "!":
		p.Next()
		return p.maker.Not(p.formula(notLevel))
	case "(":
		p.Next()
		f := p.formula(0)
		p.Expect(")")
		return f
	case "<<", "[[":
		panic(diag.Errorf(p.Pos, "Strategy Logic is not supported").WithHint("ATL is written <group> F p; or give other properties with -p"))
	case "<":
		return p.coalition()
	case "AX", "AF", "AG", "EX", "EF", "EG":
		p.operatorOf(branching)
		return p.branching(quantifiers[word[:1]], ir.NewFormula(temporal[word[1:]], p.formula(untilLevel)))
	case "A", "E":
		if p.operatorOf(branching, ctlStar); p.fragment == branching {
			return p.branching(quantifiers[word], p.until())
		}
		f := p.quantify(quantifiers[word], untilLevel)
		p.timed++
		return f
	case "X", "F", "G":
		p.operatorOf(ltl, ctlStar)
		p.timed++
		return ir.NewFormula(temporal[word], p.pathOperand(untilLevel))
	case "K", "GK", "DK", "GCK", "O":
		return p.epistemic()
	}
	return ir.NewAtom(p.atom())
}

// operatorOf reads an operator that only some fragments have.
func (p *formulaParser) operatorOf(fragments ...fragment) scan.Token {
	switch {
	case slices.Contains(fragments, p.fragment):
	case p.fragment == propositional:
		diag.Fail(p.Pos, "a temporal, strategic or knowledge operator in Fairness is not supported")
	case p.fragment == ctlStar && len(p.Text) == 2:
		panic(diag.Errorf(p.Pos, "%s is not an operator of CTL*", p.Text).WithHint("write %c %c", p.Text[0], p.Text[1]))
	default:
		diag.Fail(p.Pos, "'%s' is not an operator of %s", p.Text, p.fragment)
	}
	return p.Next()
}

// until = "(" formula "U" formula ")"
func (p *formulaParser) until() *ir.Formula {
	if temporal[p.Text] != ir.Atom {
		panic(p.Expected("'('").WithHint("CTL writes AG as one word; with two, start the formula with CTL*"))
	}
	p.Expect("(")
	first := p.formula(0)
	p.Expect("U")
	last := p.formula(0)
	p.Expect(")")
	return ir.NewFormula(ir.Until, first, last)
}

// coalition = "<" ID ">" (("X"|"F"|"G") formula | until)
func (p *formulaParser) coalition() *ir.Formula {
	pos, members := p.operatorOf(branching).Pos, players(p.group(p.Name()))
	p.Expect(">")
	if op, isUnary := temporal[p.Text]; isUnary {
		p.Next()
		return p.strategic(pos, members, ir.NewFormula(op, p.formula(untilLevel)))
	}
	if !p.Is("(") {
		panic(p.Expected("X, F, G or '('"))
	}
	return p.strategic(pos, members, p.until())
}

// epistemic = ("K"|"O") "(" agent "," formula ")" | ("GK"|"DK"|"GCK") "(" ID "," formula ")"
func (p *formulaParser) epistemic() *ir.Formula {
	var op scan.Token
	if p.Is("O") {
		op = p.operatorOf(branching)
	} else {
		op = p.operatorOf(branching, ltl, ctlStar)
	}
	var observers []*agent
	if p.Expect("("); len(op.Text) == 1 {
		observers = []*agent{p.agent(p.parser.agentName())}
	} else {
		observers = p.group(p.Name())
	}
	p.Expect(",")
	known := p.known()
	switch p.Expect(")"); op.Text {
	case "O":
		return p.knowledge([][]*ir.Expr{nil}, p.maker.Or(ir.NewAtom(observers[0].isRed), known))
	case "K", "DK":
		return p.knowledge([][]*ir.Expr{p.view(op.Pos, observers...)}, known)
	}
	var views [][]*ir.Expr
	for _, a := range observers {
		views = append(views, p.view(op.Pos, a))
	}
	if op.Text == "GCK" {
		return p.knowledge(views, known)
	}
	everyone := p.maker.True()
	for _, view := range views {
		everyone = p.maker.And(everyone, p.knowledge([][]*ir.Expr{view}, known))
	}
	return everyone
}

func (p *formulaParser) known() *ir.Formula {
	defer func(before int) { p.timed = before }(p.timed)
	if p.fragment == ltl {
		return p.quantify(ir.All, 0)
	}
	return p.stateFormula()
}

// atom = ID | agent "." ("RedStates"|"GreenStates")
func (p *formulaParser) atom() *ir.Expr {
	switch {
	case p.Is("true", "false"):
		panic(diag.Errorf(p.Pos, "an ISPL formula has no constant %s", p.Text).WithHint("write p or !p for true"))
	case p.Kind != scan.Name && !p.Is(environment):
		panic(p.Expected("a formula"))
	}
	name := p.Next()
	if !p.Accept(".") {
		if p.atoms[name.Text] == nil && p.Is(",") {
			diag.Fail(name.Pos, "Strategy Logic is not supported")
		}
		if p.atoms[name.Text] == nil {
			panic(scan.Unknown("atom", name, p.atoms))
		}
		return p.atoms[name.Text]
	}
	colour := p.colour(p.agent(name), p.Text)
	if colour == nil {
		panic(p.Expected("RedStates or GreenStates").WithHint("a formula tests variables through the atoms of Evaluation"))
	}
	p.Next()
	return colour
}

// colour returns an agent's RedStates or GreenStates, or nil for any other name.
func (s *System) colour(a *agent, name string) *ir.Expr {
	switch name {
	case "RedStates":
		return a.isRed
	case "GreenStates":
		return s.b.Not(a.isRed)
	}
	return nil
}
