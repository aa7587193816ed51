package rm

// This file writes a module out as variables and atoms, and finds the order in which the atoms run.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

type variable struct {
	declaration
	component string
	cells     []*cell // nil until a simple module declares it, so that an atom's variables stay together
}

// A cell is a variable of the IR: a scalar, a bitvector or an element of an array.
type cell struct {
	*ir.Var
	dataType *dataType
	parts    []*part // none if it is external
	chosen   *ir.Expr
}

// A mask selects bits of a bitvector. Any other cell has the one bit 1.
type mask uint64

func (m mask) value() ir.Int { return num.OfUint64(uint64(m)) }

func (c *cell) whole() mask {
	if c.dataType.kind == bitsKind {
		return mask(c.Type.Values().Hi.LowBits())
	}
	return 1
}

// A part is what one atom controls of a cell.
type part struct {
	*cell
	bits       mask
	by         *process
	next, free *ir.Expr
}

// A process is an atom of one instance of a simple module.
type process struct {
	*atom
	names         map[string]*variable
	agent         *ir.Agent
	index         int
	controlled    []*part
	read, awaited map[*cell]mask
	awaitedCells  []*cell // in the order of the text
}

// An occurrence is a named module inside the top one. Its processes and agents are consecutive.
type occurrence struct {
	count     int
	processes []*process
	agents    []*ir.Agent
}

// A site says what to call the agents and private variables of a module.
type site struct {
	label   string
	isFinal bool // it has just one simple module, which takes this label
	isTop   bool // its private variables keep their bare names
}

func (s *System) freshLabel(name string) string {
	if s.labels[name]++; s.labels[name] > 1 {
		return name + "[" + strconv.Itoa(s.labels[name]) + "]"
	}
	return name
}

func (s *System) newVariable(d declaration, at site) *variable {
	if symbol, clashes := s.file.symbols[d.Text]; clashes {
		diag.Fail(d.Pos, "%s is a value of %s, so it cannot be a variable", d.Text, symbol.of.name)
	}
	v := &variable{declaration: d}
	if at.isTop && s.visible[d.Text] == nil {
		s.visible[d.Text] = v
		return v
	}
	for v.component = at.label; s.visible[v.component+"."+d.Text] != nil || s.hidden[v.component+"."+d.Text]; {
		v.component = s.freshLabel(at.label)
	}
	s.hidden[v.component+"."+d.Text], s.hidden[d.Text] = true, true
	return v
}

func (s *System) addCells(v *variable, name string, t *dataType) {
	if t.kind == arrayKind {
		for i := range t.index.cell.Values().All() {
			s.addCells(v, name+"["+t.index.cell.Format(i)+"]", t.element)
		}
		return
	}
	s.file.spend(1, v.Pos)
	c := &cell{Var: s.Model.AddVar(v.component, name, t.cell), dataType: t}
	c.Pos, v.cells, s.cells = v.Pos, append(v.cells, c), append(s.cells, c)
}

// instantiate adds a module whose ports are some of the outer variables.
func (s *System) instantiate(m *module, outer map[string]*variable, at site) {
	s.file.spend(1, cmp.Or(m.name.Pos, s.top.name.Pos))
	if m.name.Text != "" && m != s.top {
		if at.isTop = false; !at.isFinal {
			at = site{label: s.freshLabel(m.name.Text), isFinal: m.size.instances == 1}
		}
	}
	names, processes, agents := s.bind(m, outer, at), len(s.processes), len(s.Model.Agents)
	if m.isSimple {
		s.addSimple(m, names, at.label)
	}
	at.isTop = at.isTop && len(m.parts) == 1
	for _, part := range m.parts {
		s.instantiate(part, names, at)
	}
	if name := m.name.Text; name != "" {
		s.occurrences[name] = occurrence{s.occurrences[name].count + 1, s.processes[processes:], s.Model.Agents[agents:]}
	}
}

