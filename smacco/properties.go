package smacco

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
)

// A question is a default property, with its two answers in words.
type question struct{ name, formula, yes, no string }

func (a *account) questions() []question {
	questions := []question{
		{"spendable", "EF allow", "The funds can be spent", "The funds are locked for ever: no transaction is allowed"},
		{"needs_signature", "AG (allow -> signers > 0)", "Nothing can be spent without a signature", "Anyone can spend the funds"},
	}
	for i, r := range a.rules {
		rule := fmt.Sprintf("Rule %d (line %d)", i, r.pos.Line())
		questions = append(questions, question{
			fmt.Sprintf("rule%d_used", i), fmt.Sprintf("EF (done & rule = %d)", i), rule + " can decide",
			rule + " never decides: its condition cannot be met, or an earlier rule always comes first",
		})
	}
	return questions
}

// describe fills a file in. Its program depends on the properties, so that is written when they are final.
func (a *account) describe(file *syntax.File) {
	asked := map[*syntax.Property]question{}
	for _, q := range a.questions() {
		text := diag.NewFile("", q.formula)
		p := syntax.ParseProperty(text, text.Text, text.Start())
		p.Name, p.Pos = q.name, diag.Pos{}
		file.Properties, asked[p] = append(file.Properties, p), q
	}
	p, in := place{pos: a.pos}, a.inputs()
	file.Accepts = p.apply(syntax.Eq, p.name("Accept"), p.symbol("ALLOW"))
	file.Adopt = func(file *syntax.File) {
		for _, property := range file.Properties {
			free := map[*syntax.Expr]bool{}
			property.Formula.FreeNames(func(name *syntax.Expr) { free[name] = true })
			a.expand(property.Formula, free, in)
		}
		file.Vars, file.Programs = a.variables(in), []*syntax.Program{a.program(in)}
	}
	file.DescribeRun = a.decision
	file.Summarize = func(p *syntax.Property, holds bool, values map[string]string) string {
		return a.summarize(asked[p], holds, values)
	}
}

var plainNames = slices.Concat(facts, []string{"sig", "signers", "time", "Accept", "rule", "done", "allow", "deny"})

// nameOf splits x or final.x into its prefix and its name. It gives no name for a bound variable, or for anything else.
func nameOf(e *syntax.Expr, free map[*syntax.Expr]bool) (p place, name string) {
	switch p.pos = e.Pos; {
	case e.Op == syntax.Name && free[e]:
		return p, e.Name
	case e.Op == syntax.Field && e.Args[0].Op == syntax.Name && e.Args[0].Name == "final":
		return place{e.Pos, "final"}, e.Name
	}
	return p, ""
}

func literal(e *syntax.Expr) (num.Int, bool) {
	if e.Op == syntax.Neg && e.Args[0].Op == syntax.Number {
		return e.Args[0].Value.Neg(), true
	}
	return e.Value, e.Op == syntax.Number
}

// expand writes out the abbreviations in a formula, and notes the inputs that it reads.
func (a *account) expand(e *syntax.Expr, free map[*syntax.Expr]bool, in *inputs) {
	for i := 0; e.Op.IsComparison() && i < 2; i++ {
		_, name := nameOf(e.Args[i], free)
		if bound, isLiteral := literal(e.Args[1-i]); name == "time" && isLiteral {
			in.addTime(int64(num.Max(num.Of(-2), num.Min(bound, num.Of(latestTime+1))).Index()))
			return
		}
	}
	switch p, name := nameOf(e, free); {
	case name == "time":
		panic(diag.Errorf(e.Pos, "time can only be compared with a number").WithHint("as in time >= 1700000000; that keeps the times to try few"))
	case name == "signers":
		in.addKeys(firstKeys(len(a.keys)))
		*e = *p.fold(syntax.Add, append([]*syntax.Expr{p.number(0)}, p.sigs(firstKeys(len(a.keys)))...), nil)
	case name == "allow" || name == "deny":
		*e = *p.apply(syntax.And, p.name("done"), p.apply(syntax.Eq, p.name("Accept"), p.decide(name == "allow").Value))
	case slices.Contains(facts, name):
		in.outputs = true
	case name == "sig":
		diag.Fail(e.Pos, "sig needs an index, as in sig[0]")
	case name == "" && e.Op == syntax.Index && isSig(e.Args[0]):
		a.expandSig(e, free, in)
	case name == "":
		for _, arg := range e.Args {
			a.expand(arg, free, in)
		}
	case !slices.Contains(plainNames, name) && !slices.Contains([]string{"NONE", "ALLOW", "DENY"}, name):
		panic(diag.Errorf(e.Pos, "unknown name %s", e).Suggest(name, slices.Values(plainNames)))
	}
}

func isSig(e *syntax.Expr) bool {
	_, name := nameOf(e, map[*syntax.Expr]bool{e: true})
	return name == "sig"
}

func (a *account) expandSig(e *syntax.Expr, free map[*syntax.Expr]bool, in *inputs) {
	index, isLiteral := literal(e.Args[1])
	switch {
	case len(a.keys) == 0 || isLiteral && !num.Span(0, len(a.keys)-1).Has(index):
		diag.Fail(e.Args[1].Pos, "there is no key %s: pubkey_list has %d, counted from 0", e.Args[1], len(a.keys))
	case isLiteral:
		in.addKeys([]int{index.Index()})
	default:
		in.addKeys(firstKeys(len(a.keys)))
		a.expand(e.Args[1], free, in)
	}
}
