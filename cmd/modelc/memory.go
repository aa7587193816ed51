package main

import (
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// availableMemory is the machine's, or less in a container or under ulimit -v. Going beyond those ends the process.
var availableMemory = sync.OnceValue(func() uint64 {
	most := min(memory.TotalMemory(), addressSpace())
	if ofContainer, err := memlimit.FromCgroup(); err == nil {
		most = min(most, ofContainer)
	}
	return most
})
