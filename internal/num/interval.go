package num

import "iter"

// An Interval holds the integers from Lo to Hi inclusive.
// Each arithmetic method returns an interval that holds every result of the Int method of that name.
type Interval struct{ Lo, Hi Int }

// Point returns the interval that holds only n.
func Point(n Int) Interval { return Interval{n, n} }

// Span returns lo..hi.
func Span(lo, hi int) Interval { return Interval{Of(int64(lo)), Of(int64(hi))} }

// wordRanges spares the allocations of the 64-bit bounds, which every C expression asks for.
var wordRanges = func() (table [65][2]Interval) {
	for width := 1; width <= 64; width++ {
		table[width] = [2]Interval{wordRange(width, false), wordRange(width, true)}
	}
	return table
}()

// Word returns the values of a word.
func Word(width int, signed bool) Interval {
	if width >= len(wordRanges) {
		return wordRange(width, signed)
	}
	return wordRanges[width][OfBool(signed).Index()]
}

func wordRange(width int, signed bool) Interval {
	if signed {
		half := Pow2(width - 1)
		return Interval{half.Neg(), half.Sub(Of(1))}
	}
	return Interval{Hi: Pow2(width).Sub(Of(1))}
}

func (a Interval) String() string         { return a.Lo.String() + ".." + a.Hi.String() }
func (a Interval) IsEmpty() bool          { return a.Hi.Less(a.Lo) }
func (a Interval) IsPoint() bool          { return a.Lo.Eq(a.Hi) }
func (a Interval) Has(n Int) bool         { return !n.Less(a.Lo) && !a.Hi.Less(n) }
func (a Interval) Within(b Interval) bool { return !a.Lo.Less(b.Lo) && !b.Hi.Less(a.Hi) }
func (a Interval) Size() Int              { return a.Hi.Sub(a.Lo).Add(Of(1)) }

// Join returns the smallest interval that holds both.
func (a Interval) Join(b Interval) Interval { return Interval{Min(a.Lo, b.Lo), Max(a.Hi, b.Hi)} }

// Meet returns the intersection, which may be empty.
func (a Interval) Meet(b Interval) Interval { return Interval{Max(a.Lo, b.Lo), Min(a.Hi, b.Hi)} }

// Bits returns the narrowest word that holds the interval.
func (a Interval) Bits() (width int, signed bool) {
	width = max(a.Lo.BitLen(), a.Hi.BitLen())
	if a.Lo.Sign() < 0 {
		return width + 1, true
	}
	return max(width, 1), false
}

func (a Interval) Add(b Interval) Interval { return Interval{a.Lo.Add(b.Lo), a.Hi.Add(b.Hi)} }
func (a Interval) Sub(b Interval) Interval { return Interval{a.Lo.Sub(b.Hi), a.Hi.Sub(b.Lo)} }
func (a Interval) Mul(b Interval) Interval { return a.corners(b, Int.Mul) }

// corners bounds an operation that is monotone in each operand.
func (a Interval) corners(b Interval, op func(Int, Int) Int) Interval {
	p, q, r, s := op(a.Lo, b.Lo), op(a.Lo, b.Hi), op(a.Hi, b.Lo), op(a.Hi, b.Hi)
	return Interval{Min(Min(p, q), Min(r, s)), Max(Max(p, q), Max(r, s))}
}

func (a Interval) Div(b Interval) Interval {
	if !b.Has(Int{}) {
		return a.corners(b, Int.Div)
	}
	var result Interval
	if b.Hi.Sign() > 0 {
		result = result.Join(a)
	}
	if b.Lo.Sign() < 0 {
		result = result.Join(Interval{}.Sub(a))
	}
	return result
}

func (a Interval) Rem(b Interval) Interval {
	if a.IsPoint() && b.IsPoint() {
		return Point(a.Lo.Rem(b.Lo))
	}
	result := a.Join(Interval{})
	if b.Has(Int{}) {
		return result
	}
	most := Max(b.Lo.Abs(), b.Hi.Abs()).Sub(Of(1))
	return result.Meet(Interval{most.Neg(), most})
}

func (a Interval) And(b Interval) Interval {
	switch {
	case a.IsPoint() && b.IsPoint():
		return Point(a.Lo.And(b.Lo))
	case a.Lo.Sign() >= 0 && b.Lo.Sign() >= 0:
		return Interval{Hi: Min(a.Hi, b.Hi)}
	case a.Lo.Sign() >= 0:
		return Interval{Hi: a.Hi}
	case b.Lo.Sign() >= 0:
		return Interval{Hi: b.Hi}
	}
	return Word(a.Join(b).Bits())
}

func (a Interval) Or(b Interval) Interval  { return a.bitwise(b, Int.Or) }
func (a Interval) Xor(b Interval) Interval { return a.bitwise(b, Int.Xor) }

func (a Interval) bitwise(b Interval, op func(Int, Int) Int) Interval {
	if a.IsPoint() && b.IsPoint() {
		return Point(op(a.Lo, b.Lo))
	}
	return Word(a.Join(b).Bits())
}

// Shl takes a small count that is not negative.
func (a Interval) Shl(count Interval) Interval {
	return a.corners(count, func(x, n Int) Int { return x.Shl(n.Index()) })
}

// Shr takes a small count that is not negative.
func (a Interval) Shr(count Interval) Interval {
	return a.corners(count, func(x, n Int) Int { return x.Shr(n.Index()) })
}

func (a Interval) Wrap(width int, signed bool) Interval {
	word := Word(width, signed)
	if a.Within(word) {
		return a
	}
	moved := Interval{a.Lo.Wrap(width, signed), a.Hi.Wrap(width, signed)}
	if moved.Size().Eq(a.Size()) {
		return moved
	}
	return word
}

// All yields the values in increasing order.
func (a Interval) All() iter.Seq[Int] {
	return func(yield func(Int) bool) {
		for value := a.Lo; !a.Hi.Less(value) && yield(value); value = value.Add(Of(1)) {
		}
	}
}
