package checker

// This file lets a real checker decide, on the emitted model, and brings its traces back.

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/ir"
)

// externalEngines are the tools that Options.Engine can name. MCMAS stands for MCMAS-SLK too.
var externalEngines = []peer.Tool{peer.NuSMV, peer.NuXmv, peer.MCMAS, peer.Mocha}

func externalEngine(name string) (peer.Tool, bool) {
	if i := slices.IndexFunc(externalEngines, func(t peer.Tool) bool { return t.Name == name }); i >= 0 {
		return externalEngines[i], true
	}
	return peer.Tool{}, false
}

// ask runs a tool on a translation, and returns an answer or an error for each of its properties.
func ask(ctx context.Context, tool peer.Tool, t translation, job peer.Job, each func(property int, answer peer.Answer, err error)) (transcript []byte) {
	job.Texts = t.texts()
	outcome, err := tool.Ask(ctx, job)
	for k, i := range t.properties {
		switch answer, has := outcome.Answers[t.Properties[k]]; {
		case has:
			each(i, answer, nil)
		case err != nil:
			each(i, answer, err)
		default:
			each(i, answer, fmt.Errorf("%s gave no verdict for it, and said: %s", tool.Title, outcome.LastWords))
		}
	}
	return outcome.Transcript
}

// decideBy returns an error, before it runs anything, if the tool is missing or cannot take some property.
func (c *check) decideBy(engine peer.Tool) error {
	if c.options.Abstract {
		return fmt.Errorf("only modelc's own engines check an abstracted game, and not %s", engine.Title)
	}
	translations := translate(c.ctx, backends.Emit, c.model, backends.Options{Target: engine.Target})
	tools := make([]peer.Tool, len(translations))
	for i, t := range translations {
		if t.refusal() != nil {
			return t.err
		}
		if p := c.model.Properties[t.properties[0]]; t.isStrategic && c.options.Strategies != "memoryless" {
			return diag.Errorf(p.Pos, "property %s is about equilibria, and the strategies of MCMAS-SLK are memoryless, which is another question", p.Name).
				WithHint("give --strategies memoryless to ask that one")
		}
		if tools[i] = engine; t.isStrategic {
			tools[i] = peer.SLK
		}
		var err error
		if tools[i], err = tools[i].Find(c.options.Tools[tools[i].Name]); err != nil {
			return err
		}
	}
	for k, t := range translations {
		record := func(i int, answer peer.Answer, err error) {
			result := Result{Verdict: verdictOf(answer.Holds), Engine: tools[k].Name}
			if err == nil && answer.Run != nil {
				result.Trace, err = c.bringBack(i, answer, t, tools[k])
			}
			if err != nil {
				result.Verdict, result.Reason = Unknown, err.Error()
			}
			c.post(i, result, true)
		}
		if t.err == nil {
			ask(c.ctx, tools[k], t, peer.Job{Traces: true, MaxMemory: c.options.MaxMemory}, record)
			continue
		}
		for _, i := range t.properties {
			record(i, peer.Answer{}, t.err)
		}
	}
	return nil
}

func verdictOf(holds bool) Verdict {
	if holds {
		return Holds
	}
	return Fails
}

// bringBack returns a tool's run as a trace of the model. A run that the model lacks puts the verdict in doubt, and is an error.
// One that the model has may still not show the verdict, as one branch of a tree need not, and is then left out.
func (c *check) bringBack(property int, answer peer.Answer, t translation, tool peer.Tool) (trace *ir.Trace, err error) {
	stopped := c.guarded(func(meter *limit.Meter) {
		whole := pass.RemoveBoundary(c.with(property))
		emitted := pass.LatchFairness(whole)
		if trace, err = replay.Follow(answer.Run, emitted, t.Output, meter); err == nil {
			trace, err = evidence.Lift(whole, emitted, trace, meter)
		}
		if err != nil || evidence.Validate(whole, whole.Properties[0], answer.Holds, trace) != nil {
			trace = nil
		} else if c.model.Atomic != nil && trace.Lasso {
			evidence.StartLoopAt(c.model, trace, c.model.Atomic.Boundary, meter)
		}
	})
	switch err = cmp.Or(stopped, err); {
	case err == nil:
		return trace, nil
	case limit.IsReached(err), c.model.Properties[property].Formula.Has(ir.Knowledge): // MCMAS steps to a state that looks the same
		return nil, nil
	}
	return nil, fmt.Errorf("%s says that it fails, but its trace is not one of this model: %w", tool.Title, err)
}
