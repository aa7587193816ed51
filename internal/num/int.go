// Package num provides mathematical integers that allocate only beyond 64 bits, and intervals of them.
package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// An Int is an immutable integer of any size. The zero value is 0. Compare with Eq, not ==.
type Int struct {
	small int64
	large *big.Int // nil whenever the value fits in small
}

// Of returns n as an Int.
func Of(n int64) Int { return Int{small: n} }

// OfBool returns 1 for true and 0 for false.
func OfBool(b bool) Int {
	if b {
		return Of(1)
	}
	return Int{}
}

// OfUint64 returns n as an Int.
func OfUint64(n uint64) Int {
	if n <= math.MaxInt64 {
		return Of(int64(n))
	}
	return Int{large: new(big.Int).SetUint64(n)}
}

func ofBig(n *big.Int) Int {
	if n.IsInt64() {
		return Of(n.Int64())
	}
	return Int{large: n}
}

// Parse reads digits in the given base, with an optional sign.
func Parse(text string, base int) (Int, bool) {
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return Of(n), true
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		return Int{}, false
	}
	return ofBig(n), true
}

// Pow2 returns 2 to the power n.
func Pow2(n int) Int { return Of(1).Shl(n) }

func (a Int) big() *big.Int {
	if a.large != nil {
		return a.large
	}
	return big.NewInt(a.small)
}

// Int64 returns a and whether it fits.
func (a Int) Int64() (int64, bool) { return a.small, a.large == nil }

// LowBits returns the lowest 64 bits of a in two's complement.
func (a Int) LowBits() uint64 {
	if a.large == nil {
		return uint64(a.small)
	}
	return a.Wrap(64, false).big().Uint64()
}

// Index returns a value that is known to be small, such as an enumeration's code.
func (a Int) Index() int { return int(a.small) }

func (a Int) String() string {
	if a.large != nil {
		return a.large.String()
	}
	return strconv.FormatInt(a.small, 10)
}

// Cmp returns -1, 0 or 1 as a is below, equal to or above b.
func (a Int) Cmp(b Int) int {
	switch {
	case a.large == nil && b.large == nil:
		return cmp.Compare(a.small, b.small)
	case a.large == nil:
		return -b.large.Sign()
	case b.large == nil:
		return a.large.Sign()
	}
	return a.large.Cmp(b.large)
}

func (a Int) Eq(b Int) bool   { return a.Cmp(b) == 0 }
func (a Int) Less(b Int) bool { return a.Cmp(b) < 0 }
func (a Int) Sign() int       { return a.Cmp(Int{}) }
func (a Int) IsZero() bool    { return a.large == nil && a.small == 0 }
func (a Int) Neg() Int        { return Int{}.Sub(a) }

func (a Int) Abs() Int {
	if a.Sign() < 0 {
		return a.Neg()
	}
	return a
}

func (a Int) Add(b Int) Int {
	if a.large == nil && b.large == nil {
		if sum := a.small + b.small; (sum > a.small) == (b.small > 0) {
			return Of(sum)
		}
	}
	return ofBig(new(big.Int).Add(a.big(), b.big()))
}

func (a Int) Sub(b Int) Int {
	if a.large == nil && b.large == nil {
		if diff := a.small - b.small; (diff < a.small) == (b.small > 0) {
			return Of(diff)
		}
	}
	return ofBig(new(big.Int).Sub(a.big(), b.big()))
}

func (a Int) Mul(b Int) Int {
	if a.BitLen()+b.BitLen() < 63 {
		return Of(a.small * b.small)
	}
	return ofBig(new(big.Int).Mul(a.big(), b.big()))
}

// Div rounds towards zero. Division by zero gives 0.
func (a Int) Div(b Int) Int {
	switch {
	case b.IsZero():
		return Int{}
	case a.large == nil && b.large == nil && a.small != math.MinInt64:
		return Of(a.small / b.small)
	}
	return ofBig(new(big.Int).Quo(a.big(), b.big()))
}

// Rem is a - a/b*b: it has the sign of a, and is a when b is zero.
func (a Int) Rem(b Int) Int { return a.Sub(a.Div(b).Mul(b)) }

func (a Int) And(b Int) Int {
	if a.large == nil && b.large == nil {
		return Of(a.small & b.small)
	}
	return ofBig(new(big.Int).And(a.big(), b.big()))
}

func (a Int) Or(b Int) Int {
	if a.large == nil && b.large == nil {
		return Of(a.small | b.small)
	}
	return ofBig(new(big.Int).Or(a.big(), b.big()))
}

func (a Int) Xor(b Int) Int {
	if a.large == nil && b.large == nil {
		return Of(a.small ^ b.small)
	}
	return ofBig(new(big.Int).Xor(a.big(), b.big()))
}

func (a Int) Shl(n int) Int {
	if a.BitLen()+n < 64 {
		return Of(a.small << n)
	}
	return ofBig(new(big.Int).Lsh(a.big(), uint(n)))
}

// Shr rounds towards minus infinity.
func (a Int) Shr(n int) Int {
	if a.large == nil {
		return Of(a.small >> n)
	}
	return ofBig(new(big.Int).Rsh(a.large, uint(n)))
}

// Bit returns bit i of a in two's complement.
func (a Int) Bit(i int) bool {
	if a.large == nil {
		return a.small>>i&1 == 1
	}
	return a.large.Bit(i) == 1
}

// BitLen returns how many bits a needs in two's complement, without the sign.
func (a Int) BitLen() int {
	switch {
	case a.large == nil:
		return bits.Len64(uint64(a.small ^ a.small>>63))
	case a.large.Sign() < 0:
		return new(big.Int).Not(a.large).BitLen()
	}
	return a.large.BitLen()
}

// Wrap returns the value of a word of the given width that has a's low bits.
func (a Int) Wrap(width int, signed bool) Int {
	if a.large == nil && width <= 64 {
		if signed {
			return Of(a.small << (64 - width) >> (64 - width))
		}
		return OfUint64(uint64(a.small) << (64 - width) >> (64 - width))
	}
	low := a.And(Pow2(width).Sub(Of(1)))
	if signed && low.Bit(width-1) {
		return low.Sub(Pow2(width))
	}
	return low
}

func Min(a, b Int) Int {
	if b.Less(a) {
		return b
	}
	return a
}

func Max(a, b Int) Int {
	if a.Less(b) {
		return b
	}
	return a
}
