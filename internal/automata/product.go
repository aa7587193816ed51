package automata

// This file runs the parts of a formula side by side, and says when they accept together.

import (
	"fmt"
	"slices"

	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/limit"
)

func refuseBeyond(count int) {
	if count > maxStates {
		limit.Stop(ErrTooLarge)
	}
}

// An event says, for the states of the parts, on which letters it happens.
type event func(states []int) bdd.Ref

// An acceptance is a conjunction or a disjunction of others, or says that an event recurs, or that it stops.
// Its leaves are never shared.
type acceptance struct {
	kind     kind
	operands []*acceptance

	event
	recurs  bool
	settles bool // the event ends up happening always or never
	colour  int  // numbers the leaves
}

func (c *acceptance) leaves() (all []*acceptance) {
	if c.event != nil {
		return []*acceptance{c}
	}
	for _, operand := range c.operands {
		all = append(all, operand.leaves()...)
	}
	return all
}

type product struct {
	*terms
	members []*part
	visited int
}

// member returns a term's part, and its place among the members.
func (p *product) member(t *term, build func() *part) (*part, int) {
	if p.parts[t] == nil {
		p.parts[t] = build()
	}
	if !slices.Contains(p.members, p.parts[t]) {
		p.members = append(p.members, p.parts[t])
	}
	return p.parts[t], slices.Index(p.members, p.parts[t])
}

func marked(member *part, place, mark int) event {
	return func(states []int) bdd.Ref { return member.at(states[place]).marks[mark] }
}

func (p *product) acceptanceOf(t *term) *acceptance {
	p.visited++
	refuseBeyond(p.visited)
	switch {
	case t.isWeak():
		_, place := p.member(t, func() *part { return p.progression(t, false) })
		return &acceptance{recurs: true, settles: true, event: func(states []int) bdd.Ref {
			if owed := bdd.Ref(states[place]); owed == bdd.False || t.hasUntil && owed != bdd.True {
				return bdd.False
			}
			return bdd.True
		}}
	case t.kind == and || t.kind == or:
		var operands []*acceptance
		for _, operand := range t.operands(t.kind) {
			operands = append(operands, p.acceptanceOf(operand))
		}
		return p.join(t.kind, operands)
	case t.isAlways() && t.b.isEventually() && !t.b.hasRelease:
		member, place := p.member(t, func() *part { return p.progression(t.b, true) })
		return &acceptance{recurs: true, event: marked(member, place, 0)}
	case t.isEventually() && t.b.isAlways() && !t.b.hasUntil:
		dual := p.intern(shape{kind: release, a: p.now(bdd.False), b: p.not(t.b)})
		member, place := p.member(dual, func() *part { return p.progression(dual.b, true) })
		return &acceptance{event: marked(member, place, 0)}
	}
	member, place := p.member(t, func() *part { return p.safra(t) })
	var c *acceptance
	for _, priority := range slices.Backward(member.marks) {
		leaf := &acceptance{recurs: priority%2 == 0, event: marked(member, place, priority)}
		switch {
		case c == nil:
			c = leaf
		case leaf.recurs:
			c = p.join(or, []*acceptance{leaf, c})
		default:
			c = p.join(and, []*acceptance{leaf, c})
		}
	}
	return c
}

// join makes as few leaves as it can, since each can multiply the states.
func (p *product) join(k kind, operands []*acceptance) *acceptance {
	joined := &acceptance{kind: k}
	var merged *acceptance // in a disjunction, the events that recur; in a conjunction, those that stop
	var settling []*acceptance
	for i := 0; i < len(operands); i++ {
		switch c := operands[i]; {
		case c.kind == k:
			operands = append(operands, c.operands...)
		case c.settles:
			settling = append(settling, c)
		case c.event == nil || c.recurs != (k == or):
			joined.operands = append(joined.operands, c)
		case merged == nil:
			merged, joined.operands = c, append(joined.operands, c)
		default:
			first := merged.event
			merged.event = func(states []int) bdd.Ref { return p.dd.Or(first(states), c.event(states)) }
		}
	}
	switch len(joined.operands) {
	case 0:
		joined, settling = settling[0], settling[1:]
	case 1:
		joined = joined.operands[0]
	}
	// An operand that settles so as to decide the whole makes every leaf say the same.
	for _, leaf := range joined.leaves() {
		own := leaf.event
		leaf.event = func(states []int) bdd.Ref {
			switch {
			case !slices.ContainsFunc(settling, func(c *acceptance) bool { return (c.event(states) == bdd.True) == (k == or) }):
				return own(states)
			case leaf.recurs == (k == or):
				return bdd.True
			}
			return bdd.False
		}
	}
	return joined
}

func (ts *terms) product(t *term) *Automaton {
	type state struct {
		parts []int
		leaf  *branching
	}
	p, a := &product{terms: ts}, &Automaton{}
	isRead := map[bdd.Var]bool{}
	accepted := p.acceptanceOf(t)
	leaves, tree := accepted.leaves(), newZielonkaTree(accepted, ts.meter)
	var found numbering[state]
	number := func(parts []int, leaf *branching) int {
		return found.number(fmt.Sprint(parts, leaf.id), state{parts, leaf})
	}
	var start []int
	for _, member := range p.members {
		start = append(start, member.start)
	}
	number(start, tree.firstLeaf(tree.root))
	for id := 0; id < len(found.states); id++ {
		from := found.states[id]
		var lists [][]branch[int]
		for i, member := range p.members {
			lists = append(lists, member.at(from.parts[i]).branches)
		}
		events := make([]bdd.Ref, len(leaves))
		for i, leaf := range leaves {
			events[i] = leaf.event(from.parts)
		}
		var edges []Edge
		turns := tree.steps(ts.dd, from.leaf, events)
		for _, b := range combine(ts, lists) {
			for _, turn := range turns {
				if guard := ts.dd.And(b.guard, turn.guard); guard != bdd.False {
					edges = append(edges, Edge{ts.guard(guard), number(b.to, turn.to.leaf), turn.to.priority})
					for _, letter := range ts.dd.Support(guard) {
						if !isRead[letter] {
							isRead[letter], a.Reads = true, append(a.Reads, ts.letters[letter].Conditions()...)
						}
					}
				}
			}
		}
		ts.meter.Charge(200 + 200*len(edges))
		a.Edges = append(a.Edges, edges)
	}
	return a
}