// bind returns the variables that the names inside a module stand for.
func (s *System) bind(m *module, outer map[string]*variable, at site) map[string]*variable {
	if !m.isSimple && m.declared == nil && m.renamed == nil {
		return outer
	}
	names, ports := map[string]*variable{}, m.ports
	if m.renamed != nil {
		ports = m.parts[0].ports
	}
	for _, port := range ports {
		s.file.spend(1, port.Pos)
		names[port.Text] = outer[cmp.Or(m.renamed[port.Text], port.Text)]
	}
	for _, d := range m.declared {
		if d.class == private {
			names[d.Text] = s.newVariable(d, at)
		}
	}
	return names
}

func (s *System) addSimple(m *module, names map[string]*variable, label string) {
	agent, isExternal := &ir.Agent{Name: label, Legal: s.b.Bool(true)}, map[string]bool{}
	s.Model.Agents = append(s.Model.Agents, agent)
	for _, d := range m.declared {
		if v := names[d.Text]; v.cells == nil {
			s.addCells(v, v.Text, v.dataType)
		}
		isExternal[d.Text] = d.class == external
	}
	for _, a := range m.atoms {
		p := &process{atom: a, names: names, agent: agent, index: len(s.processes), read: map[*cell]mask{}, awaited: map[*cell]mask{}}
		s.processes = append(s.processes, p)
		s.listVariables(p, isExternal)
	}
	for _, d := range m.declared {
		if d.class == external {
			continue
		}
		for _, c := range names[d.Text].cells {
			missing := c.whole()
			for _, part := range c.parts {
				missing &^= part.bits
			}
			if missing != 0 {
				diag.Fail(d.Pos, "no atom controls all of %s", d.Text)
			}
		}
	}
}

// listVariables resolves what an atom controls, reads and awaits.
func (s *System) listVariables(p *process, isExternal map[string]bool) {
	c := &compiler{System: s, names: p.names}
	for _, place := range p.controls {
		if isExternal[place.Text] {
			diag.Fail(place.Pos, "%s is external, so no atom of this module can control it", place.Text)
		}
		cells, bits, _ := c.locate(place)
		for _, cell := range cells {
			for _, other := range cell.parts {
				if other.bits&bits != 0 {
					diag.Fail(place.Pos, "%s is already controlled, by the atom on line %d", place.Text, other.by.pos.Line())
				}
			}
			own := &part{cell: cell, bits: bits, by: p}
			cell.parts, p.controlled = append(cell.parts, own), append(p.controlled, own)
		}
	}
	for _, place := range p.reads {
		cells, bits, _ := c.locate(place)
		for _, cell := range cells {
			p.read[cell] |= bits
		}
	}
	for _, place := range p.awaits {
		cells, bits, _ := c.locate(place)
		for _, cell := range cells {
			if slices.ContainsFunc(cell.parts, func(own *part) bool { return own.by == p && own.bits&bits != 0 }) {
				diag.Fail(place.Pos, "an atom cannot await %s, which it controls", place.Text)
			}
			p.awaited[cell] |= bits
			p.awaitedCells = append(p.awaitedCells, cell)
		}
	}
}

// schedule puts each process after those that it awaits.
func (s *System) schedule() (order []*process) {
	const done = -1
	var path []string
	entered := make([]int, len(s.processes)) // one more than the length of the path then
	var visit func(*process)
	visit = func(p *process) {
		if at := entered[p.index]; at == done {
			return
		} else if at > 0 {
			cycle := append([]string{path[len(path)-1]}, path[at-1:]...)
			diag.Fail(p.pos, "the atoms await each other in a cycle: %s", strings.ReplaceAll(diag.List(cycle), ", ", " awaits "))
		}
		if entered[p.index] = len(path) + 1; len(path) > diag.MaxChain {
			diag.Fail(p.pos, "more than %d atoms await each other in a row", diag.MaxChain)
		}
		for _, c := range p.awaitedCells {
			for _, part := range c.parts {
				if part.bits&p.awaited[c] != 0 {
					path = append(path, c.FullName())
					visit(part.by)
					path = path[:len(path)-1]
				}
			}
		}
		entered[p.index], order = done, append(order, p)
	}
	for _, p := range s.processes {
		visit(p)
	}
	return order
}
