package main

import (
	"math"
	"syscall"
)

// addressSpace is what ulimit -v leaves for the heap.
func addressSpace() uint64 {
	const reserved, least = 1200 << 20, 128 << 20 // Go's runtime takes the first before main starts
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil {
		return math.MaxUint64
	}
	return max(limit.Cur, reserved+least) - reserved
}
