package run

// This file starts a simulation from a stored run.

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/walk"
	"github.com/modelc/modelc/ir"
)

func (s *simulator) replay() error {
	data, err := files.Read(s.Replay)
	if err != nil {
		return err
	}
	text, err := diag.Decode(s.Replay, data)
	if err != nil {
		return err
	}
	var label report.Label
	switch err := json.Unmarshal([]byte(text.Text), &label); {
	case label.Schema > report.Schema: // whatever else did not fit
		return diag.OtherFormat(diag.Pos{}, s.Replay+": the run", label.Schema, report.Schema)
	case err == nil && label.Run != nil:
		return s.replayEvidence(label)
	case err != nil && strings.HasPrefix(strings.TrimSpace(text.Text), "{"):
		return fmt.Errorf("%s: the run is damaged: %s", s.Replay, strings.TrimPrefix(err.Error(), "json: "))
	}
	traces, err := peer.NuSMVRuns([]byte(text.Text))
	if err != nil {
		return fmt.Errorf("%s: %w", s.Replay, err)
	}
	if len(traces) == 0 {
		return diag.Errorf(diag.Pos{}, "%s: there is no run in this file", s.Replay).
			WithHint("save one with check --evidence, simulate --format json, or NuSMV's show_traces -p 4")
	}
	if len(traces) > 1 {
		s.remark("This is the first of %d traces.", len(traces))
	}
	return s.replayNuSMV(traces[0])
}

func (s *simulator) replayEvidence(label report.Label) (err error) {
	label.Options.PropertyFiles = nil // modelc saves none, and a run is no reason to open a file
	s.Reading = label.Options.With(s.Reading)
	if err := s.load(); err != nil {
		return err
	}
	m := s.source.Model
	if diag.Stem(label.File) != m.Name {
		s.remark("This run was saved from %s, which may be another model.", label.File)
	}
	s.property = slices.IndexFunc(m.Properties, func(p ir.Property) bool {
		// Of a game, one run can tell nothing.
		return p.Name == label.Name && p.Text == label.Formula && !p.Formula.Has(ir.Coalition) && !p.Formula.Has(ir.Nash)
	})
	if s.trace, err = label.Run.Play(m, s.meter); err != nil {
		return fmt.Errorf("%s: %w", s.Replay, err)
	}
	if s.property >= 0 && !s.mayShow(m.Properties[s.property], label.Verdict == checker.Holds) {
		s.remark("This run no longer shows that %s %s.", label.Name, label.Verdict)
	}
	if s.trace.Lasso && !walk.Same(s.trace.States[s.trace.Loop], walk.Last(s.trace)) {
		s.trace.Lasso = false
	}
	return nil
}

// mayShow is false if the run does not bear a verdict out.
func (s *simulator) mayShow(p ir.Property, holds bool) bool {
	whole := pass.RemoveBoundary(pass.WithProperties(s.source.Model, []ir.Property{p}))
	return evidence.Validate(whole, whole.Properties[0], holds, s.trace) == nil
}

// replayNuSMV tries both ways of emitting, since a trace does not say which it is from.
func (s *simulator) replayNuSMV(run *peer.Run) error {
	if err := s.load(); err != nil {
		return err
	}
	if len(s.source.Model.Properties) == 1 {
		s.property = 0
	}
	var misfit error
	if s.trace, misfit = s.follow(run, s.source.Model); !errors.Is(misfit, replay.ErrMisfit) {
		return misfit
	}
	shrunk, lift := pass.Shrink(s.source.Model, s.meter)
	trace, err := s.follow(run, shrunk)
	if err == nil {
		s.trace, err = lift(trace)
		return err
	} else if !errors.Is(err, replay.ErrMisfit) {
		return err
	}
	return diag.Errorf(diag.Pos{}, "%s: %v", s.Replay, misfit).WithHint("give the options with which the model was emitted")
}

// follow takes a run as one of the SMV text of m.
func (s *simulator) follow(run *peer.Run, m *ir.Model) (*ir.Trace, error) {
	emitted, err := backends.Emit(s.ctx, m, backends.Options{Target: "smv"})
	if err != nil {
		return nil, err
	}
	trace, err := replay.Follow(run, m, emitted, s.meter)
	if err == nil { // any run would fit a model of which no variable is left
		if named, _ := emitted.Values(run.States[0]); len(named) == 0 {
			trace, err = nil, errors.New("it names no variable of the model")
		}
	}
	if err != nil && !limit.IsReached(err) {
		err = fmt.Errorf("%w: %v", replay.ErrMisfit, err)
	}
	return trace, err
}
