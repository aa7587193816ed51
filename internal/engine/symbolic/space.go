// Package symbolic is the BDD engine. It enumerates the places of the program, and keeps the data at
// each place as a diagram, so a step touches only the variables that its statement does.
package symbolic

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/parity"
	"github.com/modelc/modelc/ir"
)

// A set of states has a diagram for each node of the control graph.
type set []bdd.Ref

type space struct {
	*encoding
	model   *ir.Model
	graph   *control.Graph
	meter   *limit.Meter
	options Options
	isGame  bool // a property tells agents apart

	building    construction
	transitions []*transition
	conditions  map[*ir.Expr]*condition
	initial     bdd.Ref
	reach       *search
	universe    set // see reachable; nil until the exploration is finished
	labels      map[*ir.Formula]set
	rings       map[*ir.Formula][][]ring // by coalition and node
	fair        set
	automata    *automata.Library
	solutions   map[*ir.Formula]*parity.Solution[set] // by coalition
	threats     map[player]threat
	equilibria  map[*ir.Formula]*ir.Trace

	// A collection keeps what is pinned, for good, or held, until its scope ends.
	pinned    []bdd.Ref
	held      []*[]bdd.Ref
	collected int64 // the work by the last collection
	sifting   siftPolicy
}

// Options tune the engine, for tests.
type Options struct {
	MaxEdges          int  // of the control graph; beyond it, program counters are data. 0 is the default.
	SmallestSeparated int  // the bits that an edge writes, if it is to be split by a choice. 0 is the default.
	ClusterSize       int  // in nodes. 0 is the default.
	AlwaysCollect     bool // exposes a diagram that is used but not held
	OftenSift         bool // at the first collection, the second, the fourth and so on
	NeverExact        bool // builds every relation under a care set, as wide arithmetic would force
}

// Open returns the space of a model, to which it adds expressions.
func Open(m *ir.Model, options Options, meter *limit.Meter) engine.Space {
	options.ClusterSize = cmp.Or(options.ClusterSize, 1000)
	graph := control.Unfold(m, cmp.Or(options.MaxEdges, 500_000), meter)
	// The states are wanted as they are to be counted, and to read a strategy from.
	if len(m.Properties) > 0 && !isGame(m) {
		observed := slices.Clone(m.Fairness)
		for _, p := range m.Properties {
			observed = append(observed, p.Formula.Conditions()...)
		}
		graph.ResetDead(observed, meter)
	}
	library := automata.NewLibrary(meter)
	graph.Separate(cmp.Or(options.SmallestSeparated, 21), meter)
	s := &space{
		encoding: newEncoding(m, graph, library, meter), model: m, graph: graph, meter: meter, options: options, isGame: isGame(m),
		transitions: make([]*transition, len(graph.Edges)), conditions: map[*ir.Expr]*condition{}, labels: map[*ir.Formula]set{},
		rings: map[*ir.Formula][][]ring{}, automata: library, solutions: map[*ir.Formula]*parity.Solution[set]{},
		sifting: siftPolicy{rate: firstRate}, threats: map[player]threat{}, equilibria: map[*ir.Formula]*ir.Trace{},
	}
	s.initial = s.initialStates()
	s.pinned = append(s.pinned, s.initial)
	s.reach = system{space: s}.newSearch(graph.Nodes[0], s.initial, nil)
	return s
}

func isGame(m *ir.Model) bool {
	return slices.ContainsFunc(m.Properties, func(p ir.Property) bool { return p.Formula.Has(ir.Coalition) || p.Formula.Has(ir.Nash) })
}

func (s *space) initialStates() bdd.Ref {
	var fixed []bdd.Var
	values, inType := make(bdd.Assignment, len(s.roles)), bdd.True
	for _, v := range s.graph.Data {
		if v.Init == nil {
			circuit := s.circuits.InType(v)
			inType = s.dd.And(inType, s.build(bdd.True, circuit)[0])
		} else {
			fixed = append(fixed, s.bits[v]...)
			s.assign(values, v, v.Init.Value())
		}
	}
	return s.satisfying(s.graph.Nodes[0], s.dd.And(inType, s.dd.Minterm(fixed, values)), s.model.Init)
}

