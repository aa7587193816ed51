// Package random makes seeded models, formulas and programs, for tests and benchmarks.
package random

import (
	"math/rand/v2"
	"os"
	"strconv"
)

// A Source is one seeded stream of decisions.
type Source struct{ *rand.Rand }

func New(seed int) Source { return Source{rand.New(rand.NewPCG(uint64(seed), 1))} }

// Seeds returns how many seeds a test should try: its usual number, times MODELC_TEST_SCALE if that is set.
func Seeds(usual int) int {
	scale, _ := strconv.Atoi(os.Getenv("MODELC_TEST_SCALE"))
	return usual * max(scale, 1)
}

// OneIn is true once in n times.
func (r Source) OneIn(n int) bool { return r.IntN(n) == 0 }

// Pick returns one of the options.
func Pick[T any](r Source, options ...T) T { return options[r.IntN(len(options))] }
