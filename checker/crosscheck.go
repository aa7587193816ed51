package checker

// This file puts the same questions to engines, to emitted text that is read back, and to the real checkers.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/ir"
)

// These stand only in an Answer.
const (
	// Skipped says that a target cannot express the property, or that a tool is not installed.
	Skipped Verdict = "skipped"
	// Error says that a reader or a tool rejected the emitted text, or broke down.
	Error Verdict = "error"
)

// CrossOptions say what to compare.
type CrossOptions struct {
	// With lists those of Judges that are compared with the engine "auto". The default is all. A tool that is named must be installed.
	With []string
	// Optimize emits as backends.Options.Optimize does.
	Optimize bool
	// MaxMemory, Jobs and Tools are as in Options.
	MaxMemory int64
	Jobs      int
	Tools     map[string]string
}

// An Answer is what one judge says of one property.
type Answer struct {
	Judge   string  `json:"judge"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"` // why it is neither Holds nor Fails
	// Memoryless says that the judge takes strategies to be memoryless.
	Memoryless bool `json:"memoryless,omitempty"`
}

// An Agreement sums up the answers for one property.
type Agreement string

const (
	Agree    Agreement = "agree"
	Disagree Agreement = "disagree"
	// Unsettled says that an answer is Error, or that limits left nothing to compare.
	Unsettled Agreement = "unsettled"
	// Uncompared says that every judge but one was skipped.
	Uncompared Agreement = "uncompared"
)

// A Comparison has all the answers for one property, of which the first is that of "auto". If the model has equilibria,
// "mcmas" brings two more judges, "mcmas-slk" and "memoryless". They answer another question, and are compared only with each other.
type Comparison struct {
	Agreement Agreement `json:"agreement"`
	Answers   []Answer  `json:"answers"`
}

// A CrossReport has one Comparison for each of the model's properties, in their order.
type CrossReport struct {
	Comparisons []Comparison
	// Files, by name, reproduce each disagreement and each Error: the model as IR text, the emitted texts, and what the tools printed.
	Files map[string][]byte
}

// Judges returns the values of CrossOptions.With: the engines, the targets that are read back, and the real checkers.
func Judges() []string {
	return slices.Concat(ownEngines()[1:], readBackTargets, peer.Names(externalEngines))
}

// patience is the least time that a judge gets if the context has no deadline.
const patience = 5 * time.Second

// Crosscheck compares the verdicts of several judges. It only reads the model.
//
// Some judge is too slow for most models. So if the context has a deadline, "auto" gets half of the time, and the others share
// what is left. If not, each gets five seconds, or five times as long as "auto" took.
// An error means that the model or the options are not valid.
func Crosscheck(ctx context.Context, m *ir.Model, options CrossOptions) (*CrossReport, error) {
	return crosscheck(ctx, m, options, backends.Emit)
}

func crosscheck(ctx context.Context, m *ir.Model, options CrossOptions, emit emitter) (report *CrossReport, err error) {
	defer limit.Catch(&err)
	if err := ir.Validate(m); err != nil {
		return nil, fmt.Errorf("invalid model: %w", err)
	}
	p := &panel{model: m, options: options, emit: emit, translations: map[string][]translation{}, transcripts: map[string][]byte{}}
	judges, err := p.judges()
	if err != nil {
		return nil, err
	}
	report = &CrossReport{Comparisons: make([]Comparison, len(m.Properties))}
	var allowance time.Duration
	for k, j := range judges {
		if deadline, has := ctx.Deadline(); has && k == 0 {
			allowance = time.Until(deadline) / 2
		} else if has {
			allowance = time.Until(deadline) / time.Duration(len(judges)-k)
		}
		began := time.Now()
		for i, answer := range j.hear(ctx, allowance, len(m.Properties)) {
			report.Comparisons[i].Answers = append(report.Comparisons[i].Answers, answer)
		}
		if k == 0 {
			allowance = max(patience, 5*time.Since(began))
		}
	}
	var troubled []int
	for i := range report.Comparisons {
		c := &report.Comparisons[i]
		if c.Agreement = agreementOf(c.Answers); c.Agreement == Disagree || slices.ContainsFunc(c.Answers, Answer.isError) {
			troubled = append(troubled, i)
		}
	}
	if len(troubled) > 0 {
		report.Files = p.reproduction(troubled)
	}
	return report, nil
}

// A judge gives each property a verdict, or the reason for none.
type judge struct {
	name   string
	answer func(ctx context.Context, say verdictSink)
}

// hear returns a judge's answers. An allowance of zero is no limit.
func (j judge) hear(ctx context.Context, allowance time.Duration, properties int) []Answer {
	if allowance != 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, allowance)
		defer cancel()
	}
	answers := make([]Answer, properties)
	if properties > 0 {
		j.answer(ctx, func(i int, verdict Verdict, reason string) {
			answers[i] = Answer{j.name, verdict, reason, j.name == peer.SLK.Name || j.name == memorylessJudge}
		})
	}
	return answers
}

// judges returns those that the options ask for, in the order of Judges.
func (p *panel) judges() ([]judge, error) {
	for _, name := range p.options.With {
		if name != "auto" && !slices.Contains(Judges(), name) {
			return nil, fmt.Errorf("cannot compare with %q: expected some of %s", name, strings.Join(Judges(), ", "))
		}
	}
	for _, tool := range peer.Tools {
		if !slices.Contains(p.options.With, tool.Name) && p.options.Tools[tool.Name] == "" {
			continue
		}
		if _, err := p.find(tool); err != nil {
			return nil, err
		}
	}
	hasEquilibria := slices.ContainsFunc(p.model.Properties, func(q ir.Property) bool { return q.Formula.Has(ir.Nash) })
	judges := []judge{p.engine("auto")}
	for _, name := range Judges() {
		isNamed := slices.Contains(p.options.With, name)
		switch tool, isTool := externalEngine(name); {
		case !isNamed && len(p.options.With) > 0:
		case slices.Contains(readBackTargets, name):
			judges = append(judges, p.reader(name))
		case !isTool:
			judges = append(judges, p.engine(name))
		default:
			if judges = append(judges, p.tool(tool)); hasEquilibria && name == peer.MCMAS.Name {
				judges = append(judges, p.tool(peer.SLK), p.memoryless())
			}
		}
	}
	return judges, nil
}

func (a Answer) isError() bool { return a.Verdict == Error }

func agreementOf(answers []Answer) Agreement {
	var withRecall, memoryless []Verdict
	for _, a := range answers {
		switch {
		case a.Verdict != Holds && a.Verdict != Fails:
		case a.Memoryless:
			memoryless = append(memoryless, a.Verdict)
		default:
			withRecall = append(withRecall, a.Verdict)
		}
	}
	differ := func(verdicts []Verdict) bool {
		return slices.Contains(verdicts, Holds) && slices.Contains(verdicts, Fails)
	}
	switch {
	case differ(withRecall) || differ(memoryless):
		return Disagree
	case slices.ContainsFunc(answers, Answer.isError):
		return Unsettled
	case len(withRecall) > 1 || len(memoryless) > 1:
		return Agree
	case slices.ContainsFunc(answers, func(a Answer) bool { return a.Verdict == Unknown }):
		return Unsettled
	}
	return Uncompared
}
