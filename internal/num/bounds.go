package num

// This file is interval arithmetic. XBounds holds every result of the Int method X on values of its operands.

func AddBounds(a, b Interval) Interval { return Interval{a.Lo.Add(b.Lo), a.Hi.Add(b.Hi)} }
func SubBounds(a, b Interval) Interval { return Interval{a.Lo.Sub(b.Hi), a.Hi.Sub(b.Lo)} }
func MulBounds(a, b Interval) Interval { return a.corners(b, Int.Mul) }

// corners bounds an operation that is monotone in each operand.
func (a Interval) corners(b Interval, op func(Int, Int) Int) Interval {
	p, q, r, s := op(a.Lo, b.Lo), op(a.Lo, b.Hi), op(a.Hi, b.Lo), op(a.Hi, b.Hi)
	return Interval{Min(Min(p, q), Min(r, s)), Max(Max(p, q), Max(r, s))}
}

func DivBounds(a, b Interval) Interval {
	if !b.Has(Int{}) {
		return a.corners(b, Int.Div)
	}
	var result Interval
	if b.Hi.Sign() > 0 {
		result = result.Join(a)
	}
	if b.Lo.Sign() < 0 {
		result = result.Join(SubBounds(Interval{}, a))
	}
	return result
}

func RemBounds(a, b Interval) Interval {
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

func AndBounds(a, b Interval) Interval {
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

func OrBounds(a, b Interval) Interval  { return a.bitwise(b, Int.Or) }
func XorBounds(a, b Interval) Interval { return a.bitwise(b, Int.Xor) }

func (a Interval) bitwise(b Interval, op func(Int, Int) Int) Interval {
	if a.IsPoint() && b.IsPoint() {
		return Point(op(a.Lo, b.Lo))
	}
	return Word(a.Join(b).Bits())
}

// ShlBounds takes a small count that is not negative.
func ShlBounds(a, count Interval) Interval {
	return a.corners(count, func(x, n Int) Int { return x.Shl(n.Index()) })
}

// ShrBounds takes a small count that is not negative.
func ShrBounds(a, count Interval) Interval {
	return a.corners(count, func(x, n Int) Int { return x.Shr(n.Index()) })
}

func WrapBounds(a Interval, width int, signed bool) Interval {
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
