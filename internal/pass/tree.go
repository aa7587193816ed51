package pass

import (
	"maps"
	"math"
	"slices"

	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/ir"
)

// A decisionTree finds a variable's next value by comparing others with constants.
type decisionTree struct {
	b       *ir.Builder
	meter   *limit.Meter
	target  *ir.Var
	columns []*ir.Var // the target is the first
}

// A row has a value for each column, and the target's next value. No two rows have the same cells.
type row struct {
	cells []int32
	next  int32
}

const keeps = math.MinInt64

// change returns the next value, or keeps.
func (r row) change() int64 {
	if r.next == r.cells[0] {
		return keeps
	}
	return int64(r.next)
}

// grow returns an expression that is right on some rows, of which there is at least one.
func (t decisionTree) grow(rows []row) *ir.Expr {
	t.meter.Poll()
	v, first := t.target, rows[0]
	switch {
	case !slices.ContainsFunc(rows, func(r row) bool { return r.change() != keeps }):
		return v.Expr()
	case !slices.ContainsFunc(rows, func(r row) bool { return r.next != first.next }):
		return constant(t.b, v.Type, first.next)
	}
	column, value := t.bestTest(rows)
	var equal, other []row
	for _, r := range rows {
		if r.cells[column] == value {
			equal = append(equal, r)
		} else {
			other = append(other, r)
		}
	}
	tested := t.columns[column]
	return t.b.Ite(t.b.Eq(tested.Expr(), constant(t.b, tested.Type, value)), t.grow(equal), t.grow(other))
}

// bestTest returns the comparison that best sorts the rows by their change, by Gini's measure. It leaves rows on both sides.
func (t decisionTree) bestTest(rows []row) (bestColumn int, bestValue int32) {
	changes := map[int64]int{} // numbered from 0
	kinds := make([]int, len(rows))
	var all []int
	for i, r := range rows {
		if _, isKnown := changes[r.change()]; !isKnown {
			changes[r.change()], all = len(all), append(all, 0)
		}
		kinds[i] = changes[r.change()]
		all[kinds[i]]++
	}
	best := math.Inf(-1)
	for column := range t.columns {
		byValue := map[int32][]int{}
		for i, r := range rows {
			t.meter.Tick()
			if byValue[r.cells[column]] == nil {
				byValue[r.cells[column]] = make([]int, len(all))
			}
			byValue[r.cells[column]][kinds[i]]++
		}
		if len(byValue) == 1 {
			continue
		}
		for _, value := range slices.Sorted(maps.Keys(byValue)) {
			if score := purity(byValue[value], all); score > best {
				best, bestColumn, bestValue = score, column, value
			}
		}
	}
	return bestColumn, bestValue
}

// purity takes how many rows of each kind there are on one side of a test, and in all.
func purity(side, all []int) float64 {
	var size, squares, restSize, restSquares int
	for kind, count := range side {
		rest := all[kind] - count
		size, squares, restSize, restSquares = size+count, squares+count*count, restSize+rest, restSquares+rest*rest
	}
	return float64(squares)/float64(size) + float64(restSquares)/float64(restSize)
}
