package checker

// This file has the judges of a crosscheck.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/engine/induction"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/ir"
)

var readBackTargets = []string{"smv", "ispl", "rm"}

const memorylessJudge = "memoryless"

// A panel holds what the judges of one model share.
type panel struct {
	model        *ir.Model
	options      CrossOptions
	emit         emitter
	translations map[string][]translation // by target
	transcripts  map[string][]byte        // by tool
}

type verdictSink = func(property int, verdict Verdict, reason string)

func sayOfAll(say verdictSink, properties []int, verdict Verdict, reason string) {
	for _, i := range properties {
		say(i, verdict, reason)
	}
}

// sayError tells a limit from a fault.
func sayError(say verdictSink, properties []int, err error) {
	if limit.IsReached(err) {
		sayOfAll(say, properties, Unknown, err.Error())
	} else {
		sayOfAll(say, properties, Error, err.Error())
	}
}

// check decides a model whose properties stand for those with the given indices.
func (p *panel) check(ctx context.Context, m *ir.Model, indices []int, options Options, say verdictSink) {
	options.MaxMemory, options.Jobs, options.onlyVerdicts = p.options.MaxMemory, p.options.Jobs, true
	report, err := Check(ctx, m, options)
	if err != nil {
		sayError(say, indices, err)
		return
	}
	for k, result := range report.Results {
		if strings.HasPrefix(result.Reason, (&limit.Internal{}).Error()) {
			result.Verdict = Error
		} else if result.Reason == induction.ErrBeyond.Error() {
			result.Verdict = Skipped
		}
		say(indices[k], result.Verdict, result.Reason)
	}
}

func (p *panel) engine(name string) judge {
	return judge{name, func(ctx context.Context, say verdictSink) {
		p.check(ctx, p.model, everyProperty(p.model), Options{Engine: name}, say)
	}}
}

const notAboutEquilibria = "it is asked only about equilibria"

func (p *panel) memoryless() judge {
	return judge{memorylessJudge, func(ctx context.Context, say verdictSink) {
		sayOfAll(say, everyProperty(p.model), Skipped, notAboutEquilibria)
		indices := slices.DeleteFunc(everyProperty(p.model), func(i int) bool { return !p.model.Properties[i].Formula.Has(ir.Nash) })
		if p.transcripts[peer.SLK.Name] == nil {
			sayOfAll(say, indices, Skipped, "it is compared only with MCMAS-SLK")
			return
		}
		p.check(ctx, withProperties(p.model, indices), indices, Options{Strategies: "memoryless"}, say)
	}}
}

// translated returns a target's texts, and answers for the properties that have none.
func (p *panel) translated(ctx context.Context, target string, say verdictSink) (emitted []translation) {
	if p.translations[target] == nil {
		p.translations[target] = translate(ctx, p.emit, p.model, backends.Options{Target: target, Optimize: p.options.Optimize})
	}
	for _, t := range p.translations[target] {
		switch refusal := t.refusal(); {
		case refusal != nil:
			sayOfAll(say, t.properties, Skipped, refusal.Message)
		case t.err != nil:
			sayError(say, t.properties, t.err)
		default:
			emitted = append(emitted, t)
		}
	}
	return emitted
}

func (p *panel) reader(target string) judge {
	return judge{target, func(ctx context.Context, say verdictSink) {
		for _, t := range p.translated(ctx, target, say) {
			if t.isStrategic {
				sayOfAll(say, t.properties, Skipped, "Strategy Logic is not read back")
			} else if back, err := p.readBack(ctx, target, t); err != nil {
				sayError(say, t.properties, err)
			} else {
				p.check(ctx, back, t.properties, Options{}, say)
			}
		}
	}}
}

// readBack finds the properties as a tool does, by their emitted names.
func (p *panel) readBack(ctx context.Context, target string, t translation) (*ir.Model, error) {
	files, reading := p.filesOf(t), frontend.Options{Language: target}
	for i, file := range files {
		files[i].Data = append([]byte("\n"), file.Data...) // where the saved file has its header
	}
	if len(files) > 1 {
		reading.Specification = &files[1]
	}
	source, err := frontend.Load(ctx, files[0].Name, files[0].Data, reading)
	if err != nil {
		return nil, err
	}
	var indices []int
	for _, name := range t.Properties {
		if target == "ispl" {
			name = "p" + name
		}
		i := slices.IndexFunc(source.Model.Properties, func(q ir.Property) bool { return q.Name == name })
		if indices = append(indices, i); i < 0 {
			return nil, fmt.Errorf("the emitted text has no property %s", name)
		}
	}
	return withProperties(source.Model, indices), nil
}

func (p *panel) find(tool peer.Tool) (peer.Tool, error) { return tool.Find(p.options.Tools[tool.Name]) }

func (p *panel) tool(tool peer.Tool) judge {
	return judge{tool.Name, func(ctx context.Context, say verdictSink) {
		found, err := p.find(tool)
		if err != nil {
			sayOfAll(say, everyProperty(p.model), Skipped, err.Error())
			return
		}
		for _, t := range p.translated(ctx, tool.Target, say) {
			switch isSLK := tool.Name == peer.SLK.Name; {
			case isSLK && !t.isStrategic:
				sayOfAll(say, t.properties, Skipped, notAboutEquilibria)
			case t.isStrategic && !isSLK:
				sayOfAll(say, t.properties, Skipped, "equilibria go to MCMAS-SLK")
			default:
				transcript := ask(ctx, found, t, peer.Job{MaxMemory: p.options.MaxMemory}, func(i int, answer peer.Answer, err error) {
					if say(i, verdictOf(answer.Holds), ""); err != nil {
						sayError(say, []int{i}, err)
					}
				})
				p.transcripts[tool.Name] = append(p.transcripts[tool.Name], transcript...)
			}
		}
	}}
}

// filesOf names a translation by its first property, unless it has them all.
func (p *panel) filesOf(t translation) (files []frontend.PropertyFile) {
	stem := "model"
	if len(t.properties) < len(p.model.Properties) {
		stem = fmt.Sprint("model-", t.properties[0]+1)
	}
	for _, file := range t.Files {
		files = append(files, frontend.PropertyFile{Name: stem + file.Extension, Data: file.Data})
	}
	return files
}

// withHeader keeps a saved text out of later walks for models.
func withHeader(target string, text []byte) []byte {
	e := options.Emission{Source: "-", Target: target}
	format, _ := e.Format() // neither fails on a known target
	header, _ := e.Header(format)
	return append([]byte(header), text...)
}

// reproduction returns the files that bear on some properties.
func (p *panel) reproduction(properties []int) map[string][]byte {
	files := map[string][]byte{"model.ir": withHeader("ir", []byte(p.model.String()))}
	for target, translations := range p.translations {
		for _, t := range translations {
			if t.err == nil && slices.ContainsFunc(t.properties, func(i int) bool { return slices.Contains(properties, i) }) {
				for _, file := range p.filesOf(t) {
					files[file.Name] = withHeader(target, file.Data)
				}
			}
		}
	}
	for tool, transcript := range p.transcripts {
		files[tool+".txt"] = transcript
	}
	return files
}
