package nuxmv

import (
	"github.com/modelc/modelc/backends/internal/lower"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// fitProperties returns m with each property in CTL or LTL. It leaves the source, which m may be, untouched.
func fitProperties(m, source *ir.Model) *ir.Model {
	for i := range m.Properties {
		if f := m.Properties[i].Formula; f.IsCTL() || f.IsLTL() {
			continue
		}
		if m == source {
			m = pass.Copy(m)
		}
		maker, p := logic.Maker{Builder: m.Builder()}, &m.Properties[i]
		if lower.RefuseAgentLogics(m, *p, "SMV"); p.Formula.Has(ir.Coalition) {
			lower.Refuse(m, *p, "a coalition", "SMV")
		}
		if ctl, ok := maker.AsCTL(p.Formula); ok {
			p.Formula = ctl
		} else if ltl, ok := maker.AsLTL(p.Formula); ok {
			p.Formula = ir.NewFormula(ir.All, ltl)
		} else if source.Properties[i].Formula.IsLTL() {
			panic(diag.Errorf(p.Pos, "SMV cannot express the LTL property %s on a contract that may get stuck", p.Name).
				WithHint("modelc check decides it; for SMV, add an entry with no loop and no assume, such as void pass(void) {}"))
		} else {
			panic(diag.Errorf(p.Pos, "property %s mixes path quantifiers and linear time (CTL*), which SMV cannot express", p.Name).
				WithHint("emit it with --to ispl, or leave it out of the SMV with --only"))
		}
	}
	return m
}

// properties writes the specifications, and returns their names.
func (w *writer) properties() (ids []string) {
	names := newScope()
	for _, p := range w.model.Properties {
		id := names.Claim(p.Name)
		ids = append(ids, id)
		w.comment("\n", p.Name+": "+p.Text)
		switch f := p.Formula; {
		case p.Invariant:
			w.put("\nINVARSPEC NAME ", id, " := ")
			w.formula(f, loosest)
		case f.IsCTL():
			w.put("\nCTLSPEC NAME ", id, " := ")
			w.formula(f, loosest)
		default:
			w.put("\nLTLSPEC NAME ", id, " := ")
			w.formula(f.Args()[0], loosest)
		}
		w.put(";\n")
	}
	return ids
}

var connectives = map[ir.Connective]string{ir.And: " & ", ir.Or: " | ", ir.Implies: " -> ", ir.Iff: " <-> ", ir.Until: " U ", ir.Release: " V "}

// formula puts every operand in parentheses unless it is a name or starts with a prefix operator.
func (w *writer) formula(f *ir.Formula, need level) {
	args := f.Args()
	switch op := f.Op(); op {
	case ir.Atom:
		w.condition(f.Condition(), need)
	case ir.Not:
		w.put("!")
		w.formula(args[0], primary)
	case ir.All, ir.Exists:
		w.quantified(op, args[0], need)
	case ir.Next, ir.Eventually, ir.Always:
		defer w.close(w.open(unary, need))
		w.put(op.String(), " ")
		w.formula(args[0], unary)
	default:
		defer w.close(w.open(loosest, need))
		w.formula(args[0], unary)
		w.put(connectives[op])
		w.formula(args[1], unary)
	}
}

func (w *writer) quantified(quantifier ir.Connective, path *ir.Formula, need level) {
	not := func(f *ir.Formula) *ir.Formula { return ir.NewFormula(ir.Not, f) }
	switch args := path.Args(); {
	case !path.IsPath():
		w.formula(path, need)
	case path.Op() == ir.Release:
		dual := logic.A
		if quantifier == ir.All {
			dual = logic.E
		}
		w.formula(not(dual(ir.Until, not(args[0]), not(args[1]))), need)
	case path.Op() == ir.Until:
		w.put(quantifier.String(), " [ ")
		w.formula(path, loosest)
		w.put(" ]")
	default:
		defer w.close(w.open(unary, need))
		w.put(quantifier.String())
		w.formula(path, loosest)
	}
}
