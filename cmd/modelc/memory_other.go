//go:build !linux

package main

import "math"

func addressSpace() uint64 { return math.MaxUint64 }
