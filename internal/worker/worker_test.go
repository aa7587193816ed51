package worker

import (
	"context"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelc/modelc/internal/limit"
)

func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "serve" {
		os.Exit(m.Run())
	}
	Serve(context.Background(), os.Stdin, os.Stdout, func(ctx context.Context, task string) string {
		switch task {
		case "crash":
			panic("broken")
		case "hang":
			time.Sleep(time.Hour)
		case "wait":
			<-ctx.Done()
		}
		return strings.ToUpper(task)
	})
}

func run(ctx context.Context, size int, each func(), tasks ...string) (results []string) {
	pool := Pool[string, string]{Command: []string{os.Args[0], "serve"}, Size: size, Grace: 2 * time.Second, Timeout: func(task string) time.Duration {
		return map[string]time.Duration{"hang": time.Millisecond}[task]
	}}
	pool.Run(ctx, slices.Values(tasks), func(_, result string, err error) {
		if each(); err != nil {
			result = err.Error()
		}
		results = append(results, result)
	})
	return results
}

func TestACrashOrAHangCostsOneTask(t *testing.T) {
	got := run(t.Context(), 2, func() {}, "hang", "a", "crash", "b", "c")
	if want := []string{"time limit reached", "A", "its worker died: panic: broken", "B", "C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnInterruptionKeepsWhatIsKnown(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	got := run(ctx, 1, func() { cancel(limit.ErrInterrupted) }, "a", "wait", "b")
	// The second task may or may not have begun.
	if len(got) != 3 || got[0] != "A" || got[1] != "WAIT" && got[1] != "interrupted" || got[2] != "interrupted" {
		t.Errorf("got %q", got)
	}
}
