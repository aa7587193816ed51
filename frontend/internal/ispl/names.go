package ispl

// This file declares agents, variables, atoms and groups, and says who may read what.

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type agent struct {
	*agentText
	player   *ir.Agent
	vars     map[string]*ir.Var
	own      []*ir.Var
	public   []*ir.Var // the Environment's Obsvars
	isPublic map[*ir.Var]bool
	observed map[*ir.Var]bool // its Lobsvars
	moves    *ir.Type         // its actions; nil if it has none
	choice   *ir.Var          // nil if the state decides its action
	takes    []*ir.Expr       // for each action, the condition that it is taken
	isTested bool             // some guard tests its action
	isRed    *ir.Expr
}

func (s *System) declare(text *agentText) *agent {
	name := text.name.Text
	if first := s.agents[name]; first != nil {
		diag.Fail(text.name.Pos, "the agent %s is already declared, on line %d", name, first.name.Pos.Line())
	}
	a := &agent{
		agentText: text, player: &ir.Agent{Name: name, Legal: s.b.Bool(true)}, isRed: s.b.Bool(false),
		vars: map[string]*ir.Var{}, isPublic: map[*ir.Var]bool{}, observed: map[*ir.Var]bool{},
	}
	s.agents[name], s.Model.Agents = a, append(s.Model.Agents, a.player)
	for _, d := range text.declarations {
		s.declareVariable(a, d)
	}
	for _, observed := range text.observes {
		a.observed[s.agent(scan.Token{Text: environment, Pos: observed.Pos}).variable(observed)] = true
	}
	if text.red != nil {
		a.isRed = compiler{System: s, inside: a}.condition(text.red)
	}
	if text.actions != nil {
		a.moves = s.enumeration(text.actions)
	}
	return a
}

func (s *System) declareVariable(a *agent, d declaration) {
	if first := a.vars[d.Text]; first != nil {
		diag.Fail(d.Pos, "the variable %s is already declared, on line %d", d.Text, first.Pos.Line())
	}
	if len(s.Model.Vars) == maxVariables {
		diag.Fail(d.Pos, "the model has more than %d variables", maxVariables)
	}
	t := ir.Bool()
	if d.span != nil {
		t = ir.Range(*d.span)
	} else if d.values != nil {
		t = s.enumeration(d.values)
	}
	v := s.Model.AddVar(a.name.Text, d.Text, t)
	if v.Pos, a.vars[d.Text], a.own = d.Pos, v, append(a.own, v); d.isPublic {
		a.public, a.isPublic[v] = append(a.public, v), true
	}
}

// enumeration returns one type for each set of values, in whatever order and however often they are listed.
func (s *System) enumeration(listed []scan.Token) *ir.Type {
	var symbols []string
	values := map[string]ir.Int{}
	for _, symbol := range listed {
		if _, isListed := values[symbol.Text]; !isListed {
			values[symbol.Text], symbols = num.Of(int64(len(symbols))), append(symbols, symbol.Text)
		}
	}
	shape := strings.Join(slices.Sorted(maps.Keys(values)), ",")
	if s.shapes[shape] == nil {
		t := ir.Enum(symbols...)
		s.shapes[shape], s.enumerations[t] = t, values
	}
	return s.shapes[shape]
}

func (s *System) agent(name scan.Token) *agent {
	if s.agents[name.Text] == nil {
		panic(scan.Unknown("agent", name, s.agents))
	}
	return s.agents[name.Text]
}

func (a *agent) variable(name scan.Token) *ir.Var {
	if a.vars[name.Text] == nil {
		panic(diag.Errorf(name.Pos, "%s has no variable %s", a.name.Text, name.Text).Suggest(name.Text, maps.Keys(a.vars)))
	}
	return a.vars[name.Text]
}

// actionOf returns the index of one of an agent's actions.
func (s *System) actionOf(a *agent, name scan.Token) int {
	values := s.enumerations[a.moves]
	value, exists := values[name.Text]
	if !exists {
		panic(diag.Errorf(name.Pos, "%s has no action %s", a.name.Text, name.Text).Suggest(name.Text, maps.Keys(values)))
	}
	return value.Index()
}

// view returns the variables that some agents can read between them.
func (s *System) view(pos diag.Pos, observers ...*agent) (view []*ir.Expr) {
	var seen []*ir.Var
	if env := s.agents[environment]; env != nil {
		seen = slices.Clone(env.public)
	}
	for _, a := range observers {
		seen = slices.AppendSeq(append(seen, a.own...), maps.Keys(a.observed))
	}
	s.spend(len(seen), pos)
	slices.SortFunc(seen, func(v, w *ir.Var) int { return v.Index() - w.Index() })
	for _, v := range slices.Compact(seen) {
		view = append(view, v.Expr())
	}
	return view
}

func (s *System) evaluate(atom definition) {
	if s.atoms[atom.Text] != nil {
		diag.Fail(atom.Pos, "the atom %s is already declared", atom.Text)
	}
	s.atoms[atom.Text] = compiler{System: s}.condition(atom.condition)
	s.Model.Defines = append(s.Model.Defines, ir.Define{Name: atom.Text, Expr: s.atoms[atom.Text]})
}

func (s *System) declareGroup(g group) {
	if s.groups[g.Text] != nil {
		diag.Fail(g.Pos, "the group %s is already declared", g.Text)
	}
	isListed := map[string]bool{}
	for _, member := range g.members {
		if !isListed[member.Text] {
			s.groups[g.Text], isListed[member.Text] = append(s.groups[g.Text], s.agent(member)), true
		}
	}
}

func (s *System) group(name scan.Token) []*agent {
	members := s.groups[name.Text]
	if members == nil && s.agents[name.Text] != nil {
		panic(diag.Errorf(name.Pos, "%s is an agent, not a group", name.Text).WithHint("declare a group of it under Groups"))
	}
	if members == nil {
		panic(scan.Unknown("group", name, s.groups))
	}
	s.spend(len(members), name.Pos)
	return members
}

func players(agents []*agent) (players []*ir.Agent) {
	for _, a := range agents {
		players = append(players, a.player)
	}
	return players
}
