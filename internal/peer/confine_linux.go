package peer

import (
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runConfined ends a tool with all that a wrapper script has started, and also if modelc itself is killed.
func runConfined(command *exec.Cmd, maxMemory int64) error {
	runtime.LockOSThread() // the signal comes when the thread that started the tool ends
	defer runtime.UnlockOSThread()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	if most := uint64(maxMemory); most > 0 {
		// It fails only if the tool has ended, or has a lower limit already.
		unix.Prlimit(command.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: most, Max: most}, nil)
	}
	return command.Wait()
}
