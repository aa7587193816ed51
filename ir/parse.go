package ir

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
)

// Parse reads the text that Model.String writes, and validates it. The name is used in positions.
func Parse(name string, data []byte) (m *Model, err error) {
	defer limit.Catch(&err)
	source, err := diag.Decode(name, data)
	if err != nil {
		return nil, err
	}
	r := &reader{source: source, types: map[string]*Type{"bool": boolType}, vars: map[[2]string]*Var{}, exprs: map[string]*Expr{}, formulas: map[string]*Formula{}}
	for width := 1; width <= 64; width++ {
		r.types[Word(width, true).String()], r.types[Word(width, false).String()] = Word(width, true), Word(width, false)
	}
	// A later format may have other tokens, so its number is read first.
	if found := versionForm.FindStringSubmatch(source.Text); found != nil && found[1] != strconv.Itoa(textVersion) {
		return nil, diag.OtherFormat(source.At(1+strings.Count(found[0], "\n"), 1), "the file", found[1], textVersion)
	}
	eachStatement(source, r.statement)
	if r.model == nil {
		return nil, diag.Errorf(source.Start(), "expected 'ir %d;'", textVersion)
	}
	if err := Validate(r.model); err != nil {
		return nil, diag.Errorf(source.Start(), "%v", err)
	}
	return r.model, nil
}

var versionForm = regexp.MustCompile(`^(?:\s|//.*\n)*ir(?:\s|//.*\n)+(-?[0-9]+)`)

type reader struct {
	source   *diag.File
	model    *Model
	types    map[string]*Type
	vars     map[[2]string]*Var
	exprs    map[string]*Expr
	formulas map[string]*Formula
}

func (r *reader) at(pos lexer.Position) Pos { return r.source.At(pos.Line, pos.Column) }

func (r *reader) require(ok bool, pos lexer.Position, format string, args ...any) {
	if !ok {
		diag.Fail(r.at(pos), format, args...)
	}
}

func (r *reader) statement(s *statementRule) {
	m := r.model
	r.require((m == nil) == (s.Version != ""), s.Pos, "the text must start with 'ir %d;', once", textVersion)
	switch {
	case m == nil:
		r.model = New("model")
	case s.Model != nil:
		m.Name = s.Model.String()
	case s.Agent != nil:
		m.Agents = append(m.Agents, &Agent{Name: s.Agent.String(), Legal: m.builder.Bool(true)})
	case s.Enum != nil:
		var symbols []string
		for _, symbol := range s.Enum.Symbols {
			symbols = append(symbols, symbol.String())
		}
		r.require(r.types[s.Enum.ID] == nil, s.Pos, "%s is declared twice", s.Enum.ID)
		r.types[s.Enum.ID] = Enum(symbols...)
	case s.Var != nil:
		r.declare(s.Var, s.Pos)
	case s.Binding != nil:
		r.bind(s.Binding)
	case s.Rule != nil:
		r.constrain(s.Rule, s.Pos)
	case s.Probe != nil:
		r.require(m.Atomic != nil, s.Pos, "the boundary must come first")
		probe := &Probe{Name: s.Probe.Name.String(), Start: r.condition(s.Probe.Start), Inside: r.condition(s.Probe.Inside), Strays: s.Probe.Strays, Binds: s.Probe.Binds}
		if s.Probe.Keyword == "rest" {
			m.Atomic.Rest = probe
		} else {
			m.Atomic.Probes = append(m.Atomic.Probes, probe)
		}
	default:
		p := s.Property
		r.require(!slices.ContainsFunc(m.Properties, func(other Property) bool { return other.Name == p.Name.String() }), s.Pos, "there is already a property called %s", p.Name)
		m.Properties = append(m.Properties, Property{
			Name: p.Name.String(), Text: p.Text.String(), Pos: r.at(s.Pos), Formula: r.formula(p.Formula), Invariant: p.Keyword == "invariant",
		})
	}
}

