package ispl

// This file makes the model total. ISPL's formulas see a state that has no successor, and the IR's do not,
// so a step that cannot be taken leads to a sink instead. The sink keeps the values of the state before it,
// so it adds nothing to the count of states, nor to what agents cannot tell apart.

import (
	"encoding/binary"
	"slices"

	"github.com/modelc/modelc/internal/choose"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

// searchFuel bounds the search for dead ends, in attempts times the model's size.
const searchFuel = 20_000_000

// A hazard is a way in which a step can fail: an agent has no action, or a line gives a value outside its type.
type hazard struct {
	when      *ir.Expr
	pos       diag.Pos
	idle      *agent // nil for a line
	isReached bool
}

func (s *System) closeDeadEnds() {
	b, m := s.b, s.Model
	if len(s.hazards) > 0 && s.searchHazards() {
		s.hazards = slices.DeleteFunc(s.hazards, func(h *hazard) bool { return !h.isReached })
	}
	if s.sink, s.stuck = b.Bool(false), b.Bool(false); len(s.hazards) == 0 {
		return
	}
	// As a counter, it lets an engine keep the test for failure out of every variable's update.
	sink := m.AddVar("", "$dead", ir.Bool())
	sink.Auxiliary, sink.Control, sink.Init, s.sink = true, true, b.Bool(false), sink.Expr()
	fails := b.Bool(false)
	for _, h := range s.hazards {
		if fails = b.Or(fails, h.when); h.idle != nil {
			// The agent must still move, if only to the sink.
			if s.stuck = b.Or(s.stuck, h.when); h.idle.choice != nil {
				h.idle.player.Legal = b.Or(h.idle.player.Legal, b.And(h.when, h.idle.takes[0]))
			}
		}
	}
	sink.Next = b.Or(s.sink, fails)
	for _, v := range m.Vars[:sink.Index()] {
		v.Next = b.Ite(sink.Next, v.Expr(), v.Next)
	}
	if len(m.Fairness) > 0 {
		m.Fairness[0] = b.And(m.Fairness[0], b.Not(s.sink))
	}
	s.warnOfHazards()
}

// warnOfHazards names one hazard of each kind, if possible one that is known to be reached.
func (s *System) warnOfHazards() {
	for _, isIdle := range []bool{true, false} {
		var shown *hazard
		for _, h := range s.hazards {
			if (h.idle != nil) == isIdle && (shown == nil || h.isReached && !shown.isReached) {
				shown = h
			}
		}
		switch {
		case shown == nil:
		case isIdle && shown.isReached:
			s.warn(shown.pos, "%s has no enabled action in a reachable state, which is a dead end", shown.idle.name.Text)
		case isIdle:
			s.warn(shown.pos, "%s has no enabled action in some states; if one is reachable, it is a dead end", shown.idle.name.Text)
		case shown.isReached:
			s.warn(shown.pos, "this line gives a fraction or a value out of range in a reachable state, and then yields no successor")
		default:
			s.warn(shown.pos, "this line may give a fraction or a value out of range, and then yields no successor")
		}
	}
}

// A hazardSearch lists the reachable states, for as long as it has fuel.
type hazardSearch struct {
	*choose.Search
	hazards    []*hazard
	fuel, cost int
	seen       map[string]bool
	queue      []ir.Valuation
	key        []byte
}

// searchHazards marks the hazards that it reaches, and reports whether it has seen every reachable state.
func (s *System) searchHazards() bool {
	m := s.Model
	h := &hazardSearch{hazards: s.hazards, fuel: searchFuel, cost: 100 + s.b.Count() + 10*len(m.Vars), seen: map[string]bool{}}
	h.Search = choose.NewSearch(m, func() { s.meter.Tick(); h.fuel -= h.cost })
	state := make(ir.Valuation, len(m.Vars))
	choose.Each(func(pick choose.Pick) bool {
		h.Try()
		if choose.Start(m, h.Evaluator, state, pick) {
			h.add(state)
		}
		return h.fuel > 0
	})
	for ; len(h.queue) > 0 && h.fuel > 0; h.queue = h.queue[1:] {
		h.expand(h.queue[0])
	}
	return h.fuel > 0
}

func (h *hazardSearch) add(state ir.Valuation) {
	h.key = h.key[:0]
	for _, value := range state {
		h.key = binary.AppendUvarint(h.key, value.LowBits())
	}
	if !h.seen[string(h.key)] {
		h.seen[string(h.key)], h.queue = true, append(h.queue, slices.Clone(state))
	}
}

func (h *hazardSearch) expand(state ir.Valuation) {
	h.Try()
	if h.Enter(state, nil); h.meets(true) {
		return
	}
	// The constraints are tested here, since only this function can stop the search when the fuel is spent.
	next := make(ir.Valuation, len(state))
	h.Each(state, nil, nil, func() bool {
		if h.Step(next) && !h.meets(false) {
			h.add(next)
		}
		return h.fuel > 0
	})
}

// meets marks the hazards of one kind that hold now, and reports whether there is one.
func (h *hazardSearch) meets(isIdle bool) (found bool) {
	for _, hazard := range h.hazards {
		if (hazard.idle != nil) == isIdle && h.Holds(hazard.when) {
			hazard.isReached, found = true, true
		}
	}
	return found
}
