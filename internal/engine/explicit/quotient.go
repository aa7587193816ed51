package explicit

// This file decides a property on a smaller game, whose states are the classes of an alternating bisimulation.
// The others and nature count as one opponent, so a move is just the set of classes that it may lead to.

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/ir"
)

// An Abstraction is a space that decides each property on its own quotient, and gives evidence in the model's states.
type Abstraction struct {
	engine.Space
	States  int   // reachable
	Classes []int // by property
}

// Abstract lists the states of a model, in at most budget steps, and merges those that a property cannot tell apart.
func Abstract(m *ir.Model, budget int64, meter *limit.Meter) Abstraction {
	g := open(m, budget, meter)
	g.complete()
	g.unbudgeted()
	a := Abstraction{Space: g, States: len(g.packed)}
	for _, p := range m.Properties {
		classOf, count := g.classes(p)
		q := g.quotient(p, classOf)
		p.Formula.Walk(func(f *ir.Formula) {
			if !f.IsPath() {
				g.labels[f] = spread(q.label(f), classOf)
			}
			if f.Op() == ir.Coalition && logic.IsSimple(f.Args()[0]) {
				g.ranks[f] = spread(q.ranks[f], classOf)
			}
		})
		a.Classes = append(a.Classes, count)
	}
	return a
}

func spread[T any](byClass []T, classOf []stateID) []T {
	byState := make([]T, len(classOf))
	for id, class := range classOf {
		byState[id] = byClass[class]
	}
	return byState
}

func (g *graph) observed(p ir.Property) []*ir.Expr {
	return append(p.Formula.Conditions(), g.model.Fairness...)
}

// teamsOf returns the teams of a property, and whether it also quantifies over paths.
func (g *graph) teamsOf(p ir.Property) (teams []*team, hasPaths bool) {
	hasPaths = p.Invariant
	p.Formula.Walk(func(f *ir.Formula) {
		if t := g.teams[f]; t != nil && !slices.Contains(teams, t) {
			teams = append(teams, t)
		}
		hasPaths = hasPaths || f.Op() == ir.All || f.Op() == ir.Exists
	})
	return teams, hasPaths
}

func classesIn(states, classOf []stateID) []stateID {
	classes := make([]stateID, len(states))
	for i, id := range states {
		classes[i] = classOf[id]
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// family returns the sets of classes that some moves lead to, without those that contain another.
func (g *graph) family(moves [][]stateID, classOf []stateID) (least [][]stateID) {
	var sets [][]stateID
	for _, outcomes := range moves {
		sets = append(sets, classesIn(outcomes, classOf))
	}
	slices.SortFunc(sets, func(a, b []stateID) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return slices.Compare(a, b)
	})
	for _, set := range sets {
		g.meter.Tick()
		lacks := func(class stateID) bool { _, has := slices.BinarySearch(set, class); return !has }
		if !slices.ContainsFunc(least, func(smaller []stateID) bool { return !slices.ContainsFunc(smaller, lacks) }) {
			least = append(least, set)
		}
	}
	return least
}

// classes splits the states by their atoms, and then by where their moves lead, until none splits.
func (g *graph) classes(p ir.Property) (classOf []stateID, count int) {
	classOf = make([]stateID, len(g.packed))
	split := func(describe func(signature []byte, id int) []byte) {
		finer, numbers := make([]stateID, len(classOf)), map[string]stateID{}
		var signature []byte
		for id, class := range classOf {
			g.meter.Tick()
			signature = describe(binary.AppendUvarint(signature[:0], uint64(class)), id)
			if _, isKnown := numbers[string(signature)]; !isKnown {
				numbers[string(signature)] = stateID(len(numbers))
			}
			finer[id] = numbers[string(signature)]
		}
		classOf, count = finer, len(numbers)
	}
	for _, condition := range g.observed(p) {
		holds := g.where(condition)
		split(func(signature []byte, id int) []byte {
			if holds[id] {
				return append(signature, 1)
			}
			return signature
		})
	}
	teams, hasPaths := g.teamsOf(p)
	for before := 0; count > before; {
		before = count
		split(func(signature []byte, id int) []byte {
			if hasPaths {
				signature = appendSet(signature, classesIn(g.successors[id], classOf))
			}
			for _, t := range teams {
				sets := g.family(t.moves[id], classOf)
				signature = binary.AppendUvarint(signature, uint64(len(sets)))
				for _, set := range sets {
					signature = appendSet(signature, set)
				}
			}
			return signature
		})
	}
	return classOf, count
}

func appendSet(signature []byte, set []stateID) []byte {
	signature = binary.AppendUvarint(signature, uint64(len(set)))
	for _, class := range set {
		signature = binary.AppendUvarint(signature, uint64(class))
	}
	return signature
}

// quotient returns the game in which the first member of each class stands for it.
func (g *graph) quotient(p ir.Property, classOf []stateID) *graph {
	q := newGraph(g.model, g.budget, g.meter)
	teams, _ := g.teamsOf(p)
	smaller := map[*team]*team{}
	for _, t := range teams {
		smaller[t] = &team{}
	}
	q.teams = maps.Clone(g.teams)
	for f, t := range g.teams {
		q.teams[f] = smaller[t]
	}
	for id, class := range classOf {
		if int(class) < len(q.packed) {
			continue // classes are numbered by their first members
		}
		q.packed, q.successors = append(q.packed, g.packed[id]), append(q.successors, classesIn(g.successors[id], classOf))
		for _, t := range teams {
			smaller[t].moves = append(smaller[t].moves, g.family(t.moves[id], classOf))
		}
	}
	return q
}