func qualified(first, second *nameRule) [2]string {
	if second == nil {
		return [2]string{"", first.String()}
	}
	return [2]string{first.String(), second.String()}
}

func (r *reader) agent(name *nameRule, pos lexer.Position) *Agent {
	i := slices.IndexFunc(r.model.Agents, func(a *Agent) bool { return a.Name == name.String() })
	r.require(i >= 0, pos, "unknown agent %s", name)
	return r.model.Agents[i]
}

func (r *reader) number(text string, pos lexer.Position) Int {
	r.require(len(text) < MaxBits/3, pos, "this number is too large")
	n, _ := num.Parse(text, 10)
	return n
}

func (r *reader) rangeOf(lo, hi Int, pos lexer.Position) *Type {
	values := Interval{Lo: lo, Hi: hi}
	width, _ := values.Bits()
	r.require(!values.IsEmpty() && width <= 64, pos, "the range %s is empty or does not fit in 64 bits", values)
	return Range(values)
}

func (r *reader) declare(rule *varRule, pos lexer.Position) {
	t, name, add := r.types[rule.Type], qualified(rule.First, rule.Second), r.model.AddVar
	if rule.Range != nil {
		t = r.rangeOf(r.number(rule.Range[0], pos), r.number(rule.Range[1], pos), pos)
	}
	r.require(t != nil, pos, "unknown type %s", rule.Type)
	r.require(r.vars[name] == nil, pos, "%s is declared twice", name[1])
	if rule.Keyword == "choice" {
		add = r.model.AddChoice
	}
	v := add(name[0], name[1], t)
	v.Pos, v.Control, v.Auxiliary, r.vars[name] = r.at(pos), rule.Control, rule.Auxiliary, v
	if rule.Owner != nil {
		v.Owner = r.agent(rule.Owner, pos)
	}
}

func (r *reader) bind(rule *bindingRule) {
	target := rule.Target
	switch rule.Keyword {
	case "let", "formula":
		r.require(target.Let != "" && r.exprs[target.Let] == nil && r.formulas[target.Let] == nil, target.Pos, "expected a new number, such as %%1")
		if rule.Keyword == "let" {
			r.exprs[target.Let] = r.expr(rule.Value)
		} else {
			r.formulas[target.Let] = r.formula(rule.Value)
		}
	case "define":
		r.require(target.First != nil && target.Args == nil, target.Pos, "expected a name")
		name := qualified(target.First, target.Second)
		r.model.Defines = append(r.model.Defines, Define{Component: name[0], Name: name[1], Expr: r.expr(rule.Value)})
	default:
		v, value := r.expr(target).variable, r.expr(rule.Value)
		r.require(v != nil && !v.choice, target.Pos, "expected a variable")
		r.require(value.sort == v.Type.sort() && value.bounds.Within(v.Type.values), rule.Value.Pos, "this may lie outside the type %s", v.Type)
		if rule.Keyword == "init" {
			r.require(value.op == OpConst, rule.Value.Pos, "an initial value must be a constant")
			v.Init = value
		} else {
			v.Next = value
		}
	}
}

func (r *reader) constrain(rule *ruleRule, pos lexer.Position) {
	m, e := r.model, r.condition(rule.Value)
	r.require(rule.Agent == nil || rule.Keyword == "legal", pos, "only 'legal' can belong to an agent")
	switch {
	case rule.Agent != nil:
		agent := r.agent(rule.Agent, pos)
		agent.Legal = m.builder.And(agent.Legal, e)
	case rule.Keyword == "legal":
		m.Legal = m.builder.And(m.Legal, e)
	case rule.Keyword == "initially":
		m.Init = m.builder.And(m.Init, e)
	case rule.Keyword == "fair":
		m.Fairness = append(m.Fairness, e)
	default:
		r.require(m.Atomic == nil, pos, "the boundary is given twice")
		m.Atomic = &Atomic{Boundary: e}
	}
}
