package lower

// This file does arithmetic on bits. A target that cannot name a gate must write a circuit as a tree, in which
// a product is exponential. So a large gate is replaced by the tree of its decision diagram if that is smaller.

import (
	"slices"

	"github.com/modelc/modelc/internal/aig"
	"github.com/modelc/modelc/internal/bdd"
	"github.com/modelc/modelc/ir"
)

type circuits struct {
	*aig.Blaster
	t          *terms
	inputs     map[*ir.Expr]aig.Lit // the conditions that the circuits start from
	conditions map[int]*ir.Expr     // by node
	sizes      Sizes

	dd       *bdd.Manager
	diagrams map[int]diagram // by node
	tested   map[bdd.Var]*ir.Expr
	trees    map[bdd.Ref]*ir.Expr
	treeSize map[bdd.Ref]int
}

type diagram struct {
	root  bdd.Ref
	built bool
}

func newCircuits(t *terms) *circuits {
	c := &circuits{
		Blaster: aig.NewBlaster(t.meter), t: t, inputs: map[*ir.Expr]aig.Lit{}, conditions: map[int]*ir.Expr{0: t.b.Bool(false)}, sizes: Sizes{},
		dd: bdd.New(t.meter), diagrams: map[int]diagram{}, tested: map[bdd.Var]*ir.Expr{}, trees: map[bdd.Ref]*ir.Expr{}, treeSize: map[bdd.Ref]int{},
	}
	c.Enter(c.read)
	c.Select = c.choose
	return c
}

// input returns the gate of a lowered condition. The higher its place, the earlier a diagram tests it.
func (c *circuits) input(e *ir.Expr, place int) aig.Lit {
	switch {
	case e.IsTrue():
		return aig.True
	case e.IsFalse():
		return aig.False
	case e.Op() == ir.OpNot:
		return c.input(e.Args()[0], place).Not()
	case c.inputs[e] == aig.False:
		l, level := c.NewInput(), bdd.Var((64-place)<<24+len(c.inputs))
		c.inputs[e], c.conditions[l.Node()], c.tested[level], c.diagrams[l.Node()] = l, e, e, diagram{c.dd.Var(level), true}
	}
	return c.inputs[e]
}

func (c *circuits) word(v *ir.Var) (w aig.Word) {
	width, _ := v.Type.Values().Bits()
	for place := range width {
		if bits := c.t.words[v]; bits != nil {
			w = append(w, c.input(bits[place], place))
		} else {
			w = append(w, c.input(c.t.among(v, c.t.where(v, func(value ir.Int) bool { return value.Bit(place) })), place))
		}
	}
	return w
}

func (c *circuits) read(v *ir.Var) aig.Word {
	if v.IsChoice() && c.t.words[v] != nil {
		return c.Confine(c.word(v), v.Type)
	}
	return c.word(v)
}

// inType says that the bits of a variable spell one of its values.
func (c *circuits) inType(v *ir.Var) *ir.Expr { return c.expr(c.Spells(c.word(v), v.Type)) }

// choose builds an Ite or a Switch from lowered guards.
func (c *circuits) choose(e *ir.Expr, width int) aig.Word {
	const aboveAllBits = 64
	arms := c.t.fork(e)
	w := c.Bits(arms[len(arms)-1].leaf, width)
	for _, a := range slices.Backward(arms[:len(arms)-1]) {
		w = c.Choose(c.input(c.t.condition(a.guard), aboveAllBits), c.Bits(a.leaf, width), w)
	}
	return w
}

func (c *circuits) comparison(e *ir.Expr) *ir.Expr { return c.expr(c.Condition(e)) }

func (c *circuits) bit(e *ir.Expr, place, width int) *ir.Expr { return c.expr(c.Bits(e, width)[place]) }

// expr returns a gate as a lowered condition.
func (c *circuits) expr(l aig.Lit) *ir.Expr {
	const worthATry = 48 // atoms
	b := c.t.b
	if l.IsNegated() {
		return b.Not(c.expr(l.Not()))
	}
	e := c.conditions[l.Node()]
	if e != nil {
		return e
	}
	c.t.tick()
	if cond, then, otherwise, isIte := c.AsIte(l); isIte && then == otherwise.Not() {
		e = b.Eq(c.expr(cond), c.expr(otherwise))
	} else if isIte {
		e = b.Not(b.Ite(c.expr(cond), c.expr(then), c.expr(otherwise)))
	} else {
		x, y, _ := c.Operands(l)
		e = b.And(c.expr(x), c.expr(y))
	}
	if size := c.sizes.Of(e); size > worthATry {
		if d := c.diagram(l); d.built && c.sizeAsTree(d.root) < size {
			e = c.tree(d.root)
		}
	}
	c.conditions[l.Node()] = e
	return e
}

func (c *circuits) diagram(l aig.Lit) diagram {
	const eachGate, allGates = 5_000, 5_000_000 // steps
	if l.IsNegated() {
		d := c.diagram(l.Not())
		return diagram{d.root.Not(), d.built}
	}
	d, tried := c.diagrams[l.Node()]
	if !tried {
		x, y, _ := c.Operands(l)
		if left := c.diagram(x); left.built && c.dd.Work() < allGates {
			right := c.diagram(y)
			d.built = right.built && c.dd.Within(eachGate, func() { d.root = c.dd.And(left.root, right.root) })
		}
		c.diagrams[l.Node()] = d
	}
	return d
}

func (c *circuits) sizeAsTree(f bdd.Ref) int {
	if f > bdd.True && c.treeSize[f] == 0 {
		level, lo, hi := c.dd.Top(f)
		size := c.sizes.Of(c.tested[level])
		if lo > bdd.True && hi > bdd.True {
			size *= 2
		}
		c.treeSize[f] = min(size+c.sizeAsTree(lo)+c.sizeAsTree(hi), hugeSize)
	}
	return c.treeSize[f]
}

func (c *circuits) tree(f bdd.Ref) *ir.Expr {
	if f <= bdd.True {
		return c.t.b.Bool(f == bdd.True)
	}
	if c.trees[f] == nil {
		level, lo, hi := c.dd.Top(f)
		c.trees[f] = c.t.b.Ite(c.tested[level], c.tree(hi), c.tree(lo))
	}
	return c.trees[f]
}

const hugeSize = 1 << 28

// Sizes count the atoms of lowered conditions that are written with only not, and and or. An entry may be set to 1, for a name.
type Sizes map[*ir.Expr]int

func (s Sizes) Of(e *ir.Expr) int {
	if IsAtom(e) {
		return 1
	}
	if s[e] == 0 {
		size := 0
		for i, arg := range e.Args() {
			size += Copies(e, i) * s.Of(arg)
		}
		s[e] = min(size, hugeSize)
	}
	return s[e]
}

// Total adds up the sizes of some conditions.
func (s Sizes) Total(parts []*ir.Expr) (size int) {
	for _, e := range parts {
		size = min(size+s.Of(e), 1<<30)
	}
	return size
}

// Copies says how often an operand of a condition is written.
func Copies(e *ir.Expr, operand int) int {
	if e.Op() == ir.OpEq || e.Op() == ir.OpIte && operand == 0 {
		return 2
	}
	return 1
}
