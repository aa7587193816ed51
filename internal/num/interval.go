package num

import "iter"

// An Interval holds the integers from Lo to Hi inclusive.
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

// All yields the values in increasing order.
func (a Interval) All() iter.Seq[Int] {
	return func(yield func(Int) bool) {
		for value := a.Lo; !a.Hi.Less(value) && yield(value); value = value.Add(Of(1)) {
		}
	}
}
