// Package tableau decides E path on a listed graph, as in "Checking That Finite State Concurrent Programs Satisfy
// Their Linear Specification". A node is a state with one guess for each temporal operator: whether its
// obligation holds from the next state on. A node fixes the guesses before it, so edges are followed backwards.
package tableau

import (
	"errors"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// ErrTooMany is the cause of stopping at a product that cannot be listed.
var ErrTooMany = errors.New("too many states or moves to list")

// A State numbers the states of a graph from 0.
type State int32

// A Graph is what a product is made of.
type Graph struct {
	Predecessors [][]State
	Label        func(*ir.Formula) []bool // evaluates a state formula in every state
	Fairness     [][]bool
	Meter        *limit.Meter
	Spend        func(steps int) // is told of work before it is done
}

// A node is a state's ID, followed by the bits of its guesses.
type node int32

const noNode node = -1

type Product struct {
	Graph
	guesses   int
	before    []node   // for each node, the guesses that its predecessors must have made
	satisfies []bool   // the path formula, if the guesses are right
	accepting [][]bool // sets that a path must meet infinitely often
	component []int32
}

// New builds the product with a path formula; nil is true.
func New(g Graph, path *ir.Formula) *Product {
	type shape struct {
		op        ir.Connective
		a, b      int
		condition *ir.Expr
		state     *ir.Formula
	}
	var parts []*ir.Formula
	place, equals := map[*ir.Formula]int{}, map[shape]int{}
	p := &Product{Graph: g}
	var collect func(*ir.Formula) int
	collect = func(f *ir.Formula) int {
		if _, seen := place[f]; seen || f == nil {
			return place[f]
		}
		s := shape{op: f.Op(), condition: f.Condition()}
		if f.IsPath() {
			s.a, s.b = collect(f.Args()[0]), collect(f.Args()[len(f.Args())-1])
		} else if f.Op() != ir.Atom {
			s.state = f
		}
		if _, seen := equals[s]; !seen {
			if equals[s], parts = len(parts), append(parts, f); f.Op().IsTemporal() {
				p.guesses++
			}
		}
		place[f] = equals[s]
		return place[f]
	}
	collect(path)
	if p.guesses > 30 || len(g.Predecessors)<<p.guesses > math.MaxInt32 {
		limit.Stop(ErrTooMany)
	}
	size := len(g.Predecessors) << p.guesses
	bytes := size * (32 + p.guesses + len(g.Fairness))
	g.Meter.Charge(bytes)
	defer g.Meter.Charge(-bytes)
	g.Spend(size / 16)
	p.evaluate(parts, place, size)
	for _, holds := range g.Fairness {
		set := make([]bool, size)
		for n := range set {
			set[n] = holds[n>>p.guesses]
		}
		p.accepting = append(p.accepting, set)
	}
	p.findComponents()
	return p
}

// evaluate finds the value of each part of the formula, operands first, in every node.
func (p *Product) evaluate(parts []*ir.Formula, place map[*ir.Formula]int, size int) {
	values := make([][]bool, len(parts))
	p.before, p.satisfies = make([]node, size), slices.Repeat([]bool{true}, size)
	guess := 0
	for i, f := range parts {
		p.Meter.Poll()
		value := make([]bool, size)
		values[i], p.satisfies = value, value
		if !f.IsPath() {
			holds := p.Label(f)
			for n := range value {
				value[n] = holds[n>>p.guesses]
			}
			continue
		}
		a, b := values[place[f.Args()[0]]], values[place[f.Args()[len(f.Args())-1]]]
		if !f.Op().IsTemporal() {
			for n := range value {
				value[n] = Connect(f.Op(), a[n], b[n])
			}
			continue
		}
		kept := make([]bool, size)
		for n := range value {
			var obligation bool
			value[n], obligation, kept[n] = Unfold(f.Op(), a[n], b[n], n>>guess&1 == 1)
			if obligation {
				p.before[n] |= 1 << guess
			}
		}
		p.accepting, guess = append(p.accepting, kept), guess+1
	}
}

// Connect applies a Boolean connective. Not takes a.
func Connect(op ir.Connective, a, b bool) bool {
	switch op {
	case ir.Not:
		return !a
	case ir.And:
		return a && b
	case ir.Or:
		return a || b
	case ir.Implies:
		return !a || b
	}
	return a == b
}

// Unfold gives a temporal operator's value from its operands and its guess about the next state.
// It also gives what the guess one step earlier was about, and whether no eventuality is being put off.
func Unfold(op ir.Connective, a, b, later bool) (value, obligation, kept bool) {
	switch op {
	case ir.Next:
		return later, a, true
	case ir.Eventually, ir.Until:
		value = b || later && (a || op == ir.Eventually)
		return value, value, !value || b
	}
	value = b && (later || a && op == ir.Release)
	return value, value, value || !b
}

// predecessor returns the ith predecessor of n, or noNode if it has fewer.
func (p *Product) predecessor(n node, i int) node {
	if from := p.Predecessors[n>>p.guesses]; i < len(from) {
		return node(from[i])<<p.guesses | p.before[n]
	}
	return noNode
}

// findComponents numbers from 1 the strongly connected components that hold a fair cycle, by Tarjan's algorithm.
func (p *Product) findComponents() {
	const finished = math.MaxInt32
	type frame struct {
		node  node
		next  int
		order int32
	}
	low := make([]int32, len(p.before))
	p.component = make([]int32, len(p.before))
	var open []node
	var visited int32
	for root := range node(len(low)) {
		var calls []frame
		enter := func(n node) {
			visited++
			low[n], open, calls = visited, append(open, n), append(calls, frame{node: n, order: visited})
		}
		if low[root] == 0 {
			enter(root)
		}
		for len(calls) > 0 {
			p.Meter.Tick()
			top := &calls[len(calls)-1]
			switch n := p.predecessor(top.node, top.next); {
			case n != noNode && low[n] == 0:
				enter(n)
			case n != noNode:
				low[top.node], top.next = min(low[top.node], low[n]), top.next+1
			case low[top.node] < top.order:
				calls = calls[:len(calls)-1]
			default:
				first := len(open) - 1
				for open[first] != top.node {
					first--
				}
				fair := p.hasFairCycle(open[first:])
				for _, member := range open[first:] {
					if low[member] = finished; fair {
						p.component[member] = top.order
					}
				}
				open, calls = open[:first], calls[:len(calls)-1]
			}
		}
	}
}

func (p *Product) hasFairCycle(members []node) bool {
	if n := members[0]; len(members) == 1 {
		state := n >> p.guesses
		if state<<p.guesses|p.before[n] != n || !slices.Contains(p.Predecessors[state], State(state)) {
			return false
		}
	}
	return !slices.ContainsFunc(p.accepting, func(set []bool) bool {
		return !slices.ContainsFunc(members, func(n node) bool { return set[n] })
	})
}

// toward gives each node that can reach a goal in one step or more its successor on a shortest way there.
func (p *Product) toward(isGoal func(node) bool) []node {
	next := slices.Repeat([]node{noNode}, len(p.before))
	var queue []node
	for n := range node(len(next)) {
		if isGoal(n) {
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		p.Meter.Tick()
		for i := 0; p.predecessor(queue[0], i) != noNode; i++ {
			if n := p.predecessor(queue[0], i); next[n] == noNode {
				next[n], queue = queue[0], append(queue, n)
			}
		}
	}
	return next
}

func (p *Product) onFairCycle(n node) bool { return p.component[n] != 0 }

// Exists marks the states where E path holds.
func (p *Product) Exists() []bool {
	holds := make([]bool, len(p.Predecessors))
	for n, next := range p.toward(p.onFairCycle) {
		if next != noNode && p.satisfies[n] {
			holds[n>>p.guesses] = true
		}
	}
	return holds
}

// Lasso returns a fair path from a state where E path holds. Its last state is the one at loop again.
func (p *Product) Lasso(from State) (states []State, loop int) {
	next := p.toward(p.onFairCycle)
	at := node(from) << p.guesses
	for next[at] == noNode || !p.satisfies[at] {
		at++
	}
	states = []State{State(at >> p.guesses)}
	walk := func(isGoal func(node) bool, mustMove bool) {
		for next := p.toward(isGoal); mustMove || !isGoal(at); mustMove = false {
			at = next[at]
			states = append(states, State(at>>p.guesses))
		}
	}
	walk(p.onFairCycle, false)
	start, loop := at, len(states)-1
	for _, set := range p.accepting {
		walk(func(n node) bool { return set[n] && p.component[n] == p.component[start] }, false)
	}
	walk(func(n node) bool { return n == start }, len(states)-1 == loop)
	return states, loop
}
