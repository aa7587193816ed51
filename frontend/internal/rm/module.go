package rm

// This file checks composition, hiding and renaming, and computes how large a module is before it is written out.

import (
	"slices"

	"github.com/modelc/modelc/frontend/internal/scan"
	"github.com/modelc/modelc/internal/diag"
)

type class string

const (
	private  class = "private"
	external class = "external"
)

type declaration struct {
	scan.Token
	class    class
	dataType *dataType
}

// A module is simple, or it runs its parts side by side, with some of their variables hidden or renamed.
type module struct {
	name  scan.Token    // empty for a part of an expression
	ports []declaration // the variables that are not private
	size  size

	isSimple bool
	atoms    []*atom
	declared []declaration // all variables of a simple module, or those that another hides

	parts   []*module
	renamed map[string]string // the name here of a part's variable
}

// A size is that of a module once it is written out.
type size struct {
	privateCells, instances, tokens, depth int
}

func (m *module) portIndices() map[string]int {
	indices := make(map[string]int, len(m.ports))
	for i, port := range m.ports {
		indices[port.Text] = i
	}
	return indices
}

// open completes a simple module.
func (m *module) open(tokens int) {
	m.size = size{instances: 1, tokens: tokens}
	lines := map[string]int{}
	for _, d := range m.declared {
		if line := lines[d.Text]; line > 0 {
			diag.Fail(d.Pos, "%s is already declared, on line %d", d.Text, line)
		}
		if lines[d.Text] = d.Pos.Line(); d.class == private {
			m.size.privateCells += d.dataType.cells
		} else {
			m.ports = append(m.ports, d)
		}
	}
}

func alias(part *module) *module {
	return &module{ports: part.ports, size: part.size, parts: []*module{part}}
}

func (p *parser) define(name scan.Token, m *module) {
	if first := p.modules[name.Text]; first != nil {
		diag.Fail(name.Pos, "the module %s is already defined, on line %d", name.Text, first.name.Pos.Line())
	}
	cells := m.size.privateCells
	for _, port := range m.ports {
		cells += port.dataType.cells
	}
	p.spend(len(m.ports), name.Pos)
	switch m.size.depth++; {
	case cells > maxInstances:
		diag.Fail(name.Pos, "written out, the module %s has more than %d variables", name.Text, maxInstances)
	case m.size.instances > maxInstances:
		diag.Fail(name.Pos, "written out, the module %s has more than %d instances", name.Text, maxInstances)
	case m.size.tokens > maxNodes:
		diag.Fail(name.Pos, "written out, the module %s has more than %d tokens", name.Text, maxNodes)
	case m.size.depth > diag.MaxNesting:
		diag.Fail(name.Pos, "the module %s nests deeper than %d levels", name.Text, diag.MaxNesting)
	}
	m.name, p.modules[name.Text], p.defined = name, m, append(p.defined, m)
}

func (p *parser) compose(parts []*module, places []diag.Pos) *module {
	if len(parts) == 1 {
		return parts[0]
	}
	m, indices := &module{parts: parts}, map[string]int{}
	for n, part := range parts {
		a, b := m.size, part.size
		m.size = size{a.privateCells + b.privateCells, a.instances + b.instances, a.tokens + b.tokens, max(a.depth, b.depth)}
		p.spend(len(part.ports), places[n])
		for _, port := range part.ports {
			i, isShared := indices[port.Text]
			switch {
			case !isShared:
				indices[port.Text], m.ports = len(m.ports), append(m.ports, port)
			case m.ports[i].dataType != port.dataType:
				diag.Fail(places[n], "%s has the type %s in this module, and %s in one before it", port.Text, port.dataType.name, m.ports[i].dataType.name)
			case port.class == external:
			case m.ports[i].class != external:
				diag.Fail(places[n], "%s is an interface variable of this module and of one before it", port.Text)
			default:
				m.ports[i] = port
			}
		}
	}
	return m
}

func (p *parser) hide(part *module, names []scan.Token) *module {
	m, indices, isHidden := alias(part), part.portIndices(), map[string]bool{}
	p.spend(len(part.ports), names[0].Pos)
	for _, name := range names {
		i, exists := indices[name.Text]
		if !exists || part.ports[i].class == external {
			diag.Fail(name.Pos, "%s cannot be hidden: it is not an interface variable of the module", name.Text)
		}
		if t := part.ports[i].dataType; !isHidden[name.Text] {
			m.declared, isHidden[name.Text] = append(m.declared, declaration{name, private, t}), true
			m.size.privateCells += t.cells
		}
	}
	m.ports = slices.DeleteFunc(slices.Clone(m.ports), func(d declaration) bool { return isHidden[d.Text] })
	return m
}

func (p *parser) rename(part *module, from, to []scan.Token) *module {
	if len(from) != len(to) {
		diag.Fail(from[0].Pos, "this renaming has %d old names and %d new ones", len(from), len(to))
	}
	m, indices := alias(part), part.portIndices()
	p.spend(len(part.ports), from[0].Pos)
	m.ports, m.renamed = slices.Clone(m.ports), map[string]string{}
	for n, name := range from {
		i, exists := indices[name.Text]
		if !exists {
			diag.Fail(name.Pos, "%s cannot be renamed: it is not an interface or external variable of the module", name.Text)
		}
		if m.renamed[name.Text] != "" {
			diag.Fail(name.Pos, "%s is renamed twice", name.Text)
		}
		m.renamed[name.Text], m.ports[i].Token = to[n].Text, to[n]
	}
	taken := map[string]bool{}
	for _, name := range to {
		if _, exists := indices[name.Text]; taken[name.Text] || exists && m.renamed[name.Text] == "" {
			diag.Fail(name.Pos, "this renaming would merge two variables into %s", name.Text)
		}
		taken[name.Text] = true
	}
	return m
}
