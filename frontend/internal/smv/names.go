package smv

// This file finds what names stand for. Arguments are passed by name, so a parameter is a define that is read in the caller's scope.

import (
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/ir"
)

type entityKind uint8

const (
	instanceEntity entityKind = iota
	prefixEntity              // the a of a declared name a.x or a[1], if nothing declares it
	variableEntity            // or an array of variables
	defineEntity
	parameterEntity
)

// An entity is a node in the tree of names, whose root is main.
type entity struct {
	kind     entityKind
	pos      diag.Pos
	parent   *entity
	key      string // in the parent: x or [1]
	children map[string]*entity

	scope   *entity // the instance in which body or shape is read
	body    *expr
	alias   *entity // what body names, or the entity itself if that is no place; nil until it is asked for
	process *entity // of an instance: the nearest process that encloses it, or main

	section  section
	shape    *shape
	layout   *layout
	cells    []*entity // of an array
	variable *variable // of a scalar

	busy     bool
	readings [2]*reading // now, and under next
}

func indexKey(index ir.Int) string { return "[" + index.String() + "]" }

// nameIn spells the way to e from one of its ancestors.
func (e *entity) nameIn(ancestor *entity) string {
	switch {
	case e == ancestor || e.parent == nil:
		return ""
	case e.parent == ancestor || e.parent.parent == nil:
		return e.key
	case e.key[0] == '[':
		return e.parent.nameIn(ancestor) + e.key
	}
	return e.parent.nameIn(ancestor) + "." + e.key
}

func (e *entity) String() string {
	if e.parent == nil {
		return "main"
	}
	return e.nameIn(nil)
}

// irName splits e's full name at the nearest instance.
func (e *entity) irName() (component, name string) {
	owner := e.parent
	for owner.kind != instanceEntity {
		owner = owner.parent
	}
	return owner.nameIn(nil), e.nameIn(owner)
}

// adopt declares a part of e. As in NuSMV, x.f may be declared beside a variable x, with which it has nothing to do.
func (e *entity) adopt(key string, child *entity) {
	isArray := e.shape != nil && e.shape.kind == arrayShape
	if key[0] == '[' && (isArray || e.body != nil) {
		diag.Fail(child.pos, "%s is already declared, on line %d, so %[1]s%[3]s cannot be", e, e.pos.Line(), key)
	}
	switch first := e.children[key]; {
	case first == nil:
	case first.kind == prefixEntity && (child.body == nil || !child.body.isPlace()):
		child.parent, child.key = e, key
		for _, inner := range slices.Sorted(maps.Keys(first.children)) {
			child.adopt(inner, first.children[inner])
		}
	default:
		diag.Fail(child.pos, "%s is already declared, on line %d", first, first.pos.Line())
	}
	if e.children == nil {
		e.children = map[string]*entity{}
	}
	e.children[key], child.parent, child.key = child, e, key
}

// enter guards work on an entity that could lead back to it. Call the result on the way out.
func (r *Reader) enter(e *entity) func() {
	if e.busy {
		var names []string
		for _, link := range r.entered[slices.Index(r.entered, e):] {
			names = append(names, link.String())
		}
		diag.Fail(e.pos, "%s is defined by itself: %s", e, cycle(names))
	}
	if len(r.entered) > diag.MaxChain {
		diag.Fail(e.pos, "more than %d definitions lead from one to the next", diag.MaxChain)
	}
	outer := r.context
	e.busy, r.entered, r.context = true, append(r.entered, e), context{scope: e.scope}
	return func() { e.busy, r.entered, r.context = false, r.entered[:len(r.entered)-1], outer }
}

// follow returns the entity that a parameter or a define is another name for, or else e.
func (r *Reader) follow(e *entity) *entity {
	if e.body == nil || !e.body.isPlace() {
		return e
	}
	if e.alias == nil {
		defer r.enter(e)()
		alias := e
		if target, _ := r.resolve(e.body); target != nil {
			alias = r.follow(target)
		}
		e.alias = alias
	}
	return e.alias
}

