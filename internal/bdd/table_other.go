//go:build !linux

package bdd

func newTable[T any](size int) []T { return make([]T, size) }
