package run

// This file starts a simulation from a stored run.

import (
	"encoding/json"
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
	var misfits []error
	for _, optimize := range []bool{false, true} {
		emitted, err := backends.Emit(s.ctx, s.source.Model, backends.Options{Target: "smv", Optimize: optimize})
		if err != nil {
			return err
		}
		if s.trace, err = replay.Follow(run, s.source.Model, emitted, s.meter); err == nil || limit.IsReached(err) {
			return err
		}
		misfits = append(misfits, err)
	}
	return diag.Errorf(diag.Pos{}, "%s: %v: %v", s.Replay, replay.ErrMisfit, misfits[0]).WithHint("give the options with which the model was emitted")
}
