package vitamin

// This file reads the matrix, and turns each row into decision trees over the agents' actions.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A profile has an action for each agent, by its place in the agent's repertoire.
type profile []int32

type transition struct {
	profile
	target int
}

// A repertoire is the actions of one agent, in order of appearance.
type repertoire struct {
	names  []string
	costs  []uint64
	places map[string]int32
}

type matrix struct {
	*Game
	repertoires []repertoire
	profiles    map[string]profile
	rows        [][]transition // each sorted, with no repetition
	actions     []*ir.Var
	outcome     *ir.Var // nature's choice among the targets of one profile
}

func (r *repertoire) place(action string) int32 {
	if action = norm.NFC.String(action); action == "IDLE" {
		action = "I"
	}
	if _, isKnown := r.places[action]; !isKnown {
		var cost uint64
		if digits := action[1:]; strings.Contains("DBSTN", action[:1]) && strings.Trim(digits, "0123456789") == "" {
			cost, _ = strconv.ParseUint(digits, 10, 64) // with too many digits, it is more than any wallet
		}
		r.places[action], r.names, r.costs = int32(len(r.names)), append(r.names, action), append(r.costs, cost)
	}
	return r.places[action]
}

func (x *matrix) profile(text string, cell word) profile {
	if p := x.profiles[text]; p != nil {
		return p
	}
	agents, actions := len(x.repertoires), strings.Split(strings.ReplaceAll(text, ":", "|"), "|")
	if text == "*" {
		actions = slices.Repeat(actions, agents)
	} else if len(actions) == 1 && agents > 1 {
		actions = strings.Split(norm.NFC.String(text), "")
	}
	if len(actions) != agents || slices.Contains(actions, "") {
		panic(diag.Errorf(cell.pos(), "the profile %q does not have one action for each of the %d agents", text, agents).
			WithHint("join actions by |, unless each is one character"))
	}
	p := make(profile, agents)
	for i, action := range actions {
		p[i] = x.repertoires[i].place(action)
	}
	x.profiles[text] = p
	return p
}

func (x *matrix) isAffordable(p profile, state int) bool {
	for agent := 0; x.wallets != nil && agent < len(p); agent++ {
		if x.repertoires[agent].costs[p[agent]] > uint64(x.wallets[state][agent]) {
			return false
		}
	}
	return true
}

func (x *matrix) readRow(state int, l *line) (row []transition) {
	listed := 0
	count := l.cells(func(target int, cell word) {
		for text := range strings.SplitSeq(cell.text, ",") {
			x.meter.Tick()
			if p := x.profile(text, cell); x.isAffordable(p, state) {
				row = append(row, transition{p, target})
			}
			listed++
		}
	})
	switch name := x.state.Type.Symbols()[state]; {
	case count != len(x.places):
		diag.Fail(l.start(), "the row of %s has %d cells, but there are %d states", name, count, len(x.places))
	case listed == 0:
		diag.Fail(l.start(), "%s has no transition; if it is final, give it * to itself", name)
	case len(row) == 0:
		diag.Fail(l.start(), "%s has no transition that every agent can afford", name)
	}
	compare := func(a, b transition) int { return cmp.Or(slices.Compare(a.profile, b.profile), a.target-b.target) }
	slices.SortFunc(row, compare)
	return slices.CompactFunc(row, func(a, b transition) bool { return compare(a, b) == 0 })
}

func (g *Game) addTransitions(s *section) {
	m, b := g.Model, g.b
	x := &matrix{Game: g, repertoires: make([]repertoire, len(m.Agents)), profiles: map[string]profile{}}
	for i := range x.repertoires {
		x.repertoires[i].places = map[string]int32{}
	}
	s.wantLines(len(g.places))
	fanOut := 1
	for state, l := range s.lines {
		row, alike := x.readRow(state, l), 0
		for i, t := range row {
			if alike++; i > 0 && !slices.Equal(row[i-1].profile, t.profile) {
				alike = 1
			}
			fanOut = max(fanOut, alike)
		}
		x.rows = append(x.rows, row)
	}
	for i, agent := range m.Agents {
		v := m.AddChoice(agent.Name, "$action", ir.Enum(x.repertoires[i].names...))
		v.Owner, v.Pos, x.actions = agent, s.pos, append(x.actions, v)
		agent.Legal = x.legalActions(i)
	}
	if fanOut > 1 {
		x.outcome = m.AddChoice("", "$outcome", ir.Range(num.Span(0, fanOut-1)))
	}
	g.state.Next = g.table(g.state.Expr(), func(state int) *ir.Expr { return x.target(x.rows[state], 0) })
	m.Legal = g.table(b.Bool(true), func(state int) *ir.Expr { return x.listed(x.rows[state]) })
}

