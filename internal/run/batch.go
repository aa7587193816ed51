package run

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/worker"
)

// WorkerCommand is the hidden command that calls Serve.
const WorkerCommand = "worker"

// An Entry is a path with its options. Err, if it is not nil, is reported in the place of its result.
type Entry struct {
	Path string
	*Check
	Err error
}

// Expand replaces each folder by the models under it.
func Expand(entries []Entry) (models []Entry) {
	for _, e := range entries {
		if e.Err != nil || e.Path == Stdin || !files.IsFolder(e.Path) {
			models = append(models, e)
			continue
		}
		paths, err := modelsUnder(e.Path, e.Language)
		if err != nil {
			models = append(models, Entry{Path: e.Path, Err: err})
		}
		for _, path := range paths {
			models = append(models, Entry{Path: path, Check: e.Check})
		}
	}
	return models
}

func modelsUnder(folder, wanted string) ([]string, error) {
	models, err := files.Walk(folder, func(file string) (bool, error) {
		if !frontend.HasModelExtension(file) {
			return false, nil
		}
		// A file that cannot be read is kept, to be reported in its turn.
		emitted, _ := files.IsEmitted(file)
		if emitted {
			return false, nil
		}
		data, err := files.Read(file)
		language := frontend.LanguageOf(file, data)
		return err != nil || language != "" && (wanted == "" || language == wanted), nil
	})
	if err == nil && len(models) == 0 {
		err = fmt.Errorf("%s: there is no model in this folder", folder)
	}
	return models, err
}

// A Batch is some models, and how to spread them over processes.
type Batch struct {
	Models []Entry
	Shard  report.Shard
	Jobs   int
	// SharesMemory says that MaxMemory is for all the workers together.
	SharesMemory bool
	// Evidence is the folder for evidence, or "".
	Evidence string
	Stdin    io.Reader
}

// Paths returns those of the shard's models, in the order in which Run reports them.
func (b Batch) Paths() (paths []string) {
	for i, e := range b.Models {
		if b.Shard.Has(i) {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// Run checks the shard's models. One bad file never stops the others.
func (b Batch) Run(ctx context.Context, done func(*report.Model)) error {
	count := len(b.Paths())
	workers := min(b.Jobs, count)
	tasks := func(yield func(task) bool) {
		// Every shard names all the folders of evidence, so that shards can share a disk.
		folders := report.FileNames{}
		for i, e := range b.Models {
			folder := ""
			if b.Evidence != "" {
				folder = filepath.Join(b.Evidence, folders.Claim(diag.Stem(e.Path)))
			}
			if b.Shard.Has(i) && !yield(b.task(e, folder, workers)) {
				return
			}
		}
	}
	if count <= 1 { // there is nothing else to protect, and a second process would double the time of a small check
		for t := range tasks {
			done(t.do(ctx))
		}
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	pool := worker.Pool[task, *report.Model]{
		Command: []string{self, WorkerCommand}, Size: workers, Grace: 5 * time.Second,
		Timeout: func(t task) time.Duration { return t.Timeout },
	}
	pool.Run(ctx, tasks, func(t task, m *report.Model, err error) {
		if err != nil {
			m = report.Failed(string(t.Path), err)
		}
		done(m)
	})
	return nil
}

func (b Batch) task(e Entry, evidence string, workers int) task {
	t := task{Path: []byte(e.Path), Evidence: evidence}
	if e.Err == nil && e.Path == Stdin {
		t.Stdin, e.Err = files.ReadAll("stdin", b.Stdin)
	}
	if e.Err != nil {
		t.Refusal = report.Failed(e.Path, e.Err)
		return t
	}
	if t.Check, t.Jobs = *e.Check, b.Jobs/workers; b.SharesMemory {
		t.MaxMemory /= int64(workers)
	}
	return t
}

// Serve checks the models that a Batch sends.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return worker.Serve(ctx, in, out, func(ctx context.Context, t task) *report.Model { return t.do(ctx) })
}
