// Package explicit is the reference engine. It lists the states one by one with the IR's evaluator,
// and shares no encoding with the other engines.
package explicit

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/modelc/modelc/internal/automata"
	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/engine"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/parity"
	"github.com/modelc/modelc/internal/tableau"
	"github.com/modelc/modelc/ir"
)

// ErrTooMany is the cause of stopping when the budget of steps is spent.
var ErrTooMany = tableau.ErrTooMany

// A stateID numbers states in the order of a breadth-first search, so the initial ones come first.
type stateID = tableau.State

const noState stateID = -1

type graph struct {
	model  *ir.Model
	ev     *ir.Evaluator
	search *choose.Search
	meter  *limit.Meter
	budget int64

	packed     []string
	ids        map[string]stateID
	parent     []stateID
	initial    int
	successors [][]stateID // of the states expanded so far
	backward   [][]stateID // set once all are

	conditions    map[*ir.Expr][]bool
	labels        map[*ir.Formula][]bool
	ranks         map[*ir.Formula][]int
	teams         map[*ir.Formula]*team // by coalition
	distinctTeams []*team
	automata      *automata.Library
	games         map[parityGame]*parity.Solution[[]bool]
	equilibria    map[*ir.Formula]*ir.Trace
	isMemoryless  bool          // in equilibria
	jointMoves    [][]jointMove // by state, once an equilibrium is asked for
	fair          []bool
	buffer        []byte
}

// Open returns the space of a model. It tries at most budget steps.
func Open(m *ir.Model, budget int64, meter *limit.Meter) engine.Space { return open(m, budget, meter) }

func newGraph(m *ir.Model, budget int64, meter *limit.Meter) *graph {
	g := &graph{
		conditions: map[*ir.Expr][]bool{}, ranks: map[*ir.Formula][]int{}, labels: map[*ir.Formula][]bool{}, teams: map[*ir.Formula]*team{},
		automata: automata.NewLibrary(meter), games: map[parityGame]*parity.Solution[[]bool]{}, equilibria: map[*ir.Formula]*ir.Trace{},
		model: m, meter: meter, budget: budget, ids: map[string]stateID{},
	}
	g.search = choose.NewSearch(m, g.try)
	g.ev, g.search.Branch = g.search.Evaluator, g.afford
	return g
}

func open(m *ir.Model, budget int64, meter *limit.Meter) *graph {
	g := newGraph(m, budget, meter)
	g.findTeams()
	state := make(ir.Valuation, len(m.Vars))
	choose.Each(func(pick choose.Pick) bool {
		g.try()
		pickAffordably := func(v *ir.Var) ir.Int {
			value := pick(v)
			if value.Eq(v.Type.Values().Lo) {
				g.afford(v.Type.Values().Size())
			}
			return value
		}
		if choose.Start(m, g.ev, state, pickAffordably) {
			g.add(state, noState)
		}
		return true
	})
	g.initial = len(g.packed)
	return g
}

// spend counts work, in steps or in what takes about as long.
func (g *graph) spend(steps int) {
	if g.budget -= int64(steps); g.budget < 0 {
		limit.Stop(ErrTooMany)
	}
}

// unbudgeted returns the function that ends a time without a budget. A verdict is worth its evidence.
func (g *graph) unbudgeted() func() {
	budget := g.budget
	g.budget = math.MaxInt64
	return func() { g.budget = budget }
}

func (g *graph) try() {
	g.meter.Tick()
	g.spend(1)
}

// afford gives up at once on a variable that has more values than can be tried.
func (g *graph) afford(values ir.Int) {
	if num.Of(g.budget).Less(values) {
		limit.Stop(ErrTooMany)
	}
}

func (g *graph) pack(state ir.Valuation) []byte {
	g.buffer = g.buffer[:0]
	for _, value := range state {
		g.buffer = binary.AppendVarint(g.buffer, int64(value.LowBits()))
	}
	return g.buffer
}

