// Package backends writes a model in the language of another tool. The same model always gives the same text.
package backends

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/modelc/modelc/backends/internal/aiger"
	"github.com/modelc/modelc/backends/internal/graphs"
	"github.com/modelc/modelc/backends/internal/ispl"
	"github.com/modelc/modelc/backends/internal/nuxmv"
	"github.com/modelc/modelc/backends/internal/rm"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/ir"
)

// Options say what to write.
type Options struct {
	// Target is one of Targets.
	Target string
	// Optimize drops the variables and bits that no property depends on, and resets dead variables. If all properties
	// are invariants, it merges steps. Otherwise every variable and step is kept.
	Optimize bool
	// Graph is what the target dot draws: "control" or "states". The default is the first, if the model has programs.
	Graph string
}

// An Output is an emitted model.
type Output struct {
	// Files holds the model first, then any files that the target needs beside it.
	Files []File
	// Names gives the emitted name of each variable and choice, by its FullName.
	// ISPL and Reactive Modules add _b0, _b1 and so on for the bits of a word, and name only the choices that they need.
	Names map[string]string
	// Properties gives the emitted name of each of the model's properties, in their order. ISPL numbers them.
	Properties []string

	read func(map[string]string) (map[string]ir.Int, error)
}

// Values reads a state as the target's checker prints it, which is a text for each emitted name. It returns the values
// by FullName, or nil for a sink that only the emitted text has. It leaves out what is not printed, and ignores other names.
func (o *Output) Values(printed map[string]string) (map[string]ir.Int, error) {
	if o.read == nil {
		return nil, errors.New("no checker prints the states of this target")
	}
	return o.read(printed)
}

// A File is one emitted text.
type File struct {
	Extension string // with its dot
	Data      []byte
}

var targets = []struct {
	name string
	emit func(*ir.Model, Options, *limit.Meter) *Output
}{
	{"smv", emitSMV},
	{"ispl", emitISPL},
	{"rm", emitRM},
	{"aiger", emitAIGER},
	{"dot", emitDOT},
	{"ir", emitIR},
}

// Targets returns the names of the output languages.
func Targets() []string {
	var names []string
	for _, t := range targets {
		names = append(names, t.name)
	}
	return names
}

// Emit writes a model, which it only reads. It refuses a property that the target cannot express.
func Emit(ctx context.Context, m *ir.Model, options Options) (output *Output, err error) {
	defer limit.Catch(&err)
	if err := ir.Validate(m); err != nil {
		return nil, fmt.Errorf("invalid model: %w", err)
	}
	for _, t := range targets {
		if t.name != options.Target {
			continue
		}
		meter := limit.NewMeter(ctx, 0)
		// A memoryless strategy reads every variable.
		if options.Optimize && len(logic.Find(ir.Nash, m.Properties...)) == 0 {
			m, _ = pass.Shrink(m, meter)
		}
		return t.emit(m, options, meter), nil
	}
	return nil, fmt.Errorf("unknown target %q: expected one of %s", options.Target, strings.Join(Targets(), ", "))
}

func emitSMV(m *ir.Model, _ Options, meter *limit.Meter) *Output {
	text := nuxmv.Write(m, meter)
	return &Output{Files: []File{{".smv", text.Data}}, Names: text.Names, Properties: text.Properties, read: text.Read}
}

func emitISPL(m *ir.Model, _ Options, meter *limit.Meter) *Output {
	text := ispl.Write(m, meter)
	return &Output{Files: []File{{".ispl", text.Model}}, Names: text.VarNames, Properties: text.PropertyNames, read: text.Read}
}

func emitRM(m *ir.Model, _ Options, meter *limit.Meter) *Output {
	text := rm.Write(m, meter)
	return &Output{Files: []File{{".rm", text.Model}, {".spec", text.Properties}}, Names: text.VarNames, Properties: text.PropertyNames, read: text.Read}
}

func emitAIGER(m *ir.Model, options Options, meter *limit.Meter) *Output {
	file := aiger.Write(m, options.Optimize, meter)
	return &Output{Files: []File{{".aig", file.Data}}, Names: file.Names, Properties: file.Properties}
}

func emitDOT(m *ir.Model, options Options, meter *limit.Meter) *Output {
	draw := graphs.States
	if options.Graph == "control" || options.Graph == "" && graphs.HasControl(m) {
		draw = graphs.Control
	} else if options.Graph != "" && options.Graph != "states" {
		diag.Fail(diag.Pos{}, "unknown graph %q: expected control or states", options.Graph)
	}
	return &Output{Files: []File{{".dot", draw(m, meter).Text()}}}
}

func emitIR(m *ir.Model, _ Options, _ *limit.Meter) *Output {
	output := &Output{Files: []File{{".ir", []byte(m.String())}}, Names: map[string]string{}}
	for _, list := range [][]*ir.Var{m.Vars, m.Choices} {
		for _, v := range list {
			output.Names[v.FullName()] = v.FullName()
		}
	}
	for _, p := range m.Properties {
		output.Properties = append(output.Properties, p.Name)
	}
	return output
}
