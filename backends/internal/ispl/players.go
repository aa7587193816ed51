package ispl

// This file decides which agents the text has, and where each variable lives.

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/ir"
)

// A player is an agent of ISPL. It picks the value of one choice, as its action.
type player struct {
	name   string
	owner  *ir.Agent // nil for nature and the Environment
	choice *ir.Var   // nil if it has nothing to pick
	vars   []*ir.Var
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

// houseVariables leaves the state with the Environment, since agents cannot read each other. The exception is a
// component that only itself reads, and that alone reads some agent's choice. It goes to that agent, for MCMAS
// builds one relation for each agent, and puts the agent's action beside its variables.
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
		if names := readers[p.choice]; p.owner != nil && len(names) == 1 && !isShared[names[0]] {
			hosts[names[0]] = p
		}
	}
	for _, v := range w.Vars {
		home := cmp.Or(hosts[v.Component], w.environment)
		w.homes[v], home.vars = home, append(home.vars, v)
	}
	// An agent needs a variable.
	id := w.names.Claim("present")
	for _, p := range w.players {
		if len(p.vars) == 0 {
			v := ir.New("").AddVar("", id, ir.Bool())
			v.Init, w.names.Vars[v], w.homes[v], p.vars = w.Builder.Bool(true), id, p, []*ir.Var{v}
		}
	}
}