func (g *graph) unpack(id stateID) ir.Valuation {
	state, data := make(ir.Valuation, len(g.model.Vars)), []byte(g.packed[id])
	for i, v := range g.model.Vars {
		value, size := binary.Varint(data)
		if state[i], data = num.Of(value), data[size:]; value < 0 && v.Type.Values().Lo.Sign() >= 0 {
			state[i] = num.OfUint64(uint64(value))
		}
	}
	return state
}

func (g *graph) idOf(state ir.Valuation) stateID { return g.ids[string(g.pack(state))] }

func (g *graph) add(state ir.Valuation, parent stateID) stateID {
	const overhead = 200 // bytes for a state in the map, the lists and a few labels
	key := g.pack(state)
	id, known := g.ids[string(key)]
	if !known {
		g.meter.Charge(len(key) + overhead)
		id = stateID(len(g.packed))
		g.packed, g.parent = append(g.packed, string(key)), append(g.parent, parent)
		g.ids[g.packed[id]] = id
	}
	return id
}

// expand lists the successors of the first state that has none yet.
func (g *graph) expand() {
	id := stateID(len(g.successors))
	var successors []stateID
	g.search.Steps(g.unpack(id), nil, func(next ir.Valuation) bool {
		to := g.add(next, id)
		if len(successors) == 0 || successors[len(successors)-1] != to {
			successors = append(successors, to)
		}
		for _, t := range g.distinctTeams {
			t.note(g.search, to)
		}
		return true
	})
	for _, t := range g.distinctTeams {
		t.close(g.meter)
	}
	slices.Sort(successors)
	successors = slices.Compact(successors)
	g.meter.Charge(12 * len(successors))
	g.successors = append(g.successors, slices.Clone(successors))
}

// complete lists all reachable states, and their predecessors.
func (g *graph) complete() {
	for len(g.successors) < len(g.packed) {
		g.expand()
	}
	if g.backward != nil {
		return
	}
	g.backward = make([][]stateID, len(g.packed))
	for from, successors := range g.successors {
		for _, to := range successors {
			g.backward[to] = append(g.backward[to], stateID(from))
		}
	}
}

func (g *graph) Search(invariants []*ir.Expr, found func(int, *ir.Trace)) {
	violated, open := make([]bool, len(invariants)), len(invariants)
	for id := stateID(0); open > 0; id++ {
		for int(id) == len(g.packed) {
			if len(g.successors) == len(g.packed) {
				return
			}
			g.expand()
		}
		state := g.unpack(id)
		for i, invariant := range invariants {
			if g.ev.Enter(state, nil); !violated[i] && !g.ev.Holds(invariant) {
				violated[i], open = true, open-1
				found(i, g.trace(pathTo(id, g.parent)))
			}
		}
	}
}

func pathTo(end stateID, parent []stateID) []stateID {
	var path []stateID
	for id := end; id != noState; id = parent[id] {
		path = append(path, id)
	}
	slices.Reverse(path)
	return path
}

// trace finds choices for each step of a path.
func (g *graph) trace(path []stateID) *ir.Trace {
	defer g.unbudgeted()()
	t := &ir.Trace{States: []ir.Valuation{g.unpack(path[0])}}
	for i, to := range path[1:] {
		choices := make(ir.Valuation, len(g.model.Choices))
		for j, v := range g.model.Choices {
			choices[j] = v.Type.Zero()
		}
		g.search.Steps(t.States[i], nil, func(next ir.Valuation) bool {
			if string(g.pack(next)) != g.packed[to] {
				return true
			}
			for _, v := range g.search.Asked {
				choices[v.Index()] = g.search.Choice(v)
			}
			return false
		})
		t.States, t.Choices = append(t.States, g.unpack(to)), append(t.Choices, choices)
	}
	return t
}

func (g *graph) Count(where *ir.Expr) *big.Int {
	g.complete()
	seen := map[string]bool{}
	for id, counts := range g.where(where) {
		if !counts {
			continue
		}
		state := g.unpack(stateID(id))
		for i, v := range g.model.Vars {
			if v.Auxiliary {
				state[i] = ir.Int{}
			}
		}
		seen[string(g.pack(state))] = true
	}
	return big.NewInt(int64(len(seen)))
}