func (s *space) assign(a bdd.Assignment, v *ir.Var, value ir.Int) {
	for i, bit := range s.bits[v] {
		a[bit] = value.Bit(i)
	}
}

// satisfying returns those states at a node in which a condition holds.
func (s *space) satisfying(n *control.Node, states bdd.Ref, e *ir.Expr) bdd.Ref {
	return s.filter(states, s.condition(s.graph.At(n)(e)))
}

// scope returns the function that releases what is held from now on.
func (s *space) scope() func() {
	depth := len(s.held)
	return func() { clear(s.held[depth:]); s.held = s.held[:depth] }
}

// newSet returns an empty set that is held in the current scope.
func (s *space) newSet() set {
	refs := make([]bdd.Ref, len(s.graph.Nodes))
	s.held = append(s.held, &refs)
	return refs
}

// combine returns a new set, made node by node.
func (s *space) combine(at func(n int) bdd.Ref) set {
	result := s.newSet()
	for n := range result {
		result[n] = at(n)
	}
	return result
}

func (s *space) and(a, b set) set {
	return s.combine(func(n int) bdd.Ref { return s.dd.And(a[n], b[n]) })
}

func (s *space) pin(states set) set {
	s.pinned = append(s.pinned, states...)
	return states
}

func (s *space) Search(invariants []*ir.Expr, found func(int, *ir.Trace)) {
	violated, open := make([]bool, len(invariants)), len(invariants)
	local := make([][]*condition, len(s.graph.Nodes))
	inspect := func(n *control.Node, states bdd.Ref) (stop bool) {
		if local[n.Index] == nil {
			at := s.graph.At(n)
			for _, invariant := range invariants {
				local[n.Index] = append(local[n.Index], s.condition(s.model.Builder().Not(at(invariant))))
			}
		}
		for i, broken := range local[n.Index] {
			if violated[i] {
				continue
			}
			if bad := s.filter(states, broken); bad != bdd.False {
				violated[i], open = true, open-1
				found(i, s.reach.trace(s.reach.pathTo(bad)))
			}
		}
		return open == 0
	}
	if !inspect(s.graph.Nodes[0], s.initial) {
		s.reach.run(inspect)
	}
}

// reachable finishes the exploration. Its result also has the states that differ from a reachable one only in the
// variables that no step reads or keeps, such as who moved last. They have the same futures, and so add no work.
func (s *space) reachable() set {
	if s.universe == nil {
		s.reach.forget()
		s.reach.run(func(*control.Node, bdd.Ref) bool { return false })
		var outputs []bdd.Var
		for _, v := range s.graph.Outputs() {
			outputs = append(outputs, s.bits[v]...)
		}
		defer s.scope()()
		cube := s.dd.Cube(outputs)
		s.universe = s.pin(s.combine(func(n int) bdd.Ref { return s.dd.Exists(s.reach.seen[n], cube) }))
		for _, t := range s.transitions {
			if t != nil {
				t.whole, t.images = account{}, 0 // it may be far cheaper now
			}
		}
	}
	return s.universe
}

func (s *space) Count(where *ir.Expr) *big.Int {
	defer s.scope()()
	counted := s.and(s.where(where), s.reach.seen)
	var hidden []bdd.Var
	visible := 0
	for _, v := range s.graph.Data {
		if v.Auxiliary {
			hidden = append(hidden, s.bits[v]...)
		} else {
			visible += len(s.bits[v])
		}
	}
	cube, byCounters := s.dd.Cube(hidden), map[string]bdd.Ref{}
	for _, n := range s.graph.Nodes {
		key := ""
		for i, v := range s.graph.Counters {
			if !v.Auxiliary {
				key += n.Values[i].String() + " "
			}
		}
		byCounters[key] = s.dd.Or(byCounters[key], s.dd.Exists(counted[n.Index], cube))
	}
	total := new(big.Int)
	for _, states := range byCounters {
		total.Add(total, s.dd.Count(states, visible))
	}
	return total
}
