package ispl

// This file decides which agents the text has, and where each variable lives.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// A player is an agent of ISPL. It picks the value of one choice, as its action.
type player struct {
	name   string
	owner  *ir.Agent // nil for nature and the Environment
	choice *ir.Var   // nil if it has nothing to pick
	vars   []*ir.Var
	sees   []*ir.Var // of the Environment's, if that hides them
}

// castPlayers gives each choice a player. ISPL needs one for each agent, and at least one in all.
func (w *writer) castPlayers() {
	for _, owner := range append(slices.Clone(w.Agents), nil) {
		own := slices.DeleteFunc(slices.Clone(w.Choices), func(v *ir.Var) bool { return v.Owner != owner })
		if owner != nil && len(own) <= 1 {
			w.players = append(w.players, &player{name: w.names.Agents[owner], owner: owner, choice: append(own, nil)[0]})
			continue
		}
		for _, v := range own {
			w.players = append(w.players, &player{name: w.names.Vars[v], owner: owner, choice: v})
		}
	}
	if len(w.players) == 0 {
		w.players = []*player{{name: w.names.Claim("Nobody")}}
	}
	for _, p := range w.players {
		w.homes[p.choice] = p
	}
}

// castObservers adds a player for each view that a property asks about. It does nothing but see the view.
// The Environment then hides its variables, and the other players see those that their protocols read.
func (w *writer) castObservers() {
	known := logic.Find(ir.Knowledge, w.Properties...)
	if len(known) == 0 {
		return
	}
	for _, p := range w.players {
		var guards []*ir.Expr
		for _, move := range w.Moves[p.choice] {
			guards = append(guards, move.Guard)
		}
		p.sees = w.Ordered(ir.Support(guards...))
	}
	w.observers = map[string]*player{}
	for _, f := range known {
		for _, view := range f.Views() {
			if seen := w.Ordered(ir.Support(view...)); w.observer(view) == nil {
				w.players = append(w.players, &player{name: w.names.Claim("Observer"), sees: seen})
				w.observers[w.list(seen)] = w.players[len(w.players)-1]
			}
		}
	}
}

func (w *writer) observer(view []*ir.Expr) *player {
	return w.observers[w.list(w.Ordered(ir.Support(view...)))]
}

func (w *writer) list(vars []*ir.Var) string {
	var ids []string
	for _, v := range vars {
		ids = append(ids, w.names.Vars[v])
	}
	return strings.Join(ids, ", ")
}

// playersOf returns the names of those that act for some agents.
func (w *writer) playersOf(agents ...*ir.Agent) (names []string) {
	for _, p := range w.players {
		if slices.Contains(agents, p.owner) {
			names = append(names, p.name)
		}
	}
	return names
}

// houseVariables leaves the state with the Environment, since agents cannot read each other. The exception is a
// component that only itself reads, and that alone reads some agent's choice. It goes to that agent, for MCMAS
// builds one relation for each agent, and puts the agent's action beside its variables. Where it matters what
// is seen, to knowledge or to a memoryless strategy, there is no exception.
func (w *writer) houseVariables() {
	isShared := map[string]bool{"": true}
	readers := map[*ir.Var][]string{}
	components := w.Components()
	for _, c := range components {
		var parts []*ir.Expr
		for _, v := range c.Vars {
			parts = append(parts, w.Parts(v)...)
		}
		for _, v := range ir.Support(parts...) {
			if v.IsChoice() {
				readers[v] = append(readers[v], c.Name)
			} else if v.Component != c.Name {
				isShared[v.Component] = true
			}
		}
	}
	for _, choice := range w.Choices {
		for _, move := range w.Moves[choice] {
			for _, v := range ir.Support(move.Guard) {
				isShared[v.Component] = true
			}
		}
	}
	hosts := map[string]*player{}
	for _, p := range w.players {
		if names := readers[p.choice]; p.owner != nil && !w.isStrategic && len(w.observers) == 0 && len(names) == 1 && !isShared[names[0]] {
			hosts[names[0]] = p
		}
	}
	for _, v := range w.Vars {
		home := cmp.Or(hosts[v.Component], w.environment)
		w.homes[v], home.vars = home, append(home.vars, v)
	}
	// An agent needs a variable. It is of another model, so it is only ever printed: w.Builder would confuse it with its own.
	id := w.names.Claim("present")
	for _, p := range w.players {
		if len(p.vars) == 0 {
			v := ir.New("").AddVar("", id, ir.Bool())
			v.Init, w.names.Vars[v], w.homes[v], p.vars = w.Builder.Bool(true), id, p, []*ir.Var{v}
		}
	}
}
