// Package vitamin reads the explicit games of the VITAMIN model checker, which docs/vitamin.md describes.
// A model has one variable, and its tables are in proportion to the transitions that are listed.
package vitamin

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/semantics"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/ir"
)

// Dialect is that of the properties.
var Dialect = syntax.Dialect{FreeNames: true, Wallets: true}

// A Game is a model that has no properties yet, with the scope in which to compile them.
type Game struct {
	Model *ir.Model
	Scope *semantics.Scope

	b       *ir.Builder
	meter   *limit.Meter
	state   *ir.Var
	places  map[string]int // of the states
	wallets [][]int64      // by state and agent; nil if there are none
	tables  map[*ir.Agent]*ir.Expr
}

// Read panics with a *diag.Error, for limit.Catch.
func Read(source *diag.File, meter *limit.Meter) *Game {
	text, m := split(source), ir.New(diag.Stem(source.Name))
	g := &Game{Model: m, b: m.Builder(), meter: meter, tables: map[*ir.Agent]*ir.Expr{}}
	var states, propositions []string
	states, g.places = text["Name_State"].names()
	initial := g.place(text["Initial_State"].only())
	if s := text["Atomic_propositions"]; s != nil {
		propositions, _ = s.names()
	}
	name := "state"
	for slices.Contains(propositions, name) {
		name += "_"
	}
	g.state = m.AddVar("", name, ir.Enum(states...))
	g.state.Pos, g.state.Init = text["Name_State"].pos, g.stateAt(initial)
	g.addAgents(text)
	if s := text["Wallets"]; s != nil {
		g.readWallets(s)
	}
	g.addLabels(text, propositions)
	g.addTransitions(text["Transition"])

	g.Scope = semantics.NewScope(m, meter)
	g.Scope.Read, g.Scope.Strict, g.Scope.IsTotal = g.read, true, true
	for i, agent := range m.Agents {
		if number := strconv.Itoa(i + 1); g.Scope.Agents[number] == nil {
			g.Scope.Agents[number] = []*ir.Agent{agent}
		}
	}
	return g
}

func integer(n int) ir.Int { return num.Of(int64(n)) }

func (g *Game) stateAt(place int) *ir.Expr { return g.b.Const(g.state.Type, integer(place)) }

func (g *Game) place(w word) int {
	place, isKnown := g.places[w.text]
	if !isKnown {
		panic(diag.Errorf(w.pos(), "%s is not in Name_State", w.text).Suggest(w.text, maps.Keys(g.places)))
	}
	return place
}

// table returns the expression that has a given value in each state.
func (g *Game) table(otherwise *ir.Expr, in func(state int) *ir.Expr) *ir.Expr {
	cases := make([]ir.Case, len(g.places))
	for i := range cases {
		g.meter.Tick()
		cases[i] = ir.Case{Key: integer(i), Value: in(i)}
	}
	if !slices.ContainsFunc(cases, func(c ir.Case) bool { return c.Value != cases[0].Value }) {
		return cases[0].Value
	}
	return g.b.Switch(g.state.Expr(), cases, otherwise)
}

func (g *Game) addAgents(text sections) {
	const mostEntries = 10_000_000
	w := text["Number_of_agents"].only()
	count, err := strconv.Atoi(w.text)
	if most := min(mostEntries/len(g.places), syntax.MaxCells); err != nil || count < 1 || count > most {
		diag.Fail(w.pos(), "expected a number of agents from 1 to %d, found %s", most, w.text)
	}
	var names []string
	if s := text["Agent_labels"]; s != nil {
		if names, _ = s.names(); len(names) != count {
			diag.Fail(s.pos, "Agent_labels has %d names, but there are %d agents", len(names), count)
		}
	}
	for i := range count {
		if i == len(names) {
			names = append(names, strconv.Itoa(i+1))
		}
		g.Model.Agents = append(g.Model.Agents, &ir.Agent{Name: names[i]})
	}
}

func (g *Game) readWallets(s *section) {
	s.wantLines(len(g.places))
	g.wallets = make([][]int64, len(g.places))
	for _, l := range s.lines {
		before, _, found := strings.Cut(l.text, ":")
		if !found {
			diag.Fail(l.start(), "expected a state and its wallets, as in s0: 100 50")
		}
		name := norm.NFC.String(strings.TrimSpace(before))
		state, amounts := g.place(word{name, l, 0}), l.split(len(before), ':')
		if g.wallets[state] != nil {
			diag.Fail(l.start(), "the wallets of %s are given twice", name)
		}
		if len(amounts) != len(g.Model.Agents) {
			diag.Fail(l.start(), "%s has %d wallets, but there are %d agents", name, len(amounts), len(g.Model.Agents))
		}
		for _, w := range amounts {
			amount, err := strconv.ParseUint(w.text, 10, 63)
			if err != nil {
				diag.Fail(w.pos(), "a wallet is a natural number below 2^63, which %s is not", w.text)
			}
			g.wallets[state] = append(g.wallets[state], int64(amount))
		}
	}
}

func (g *Game) addLabels(text sections, propositions []string) {
	s := text["Labelling"]
	switch {
	case len(propositions) == 0 && (s == nil || len(s.lines) == 0):
		return
	case s == nil:
		diag.Fail(text["Atomic_propositions"].pos, "the section Labelling is missing")
	}
	s.wantLines(len(g.places))
	holds := make([]map[int]bool, len(propositions))
	for i := range holds {
		holds[i] = map[int]bool{}
	}
	for state, l := range s.lines {
		count := l.cells(func(column int, cell word) {
			if cell.text != "1" {
				diag.Fail(cell.pos(), "expected 0 or 1, found %s", cell.text)
			}
			if column < len(holds) {
				holds[column][state] = true
			}
		})
		if count != len(propositions) {
			diag.Fail(l.start(), "this line needs a label for each of %d proposition(s), and has %d", len(propositions), count)
		}
	}
	for i, name := range propositions {
		g.Model.Defines = append(g.Model.Defines, ir.Define{Name: name, Expr: g.table(g.b.Bool(false), func(state int) *ir.Expr { return g.b.Bool(holds[i][state]) })})
	}
}

func (g *Game) read(e *syntax.Expr) semantics.Value {
	if e.Op != syntax.Builtin || e.Name != "wallet" {
		return g.Scope.ReadCommon(e)
	}
	agent := g.Scope.Members(e.Args[0])[0]
	if g.wallets == nil {
		diag.Fail(e.Pos, "the model has no section Wallets")
	}
	if i := slices.Index(g.Model.Agents, agent); g.tables[agent] == nil {
		g.tables[agent] = g.table(g.b.Int(0), func(state int) *ir.Expr { return g.b.Const(nil, num.Of(g.wallets[state][i])) })
	}
	return g.Scope.Safe(g.tables[agent])
}

// Tell gives each agent's action by the agent's name. Nature's choice shows in the state that follows.
func Tell(_ ir.Valuation, own, reply []evidence.Choice) story.Play {
	tell := func(choices []evidence.Choice) (told story.Changes) {
		for _, c := range choices {
			if agent := c.Var.Owner; agent != nil {
				told = append(told, story.Change{Name: agent.Name, Value: agent.Name + "." + c.Var.Type.Format(c.Value)})
			}
		}
		return told
	}
	return story.Play{Move: tell(own), Reply: tell(reply)}
}
