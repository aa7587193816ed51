package induction

// Frame i contains every state that is reachable in at most i steps, and frame 0 is the initial states.
// A lemma is stored only in the last frame where it is known to hold, so frame i is all of lemmas[i:],
// and an empty lemmas[i] ends the proof. One solver has all frames, each behind a literal that implies the next.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/sat"
)

// A cube is the states in which some literals of latches are true. They are sorted.
type cube []aig.Lit

// A lemma says that no state of a frame is in a cube.
type lemma struct {
	cube
	signature uint64 // a bit for each literal, which tells most cubes apart at once
}

func lemmaOf(states cube) lemma {
	l := lemma{cube: states}
	for _, literal := range states {
		l.signature |= 1 << (literal * 0x9e3779b1 >> 26)
	}
	return l
}

func (l lemma) bytes() int { return 48 + 4*len(l.cube) }

func (l lemma) implies(other lemma) bool {
	if l.signature&^other.signature != 0 {
		return false
	}
	rest := l.cube
	for _, literal := range other.cube {
		if len(rest) > 0 && rest[0] == literal {
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

type frames struct {
	*lifter
	budget  *limit.Meter
	lemmas  [][]lemma
	changed int // the lowest frame with a lemma that came since lemmas were last pushed on

	solver      *sat.Circuit
	switches    []sat.Lit // by frame
	constrained []bool    // by latch: some lemma reads it
	live, stale int       // clauses of lemmas in the solver
	focused     lemma     // the solver's domain is enough for this cube
	query       sat.Query
}

func newFrames(machine *aig.Machine, meter *limit.Meter) *frames {
	f := &frames{lifter: newLifter(machine, meter), budget: meter, lemmas: make([][]lemma, 1), changed: 1}
	f.restart()
	return f
}

func (f *frames) last() int { return len(f.lemmas) - 1 }

// restart makes a solver that has none of the stale clauses.
func (f *frames) restart() {
	if f.solver != nil {
		f.solver.Release()
	}
	f.solver, f.switches, f.stale = sat.NewCircuit(sat.New(f.budget), f.machine.Graph), nil, 0
	f.constrained = make([]bool, len(f.machine.Latches))
	f.solver.Restrict()
	for level, lemmas := range f.lemmas {
		f.addSwitch()
		for _, l := range lemmas {
			f.addClause(l.cube, level)
		}
	}
	for _, latch := range f.machine.Latches {
		if latch.Init != latch.Now {
			f.solver.Add(f.switches[0].Not(), f.solver.Lit(latch.Now^latch.Init.Not()))
		}
	}
}

func (f *frames) addSwitch() {
	l := f.solver.NewVar()
	if len(f.switches) > 0 {
		f.solver.Add(f.switches[len(f.switches)-1].Not(), l)
	}
	f.switches = append(f.switches, l)
}

func (f *frames) addClause(states cube, level int) {
	clause := []sat.Lit{f.switches[level].Not()}
	for _, l := range states {
		clause, f.constrained[f.latchOf[l.Node()]] = append(clause, f.solver.Lit(l.Not())), true
	}
	f.solver.Add(clause...)
}

// add takes some states out of the frames up to a level.
func (f *frames) add(states cube, level int) {
	const fewStale = 500
	added := lemmaOf(states)
	f.focused = lemma{}
	for i := range f.lemmas[:level+1] {
		f.lemmas[i] = slices.DeleteFunc(f.lemmas[i], func(l lemma) bool {
			if !added.implies(l) {
				return false
			}
			f.budget.Charge(-l.bytes())
			f.live, f.stale = f.live-1, f.stale+1
			return true
		})
	}
	f.budget.Charge(added.bytes())
	f.lemmas[level], f.live, f.changed = append(f.lemmas[level], added), f.live+1, min(f.changed, level)
	if f.addClause(states, level); f.stale > fewStale+f.live {
		f.restart()
	}
}

// blockedUpTo returns the last frame, from a level on, in which one lemma excludes some states.
func (f *frames) blockedUpTo(states cube, from int) (level int, isBlocked bool) {
	wanted := lemmaOf(states)
	for level = f.last(); level >= from; level-- {
		if slices.ContainsFunc(f.lemmas[level], func(l lemma) bool { return l.implies(wanted) }) {
			return level, true
		}
	}
	return 0, false
}

func (f *frames) contradictsInit(l aig.Lit) bool { return f.latch(l).Init^l&1 == aig.False }
func (f *frames) meetsInit(states cube) bool     { return !slices.ContainsFunc(states, f.contradictsInit) }

// restrict keeps the solver to the lemmas, and to what some gates depend on.
func (f *frames) restrict(gates []aig.Lit) {
	f.solver.Restrict()
	f.focused = lemma{}
	for _, gate := range gates {
		f.solver.AdmitCone(f.solver.Lit(gate))
	}
	for i, latch := range f.machine.Latches {
		if f.constrained[i] {
			f.solver.Admit(f.solver.Lit(latch.Now))
		}
	}
	for _, l := range f.switches {
		f.solver.Admit(l)
	}
}

// focus prepares for the queries about a cube. That takes as long as a query, so it serves for the cube's larger parts too.
func (f *frames) focus(states cube) {
	if wanted := lemmaOf(states); !wanted.implies(f.focused) || 2*len(states) <= len(f.focused.cube) {
		f.restrict(slices.Concat(states, f.stepInto(states)))
		f.focused = wanted
	}
}

// ask starts a query about the states of a frame.
func (f *frames) ask(level int) *sat.Query {
	f.query = sat.Query{Assume: append(f.query.Assume[:0], f.switches[level]), OneOf: f.query.OneOf[:0]}
	if level > 0 {
		f.query.Assume = append(f.query.Assume, f.switches[level-1].Not())
	}
	return &f.query
}

// findBad returns bad states, of which one is in the last frame.
func (f *frames) findBad(property int) (states cube, exists bool) {
	bad := f.machine.Bad[property : property+1]
	f.restrict(bad)
	q := f.ask(f.last())
	if q.Assume = append(q.Assume, f.solver.Lit(bad[0])); f.solver.Solve(*q) == sat.Unsatisfiable {
		return nil, false
	}
	states, _ = f.lift(bad, f.solver.Input)
	return states, true
}

// excludes reports whether no step enters some states, none of them initial, from the others of the frame before a level.
// If so, it returns a cube with the same properties and often fewer literals.
func (f *frames) excludes(level int, states cube) (core cube, isUnreachable bool) {
	f.focus(states)
	q := f.ask(level - 1)
	q.Assume = append(q.Assume, f.solver.Lit(f.machine.Legal))
	for _, l := range states {
		q.Assume, q.OneOf = append(q.Assume, f.solver.Lit(f.next(l))), append(q.OneOf, f.solver.Lit(l.Not()))
	}
	if f.solver.Solve(*q) == sat.Satisfiable {
		return nil, false
	}
	isNeeded := func(l aig.Lit) bool { return f.solver.Needed(f.solver.Lit(f.next(l))) }
	notInitial := aig.False
	if !slices.ContainsFunc(states, func(l aig.Lit) bool { return isNeeded(l) && f.contradictsInit(l) }) {
		notInitial = states[slices.IndexFunc(states, f.contradictsInit)]
	}
	return slices.DeleteFunc(slices.Clone(states), func(l aig.Lit) bool { return l != notInitial && !isNeeded(l) }), true
}

// predecessor follows an excludes that failed. With the inputs that it returns, all of its states step into the given ones.
func (f *frames) predecessor(states cube) (cube, []aig.Lit) {
	return f.lift(f.stepInto(states), f.solver.Input)
}

// extend adds a frame, and pushes each lemma as far as it holds. It returns an inductive invariant if two frames are then equal.
func (f *frames) extend() (invariant []lemma, isFound bool) {
	f.lemmas = append(f.lemmas, nil)
	f.addSwitch()
	f.focused = lemma{}
	for level := f.changed; level < f.last(); level++ {
		for _, l := range slices.Clone(f.lemmas[level]) {
			if _, isPushed := f.blockedUpTo(l.cube, level+1); isPushed {
				continue
			}
			if core, isUnreachable := f.excludes(level+1, l.cube); isUnreachable {
				f.add(core, level+1)
			}
		}
	}
	f.changed = f.last()
	for level := 1; level < f.last(); level++ {
		if len(f.lemmas[level]) == 0 {
			return slices.Concat(f.lemmas[level:]...), true
		}
	}
	return nil, false
}
