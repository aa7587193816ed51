// Package worker runs tasks in processes that it reuses, so that a crash, a hang or exhausted memory costs one task.
//
// A worker reads tasks from its standard input and writes one result for each, both as JSON. The end of its input
// interrupts the task at hand. That is how it is told to stop, and also how it learns that its parent has died.
package worker

import (
	"context"
	"encoding/json"
	"io"

	"github.com/modelc/modelc/internal/limit"
)

// Serve is the life of a worker.
func Serve[Task, Result any](ctx context.Context, in io.Reader, out io.Writer, do func(context.Context, Task) Result) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	tasks := make(chan Task)
	go func() {
		defer close(tasks)
		defer cancel(limit.ErrInterrupted)
		for decoder := json.NewDecoder(in); ; {
			var task Task
			if decoder.Decode(&task) != nil {
				return
			}
			tasks <- task
		}
	}()
	for task := range tasks {
		if err := json.NewEncoder(out).Encode(do(ctx, task)); err != nil {
			return err
		}
	}
	return nil
}
