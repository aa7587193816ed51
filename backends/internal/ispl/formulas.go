package ispl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// formulas holds the properties as text, with the atoms and groups that they name.
type formulas struct {
	*writer
	atoms      map[*ir.Expr]string
	evaluated  []string
	groups     map[string]string // by the list of members
	declared   []string
	fairness   []string
	properties []string

	property ir.Property // that is being written
	isLinear bool        // it has path quantifiers that are words of their own
}

func (w *writer) newFormulas() *formulas {
	f := &formulas{writer: w, atoms: map[*ir.Expr]string{}, groups: map[string]string{}}
	for _, d := range w.Defines {
		if !strings.HasPrefix(d.Name, "$") && w.sizes.Of(d.Expr) < maxAtoms/100 {
			f.atoms[d.Expr] = cmp.Or(f.atoms[d.Expr], f.evaluate(w.names.Give("the condition ", d.FullName()), d.Expr))
		}
	}
	// MCMAS can get a formula wrong that names an atom of a fairness constraint.
	for _, e := range w.Fairness {
		f.fairness = append(f.fairness, f.evaluate(w.names.Claim("fair"), e))
	}
	for _, p := range w.Properties {
		f.property, f.isLinear = p, !lower.IsBranching(p.Formula)
		switch formula := p.Formula; {
		case p.Invariant:
			f.properties = append(f.properties, "AG "+f.operand(formula))
		case !f.isLinear || f.isStrategic:
			f.properties = append(f.properties, f.write(formula))
		case formula.IsLTL():
			f.properties = append(f.properties, "LTL "+f.write(formula.Args()[0]))
		default:
			f.properties = append(f.properties, "CTL* "+f.write(formula))
		}
	}
	if len(f.properties) == 0 { // ISPL needs one
		f.property.Name = "always"
		f.properties = []string{f.write(ir.NewAtom(w.Builder.Bool(true)))}
	}
	return f
}

func (f *formulas) evaluate(name string, e *ir.Expr) string {
	f.evaluated = append(f.evaluated, name+" if "+context{writer: f.writer}.style().Condition(e, true)+";")
	return name
}

func (f *formulas) atom(e *ir.Expr) string {
	if name := f.atoms[f.Builder.Not(e)]; f.atoms[e] == "" && name != "" {
		return "!" + name
	}
	if f.atoms[e] == "" {
		name := f.property.Name
		if v := e.Var(); v != nil {
			name = "is_" + f.names.Vars[v]
		}
		f.atoms[e] = f.evaluate(f.names.Claim(name), e)
	}
	return f.atoms[e]
}

// operand brackets all but a name, since MCMAS has precedences of its own.
func (f *formulas) operand(formula *ir.Formula) string {
	text := f.write(formula)
	if strings.ContainsAny(text, " !(") {
		return "(" + text + ")"
	}
	return text
}

var connectives = map[ir.Connective]string{ir.And: " and ", ir.Or: " or ", ir.Implies: " -> ", ir.Until: " U "}

func not(f *ir.Formula) *ir.Formula { return ir.NewFormula(ir.Not, f) }

func (f *formulas) write(formula *ir.Formula) string {
	switch op, args := formula.Op(), formula.Args(); op {
	case ir.Atom:
		return f.atom(formula.Condition())
	case ir.Nash:
		return f.equilibrium(formula, false)
	case ir.Knowledge:
		return f.knowledge(formula.Views(), args[0])
	case ir.Not:
		if args[0].Op() == ir.Nash {
			return f.equilibrium(args[0], true)
		}
		return "!" + f.operand(args[0])
	case ir.Iff:
		return f.write(ir.NewFormula(ir.And, ir.NewFormula(ir.Implies, args...), ir.NewFormula(ir.Implies, args[1], args[0])))
	case ir.Release:
		return f.write(not(ir.NewFormula(ir.Until, not(args[0]), not(args[1]))))
	case ir.Next, ir.Eventually, ir.Always:
		return op.String() + " " + f.operand(args[0])
	case ir.All, ir.Exists:
		return f.quantified(op, args[0])
	case ir.Coalition:
		return f.coalition(formula.Agents(), args[0])
	default:
		return f.operand(args[0]) + connectives[op] + f.operand(args[1])
	}
}

func (f *formulas) quantified(quantifier ir.Connective, path *ir.Formula) string {
	switch args := path.Args(); {
	case !path.IsPath():
		return f.write(path)
	case !f.isLinear && len(f.Fairness) > 0 && quantifier == ir.All && path.Op() == ir.Until:
		// MCMAS lets a state that starts no fair path refute A (p U q). It gets E and AF right.
		refuted := logic.E(ir.Until, not(args[1]), ir.NewFormula(ir.And, not(args[0]), not(args[1])))
		return f.write(ir.NewFormula(ir.And, not(refuted), logic.A(ir.Eventually, args[1])))
	case f.isLinear || path.Op() == ir.Until:
		return quantifier.String() + " " + f.operand(path)
	case path.Op() == ir.Release && quantifier == ir.All:
		return f.write(not(logic.E(ir.Until, not(args[0]), not(args[1]))))
	case path.Op() == ir.Release:
		return f.write(not(logic.A(ir.Until, not(args[0]), not(args[1]))))
	}
	return quantifier.String() + f.write(path)
}

func (f *formulas) coalition(agents []*ir.Agent, path *ir.Formula) string {
	switch p := f.property; {
	case len(agents) == 0:
		return f.quantified(ir.All, path)
	case path.Op() == ir.Release:
		panic(diag.Errorf(p.Pos, "property %s has R under a coalition, which ISPL cannot express", p.Name).WithHint("emit it with --to rm"))
	case path.Op() == ir.Until:
		return "<" + f.group(f.playersOf(agents...)) + "> " + f.operand(path)
	}
	return "<" + f.group(f.playersOf(agents...)) + "> " + f.write(path)
}

func (f *formulas) knowledge(views [][]*ir.Expr, known *ir.Formula) string {
	var observers []string
	for _, view := range views {
		observers = append(observers, f.observer(view).name)
	}
	if observers = slices.Compact(slices.Sorted(slices.Values(observers))); len(observers) == 1 {
		return "K(" + observers[0] + ", " + f.write(known) + ")"
	}
	return "GCK(" + f.group(observers) + ", " + f.write(known) + ")"
}

func (f *formulas) group(members []string) string {
	list := strings.Join(members, ", ")
	if f.groups[list] == "" {
		f.groups[list] = f.names.Claim("team")
		f.declared = append(f.declared, f.groups[list]+" = {"+list+"};")
	}
	return f.groups[list]
}

func (f *formulas) section(name string, lines []string, end string) {
	if len(lines) == 0 {
		return
	}
	f.line("", "")
	f.line("", name)
	for _, line := range lines {
		f.line("  ", line, end)
	}
	f.line("", "end ", name)
}

func (f *formulas) evaluation() { f.section("Evaluation", f.evaluated, "") }

// rest writes what follows the initial states.
func (f *formulas) rest() {
	f.section("Groups", f.declared, "")
	f.section("Fairness", f.fairness, ";")
	f.line("", "")
	f.line("", "Formulae")
	for i, text := range f.properties {
		if i < len(f.Properties) {
			f.comment("  ", strconv.Itoa(i+1)+". "+f.Properties[i].Name+": "+f.Properties[i].Text)
		}
		f.line("  ", text, ";")
	}
	f.line("", "end Formulae")
}
