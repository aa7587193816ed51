package aig

import (
	"slices"

	"github.com/modelc/modelc/internal/num"
)

// A Word is a number in binary, lowest bit first. Operations take words of one width, and wrap.
type Word []Lit

func constant(value num.Int, width int) Word {
	w := make(Word, width)
	for i := range w {
		if value.Bit(i) {
			w[i] = True
		}
	}
	return w
}

// resize cuts or extends a word.
func (w Word) resize(width int, signed bool) Word {
	if width <= len(w) {
		return w[:width:width]
	}
	return slices.Concat(w, slices.Repeat(Word{w.sign(signed)}, width-len(w)))
}

func (w Word) sign(signed bool) Lit {
	if signed {
		return w[len(w)-1]
	}
	return False
}

func bitwise(a, b Word, op func(Lit, Lit) Lit) Word {
	out := make(Word, len(a))
	for i := range out {
		out[i] = op(a[i], b[i])
	}
	return out
}

// Choose is then where cond holds, and otherwise elsewhere.
func (g *Graph) Choose(cond Lit, then, otherwise Word) Word {
	return bitwise(then, otherwise, func(x, y Lit) Lit { return g.Ite(cond, x, y) })
}

// addOrSubtract returns a + b, or a - b where minus holds, and the carry.
func (g *Graph) addOrSubtract(a, b Word, minus Lit) (Word, Lit) {
	sum, carry := make(Word, len(a)), minus
	for i := range sum {
		differ := g.Xor(a[i], g.Xor(b[i], minus))
		sum[i], carry = g.Xor(differ, carry), g.Ite(differ, carry, a[i])
	}
	return sum, carry
}

func (g *Graph) negateIf(cond Lit, w Word) Word {
	result, _ := g.addOrSubtract(make(Word, len(w)), w, cond)
	return result
}

func (g *Graph) multiply(a, b Word) Word {
	product := make(Word, len(a))
	for i, bit := range b {
		if bit != False {
			row := g.Choose(bit, a[:len(a)-i], make(Word, len(a)-i))
			sum, _ := g.addOrSubtract(product[i:], row, False)
			copy(product[i:], sum)
		}
	}
	return product
}

// divide is long division on unsigned words of any two widths. The divisor must not be zero.
func (g *Graph) divide(a, b Word) (quotient, remainder Word) {
	quotient, remainder = make(Word, len(a)), make(Word, len(b))
	divisor := b.resize(len(b)+1, false)
	for i, bit := range slices.Backward(a) {
		shifted := slices.Concat(Word{bit}, remainder)
		difference, fits := g.addOrSubtract(shifted, divisor, True)
		quotient[i], remainder = fits, g.Choose(fits, difference[:len(b)], shifted)
	}
	return quotient, remainder
}

// Equal says that two words have the same bits.
func (g *Graph) Equal(a, b Word) Lit {
	all := True
	for i := range a {
		all = g.And(all, g.Xor(a[i], b[i]).Not())
	}
	return all
}

func (g *Graph) less(a, b Word, signed bool) Lit {
	result := False
	for i := range a {
		smaller := b[i]
		if signed && i == len(a)-1 {
			smaller = a[i]
		}
		result = g.Ite(g.Xor(a[i], b[i]), smaller, result)
	}
	return result
}

// shift moves w by count places, towards the high bits if left. It fills with the given bit.
func (g *Graph) shift(w, count Word, left bool, fill Lit) Word {
	for stage, bit := range count {
		distance := min(1<<stage, len(w))
		padding := slices.Repeat(Word{fill}, distance)
		moved := slices.Concat(w[distance:], padding)
		if left {
			moved = slices.Concat(padding, w[:len(w)-distance])
		}
		w = g.Choose(bit, moved, w)
	}
	return w
}
