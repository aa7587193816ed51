package worker

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/modelc/modelc/internal/limit"
)

// A Pool is some workers that all run one command.
type Pool[Task, Result any] struct {
	Command []string
	Size    int
	// Timeout gives the time by which a worker should have answered, or 0 for none.
	Timeout func(Task) time.Duration
	// Grace is how long a worker may take after that, or after an interruption, before it is killed.
	Grace time.Duration
}

// lead is how many results may wait for a slow task before them. It bounds the memory of a batch.
const lead = 1000

// Run gives each task's result to done, in the order of the tasks. A task that has none comes with a *limit.Reached.
func (pool Pool[Task, Result]) Run(ctx context.Context, tasks iter.Seq[Task], done func(Task, Result, error)) {
	type job struct {
		task     Task
		result   Result
		err      error
		finished chan struct{}
	}
	open, inOrder := make(chan *job), make(chan *job, lead+pool.Size)
	go func() {
		defer close(open)
		defer close(inOrder)
		for task := range tasks {
			j := &job{task: task, finished: make(chan struct{})}
			inOrder <- j
			open <- j
		}
	}()
	var workers sync.WaitGroup
	for range pool.Size {
		workers.Go(func() {
			p := process{command: pool.Command, grace: pool.Grace}
			defer p.stop()
			for j := range open {
				if err := p.ask(ctx, pool.Timeout(j.task), j.task, &j.result); err != nil {
					j.err = &limit.Reached{Cause: err}
				}
				close(j.finished)
			}
		})
	}
	for j := range inOrder {
		<-j.finished
		done(j.task, j.result, j.err)
	}
	workers.Wait()
}
