package ispl

// This file writes equilibria in Strategy Logic, for MCMAS-SLK.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

var memorylessNote = []string{
	"The strategies of MCMAS-SLK are memoryless, and so are the deviations. With perfect recall, as in modelc check, the answers",
	"can differ. modelc check --strategies memoryless answers the question of this file.",
}

// asksEquilibria reports whether a model is one for MCMAS-SLK. It refuses one that only in part is.
func asksEquilibria(m *ir.Model) bool {
	isNash := func(p ir.Property) bool { return p.Formula.Has(ir.Nash) }
	first := slices.IndexFunc(m.Properties, isNash)
	if first < 0 {
		return false
	}
	nash := m.Properties[first]
	for _, p := range m.Properties {
		if !isOnlyEquilibria(p.Formula) {
			panic(diag.Errorf(p.Pos, "property %s is for MCMAS, and the equilibrium in %s is for MCMAS-SLK, so they cannot share a file", p.Name, nash.Name).
				WithHint("emit them apart, with --only"))
		}
	}
	for _, v := range m.Vars {
		owners := map[*ir.Agent]bool{}
		for _, read := range ir.Support(v.Next) {
			if read.IsChoice() {
				owners[read.Owner] = true
			}
		}
		if len(owners) > 1 || owners[nil] {
			panic(diag.Errorf(v.Pos, "no one player controls %s, as in an environment table, which the Strategy Logic of property %s cannot express", v.FullName(), nash.Name).
				WithHint("modelc check decides it"))
		}
	}
	return true
}

func isOnlyEquilibria(f *ir.Formula) bool {
	isOther := func(arg *ir.Formula) bool { return !isOnlyEquilibria(arg) }
	return f.Op() == ir.Nash || f.Op() >= ir.Not && f.Op() <= ir.Iff && !slices.ContainsFunc(f.Args(), isOther)
}

// equilibrium says that some equilibrium satisfies the claim or, if isDenied, that each refutes it.
func (f *formulas) equilibrium(nash *ir.Formula, isDenied bool) string {
	claim, goals := nash.Args()[0], nash.Args()[1:]
	var stable []string
	for i, agent := range nash.Agents() {
		if goal := goals[i]; goal.IsPath() { // no deviation changes what is settled at the start
			stable = append(stable, "("+f.operand(goal)+" or ("+f.bind("[[%s]]", "deviation", f.playersOf(agent))+f.operand(not(goal))+"))")
		}
	}
	quantifier, join := "<<%s>>", " and "
	if isDenied {
		quantifier, join, claim = "[[%s]]", " -> ", not(claim)
	}
	body := f.operand(claim)
	if len(stable) > 0 {
		body = "((" + strings.Join(stable, " and ") + ")" + join + body + ")"
	}
	return f.bind("<<%s>>", "strategy", []string{f.environment.name}) + f.bind(quantifier, "strategy", f.playersOf(nash.Agents()...)) + body
}

// bind quantifies a strategy for each of some players, and has them follow those.
func (f *formulas) bind(quantifier, kind string, players []string) string {
	var quantified, bound string
	for _, name := range players {
		strategy := f.word(kind + " " + name)
		quantified, bound = quantified+fmt.Sprintf(quantifier, strategy)+" ", bound+"("+name+", "+strategy+") "
	}
	return quantified + bound
}
