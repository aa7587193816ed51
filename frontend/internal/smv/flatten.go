package smv

// This file makes the instances of modules, and declares their names.

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

type hierarchy struct {
	modules   map[string]*module
	main      *entity
	processes []*entity // main is the first
	declared  []*entity // variables, defines and parameters, in the order of a depth-first walk
	placed    []placed  // in that order too
	symbols   map[string]*term
}

// A placed item is an item in one instance of its module.
type placed struct {
	*item
	scope  *entity
	entity *entity // that it declares
}

func (r *Reader) flatten(modules []*module, start diag.Pos) {
	r.modules, r.symbols = map[string]*module{}, map[string]*term{}
	for _, m := range modules {
		if first := r.modules[m.name.text]; first != nil {
			diag.Fail(m.name.pos, "module %s is already declared, on line %d", m.name.text, first.name.pos.Line())
		}
		r.modules[m.name.text] = m
	}
	main := r.modules["main"]
	if main == nil {
		diag.Fail(start, "the file has no MODULE main")
	}
	if len(main.params) > 0 {
		diag.Fail(main.params[0].pos, "MODULE main takes no parameters")
	}
	r.measure(main, map[*module]size{}, nil)
	r.main = &entity{kind: instanceEntity, pos: main.name.pos}
	r.main.process, r.processes = r.main, []*entity{r.main}
	r.instantiate(main, r.main)
	// A name such as p.x may lead into an instance that is declared later.
	for _, p := range r.placed {
		if p.entity != nil && p.name.op != opName {
			r.declare(p.name, p.scope, p.entity)
		}
	}
	for _, e := range r.declared {
		if r.symbols[e.key] != nil {
			diag.Fail(e.pos, "%s is also a symbol of an enumeration, and symbols are global", e.key)
		}
	}
}

// A size is what one instance of a module comes to.
type size struct{ instances, tokens, depth int }

// measure refuses a hierarchy that is cyclic or too large, before any of it is made.
func (r *Reader) measure(m *module, known map[*module]size, path []string) size {
	if total, isKnown := known[m]; isKnown {
		return total
	}
	path = append(path, m.name.text)
	total := size{instances: 1, tokens: m.tokens}
	for _, it := range m.items {
		inner := r.moduleOf(it)
		if inner == nil {
			continue
		}
		if i := slices.Index(path, inner.name.text); i >= 0 {
			diag.Fail(it.shape.pos, "module %s contains itself: %s", inner.name.text, cycle(path[i:]))
		}
		part := size{depth: diag.MaxNesting}
		if len(path) <= diag.MaxNesting {
			part = r.measure(inner, known, path)
		}
		switch total = (size{total.instances + part.instances, total.tokens + part.tokens, max(total.depth, part.depth+1)}); {
		case total.depth > diag.MaxNesting:
			diag.Fail(it.shape.pos, "modules nest deeper than %d levels", diag.MaxNesting)
		case total.instances > maxCopies:
			diag.Fail(it.shape.pos, "written out, module %s has more than %d instances", m.name.text, maxCopies)
		case total.tokens > maxNodes:
			diag.Fail(it.shape.pos, "written out, module %s has more than %d tokens", m.name.text, maxNodes)
		}
	}
	known[m] = total
	return total
}

// cycle shows some names of which each leads to the next, and the last to the first.
func cycle(names []string) string {
	const most = 12
	shown := slices.Clone(names[:min(len(names), most)])
	if len(names) > most {
		shown = append(shown, "...")
	}
	return strings.Join(append(shown, names[0]), " -> ")
}

var infiniteTypes = wordSet("integer Integer real Real clock Clock continuous")

// moduleOf returns the module that an item instantiates or pastes, or nil.
func (r *Reader) moduleOf(it *item) *module {
	s := it.shape
	for s != nil && s.kind == arrayShape {
		s = s.element
	}
	if s == nil || s.kind != instanceShape {
		return nil
	}
	m := r.modules[s.module]
	switch {
	case m == nil && infiniteTypes[s.module]:
		panic(diag.Errorf(s.pos, "the type %s is not supported, since it is infinite", s.module).WithHint("use a range, such as 0..255, or a word"))
	case m == nil:
		panic(diag.Errorf(s.pos, "unknown module %s", s.module).Suggest(s.module, maps.Keys(r.modules)))
	case s != it.shape:
		panic(diag.Errorf(it.shape.pos, "arrays of modules are not supported").WithHint("declare each instance by itself"))
	case it.section != "VAR" && it.section != "ISA":
		diag.Fail(s.pos, "an instance of a module belongs under VAR, not %s", it.section)
	case len(s.args) != len(m.params):
		diag.Fail(s.pos, "the number of arguments of module %s is %d, not %d", s.module, len(m.params), len(s.args))
	}
	return m
}

func (r *Reader) instantiate(m *module, scope *entity) {
	for _, it := range m.items {
		r.meter.Tick()
		var e *entity
		switch inner := r.moduleOf(it); {
		case it.section == "ISA":
			r.instantiate(inner, scope)
		case inner != nil:
			r.addInstance(it, inner, scope)
		case it.section == "DEFINE":
			e = &entity{kind: defineEntity, pos: it.pos, body: it.body, scope: scope}
		case it.section == "CONSTANTS":
			r.addSymbols(it.shape)
		case it.shape != nil:
			e = &entity{kind: variableEntity, pos: it.pos, shape: it.shape, section: it.section, scope: scope}
			r.addSymbols(it.shape)
		}
		if e != nil {
			if r.declared = append(r.declared, e); it.name.op == opName {
				r.declare(it.name, scope, e)
			}
		}
		r.placed = append(r.placed, placed{it, scope, e})
	}
}

func (r *Reader) addInstance(it *item, m *module, scope *entity) {
	instance := &entity{kind: instanceEntity, pos: it.pos, process: scope.process}
	if r.declare(it.name, scope, instance); it.shape.isProcess {
		instance.process, r.processes = instance, append(r.processes, instance)
	}
	for i, param := range m.params {
		e := &entity{kind: parameterEntity, pos: param.pos, body: it.shape.args[i], scope: scope}
		instance.adopt(param.text, e)
		r.declared = append(r.declared, e)
	}
	r.instantiate(m, instance)
}

func (r *Reader) addSymbols(s *shape) {
	for s.kind == arrayShape {
		s = s.element
	}
	if s.kind != enumerationShape {
		return
	}
	for _, member := range s.args {
		if name := member.dotted(); name != "" && r.symbols[name] == nil {
			r.symbols[name] = r.symbol(name)
		}
	}
}

// declare gives e a name, which may have fields and indices.
func (r *Reader) declare(name *expr, scope, e *entity) {
	holder, key := r.holder(name, scope)
	holder.adopt(key, e)
}

// holder returns the entity that the last part of a declared name belongs to, and that part.
func (r *Reader) holder(name *expr, scope *entity) (*entity, string) {
	key := name.text
	switch name.op {
	case opName:
		return scope, key
	case opIndex:
		key = indexKey(r.literal(name.args[1]))
	case opField:
	default:
		diag.Fail(name.pos, "a declared name is made of names, fields and constant indices")
	}
	outer, outerKey := r.holder(name.args[0], scope)
	if outer.children[outerKey] == nil {
		outer.adopt(outerKey, &entity{kind: prefixEntity, pos: name.pos})
	}
	return r.follow(outer.children[outerKey]), key
}
