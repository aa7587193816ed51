package bdd

import (
	"os"
	"syscall"
	"unsafe"
)

// newTable asks for huge pages, since a table is read at random and most of a miss is spent translating the address.
func newTable[T any](size int) []T {
	const hugePage = 2 << 20
	table := make([]T, size)
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), uintptr(size)*unsafe.Sizeof(table[0]))
	if len(bytes) >= hugePage {
		toPage := -uintptr(unsafe.Pointer(&bytes[0])) % uintptr(os.Getpagesize())
		_ = syscall.Madvise(bytes[toPage:], syscall.MADV_HUGEPAGE) // only advice
	}
	return table
}
