package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/backends/internal/ident"
	"github.com/modelc/modelc/ir"
)

// Names gives a model's parts their identifiers, in one scope.
type Names struct {
	*ident.Scope
	Vars    map[*ir.Var]string // also of choices, and of words, whose bits add _b0 and so on
	Agents  map[*ir.Agent]string
	renamed []string
}

// A Text is an emitted model, with the names that it gives to variables and properties.
type Text struct {
	Model, Properties []byte // the second is nil if the first has them
	VarNames          map[string]string
	PropertyNames     []string
	Read              Reader
}

// NewNames lets the names that can stay as they are choose first, then the user's other names, then ours.
func NewNames(m *Model, reserved map[string]bool) *Names {
	n := &Names{Scope: ident.NewScope(reserved, ident.Strict), Vars: map[*ir.Var]string{}, Agents: map[*ir.Agent]string{}}
	all := slices.Concat(m.Vars, m.Choices)
	for _, isDue := range []func(string) bool{
		func(name string) bool { return ident.Strict(name) == name && n.IsFree(name) },
		func(name string) bool { return !strings.Contains(name, "$") },
		func(string) bool { return true },
	} {
		for _, v := range all {
			if word := cmp.Or(m.Bits[v].Word, v); n.Vars[word] == "" && isDue(word.FullName()) {
				n.Vars[word] = n.Give("", word.FullName())
			}
		}
		for _, agent := range m.Agents {
			if n.Agents[agent] == "" && isDue(agent.Name) {
				n.Agents[agent] = n.Give("the agent ", agent.Name)
			}
		}
	}
	for _, v := range all {
		if bit, isBit := m.Bits[v]; isBit {
			n.Vars[v] = n.Claim(n.Vars[bit.Word] + "_b" + strconv.Itoa(bit.Place))
		}
	}
	return n
}

var separators = strings.NewReplacer(".", "_", "[", "_", "]", "")

// Give claims an identifier, and notes it if a user could not guess it.
func (n *Names) Give(kind, name string) string {
	id := n.Claim(name)
	if id != separators.Replace(name) && !strings.Contains(name, "$") {
		n.renamed = append(n.renamed, "  "+kind+name+" is "+id)
	}
	return id
}

// Preamble returns what a reader needs to know, once everything has its name.
func (n *Names) Preamble(m *Model) []string {
	lines := slices.Clone(m.Notes)
	if len(m.Bits) > 0 {
		lines = append(lines, "An integer x that is too wide for its arithmetic is split into the bits x_b0 (the lowest), x_b1 and so on.")
	}
	if len(n.renamed) > 0 {
		lines = append(append(lines, "Renamed:"), n.renamed...)
	}
	return lines
}

// ByFullName returns the identifier of each variable and choice, or of its word.
func (n *Names) ByFullName(m *Model) map[string]string {
	ids := map[string]string{}
	for _, v := range slices.Concat(m.Vars, m.Choices) {
		word := cmp.Or(m.Bits[v].Word, v)
		ids[word.FullName()] = n.Vars[word]
	}
	return ids
}

// A Component is the variables of one function or module.
type Component struct {
	Name string
	Vars []*ir.Var
}

// Ordered returns some variables by component, with the bits of each word together.
func (m *Model) Ordered(vars []*ir.Var) []*ir.Var {
	word := func(v *ir.Var) int { return cmp.Or(m.Bits[v].Word, v).Index() }
	first := map[string]int{}
	for _, v := range vars {
		if known, has := first[v.Component]; !has || word(v) < known {
			first[v.Component] = word(v)
		}
	}
	return slices.SortedStableFunc(slices.Values(vars), func(a, b *ir.Var) int {
		return cmp.Or(first[a.Component]-first[b.Component], word(a)-word(b), m.Bits[a].Place-m.Bits[b].Place)
	})
}

func (m *Model) Components() (components []Component) {
	for _, v := range m.Ordered(m.Vars) {
		if len(components) == 0 || components[len(components)-1].Name != v.Component {
			components = append(components, Component{Name: v.Component})
		}
		last := &components[len(components)-1]
		last.Vars = append(last.Vars, v)
	}
	return components
}
