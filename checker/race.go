package checker

// This file runs the lanes of a plan against each other. A lane drops its work once the others have settled all that it is about.

import (
	"cmp"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelc/modelc/internal/engine/induction"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/race"
)

var (
	errOvertaken = errors.New("another engine was first")
	errRoundOver = errors.New("other properties are waiting")
)

// A contest is what the lanes share.
type contest struct {
	*check
	groups []*group
	began  time.Time
	// ends is 0, or how long after its beginning the contest is over since memory has run out.
	ends atomic.Int64
}

// A runner is one lane at work.
type runner struct {
	*contest
	lane *race.Lane // nil outside the race
	work int64      // of the jobs that are over
}

func (c *check) decideAll() {
	all, x := everyProperty(c.model), &contest{check: c, began: time.Now()}
	if open := c.open(all); c.plan.burst != nil && len(open) > 0 {
		(&runner{contest: x}).run(job{attempt: *c.plan.burst, group: &group{members: open}, wanted: open})
	}
	if x.groups = c.group(c.open(all)); len(x.groups) == 0 {
		return
	}
	var runners []race.Runner
	for _, l := range c.plan.lanes {
		runners = append(runners, race.Runner{Pace: l.Pace, Run: func(lane *race.Lane) { (&runner{contest: x, lane: lane}).runLane(l) }})
	}
	race.Run(cmp.Or(c.options.Jobs, runtime.GOMAXPROCS(0)), runners...)
}

func (r *runner) runLane(l lane) {
	isOutOfMemory := false
	for _, a := range l.attempts {
		if a.method != nil {
			r.takeTurns(a)
			continue
		}
		for _, g := range r.groups {
			isOutOfMemory = errors.Is(r.run(job{attempt: a, group: g, wanted: g.members}), limit.ErrMemory) || isOutOfMemory
		}
	}
	// PDR can go on for days in little memory, and a limit on memory is expected to end a check.
	const leastGrace = 3 * time.Second
	if isOutOfMemory && l.isComplete {
		r.ends.Store(int64(3*time.Since(r.began) + leastGrace))
	}
}

// takeTurns is for a method that may never end. It tries each group, and then each property alone
// and without the probes of the others, in rounds with more and more work.
func (r *runner) takeTurns(a attempt) {
	const firstWork, growth, manyAlone = 500_000, 4, 16
	var together, alone []job
	for _, g := range r.groups {
		var taken []int
		if err := r.guarded(func(meter *limit.Meter) { taken = r.takenBySAT(g, meter) }); err != nil {
			r.giveUp(g.members, a.engine, err.Error(), r.isFinal(err))
		}
		for _, i := range g.members {
			if !slices.Contains(taken, i) {
				r.explain(i, induction.ErrBeyond.Error())
			} else if len(taken) > 1 {
				alone = append(alone, job{attempt: a, group: &group{members: []int{i}}, wanted: []int{i}})
			}
		}
		together = append(together, job{attempt: a, group: g, wanted: taken})
	}
	round := func(jobs []job, work int64) []job {
		var again []job
		for _, j := range jobs {
			j.patience, j.isWaitedFor = work, func() bool { return r.hasRival(j, together, alone) }
			if errors.Is(r.run(j), errRoundOver) {
				again = append(again, j)
			}
		}
		return again
	}
	for work := int64(firstWork); len(together)+len(alone) > 0; work *= growth {
		together = round(together, work)
		alone = round(alone, work/int64(1+len(alone)/manyAlone))
	}
}

// hasRival reports whether some other job would work on something else than j does.
func (r *runner) hasRival(j job, others ...[]job) bool {
	mine := r.open(j.wanted)
	return slices.ContainsFunc(slices.Concat(others...), func(other job) bool {
		theirs := r.open(other.wanted)
		return len(theirs) > 0 && !slices.Equal(mine, theirs)
	})
}

// run returns what stopped a job.
func (r *runner) run(j job) error {
	if j.wanted = r.open(j.wanted); len(j.wanted) == 0 {
		return nil
	}
	err := r.guarded(func(meter *limit.Meter) {
		meter.OnPoll = func() { r.poll(&j, meter) }
		defer func() {
			// A strategy keeps its engine, and that keeps the meter.
			meter.OnPoll, r.work = nil, r.work+meter.Ticks()
			meter.Allow(r.options.MaxMemory)
		}()
		r.decide(&j, meter)
	})
	if err != nil && !errors.Is(err, errOvertaken) && !errors.Is(err, errRoundOver) {
		r.giveUp(j.wanted, j.engine, err.Error(), r.isFinal(err))
	}
	if len(r.open(j.group.members)) == 0 {
		j.group.models.Store(nil)
	}
	return err
}

func (r *runner) poll(j *job, meter *limit.Meter) {
	if r.lane != nil && j.isUnderWay {
		if others := r.lane.Pause(r.work+meter.Ticks()-j.preparation, meter.Charged()); r.options.MaxMemory > 0 {
			meter.Allow(max(r.options.MaxMemory-others, 1))
		}
	}
	switch ends := r.ends.Load(); {
	case !j.hasStrategies && !slices.ContainsFunc(j.wanted, r.isOpen):
		limit.Stop(errOvertaken)
	case ends > 0 && time.Since(r.began) > time.Duration(ends):
		limit.Stop(limit.ErrMemory)
	case j.patience > 0 && j.isUnderWay && meter.Ticks() > j.progress+j.patience:
		if j.progress = meter.Ticks(); j.isWaitedFor() {
			limit.Stop(errRoundOver)
		}
	}
}
