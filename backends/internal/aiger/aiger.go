// Package aiger writes binary AIGER 1.9, with one bad state for each property. It keeps to what every hardware checker
// reads alike: all latches start at 0, and there is no constraint and no justice property.
package aiger

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/logic"
	"github.com/modelc/modelc/internal/pass"
	"github.com/modelc/modelc/internal/safety"
	"github.com/modelc/modelc/ir"
)

// A File is an emitted model. It ends inside its comment section.
type File struct {
	Data []byte
	// Names gives the symbol of each variable and choice, to which a word adds [0], [1] and so on.
	Names      map[string]string
	Properties []string
}

// Write refuses a property that is not about all paths. If it is to merge steps, it does so once all properties are invariants.
func Write(source *ir.Model, merges bool, meter *limit.Meter) File {
	m := pass.Copy(pass.RemoveBoundary(source))
	for _, p := range m.Properties {
		if !safety.Covers(m, p) {
			panic(refusal(m, p))
		}
	}
	if m = safety.Reduce(m, meter).Model; merges {
		m, _ = pass.Merge(m, meter)
	}
	f := File{Names: map[string]string{}}
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		f.Names[v.FullName()] = symbol(v.FullName())
	}
	c := newCircuit(aig.NewMachine(m, meter))
	for i, p := range m.Properties {
		f.Properties, c.bad[i].name = append(f.Properties, symbol(p.Name)), symbol(p.Name)
	}
	f.Data = c.encode()
	return f
}

func refusal(m *ir.Model, p ir.Property) *diag.Error {
	what, hint := "needs branching time", "emit it with --to smv"
	switch f := p.Formula; {
	case logic.IsAboutAgents(f):
		what, hint = "is about agents", "emit it with --to ispl"
	case safety.Covers(m, ir.Property{Formula: logic.Maker{Builder: m.Builder()}.Not(f)}):
		what, hint = "claims that some path exists", "ask for its negation, whose counterexample is that path; or emit it with --to smv"
	}
	return diag.Errorf(p.Pos, "property %s %s, which AIGER cannot express", p.Name, what).WithHint("%s, or leave it out with --only", hint)
}

// symbol makes a name one word, as ABC needs.
func symbol(name string) string { return strings.Join(strings.Fields(name), "_") }

// encode numbers the inputs, the latches and then the gates that something reads, as the binary format requires.
func (c *circuit) encode() []byte {
	ordered := aig.NewGraph()
	renumbered := c.CopyTo(ordered, nil)
	for _, s := range slices.Concat(c.inputs, c.latches) {
		renumbered.Bind(s.Lit, ordered.NewInput())
	}
	leaves := ordered.Len()
	var lines []byte
	for _, l := range c.next {
		lines = fmt.Appendln(lines, renumbered.Of(l))
	}
	for _, s := range c.bad {
		lines = fmt.Appendln(lines, renumbered.Of(s.Lit))
	}
	out := fmt.Appendln(nil, "aig", ordered.Len()-1, len(c.inputs), len(c.latches), 0, ordered.Len()-leaves, len(c.bad))
	out = append(out, lines...)
	for gate := aig.Lit(2 * leaves); gate.Node() < ordered.Len(); gate += 2 {
		low, high, _ := ordered.Operands(gate)
		out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(gate-high)), uint64(high-low))
	}
	for kind, signals := range [][]signal{c.inputs, c.latches, c.bad} {
		for i, s := range signals {
			out = fmt.Appendf(out, "%c%d %s\n", "ilb"[kind], i, s.name)
		}
	}
	return append(out, "c\n"...)
}
