package run

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
)

const turnstile = "../../examples/turnstile.pdl"

// FuzzReport holds that every format can write whatever is accepted as a report.
func FuzzReport(f *testing.F) {
	for _, name := range []string{"token.c", "shop.json", "library.json", "coin.ispl", "channel.srml", "gone.c"} {
		var text bytes.Buffer
		w := report.NewJSON(&text, report.Shard{Index: 1, Count: 2, Models: 2})
		if err := errors.Join(w.Add(task{Path: []byte("../../examples/" + name)}.do(f.Context())), w.Close()); err != nil {
			f.Fatal(err)
		}
		f.Add(bytes.ReplaceAll(text.Bytes(), []byte("  "), nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		documents, _ := report.Read("fuzz", bytes.NewReader(data))
		models := report.Merge(documents)
		for _, w := range []report.Writer{
			report.NewText(io.Discard, false), report.NewJSON(io.Discard, report.Shard{}), report.NewJUnit(io.Discard),
			report.NewSARIF(io.Discard, ""), report.NewHTML(io.Discard, ""),
		} {
			for _, m := range models[:min(len(models), 10)] {
				if err := w.Add(m); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

// FuzzReplay holds that a stored run is replayed or refused.
func FuzzReplay(f *testing.F) {
	var saved bytes.Buffer
	if err := (Simulation{Path: turnstile, Steps: 2, JSON: true, Stdout: &saved, Stderr: io.Discard}).Run(f.Context()); err != nil {
		f.Fatal(err)
	}
	f.Add(bytes.ReplaceAll(saved.Bytes(), []byte("  "), nil))
	f.Add([]byte(`<counter-example type="0" id="1"><node><state id="1"><value variable="gate">locked</value>` +
		`<value variable="credit">0</value></state></node><loops> 1 </loops></counter-example>`))
	path := filepath.Join(f.TempDir(), "run")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		err := Simulation{Path: turnstile, Replay: path, Limits: Limits{Timeout: time.Second}, Stdout: io.Discard, Stderr: io.Discard}.Run(t.Context())
		if broken, ok := errors.AsType[*limit.Internal](err); ok {
			t.Fatalf("%v\n%s", err, broken.Stack)
		}
	})
}
