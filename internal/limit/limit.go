// Package limit stops work that has run out of time or memory.
//
// Go can neither stop a goroutine nor recover from exhausted memory, so long loops poll a Meter
// and large allocations are charged to it first. A Meter unwinds by panicking, which keeps error
// returns out of the hot recursions; every entry point defers Catch.
package limit

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/modelc/modelc/internal/diag"
)

// ErrMemory is the cause of stopping at the memory limit.
var ErrMemory = errors.New("memory limit reached")

// ErrInterrupted is the cause of stopping at Ctrl-C.
var ErrInterrupted = errors.New("interrupted")

// A Reached error says that a limit ended the work, which leaves the answer unknown.
type Reached struct{ Cause error }

func (r *Reached) Unwrap() error { return r.Cause }

func (r *Reached) Error() string {
	if errors.Is(r.Cause, context.DeadlineExceeded) {
		return "time limit reached"
	}
	return r.Cause.Error()
}

// IsReached reports whether err comes from a limit.
func IsReached(err error) bool {
	var reached *Reached
	return errors.As(err, &reached)
}

// A Meter watches one goroutine's time and memory.
type Meter struct {
	// OnPoll, if it is not nil, is called at each poll. It may wait for the goroutine's turn, or Stop.
	OnPoll func()

	ctx           context.Context
	ticks         int64
	charged, most int64
}

// NewMeter returns a meter that stops when ctx ends or maxMemory bytes are charged. Zero means no memory limit.
func NewMeter(ctx context.Context, maxMemory int64) *Meter {
	m := &Meter{ctx: ctx}
	m.Allow(maxMemory)
	return m
}

// Allow changes the memory limit. Zero means none.
func (m *Meter) Allow(maxMemory int64) {
	if m.most = maxMemory; maxMemory <= 0 {
		m.most = 1 << 62
	}
}

// Ticks returns how many there have been, as a measure of work that is the same in every run.
func (m *Meter) Ticks() int64 { return m.ticks }

// Charged returns how many bytes are in use.
func (m *Meter) Charged() int64 { return m.charged }

// Tick marks a small unit of work, and polls now and then.
func (m *Meter) Tick() {
	if m.ticks++; m.ticks&1023 == 0 {
		m.Poll()
	}
}

// Poll stops the work if the context has ended.
func (m *Meter) Poll() {
	if m.ctx.Err() != nil {
		Stop(context.Cause(m.ctx))
	}
	if m.OnPoll != nil {
		m.OnPoll()
	}
}

// Charge accounts for memory about to be allocated, or with a negative size, released.
func (m *Meter) Charge(bytes int) {
	if !m.Affords(bytes) {
		Stop(ErrMemory)
	}
	m.charged += int64(bytes)
}

// Affords reports whether Charge would succeed.
func (m *Meter) Affords(bytes int) bool { return bytes <= 0 || m.charged+int64(bytes) <= m.most }

// Stop unwinds to the nearest Catch.
func Stop(cause error) { panic(&Reached{cause}) }

// An Internal error is a broken invariant of modelc itself.
type Internal struct {
	What  string
	Stack []byte
}

func (e *Internal) Error() string { return "internal error: " + e.What }

// Catch, when deferred, turns a limit, a diagnostic or any other panic into *err.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case *Reached:
		*err = r
	case *diag.Error:
		*err = r
	default:
		*err = &Internal{What: fmt.Sprint(r), Stack: debug.Stack()}
	}
}
