package symbolic

// This file computes images. Each edge of the control graph has its own relation, over just the variables
// that it writes. A relation is a list of clusters, and each variable is quantified at the last one that reads it.

import (
	"cmp"
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/internal/control"
	"github.com/modelc/modelc/ir"
)

const (
	clusterSize = 2500
	mergeBudget = 8_000_000 // for all edges together
)

type transition struct {
	guard   aig.Lit // with the types of the choices
	writes  []bitWrite
	written bdd.Ref // a cube
	// An input is a write of choices that nothing else reads. It is kept out of the clusters,
	// so a set of successors is rid of it before the rest of the relation meets that set.
	inputs     []bitWrite
	inputTypes aig.Lit

	clusters []bdd.Ref // of relation, with all choices still in them
	relation *relation // right on all reachable states; nil if that was too costly so far
	budget   int64     // of the last attempt at an exact relation
	spent    int64     // on relations for single sets of states
}

type bitWrite struct {
	bit   bdd.Var
	value aig.Lit
}

type relation struct {
	clusters          []bdd.Ref
	forward, backward []bdd.Ref // the cube to quantify with each cluster
	inputs, inputCube bdd.Ref   // over primed bits and the choices that are kept
}

func (s *space) transition(e *control.Edge) *transition {
	if t := s.transitions[e.Index]; t != nil {
		return t
	}
	t := &transition{guard: s.circuits.Condition(e.Guard), inputTypes: aig.True}
	reads, readers := make([][]*ir.Var, len(e.Updates)), map[*ir.Var]int{}
	for _, v := range ir.Support(e.Guard) {
		readers[v]++
	}
	for i, u := range e.Updates {
		reads[i] = ir.Support(u.Value)
		for _, v := range reads[i] {
			readers[v]++
		}
	}
	var written []bdd.Var
	read := []*ir.Expr{e.Guard}
	for i, u := range e.Updates {
		list := &t.writes
		if len(reads[i]) == 1 && reads[i][0].IsChoice() && readers[reads[i][0]] == 1 && width(u.Var) <= narrowWidth*2 {
			list, t.inputTypes = &t.inputs, s.circuits.And(t.inputTypes, s.circuits.InType(reads[i][0]))
		} else {
			read = append(read, u.Value)
		}
		for i, value := range s.circuits.Bits(u.Value, width(u.Var)) {
			*list, written = append(*list, bitWrite{s.bits[u.Var][i], value}), append(written, s.bits[u.Var][i])
		}
	}
	for _, v := range ir.Support(read...) {
		if v.IsChoice() {
			t.guard = s.circuits.And(t.guard, s.circuits.InType(v))
		}
	}
	t.written = s.dd.Cube(written)
	s.pinned, s.transitions[e.Index] = append(s.pinned, t.written), t
	return t
}

// relationOn returns a relation for an edge that is right on some reachable states. An exact one is
// tried again whenever doing without has cost several times as much as the last attempt.
func (s *space) relationOn(e *control.Edge, states bdd.Ref) *relation {
	t := s.transition(e)
	if t.relation != nil {
		return t.relation
	}
	if t.spent >= 4*t.budget && !s.options.NeverExact {
		t.budget = max(4*t.budget, t.firstBudget())
		s.dd.Within(t.budget, func() { t.clusters = s.cluster(t, bdd.True, nil) })
	}
	if t.clusters == nil && s.explored {
		t.clusters = s.cluster(t, s.reach.seen[e.From.Index], nil)
	}
	if t.clusters != nil {
		if len(s.model.Agents) > 0 {
			t.clusters = s.merged(t.clusters, max(t.budget, mergeBudget/int64(len(s.graph.Edges))))
		}
		t.relation = s.schedule(t, t.clusters, nil)
		s.pinned = append(append(s.pinned, t.clusters...), t.relation.refs()...)
		return t.relation
	}
	before := s.dd.Work()
	r := s.relate(t, states, nil)
	t.spent += s.dd.Work() - before
	return r
}

func (r *relation) refs() []bdd.Ref {
	return slices.Concat(r.clusters, r.forward, r.backward, []bdd.Ref{r.inputs, r.inputCube})
}

func (t *transition) firstBudget() int64 { return firstBudget + 200*int64(len(t.writes)) }

// relate builds a relation that is right where care holds. It quantifies all choices but those to keep.
func (s *space) relate(t *transition, care bdd.Ref, keep map[bdd.Var]bool) *relation {
	return s.schedule(t, s.cluster(t, care, nil), keep)
}

// cluster returns the parts of a relation, with some more constraints, in the order in which to apply them.
func (s *space) cluster(t *transition, care bdd.Ref, more []bdd.Ref) []bdd.Ref {
	dd := s.dd
	build := s.under(care)
	guard := build(t.guard)
	if guard == bdd.False {
		return []bdd.Ref{guard}
	}
	if care != bdd.True && guard != bdd.True {
		build = s.under(dd.And(care, guard))
	}
	var clusters []bdd.Ref
	cluster := bdd.True
	add := func(part bdd.Ref) {
		if both := dd.And(cluster, part); cluster == bdd.True || dd.Size(both) <= clusterSize {
			cluster = both
		} else {
			clusters, cluster = append(clusters, cluster), part
		}
	}
	// The writes start at the bottom, since conjoining upwards only ever adds nodes on top.
	slices.SortFunc(t.writes, func(a, b bitWrite) int { return cmp.Compare(dd.Level(b.bit), dd.Level(a.bit)) })
	for _, w := range t.writes {
		add(dd.Iff(dd.Var(w.bit.Primed()), build(w.value)))
	}
	for _, part := range append([]bdd.Ref{guard}, more...) {
		add(part)
	}
	clusters = append(clusters, cluster)
	slices.Reverse(clusters)
	return clusters
}

