package induction

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
)

// A lifter widens one state to a cube of states that do the same. It follows the reasons for the values of
// some gates down to the latches: a conjunction that is false needs only one of its operands, so it takes the cheaper.
type lifter struct {
	machine *aig.Machine
	clock   *limit.Meter
	latchOf []int32 // by node, or -1

	nodes  []liftedNode
	round  uint32
	input  func(aig.Lit) bool
	states cube
	inputs []aig.Lit
}

type liftedNode struct {
	evaluated, justified uint32 // in which round
	cost                 uint32 // about how many latches its value rests on
	value                bool
}

func newLifter(machine *aig.Machine, meter *limit.Meter) *lifter {
	l := &lifter{machine: machine, clock: meter, latchOf: slices.Repeat([]int32{-1}, machine.Len()), nodes: make([]liftedNode, machine.Len())}
	for i, latch := range machine.Latches {
		l.latchOf[latch.Now.Node()] = int32(i)
	}
	return l
}

func (l *lifter) latch(literal aig.Lit) *aig.Latch {
	return &l.machine.Latches[l.latchOf[literal.Node()]]
}

// next returns the gate that says that a literal of a latch is true after the step.
func (l *lifter) next(literal aig.Lit) aig.Lit { return l.latch(literal).Next ^ literal&1 }

// stepInto returns the gates that are true in a legal step into a cube.
func (l *lifter) stepInto(states cube) []aig.Lit {
	gates := append(make([]aig.Lit, 0, 1+len(states)), l.machine.Legal)
	for _, literal := range states {
		gates = append(gates, l.next(literal))
	}
	return gates
}

// lift takes values of the latches and inputs that make some gates true. It returns the latches that this rests on, and those inputs that must be true.
func (l *lifter) lift(gates []aig.Lit, input func(aig.Lit) bool) (cube, []aig.Lit) {
	l.round, l.input, l.states, l.inputs = l.round+1, input, nil, nil
	for _, gate := range gates {
		if !l.value(gate) {
			panic("the solver's model does not make a gate true")
		}
		l.justify(gate)
	}
	slices.Sort(l.states)
	return l.states, l.inputs
}

func (l *lifter) value(gate aig.Lit) bool {
	const mostCost = 1 << 30
	n := &l.nodes[gate.Node()]
	if n.evaluated != l.round {
		n.evaluated, n.cost = l.round, 0
		if a, b, isGate := l.machine.Operands(gate); isGate {
			x, y := l.value(a), l.value(b)
			if n.value = x && y; n.value {
				n.cost = min(l.nodes[a.Node()].cost+l.nodes[b.Node()].cost, mostCost)
			} else {
				n.cost = l.nodes[l.reason(a, b).Node()].cost
			}
		} else if n.value = l.input(gate &^ 1); l.latchOf[gate.Node()] >= 0 {
			n.cost = 1
		}
	}
	return n.value != gate.IsNegated()
}

// reason returns the operand that best explains why a conjunction is false.
func (l *lifter) reason(a, b aig.Lit) aig.Lit {
	x, y := &l.nodes[a.Node()], &l.nodes[b.Node()]
	if x.value != a.IsNegated() || y.value == b.IsNegated() && x.justified != l.round && (y.justified == l.round || y.cost < x.cost) {
		return b
	}
	return a
}

func (l *lifter) justify(gate aig.Lit) {
	n := &l.nodes[gate.Node()]
	if n.justified == l.round {
		return
	}
	l.clock.Tick()
	n.justified = l.round
	switch a, b, isGate := l.machine.Operands(gate); {
	case isGate && n.value:
		l.justify(a)
		l.justify(b)
	case isGate:
		l.justify(l.reason(a, b))
	case l.latchOf[gate.Node()] >= 0 && n.value:
		l.states = append(l.states, gate&^1)
	case l.latchOf[gate.Node()] >= 0:
		l.states = append(l.states, gate|1)
	case n.value:
		l.inputs = append(l.inputs, gate&^1)
	}
}
