// Package race shares a few cores among runners, none of which may ever end. Go cannot suspend a goroutine,
// so each one calls Pause often. First they have their openings, one at a time and each for a fixed amount of work,
// so an easy race always goes the same way. Then the one that is furthest behind its share of the time runs.
package race

import (
	"slices"
	"sync"
	"time"
)

// A Pace says how much a runner gets.
type Pace struct {
	// Opening is the work that it may do alone, after the runners before it have had their openings.
	Opening int64
	// Share is its weight when there are fewer cores than runners. It must be positive.
	Share float64
	// Room, unless it is 0, is the memory beyond which it waits for the others. It grows by as much again every few seconds.
	Room int64
}

const (
	turn           = 5 * time.Millisecond
	longestOpening = time.Second // a unit of work can take any time
	roomPeriod     = 4 * time.Second
)

// A Runner is one goroutine's work.
type Runner struct {
	Pace
	Run func(*Lane)
}

// A Lane is a runner's place in a race.
type Lane struct {
	Pace
	race *race
	wake chan struct{}

	isOpening, isWaiting bool
	since                time.Time // the start of its turn
	spent                time.Duration
	memory               int64
}

type race struct {
	sync.Mutex
	lanes          []*Lane // those that have not ended
	cores, running int
	began          time.Time
}

// Run returns when all runners have.
func Run(cores int, runners ...Runner) {
	r := &race{cores: max(cores, 1), began: time.Now()}
	var all sync.WaitGroup
	for _, runner := range runners {
		l := &Lane{Pace: runner.Pace, race: r, wake: make(chan struct{}, 1), isOpening: runner.Opening > 0, isWaiting: true}
		r.lanes = append(r.lanes, l)
		all.Go(func() {
			<-l.wake
			defer l.leave()
			runner.Run(l)
		})
	}
	r.Lock()
	r.dispatch()
	r.Unlock()
	all.Wait()
}

// Pause is told of the runner's work so far, and of its memory now. It returns when the runner may go on, with the memory of the others.
func (l *Lane) Pause(work, memory int64) (others int64) {
	r := l.race
	r.Lock()
	l.memory = memory
	for _, lane := range r.lanes {
		others += lane.memory
	}
	elapsed := time.Since(l.since)
	if l.isOpening && work < l.Opening && elapsed < longestOpening || !l.isOpening && elapsed < turn {
		r.Unlock()
		return others - memory
	}
	l.isOpening, l.isWaiting, l.spent, r.running = false, true, l.spent+elapsed, r.running-1
	r.dispatch()
	r.Unlock()
	<-l.wake
	return others - memory
}

func (l *Lane) leave() {
	r := l.race
	r.Lock()
	defer r.Unlock()
	r.lanes, r.running = slices.DeleteFunc(r.lanes, func(other *Lane) bool { return other == l }), r.running-1
	r.dispatch()
}

func (r *race) dispatch() {
	for r.running < r.cores {
		l := r.next()
		if l == nil {
			return
		}
		l.isWaiting, l.since, r.running = false, time.Now(), r.running+1
		l.wake <- struct{}{}
	}
}

// next returns the lane that is to get a free core, or nil if that is to stay idle.
func (r *race) next() *Lane {
	if i := slices.IndexFunc(r.lanes, func(l *Lane) bool { return l.isOpening }); i >= 0 {
		if r.running > 0 {
			return nil
		}
		return r.lanes[i]
	}
	rooms := 1 + float64(time.Since(r.began))/float64(roomPeriod)
	best := r.furthestBehind(func(l *Lane) bool { return l.Room == 0 || float64(l.memory) <= rooms*float64(l.Room) })
	if best == nil && r.running == 0 {
		return r.furthestBehind(func(*Lane) bool { return true })
	}
	return best
}

func (r *race) furthestBehind(mayRun func(*Lane) bool) (best *Lane) {
	for _, l := range r.lanes {
		if l.isWaiting && mayRun(l) && (best == nil || float64(l.spent)/l.Share < float64(best.spent)/best.Share) {
			best = l
		}
	}
	return best
}