// merged conjoins clusters, unless that takes more than the given work or makes them far larger. In a game,
// every cluster tends to read the moves, so little is quantified early, and the products in between grow large.
func (s *space) merged(clusters []bdd.Ref, work int64) []bdd.Ref {
	const mostGrowth = 32
	whole, size, fits := bdd.True, 0, true
	for _, cluster := range clusters {
		size += s.dd.Size(cluster)
	}
	conjoin := func() {
		for _, cluster := range slices.Backward(clusters) {
			whole = s.dd.And(whole, cluster)
			if fits = s.dd.Size(whole) <= mostGrowth*size; !fits {
				return
			}
		}
	}
	if len(clusters) > 1 && s.dd.Within(work, conjoin) && fits {
		return []bdd.Ref{whole}
	}
	return clusters
}

func (s *space) schedule(t *transition, clusters []bdd.Ref, keep map[bdd.Var]bool) *relation {
	first, last := map[bdd.Var]int{}, map[bdd.Var]int{}
	for i, cluster := range slices.Backward(clusters) {
		for _, v := range s.dd.Support(cluster) {
			first[v], last[v] = i, max(last[v], i)
		}
	}
	size := len(clusters)
	forward, backward, private := make([][]bdd.Var, size), make([][]bdd.Var, size), make([][]bdd.Var, size)
	for _, w := range t.writes {
		forward[last[w.bit]] = append(forward[last[w.bit]], w.bit)
		backward[last[w.bit.Primed()]] = append(backward[last[w.bit.Primed()]], w.bit.Primed())
	}
	for v, i := range last {
		switch {
		case !s.isChoice[v] || keep[v]:
		case first[v] == i:
			private[i] = append(private[i], v)
		default:
			forward[i], backward[i] = append(forward[i], v), append(backward[i], v)
		}
	}
	for _, w := range t.inputs {
		forward[last[w.bit]] = append(forward[last[w.bit]], w.bit)
	}
	r := s.relateInputs(t, keep)
	for i, cluster := range clusters {
		r.clusters = append(r.clusters, s.dd.Exists(cluster, s.dd.Cube(private[i])))
		r.forward, r.backward = append(r.forward, s.dd.Cube(forward[i])), append(r.backward, s.dd.Cube(backward[i]))
	}
	return r
}

func (s *space) relateInputs(t *transition, keep map[bdd.Var]bool) *relation {
	if len(t.inputs) == 0 {
		return &relation{inputs: bdd.True, inputCube: bdd.True}
	}
	build := s.under(bdd.True)
	inputs, twins := build(t.inputTypes), []bdd.Var(nil)
	for _, w := range t.inputs {
		inputs, twins = s.dd.And(inputs, s.dd.Iff(s.dd.Var(w.bit.Primed()), build(w.value))), append(twins, w.bit.Primed())
	}
	hidden := slices.DeleteFunc(s.dd.Support(inputs), func(v bdd.Var) bool { return !s.isChoice[v] || keep[v] })
	return &relation{inputs: s.dd.Exists(inputs, s.dd.Cube(hidden)), inputCube: s.dd.Cube(twins)}
}

// image returns the states that an edge leads to from some reachable states.
func (s *space) image(e *control.Edge, from bdd.Ref) bdd.Ref {
	return s.pushOn(s.transition(e), s.relationOn(e, from), from)
}

func (s *space) pushOn(t *transition, r *relation, from bdd.Ref) bdd.Ref {
	for i, cluster := range r.clusters {
		from = s.dd.AndExists(from, cluster, r.forward[i])
	}
	return s.dd.Unprime(s.dd.And(from, r.inputs), t.written)
}

// preimage returns those of some reachable states from which an edge leads to others.
func (s *space) preimage(e *control.Edge, among, to bdd.Ref) bdd.Ref {
	if among == bdd.False || to == bdd.False {
		return bdd.False
	}
	return s.dd.And(among, s.pullBack(s.transition(e), s.relationOn(e, among), to))
}

func (s *space) pullBack(t *transition, r *relation, to bdd.Ref) bdd.Ref {
	to = s.dd.AndExists(s.dd.Prime(to, t.written), r.inputs, r.inputCube)
	for i, cluster := range r.clusters {
		to = s.dd.AndExists(to, cluster, r.backward[i])
	}
	return to
}

// choices returns the choices with which a transition leads from one state to another, within some more constraints.
func (s *space) choices(t *transition, allowed []bdd.Ref, from, to bdd.Assignment) ir.Valuation {
	state, legal := s.dd.Minterm(s.stateBits, from), s.circuits.And(t.guard, t.inputTypes)
	fitting := s.under(state)(legal)
	for _, constraint := range allowed {
		fitting = s.dd.And(fitting, s.dd.Constrain(constraint, state))
	}
	build := s.under(s.dd.And(state, fitting))
	for _, w := range slices.Concat(t.writes, t.inputs) {
		value := build(w.value)
		if !to[w.bit] {
			value = value.Not()
		}
		fitting = s.dd.And(fitting, value)
	}
	return s.pickChoices(fitting)
}

func (s *space) pickChoices(among bdd.Ref) ir.Valuation {
	picked := s.pick(among)
	choices := make(ir.Valuation, len(s.model.Choices))
	for i, v := range s.model.Choices {
		if choices[i] = s.decode(v, picked); !v.Type.Values().Has(choices[i]) {
			choices[i] = v.Type.Zero() // the edge does not read it
		}
	}
	return choices
}
