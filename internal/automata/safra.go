package automata

// This file takes any formula through a Büchi automaton, by the tableau of "On-the-fly Verification of Linear
// Temporal Logic", and determinises that as in "From Nondeterministic Büchi and Streett Automata to Deterministic Parity Automata".

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/bdd"
)

// A duty is a state of the Büchi automaton: the terms that are owed, and how many eventualities were met in this round.
type duty struct {
	owed []bdd.Var
	met  int
}

type hop struct {
	to          int
	isAccepting bool
}

type buchi struct {
	*terms
	numbering[duty]
	eventualities []*term
	edges         map[int][]branch[[]hop]
}

// leastModels returns the smallest sets of variables that satisfy a monotone function.
func (ts *terms) leastModels(f bdd.Ref) (models [][]bdd.Var) {
	if f <= bdd.True {
		return make([][]bdd.Var, f)
	}
	v, without, with := ts.dd.Top(f)
	models = ts.leastModels(without)
	for _, model := range ts.leastModels(with) {
		rest := without
		for ts.meter.Tick(); rest > bdd.True; {
			top, lo, hi := ts.dd.Top(rest)
			if rest = lo; slices.Contains(model, top) {
				rest = hi
			}
		}
		if rest == bdd.False {
			models = append(models, append([]bdd.Var{v}, model...))
		}
	}
	refuseBeyond(len(models))
	return models
}

func (a *buchi) edgesOf(state int) []branch[[]hop] {
	if a.edges[state] != nil {
		return a.edges[state]
	}
	from, f := a.states[state], bdd.True
	for _, v := range from.owed {
		t, _ := a.termOf(v)
		f = a.dd.And(f, a.expand(t, true))
	}
	for _, b := range a.split(f) {
		var hops []hop
		for _, model := range a.leastModels(b.to) {
			to, putOff := duty{met: from.met}, map[*term]bool{}
			for _, v := range model {
				if t, isPutOff := a.termOf(v); isPutOff {
					putOff[t] = true
				} else {
					to.owed = append(to.owed, v)
				}
			}
			for to.met < len(a.eventualities) && !putOff[a.eventualities[to.met]] {
				to.met++
			}
			isAccepting := to.met == len(a.eventualities)
			if isAccepting {
				to.met = 0
			}
			hops = append(hops, hop{a.number(fmt.Sprint(to), to), isAccepting})
		}
		a.edges[state] = append(a.edges[state], branch[[]hop]{b.guard, hops})
	}
	return a.edges[state]
}

// A tree gives each Büchi state that is in it the nodes that hold it, from the root down. Nodes are numbered by age.
type tree map[int][]int

// nothingHappens is the priority of a step in which no node dies or is green.
const nothingHappens = 1<<30 + 1

// step follows the hops of each state, in increasing order, and returns the priority.
func (from tree) step(hops [][]hop) (to tree, priority int) {
	nodes := 0
	for _, path := range from {
		nodes = max(nodes, path[len(path)-1]+1)
	}
	to = tree{}
	for i, state := range slices.Sorted(maps.Keys(from)) {
		for _, h := range hops[i] {
			path := from[state]
			if h.isAccepting {
				path = append(slices.Clip(path), nodes+path[len(path)-1])
			}
			// A state stays with the oldest branch, and as deep in it as it gets.
			rival := to[h.to]
			shared := min(len(path), len(rival))
			if cmp.Or(slices.Compare(path[:shared], rival[:shared]), len(rival)-len(path)) < 0 {
				to[h.to] = path
			}
		}
	}
	hasOwnState, isAlive := make([]bool, 2*nodes), make([]bool, 2*nodes)
	for _, path := range to {
		hasOwnState[path[len(path)-1]] = true
	}
	// A node is green if its children hold all its states, which it then takes back.
	for state, path := range to {
		if green := slices.IndexFunc(path, func(node int) bool { return !hasOwnState[node] }); green >= 0 {
			to[state] = path[:green+1]
		}
		for _, node := range to[state] {
			isAlive[node] = true
		}
	}
	priority = nothingHappens
	names, survivors := make([]int, 2*nodes), 0
	for node := range names {
		switch {
		case isAlive[node]:
			if names[node], survivors = survivors, survivors+1; !hasOwnState[node] {
				priority = min(priority, 2*node+2)
			}
		case node < nodes:
			priority = min(priority, 2*node+1)
		}
	}
	for state, path := range to {
		to[state] = nil
		for _, node := range path {
			to[state] = append(to[state], names[node])
		}
	}
	return to, priority
}

// safra returns a part whose marks are priorities.
func (ts *terms) safra(t *term) *part {
	a, seen := &buchi{terms: ts, edges: map[int][]branch[[]hop]{}}, map[*term]bool{nil: true}
	for work := []*term{t}; len(work) > 0; work = work[1:] {
		if sub := work[0]; !seen[sub] {
			if seen[sub], work = true, append(work, sub.a, sub.b); sub.kind == until {
				a.eventualities = append(a.eventualities, sub)
			}
		}
	}
	first := duty{owed: ts.leastModels(ts.owed(t))[0]}
	root := tree{a.number(fmt.Sprint(first), first): {0}}
	var trees numbering[tree]
	p, marks := &part{start: trees.number(fmt.Sprint(root), root), moves: map[int]move{}}, map[int]bool{}
	for id := 0; id < len(trees.states); id++ {
		var lists [][]branch[[]hop]
		for _, state := range slices.Sorted(maps.Keys(trees.states[id])) {
			lists = append(lists, a.edgesOf(state))
		}
		m := move{marks: map[int]bdd.Ref{}}
		for _, b := range combine(ts, lists) {
			to, priority := trees.states[id].step(b.to)
			m.branches = addBranch(ts.dd, m.branches, b.guard, trees.number(fmt.Sprint(to), to))
			m.marks[priority], marks[priority] = ts.dd.Or(m.marks[priority], b.guard), true
		}
		ts.meter.Charge(300 + 100*len(lists) + 16*len(m.branches))
		p.moves[id] = m
	}
	p.marks = slices.Sorted(maps.Keys(marks))
	return p
}
