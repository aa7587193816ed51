package nuxmv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/modelc/modelc/backends/internal/ident"
	"github.com/modelc/modelc/ir"
)

// reserved holds the keywords of NuSMV and of nuXmv.
var reserved = ident.Words(`A E F G H O S T U V X Y Z AF AG AX EF EG EX BU ABF ABG EBF EBG IN MIN MAX NAME ISA FUN READ WRITE
		TRUE FALSE MODULE VAR IVAR FROZENVAR DEFINE MDEFINE CONSTANTS ASSIGN INIT INVAR TRANS FAIRNESS JUSTICE COMPASSION SPEC CTLSPEC
		LTLSPEC PSLSPEC INVARSPEC COMPUTE CONSTRAINT CONSTARRAY ITYPE COMPID SIMPWFF NEXTWFF CTLWFF LTLWFF PSLWFF COMPWFF Word abs array
		bool boolean case count esac extend in init max min mod next of process resize running self signed sizeof swconst toint typeof union
		unsigned uwconst word word1 xnor xor Clock Integer Real MIRROR PARSYNTH PRED PREDICATES SAT URGENT VALID acos asin atan clock cos
		exp floor integer ln noncontinuous pi pow real sin sqrt tan time time_since time_until`)

func newScope() *ident.Scope { return ident.NewScope(reserved, ident.Loose) }

// A module holds one component, or the globals.
type module struct {
	component     string
	name          string
	instance      string // "" for the root
	scope         *ident.Scope
	vars, choices []*ir.Var
	defines, body []byte
}

// names gives everything its identifier. Symbols are global in SMV, so they must differ from every other name.
type names struct {
	root      *module
	modules   []*module // without the root
	moduleOf  map[string]*module
	vars      map[*ir.Var]string
	defines   []string
	symbols   map[*ir.Type][]string // only of the enumerations that are declared; the others are written as numbers
	symbolIDs map[string]string
	parameter string       // by which a module reaches the root
	anywhere  *ident.Scope // the names of all modules
	global    *ident.Scope
	renamed   [][2]string
}

func newNames(m *ir.Model) *names {
	n := &names{
		root: &module{name: "main", scope: newScope()}, vars: map[*ir.Var]string{}, symbols: map[*ir.Type][]string{},
		anywhere: newScope(), global: newScope(),
	}
	n.moduleOf = map[string]*module{"": n.root}
	all, moduleNames := slices.Concat(m.Vars, m.Choices), newScope()
	for _, v := range all {
		if n.moduleOf[v.Component] == nil {
			name := moduleNames.Claim(ident.Loose(m.Name) + "_" + strings.TrimPrefix(v.Component, "$"))
			n.moduleOf[v.Component] = &module{component: v.Component, name: name, scope: newScope()}
			n.modules = append(n.modules, n.moduleOf[v.Component])
		}
		if home := n.moduleOf[v.Component]; v.IsChoice() {
			home.choices = append(home.choices, v)
		} else {
			home.vars = append(home.vars, v)
		}
	}
	// The names that can stay as they are choose first, then the user's other names, then ours.
	n.nameAll(all, func(name string) bool { return ident.Loose(name) == name && !reserved[name] })
	n.nameAll(all, func(name string) bool { return !strings.HasPrefix(name, "$") })
	n.nameDefines(m)
	n.nameAll(all, func(string) bool { return true })
	n.parameter = n.global.Claim("root", n.anywhere)
	n.nameSymbols(all)
	return n
}

func (n *names) local(home *module, name string) string {
	id := home.scope.Claim(name, n.global)
	n.anywhere.Take(id)
	return id
}

func (n *names) noteRenaming(written, name, id string) {
	if id != name && !strings.HasPrefix(name, "$") {
		n.renamed = append(n.renamed, [2]string{written, id})
	}
}

func (n *names) nameAll(vars []*ir.Var, isDue func(name string) bool) {
	for _, v := range vars {
		if n.vars[v] == "" && isDue(v.Name) {
			n.vars[v] = n.local(n.moduleOf[v.Component], v.Name)
			n.noteRenaming(v.FullName(), v.Name, n.vars[v])
		}
	}
	for _, home := range n.modules {
		if home.instance == "" && isDue(home.component) {
			home.instance = n.local(n.root, home.component)
			n.noteRenaming("function "+home.component, home.component, home.instance)
		}
	}
}

// homeOf returns the module of a define. A component with no variable has none.
func (n *names) homeOf(d ir.Define) *module { return cmp.Or(n.moduleOf[d.Component], n.root) }

func (n *names) nameDefines(m *ir.Model) {
	for _, d := range m.Defines {
		id := n.local(n.homeOf(d), d.Name)
		n.defines = append(n.defines, id)
		n.noteRenaming("the condition "+d.Name, d.Name, id)
		if v := d.Expr.Var(); v != nil && v.Component == d.Component && n.vars[v] == "" {
			n.vars[v] = id
		}
	}
}

func (n *names) nameSymbols(vars []*ir.Var) {
	ids := map[string]string{}
	n.symbolIDs = ids
	for _, v := range vars {
		if n.symbols[v.Type] != nil {
			continue
		}
		for _, symbol := range v.Type.Symbols() {
			if ids[symbol] == "" {
				if ids[symbol] = n.global.Claim(symbol, n.anywhere); !strings.HasPrefix(v.Name, "$") {
					n.noteRenaming("the value "+symbol, symbol, ids[symbol])
				}
			}
			n.symbols[v.Type] = append(n.symbols[v.Type], ids[symbol])
		}
	}
}

// path returns how one module writes an identifier of another.
func (n *names) path(from, home *module, id string) string {
	if from == home {
		return id
	}
	if home != n.root {
		id = home.instance + "." + id
	}
	if from != n.root {
		id = n.parameter + "." + id
	}
	return id
}

func (n *names) nameOf(v *ir.Var, from *module) string {
	return n.path(from, n.moduleOf[v.Component], n.vars[v])
}
