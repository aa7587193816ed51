package symbolic

import "github.com/modelc/modelc/internal/bdd"

// A siftPolicy lets sifting visit some nodes for each unit of other work: more after it has gained much, and fewer otherwise.
type siftPolicy struct {
	collections int
	orders      int     // that gained much
	rate        float64 // visits for a unit of work
	work        int64   // of the manager at the last sifting
	size        int     // of the diagrams after it
	cost        int64   // of it
}

const firstRate, leastRate, mostRate = 2, 1.0 / 8, 8

// breathe is a point at which limits are polled, and every diagram still needed is pinned or held.
func (s *space) breathe() {
	if s.dd.Release(0); s.options.AlwaysCollect {
		s.collect()
	}
	s.tidy()
}

// tidy collects and sifts when that is due. It also keeps the results of all operations since the last breath.
func (s *space) tidy() {
	const eagerWork = 200
	if s.meter.Tick(); s.dd.CollectionDue() || s.options.AlwaysCollect && s.dd.Work() > s.collected+eagerWork {
		s.collect()
	}
}

func (s *space) collect() {
	s.collected = s.dd.Work()
	roots := append(s.neededGates(), s.pinned...)
	for _, refs := range s.held {
		roots = append(roots, *refs...)
	}
	for _, t := range s.transitions {
		if t != nil {
			roots = t.appendRefs(roots)
		}
	}
	s.dd.Collect(roots)
	s.sift(roots)
}

// sift does so if the diagrams have doubled or much time has passed, and enough is saved up to move some variables.
func (s *space) sift(roots []bdd.Ref) {
	const fewestNodes, fewestVisits = 1500, 20 // for each node
	p, before := &s.sifting, s.dd.Live()
	p.collections++
	credit := int64(p.rate * float64(s.dd.Work()-p.work))
	if before > 2*p.size && p.rate >= firstRate/2 && before > 3*fewestNodes && s.building.outputs != nil {
		credit = max(credit, int64(3*fewestVisits*before)) // a circuit explodes faster than credit is saved up
	}
	isDue := before > fewestNodes && credit > fewestVisits*int64(before) && (before > 2*p.size || credit > 2*p.cost)
	if !isDue && !(s.options.OftenSift && p.collections&(p.collections-1) == 0) {
		return
	}
	p.cost = s.dd.Sift(credit+1, roots)
	if p.size, p.work = s.dd.Live(), s.dd.Work(); 4*p.size < 3*before {
		p.rate, p.orders = min(2*p.rate, mostRate), p.orders+1
	} else if 10*p.size > 9*before {
		p.rate = max(p.rate/2, leastRate)
	}
}
