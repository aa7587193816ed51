package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

// A Simulation is the simulate command with its options.
type Simulation struct {
	options.Reading
	Limits
	Path string
	// Replay is the file of a run to begin with, or "".
	Replay string
	// Steps is how many to add. If it is 0, an interactive run has no end.
	Steps       int
	Seed        uint64
	Interactive bool
	JSON        bool
	Stdin       io.Reader
	// Stderr takes the questions, and the remarks on the run.
	Stdout, Stderr io.Writer
}

// A simulator has one run, which it shows as it grows.
type simulator struct {
	Simulation
	ctx      context.Context
	meter    *limit.Meter
	source   *frontend.Source
	property int // that the run is evidence for, or -1
	walker   *walk.Walker
	trace    *ir.Trace
	shown    []story.Step
}

// Run shows the run as far as it goes, also if it returns an error.
func (options Simulation) Run(ctx context.Context) (err error) {
	defer limit.Catch(&err)
	ctx, release := options.Bind(ctx)
	defer release()
	s := &simulator{Simulation: options, ctx: ctx, meter: limit.NewMeter(ctx, 0), property: -1}
	err = s.simulate()
	if s.trace == nil {
		return err
	}
	var failure error
	if s.JSON {
		label := report.Label{File: s.Path, Options: standalone(s.Reading, s.source.Model), Run: replay.Record(s.source.Model, s.trace)}
		_, failure = s.Stdout.Write(label.Text(s.story()))
	} else {
		failure = s.show()
	}
	for _, end := range []error{walk.ErrSink, walk.ErrDeadEnd, walk.ErrUnfair, walk.ErrNoReturn} {
		if errors.Is(err, end) {
			s.remark("The run ends: %v.", end)
			return failure
		}
	}
	return cmp.Or(err, failure)
}

func (s *simulator) remark(format string, args ...any) {
	fmt.Fprintln(s.Stderr, diag.Printable(fmt.Sprintf(format, args...)))
}

func (s *simulator) simulate() (err error) {
	defer limit.Catch(&err)
	if s.Replay != "" {
		err = s.replay()
	} else {
		err = s.load()
	}
	if err != nil {
		return err
	}
	if s.walker = walk.New(s.source.Model, s.Seed, s.meter); s.trace != nil && (s.Interactive || s.Steps > 0) {
		s.trace.Lasso = false
	}
	if s.Interactive {
		return s.converse()
	}
	if s.trace != nil {
		return s.roam()
	}
	// The first state may be what fails an assumption.
	for range 20 {
		if s.trace, err = s.walker.Start(nil); err != nil {
			return fmt.Errorf("%s: %w", s.Path, err)
		}
		if err = s.roam(); !errors.Is(err, walk.ErrUnfair) {
			break
		}
	}
	return err
}

func (s *simulator) load() error {
	in, err := read(s.Path, s.Reading, s.Stdin)
	if err == nil {
		s.source, err = in.load(s.ctx)
	}
	if err != nil {
		return err
	}
	for _, warning := range s.source.Warnings {
		s.remark("%s", report.Warning(s.Path, warning))
	}
	return nil
}

// roam counts steps as they are shown. In a program, several moves can make one.
func (s *simulator) roam() error {
	const mostRounds = 50 // a loop on one line may never show a step
	want := s.length() + s.Steps
	for round, missing := 0, s.Steps; missing > 0 && round < mostRounds; round, missing = round+1, want-s.length() {
		if err := s.walker.Roam(s.trace, missing); err != nil {
			return err
		}
	}
	return nil
}

// length counts the steps after the start.
func (s *simulator) length() int {
	if s.trace == nil {
		return 0
	}
	return len(s.story().Steps) - 1
}

func (s *simulator) story() *story.Story {
	told, err := s.source.Explain(s.ctx, s.property, s.trace, frontend.ExplainOptions{})
	if err != nil {
		panic(err) // only a strategy can be refused
	}
	return told.(*story.Story)
}

// show writes the steps that are new, or that have changed.
func (s *simulator) show() error {
	told, from := s.story(), 0
	for from < min(len(s.shown), len(told.Steps)) && reflect.DeepEqual(s.shown[from], told.Steps[from]) {
		from++
	}
	if s.shown = told.Steps; from == len(told.Steps) {
		return nil
	}
	_, err := io.WriteString(s.Stdout, told.StepsFrom(from))
	return err
}