// offered returns the actions that an agent has in a row, in increasing order.
func offered(row []transition, agent int, buffer []int32) []int32 {
	buffer = buffer[:0]
	for _, t := range row {
		buffer = append(buffer, t.profile[agent])
	}
	slices.Sort(buffer)
	return slices.Compact(buffer)
}

func (x *matrix) legalActions(agent int) *ir.Expr {
	var actions []int32
	yes, no, known := x.b.Bool(true), x.b.Bool(false), map[string]*ir.Expr{}
	return x.table(no, func(state int) *ir.Expr {
		if actions = offered(x.rows[state], agent, actions); len(actions) == len(x.repertoires[agent].names) {
			return yes
		}
		key := make([]byte, 0, 32)
		for _, action := range actions {
			key = append(strconv.AppendInt(key, int64(action), 36), ' ')
		}
		if known[string(key)] == nil {
			var cases []ir.Case
			for _, action := range actions {
				cases = append(cases, ir.Case{Key: integer(int(action)), Value: yes})
			}
			known[string(key)] = x.b.Switch(x.actions[agent].Expr(), cases, no)
		}
		return known[string(key)]
	})
}

// branches splits transitions, which agree on the earlier agents, by the action of one.
func branches(transitions []transition, agent int, value func([]transition) *ir.Expr) (cases []ir.Case) {
	for len(transitions) > 0 {
		action, end := transitions[0].profile[agent], 1
		for end < len(transitions) && transitions[end].profile[agent] == action {
			end++
		}
		cases, transitions = append(cases, ir.Case{Key: integer(int(action)), Value: value(transitions[:end])}), transitions[end:]
	}
	return cases
}

// target returns the successor, for a profile that is among some that agree on the earlier agents.
func (x *matrix) target(transitions []transition, agent int) *ir.Expr {
	first, last := transitions[0], transitions[len(transitions)-1]
	for agent < len(x.actions) && first.profile[agent] == last.profile[agent] {
		agent++
	}
	var cases []ir.Case
	switch {
	case len(transitions) == 1:
		return x.stateAt(first.target)
	case agent < len(x.actions):
		cases = branches(transitions, agent, func(some []transition) *ir.Expr { return x.target(some, agent+1) })
		return x.b.Switch(x.actions[agent].Expr(), cases, cases[len(cases)-1].Value)
	}
	for i, t := range transitions {
		cases = append(cases, ir.Case{Key: integer(i), Value: x.stateAt(t.target)})
	}
	return x.b.Switch(x.outcome.Expr(), cases, x.stateAt(last.target))
}

// listed says that legal actions make a profile of a row. That is true outright unless the row is partial.
func (x *matrix) listed(row []transition) *ir.Expr {
	distinct, combinations := 1, 1
	for i := 1; i < len(row); i++ {
		if !slices.Equal(row[i-1].profile, row[i].profile) {
			distinct++
		}
	}
	var choosing []int
	var actions []int32
	for agent := range x.actions {
		if actions = offered(row, agent, actions); len(actions) > 1 {
			choosing, combinations = append(choosing, agent), min(combinations*len(actions), distinct+1)
		}
	}
	var tree func([]transition, []int) *ir.Expr
	tree = func(transitions []transition, agents []int) *ir.Expr {
		if len(agents) == 0 || combinations == distinct {
			return x.b.Bool(true)
		}
		cases := branches(transitions, agents[0], func(some []transition) *ir.Expr { return tree(some, agents[1:]) })
		return x.b.Switch(x.actions[agents[0]].Expr(), cases, x.b.Bool(false))
	}
	return tree(row, choosing)
}
