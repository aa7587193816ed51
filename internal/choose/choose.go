// Package choose lists the ways in which a computation can go that asks for the values of variables.
package choose

import (
	"iter"

	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/ir"
)

// A Pick gives a value to a variable. It must be asked at most once for each.
type Pick = func(*ir.Var) ir.Int

// Each runs try once for each way to answer its questions, in increasing order, until it returns false.
// So a variable that it does not ask for costs nothing.
func Each(try func(Pick) bool) {
	type answer struct{ value, last ir.Int }
	var answers []answer
	asked := 0
	pick := func(v *ir.Var) ir.Int {
		if asked == len(answers) {
			values := v.Type.Values()
			answers = append(answers, answer{values.Lo, values.Hi})
		}
		asked++
		return answers[asked-1].value
	}
	for try(pick) {
		for ; asked > 0 && answers[asked-1].value.Eq(answers[asked-1].last); asked-- {
		}
		if answers = answers[:asked]; asked == 0 {
			return
		}
		answers[asked-1].value, asked = answers[asked-1].value.Add(num.Of(1)), 0
	}
}

// Valuations yields the values of some variables in all combinations, in one slice that it reuses.
func Valuations(vars []*ir.Var) iter.Seq[[]ir.Int] {
	return func(yield func([]ir.Int) bool) {
		values := make([]ir.Int, len(vars))
		Each(func(pick Pick) bool {
			for i, v := range vars {
				values[i] = pick(v)
			}
			return yield(values)
		})
	}
}

// Exceeds reports whether some variables have more than so many valuations.
func Exceeds(vars []*ir.Var, most int) bool {
	count := num.Of(1)
	for _, v := range vars {
		if count = count.Mul(v.Type.Values().Size()); num.Of(int64(most)).Less(count) {
			return true
		}
	}
	return false
}
