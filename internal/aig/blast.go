package aig

import (
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A Blaster builds the circuits of one model's expressions. Every value is in two's complement,
// in the narrowest word that holds its bounds.
type Blaster struct {
	*Graph
	// Select, if it is not nil, builds the lowest bits of each Ite and Switch.
	Select func(e *ir.Expr, width int) Word

	meter   *limit.Meter
	inputs  map[*ir.Var]Word
	charged int // gates
	read    func(*ir.Var) Word
	words   map[*ir.Expr]Word // the lowest bits, as many as were asked for so far
}

// BytesPerGate is what a gate is charged at.
const BytesPerGate = 24

func NewBlaster(meter *limit.Meter) *Blaster {
	b := &Blaster{Graph: NewGraph(), meter: meter, inputs: map[*ir.Var]Word{}}
	b.Enter(b.Inputs)
	return b
}

// Enter says what the variables stand for from now on. At first that is their Inputs.
func (b *Blaster) Enter(read func(*ir.Var) Word) { b.read, b.words = read, map[*ir.Expr]Word{} }

// AnyValue returns a circuit over new inputs whose values are just those of v's type.
func (b *Blaster) AnyValue(v *ir.Var) Word {
	width, _ := v.Type.Values().Bits()
	return b.Confine(b.newWord(width), v.Type)
}

// Confine returns w where it spells a value of a type, and elsewhere the type's zero.
func (b *Blaster) Confine(w Word, t *ir.Type) Word {
	return b.Choose(b.Spells(w, t), w, constant(t.Zero(), len(w)))
}

// Spells says that w is a value of a type.
func (b *Blaster) Spells(w Word, t *ir.Type) Lit {
	_, signed := t.Values().Bits()
	return b.within(w, signed, t.Values())
}

// Inputs returns the bits of a variable or a choice.
func (b *Blaster) Inputs(v *ir.Var) Word {
	if b.inputs[v] == nil {
		width, _ := v.Type.Values().Bits()
		b.inputs[v] = b.newWord(width)
	}
	return b.inputs[v]
}

func (b *Blaster) newWord(width int) (w Word) {
	for range width {
		w = append(w, b.NewInput())
	}
	return w
}

// Decode returns the value of v whose bit i is bit(i).
func Decode(v *ir.Var, bit func(i int) bool) ir.Int {
	width, signed := v.Type.Values().Bits()
	var bits uint64
	for i := range width {
		if bit(i) {
			bits |= 1 << i
		}
	}
	return num.OfUint64(bits).Wrap(width, signed)
}

// InType says that v's bits spell a value of its type. Circuits mean nothing where they do not.
func (b *Blaster) InType(v *ir.Var) Lit { return b.Spells(b.Inputs(v), v.Type) }

func (b *Blaster) within(w Word, signed bool, values ir.Interval) Lit {
	return b.And(b.less(w, constant(values.Lo, len(w)), signed).Not(), b.less(constant(values.Hi, len(w)), w, signed).Not())
}

// Condition returns the circuit of a Boolean expression.
func (b *Blaster) Condition(e *ir.Expr) Lit { return b.Bits(e, 1)[0] }

// Bits returns the lowest bits of an expression's value.
func (b *Blaster) Bits(e *ir.Expr, width int) Word {
	natural, signed := e.Bounds().Bits()
	if needed := min(width, natural); len(b.words[e]) < needed {
		b.meter.Tick()
		b.words[e] = b.build(e, needed)
		b.meter.Charge(BytesPerGate * (b.Len() - b.charged))
		b.charged = b.Len()
	}
	return b.words[e].resize(width, signed)
}

func (b *Blaster) whole(e *ir.Expr) (w Word, signed bool) {
	width, signed := e.Bounds().Bits()
	return b.Bits(e, width), signed
}

func (b *Blaster) build(e *ir.Expr, width int) Word {
	args, op := e.Args(), e.Op()
	if b.Select != nil && (op == ir.OpIte || op == ir.OpSwitch) {
		return b.Select(e, width)
	}
	switch op {
	case ir.OpConst:
		return constant(e.Value(), width)
	case ir.OpVar:
		return b.read(e.Var())
	case ir.OpNot:
		return Word{b.Condition(args[0]).Not()}
	case ir.OpAnd, ir.OpBitAnd:
		if op == ir.OpAnd && b.Condition(args[0]) == False {
			return Word{False}
		}
		return bitwise(b.Bits(args[0], width), b.Bits(args[1], width), b.And)
	case ir.OpOr, ir.OpBitOr:
		return bitwise(b.Bits(args[0], width), b.Bits(args[1], width), b.Or)
	case ir.OpBitXor:
		return bitwise(b.Bits(args[0], width), b.Bits(args[1], width), b.Xor)
	case ir.OpEq, ir.OpLess:
		common, signed := args[0].Bounds().Join(args[1].Bounds()).Bits()
		if op == ir.OpEq {
			return Word{b.Equal(b.Bits(args[0], common), b.Bits(args[1], common))}
		}
		return Word{b.less(b.Bits(args[0], common), b.Bits(args[1], common), signed)}
	case ir.OpAdd, ir.OpSub:
		minus := constant(num.OfBool(op == ir.OpSub), 1)[0]
		sum, _ := b.addOrSubtract(b.Bits(args[0], width), b.Bits(args[1], width), minus)
		return sum
	case ir.OpMul:
		return b.product(args[0], args[1], width)
	case ir.OpDiv, ir.OpRem:
		return b.division(op, args[0], args[1], width)
	case ir.OpShl:
		count, _ := b.whole(args[1])
		return b.shift(b.Bits(args[0], width), count, true, False)
	case ir.OpShr:
		count, _ := b.whole(args[1])
		w, signed := b.whole(args[0])
		return b.shift(w, count, false, w.sign(signed)).resize(width, signed)
	case ir.OpFit:
		return b.fit(e.Target(), args[0], width)
	case ir.OpIte:
		if cond := b.Condition(args[0]); cond == False || cond == True {
			return b.Bits(args[2-cond], width)
		}
		return b.Choose(b.Condition(args[0]), b.Bits(args[1], width), b.Bits(args[2], width))
	case ir.OpSwitch:
		selector, _ := b.whole(args[0])
		result := b.Bits(args[len(args)-1], width)
		for i, key := range slices.Backward(e.Keys()) {
			result = b.Choose(b.Equal(selector, constant(key, len(selector))), b.Bits(args[i+1], width), result)
		}
		return result
	}
	panic("aig: cannot build " + e.Op().String())
}

// product adds one row for each bit of the narrower or constant factor.
func (b *Blaster) product(x, y *ir.Expr, width int) Word {
	if x.Bounds().Size().Less(y.Bounds().Size()) {
		x, y = y, x
	}
	if y.Op() == ir.OpConst && y.Value().Sign() < 0 {
		return b.negateIf(True, b.multiply(b.Bits(x, width), constant(y.Value().Neg(), width)))
	}
	return b.multiply(b.Bits(x, width), b.Bits(y, width))
}

func (b *Blaster) division(op ir.Op, x, y *ir.Expr, width int) Word {
	dividend, signed := b.whole(x)
	divisor, divisorSigned := b.whole(y)
	negative, divisorNegative := dividend.sign(signed), divisor.sign(divisorSigned)
	byZero := b.Equal(divisor, make(Word, len(divisor)))
	quotient, remainder := b.divide(b.negateIf(negative, dividend), b.negateIf(divisorNegative, divisor))
	if op == ir.OpDiv {
		return b.Choose(byZero, make(Word, width), b.negateIf(b.Xor(negative, divisorNegative), quotient.resize(width, false)))
	}
	return b.Choose(byZero, b.Bits(x, width), b.negateIf(negative, remainder.resize(width, false)))
}

func (b *Blaster) fit(target *ir.Type, x *ir.Expr, width int) Word {
	values := target.Values()
	if target.Kind() == ir.KindWord {
		size, signed := values.Bits()
		return b.Bits(x, min(size, width)).resize(width, signed)
	}
	common, signed := values.Join(x.Bounds()).Bits()
	return b.Choose(b.within(b.Bits(x, common), signed, values), b.Bits(x, width), constant(values.Lo, width))
}