// resolve returns the entity that a place names. If there is none, as for a symbol or a varying index, it returns the value.
func (r *Reader) resolve(place *expr) (*entity, value) {
	switch place.op {
	case "self":
		return r.scope, value{}
	case opIndex:
		return r.resolveIndex(place)
	case opName, opField:
	default:
		return nil, r.eval(place)
	}
	holder := r.scope
	if place.op == opField {
		if symbol := r.symbols[place.dotted()]; symbol != nil {
			return nil, value{typ: symbolType, term: symbol}
		}
		if holder, _ = r.resolve(place.args[0]); holder == nil {
			diag.Fail(place.pos, "only an instance of a module has a field such as %s", place.text)
		}
		holder = r.follow(holder)
	}
	if e := holder.children[place.text]; e != nil {
		if strings.Contains(place.text, "-") {
			r.peculiar = peculiarity{place.pos, place.text + " could be a name or a difference", `write "` + place.text + `", or put spaces round the minus sign`}
		}
		return e, value{}
	}
	if place.op == opField {
		panic(diag.Errorf(place.pos, "%s has nothing called %s", holder, place.text).Suggest(place.text, maps.Keys(holder.children)))
	}
	if r.symbols[place.text] == nil {
		panic(r.unknown(place))
	}
	return nil, value{typ: symbolType, term: r.symbols[place.text]}
}

func (r *Reader) unknown(name *expr) *diag.Error {
	err := diag.Errorf(name.pos, "unknown name %s", name.text)
	if before, _, hasMinus := strings.Cut(name.text, "-"); hasMinus && r.scope.children[before] != nil {
		return err.WithHint("a name may hold a minus sign, so put a space before - and ->")
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(r.scope.children)), maps.Keys(r.symbols))
	return err.Suggest(name.text, slices.Values(append(known, "TRUE", "FALSE")))
}

func (r *Reader) resolveIndex(place *expr) (*entity, value) {
	holder, array := r.resolve(place.args[0])
	index := r.eval(place.args[1])
	if index.kind != wordKind {
		r.require(index, integerType, place.args[1])
	}
	at := r.number(index)
	if holder != nil {
		holder = r.follow(holder)
		if at.Op() == ir.OpConst && index.fault == nil {
			if cell := r.cell(holder, at.Value()); cell != nil {
				return cell, value{}
			}
		}
		array = r.read(holder, place.pos)
	}
	return nil, r.element(array, at, index.fault, place)
}

// cell returns the entity at an index, or nil.
func (r *Reader) cell(holder *entity, index ir.Int) *entity {
	if holder.kind == variableEntity {
		if r.expand(holder); holder.cells != nil && holder.layout.indices.Has(index) {
			return holder.cells[index.Sub(holder.layout.indices.Lo).Index()]
		}
	}
	return holder.children[indexKey(index)]
}

// A reading is the value of an entity, with what computing it involved.
type reading struct {
	value
	footprint
}

// read returns the value of an entity that is named at pos.
func (r *Reader) read(e *entity, pos diag.Pos) value {
	if e = r.follow(e); e.kind == instanceEntity || e.kind == prefixEntity {
		if r.symbols[e.key] == nil {
			diag.Fail(pos, "%s has parts, and no value of its own", e)
		}
		return value{typ: symbolType, term: r.symbols[e.key]}
	}
	slot := &e.readings[0]
	if r.underNext {
		slot = &e.readings[1]
	}
	if *slot == nil {
		*slot = r.firstReading(e, r.underNext)
	}
	r.footprint = r.footprint.join((*slot).footprint)
	return (*slot).value
}

func (r *Reader) firstReading(e *entity, underNext bool) *reading {
	if e.kind == variableEntity {
		r.expand(e)
	}
	defer r.enter(e)()
	r.underNext = underNext
	var v value
	if e.kind == variableEntity {
		v = r.readVariable(e)
	} else {
		v = r.eval(e.body)
	}
	return &reading{v, r.footprint}
}

// checkDefines compiles every define, used or not. Only a use makes a partial operator an error.
func (r *Reader) checkDefines() {
	for _, e := range r.declared {
		if e.kind == defineEntity && r.follow(e) == e {
			r.read(e, e.pos)
		}
	}
}
