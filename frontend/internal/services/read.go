// Package services reads a problem of service composition, and lowers it to a safety game.
package services

import (
	"cmp"
	"slices"
	"strconv"

	"golang.org/x/text/unicode/norm"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/jsontree"
)

// A Problem asks whether the services can do, for ever, all that a client may ask of the target.
type Problem struct {
	Warnings []string

	target   *system
	services []*system
	actions  names
}

// names numbers strings in the order in which the file has them.
type names struct {
	list  []string
	index map[string]int
}

func (n *names) add(name string) int {
	if _, known := n.index[name]; !known {
		if n.index == nil {
			n.index = map[string]int{}
		}
		n.index[name], n.list = len(n.list), append(n.list, name)
	}
	return n.index[name]
}

// A system starts in its state 0.
type system struct {
	name   string
	pos    diag.Pos
	states names
	final  map[int]bool
	moves  map[int]map[int][]int // the outcomes, by state and action
	offers map[int][]int         // the actions of each state, in the order of its transitions
	forks  *jsontree.Node        // the first transition that is a second outcome, if there is one
}

// schema is the number of the format.
const schema = 1

// Read panics with a *diag.Error, for limit.Catch.
func Read(source *diag.File) *Problem {
	p, root := &Problem{}, jsontree.Parse(source)
	if n := root.Expect('{').Member("schema"); n != nil && n.Expect('0').Text != strconv.Itoa(schema) {
		panic(diag.OtherFormat(n.Pos, "the file", n.Text, schema))
	}
	requireFields(root, "schema", "target", "services")
	p.target = p.system(root.Required("target"), true)
	taken := map[string]bool{p.target.name: true}
	for _, n := range root.Required("services").List() {
		s := p.system(n, false)
		if taken[s.name] {
			panic(n.Required("name").Errorf("there is already a system called %q", s.name))
		}
		taken[s.name], p.services = true, append(p.services, s)
	}
	return p
}

func requireFields(n *jsontree.Node, fields ...string) {
	for _, unknown := range n.UnknownFields("unknown field", fields...) {
		panic(unknown)
	}
}

func nameOf(n *jsontree.Node) string {
	if n.Expect('"').Text == "" {
		panic(n.Errorf("a name cannot be empty"))
	}
	return norm.NFC.String(n.Text) // an accent is the same however it was saved
}

func (p *Problem) system(n *jsontree.Node, isTarget bool) *system {
	requireFields(n, "name", "initial", "final", "transitions")
	s := &system{name: nameOf(n.Required("name")), pos: n.Pos, final: map[int]bool{}, moves: map[int]map[int][]int{}, offers: map[int][]int{}}
	s.states.add(nameOf(n.Required("initial")))
	for _, transition := range n.Required("transitions").List() {
		parts := transition.List()
		if len(parts) != 3 {
			panic(transition.Errorf("a transition is [state, action, next]"))
		}
		from, action, to := s.states.add(nameOf(parts[0])), p.actions.add(nameOf(parts[1])), s.states.add(nameOf(parts[2]))
		if s.moves[from] == nil {
			s.moves[from] = map[int][]int{}
		}
		switch outcomes := s.moves[from][action]; {
		case slices.Contains(outcomes, to):
		case isTarget && len(outcomes) > 0:
			panic(transition.Errorf("the target must be deterministic, but %q already leads from %q to %q", parts[1].Text, parts[0].Text, s.states.list[outcomes[0]]))
		case len(outcomes) > 0:
			s.moves[from][action], s.forks = append(outcomes, to), cmp.Or(s.forks, transition)
		default:
			s.moves[from][action], s.offers[from] = []int{to}, append(s.offers[from], action)
		}
	}
	for _, item := range n.Required("final").List() {
		if state, known := s.states.index[nameOf(item)]; known {
			s.final[state] = true
		} else {
			p.Warnings = append(p.Warnings, item.Errorf("the state %q occurs nowhere else, so it is never reached", item.Text).Error())
		}
	}
	return s
}
