// Package flow turns a PDL program into a control-flow graph in which only real steps are left:
// sequences, stars, labels and jumps dissolve into edges.
package flow

import (
	"slices"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// A Kind says what happens at a Node.
type Kind uint8

const (
	Atomic Kind = iota // run Stmt, then go to Next[0] if there is one
	Branch             // go to Next[0] if the test Stmt holds, else to Next[1]
	Fork               // run any one of Next, which are Atomic or Branch, as this step
	jump               // go to Next[0] without a step; Build leaves none reachable
)

// A Node is a place where control can rest between steps.
type Node struct {
	Kind Kind
	Stmt *syntax.Stmt
	Next []*Node
}

// A Graph is the control flow of one program.
type Graph struct {
	Entry *Node
	Nodes []*Node // those that control can rest at, in source order
}

// maxAlternatives bounds the total size of the forks, which can be quadratic in the program.
const maxAlternatives = 10_000_000

type builder struct {
	nodes        []*Node // in reverse source order
	labels       map[string]*Node
	gotos        []*Node
	landing      map[*Node]*Node
	alternatives int
}

// Build returns the graph of body, which returns at end if it runs that far.
// It panics with a *diag.Error on a label that is missing or defined twice.
func Build(body *syntax.Stmt, end diag.Pos) *Graph {
	b := &builder{labels: map[string]*Node{}, landing: map[*Node]*Node{}}
	entry := b.build(body, b.add(Atomic, &syntax.Stmt{Kind: syntax.Return, Pos: end}))
	for _, n := range slices.Backward(b.gotos) {
		target := b.labels[n.Stmt.Name]
		if target == nil {
			diag.Fail(n.Stmt.Pos, "label %s is not defined", n.Stmt.Name)
		}
		n.Next = []*Node{target}
	}
	for _, n := range b.nodes {
		pairTests(n)
	}
	return b.collect(entry)
}

func (b *builder) add(kind Kind, s *syntax.Stmt, next ...*Node) *Node {
	n := &Node{Kind: kind, Stmt: s, Next: next}
	b.nodes = append(b.nodes, n)
	return n
}

// build returns the node that runs s and then goes to next.
func (b *builder) build(s *syntax.Stmt, next *Node) *Node {
	switch s.Kind {
	case syntax.Sequence:
		for _, item := range slices.Backward(s.Body) {
			next = b.build(item, next)
		}
		return next
	case syntax.Choice:
		branches := make([]*Node, len(s.Body))
		for i, branch := range slices.Backward(s.Body) {
			branches[i] = b.build(branch, next)
		}
		return b.add(Fork, s, branches...)
	case syntax.Star:
		loop := &Node{Kind: Fork, Stmt: s}
		loop.Next = []*Node{b.build(s.Body[0], loop), next}
		b.nodes = append(b.nodes, loop)
		return loop
	case syntax.Label:
		if later := b.labels[s.Name]; later != nil {
			diag.Fail(later.Stmt.Pos, "label %s is defined twice", s.Name)
		}
		b.labels[s.Name] = b.add(jump, s, next)
		return b.labels[s.Name]
	case syntax.Goto:
		n := b.add(jump, s)
		b.gotos = append(b.gotos, n)
		return n
	case syntax.Return, syntax.Abort, syntax.Exit:
		return b.add(Atomic, s)
	}
	return b.add(Atomic, s, next)
}

// pairTests makes one branch of a choice between opposite tests, neither of which can then block.
func pairTests(n *Node) {
	if n.Kind != Fork || len(n.Next) != 2 {
		return
	}
	yes, no := n.Next[0], n.Next[1]
	if !yes.is(syntax.Test) || !no.is(syntax.Test) || !opposite(yes.Stmt.Value, no.Stmt.Value) {
		return
	}
	*n = Node{Kind: Branch, Stmt: yes.Stmt, Next: []*Node{yes.Next[0], no.Next[0]}}
	if cond := n.Stmt.Value; cond.Op == syntax.Boolean {
		taken := n.Next[1-cond.Value.Index()]
		*n = Node{Kind: Atomic, Stmt: &syntax.Stmt{Kind: syntax.Skip, Pos: n.Stmt.Pos}, Next: []*Node{taken}}
	}
}

func (n *Node) is(kind syntax.Kind) bool { return n.Kind == Atomic && n.Stmt.Kind == kind }

var complements = map[syntax.Op]syntax.Op{
	syntax.Eq: syntax.Ne, syntax.Ne: syntax.Eq, syntax.Lt: syntax.Ge, syntax.Ge: syntax.Lt, syntax.Gt: syntax.Le, syntax.Le: syntax.Gt,
}

func opposite(a, b *syntax.Expr) bool {
	return b.Op == syntax.Not && b.Args[0].Equal(a) || a.Op == syntax.Not && a.Args[0].Equal(b) ||
		a.Op.IsComparison() && complements[a.Op] == b.Op && slices.EqualFunc(a.Args, b.Args, (*syntax.Expr).Equal)
}

// land follows jumps and skips to where control rests. A cycle of them becomes a skip that repeats for ever.
func (b *builder) land(start *Node) *Node {
	var path []*Node
	n := start
	for n.Kind == jump || n.is(syntax.Skip) {
		if known, seen := b.landing[n]; seen {
			if known == nil {
				known = n
				n.spin()
			}
			n = known
			break
		}
		b.landing[n] = nil
		path = append(path, n)
		n = n.Next[0]
	}
	for _, passed := range path {
		b.landing[passed] = n
	}
	return n
}

func (n *Node) spin() {
	*n = Node{Kind: Atomic, Stmt: &syntax.Stmt{Kind: syntax.Skip, Pos: n.Stmt.Pos}, Next: []*Node{n}}
}

// firstSteps returns the steps that can come first after a fork. Here a skip is a step: it settles the choice.
func (b *builder) firstSteps(fork *Node) []*Node {
	var steps []*Node
	seen := map[*Node]bool{}
	for stack := []*Node{fork}; len(stack) > 0; {
		n := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[n] {
			continue
		}
		seen[n] = true
		if b.alternatives++; b.alternatives > maxAlternatives {
			diag.Fail(fork.Stmt.Pos, "the choices and stars here expand to more than %d alternatives", maxAlternatives)
		}
		if n.Kind == Atomic || n.Kind == Branch {
			steps = append(steps, n)
			continue
		}
		for _, next := range slices.Backward(n.Next) {
			stack = append(stack, next)
		}
	}
	return steps
}

// collect rewires the edges of every reachable node, and lists the nodes.
func (b *builder) collect(entry *Node) *Graph {
	g := &Graph{Entry: b.land(entry)}
	rests := map[*Node]bool{g.Entry: true}
	for work := []*Node{g.Entry}; len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if n.Kind == Fork {
			if n.Next = b.firstSteps(n); len(n.Next) == 0 {
				n.spin()
			}
		}
		for _, step := range n.Steps() {
			for i, next := range step.Next {
				next = b.land(next)
				if step.Next[i] = next; !rests[next] {
					rests[next] = true
					work = append(work, next)
				}
			}
		}
	}
	for _, n := range slices.Backward(b.nodes) {
		if rests[n] {
			g.Nodes = append(g.Nodes, n)
		}
	}
	return g
}

// Steps returns what can run at n: its alternatives if it is a Fork, else n itself.
func (n *Node) Steps() []*Node {
	if n.Kind == Fork {
		return n.Next
	}
	return []*Node{n}
}
