package symbolic

import "github.com/modelc/modelc/internal/bdd"

// A siftPolicy keeps sifting in proportion to the other work, and backs off where it gains little.
type siftPolicy struct {
	collections int
	size        int   // of the diagrams after the last sifting
	work        int64 // of the manager by then
	cost        int64 // of the last sifting
	futile      int   // how many in a row gained little
}

// breathe is a point at which limits are polled, and every diagram still needed is pinned or held.
func (s *space) breathe() {
	if s.meter.Tick(); !s.options.AlwaysCollect && !s.dd.CollectionDue() {
		return
	}
	roots := [][]bdd.Ref{s.pinned}
	for _, refs := range s.held {
		roots = append(roots, *refs)
	}
	s.dd.Collect(roots...)
	const fewestNodes, visitsPerWork = 4000, 8
	p, before := &s.sifting, s.dd.Live()
	p.collections++
	since := s.dd.Work() - p.work
	if s.options.OftenSift && p.collections&(p.collections-1) == 0 || before > fewestNodes && (before > 2*p.size || since > 4*p.cost) && visitsPerWork*since >= p.cost<<(2*p.futile) {
		p.cost = s.dd.Sift(visitsPerWork*since>>p.futile+1, roots...)
		if p.size, p.work, p.futile = s.dd.Live(), s.dd.Work(), min(p.futile+1, 8); 4*p.size < 3*before {
			p.futile = 0
		}
	}
}
