package run

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/modelc/modelc/internal/limit"
)

// Limits bind the work on one model. Zero is no limit.
type Limits struct {
	Timeout   time.Duration
	MaxMemory int64
}

// forEngines is the part of the memory that the engines may charge. It lets them stop before the watch
// does, so that the other properties and engines still get their turn.
func (l Limits) forEngines() int64 { return l.MaxMemory - l.MaxMemory/3 }

// Bind returns a context that ends at either limit. It measures and tunes the whole process, so only commands call it.
func (l Limits) Bind(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if l.MaxMemory > 0 {
		debug.SetMemoryLimit(l.MaxMemory)
		go watchMemory(ctx, l.MaxMemory, cancel)
	}
	if l.Timeout == 0 {
		return ctx, func() { cancel(nil) }
	}
	timed, stop := context.WithTimeout(ctx, l.Timeout)
	return timed, func() { stop(); cancel(nil) }
}

func watchMemory(ctx context.Context, most int64, cancel context.CancelCauseFunc) {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	isOver := func() bool {
		metrics.Read(samples)
		return samples[0].Value.Uint64()+samples[1].Value.Uint64() > uint64(most)
	}
	for ticks := time.Tick(10 * time.Millisecond); ctx.Err() == nil; <-ticks {
		if !isOver() {
			continue
		}
		if runtime.GC(); isOver() {
			cancel(limit.ErrMemory)
		}
	}
}
