package run

import (
	"context"
	"testing"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/ir"
)

func TestAnInterruptedCrosscheckIsALimit(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(limit.ErrInterrupted)
	if err := (task{Check: Check{Cross: &Crosscheck{}}}).crosscheck(ctx, input{}, ir.New("empty"), &report.Model{}); !limit.IsReached(err) {
		t.Errorf("got %v, want a limit", err)
	}
}
