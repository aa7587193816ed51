package checker

import (
	"fmt"
	"slices"
	"sync"
	"time"
)

// A board holds the results that the engines of one check post. Its methods are safe for concurrent use.
type board struct {
	results     []Result
	lastVerdict time.Time

	mutex   sync.Mutex
	settled []bool // nothing more is wanted
}

func newBoard(properties int) *board {
	return &board{results: slices.Repeat([]Result{{Verdict: Unknown}}, properties), settled: make([]bool, properties), lastVerdict: time.Now()}
}

func (b *board) isOpen(property int) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return !b.settled[property]
}

// open returns those of some properties that are not settled.
func (b *board) open(properties []int) []int {
	return slices.DeleteFunc(slices.Clone(properties), func(i int) bool { return !b.isOpen(i) })
}

// post keeps the first result that is final. Two engines that both finish must agree.
func (b *board) post(property int, found Result, isFinal bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	known := &b.results[property]
	switch {
	case known.Verdict != Unknown && found.Verdict != Unknown && known.Verdict != found.Verdict:
		found, isFinal = Result{Verdict: Unknown, Reason: fmt.Sprintf("internal error: the %s and %s engines disagree", known.Engine, found.Engine)}, true
	case b.settled[property]:
		return
	}
	now := time.Now()
	found.Time, b.lastVerdict = known.Time+now.Sub(b.lastVerdict), now
	*known, b.settled[property] = found, isFinal
}

// giveUp notes why an engine has stopped. The verdicts that it has posted stand, though their evidence is lost.
func (b *board) giveUp(properties []int, engine, reason string, isFinal bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, i := range properties {
		switch r := &b.results[i]; {
		case b.settled[i]:
		case r.Verdict == Unknown:
			r.Reason, b.settled[i] = reason, isFinal
		case r.Engine == engine:
			b.settled[i] = true
		}
	}
}

// explain gives a reason to a property that has no better one.
func (b *board) explain(property int, reason string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if r := &b.results[property]; r.Verdict == Unknown && r.Reason == "" {
		r.Reason = reason
	}
}
