package peer

import (
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// runConfined ends a tool with its process group, which has what a wrapper script starts. If modelc is killed, so is the tool itself.
func runConfined(command *exec.Cmd, maxMemory int64) error {
	runtime.LockOSThread() // the signal comes when the thread that started the tool ends
	defer runtime.UnlockOSThread()
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	defer command.Cancel()
	if most := uint64(maxMemory); most > 0 {
		// It fails only if the tool has ended, or has a lower limit already.
		unix.Prlimit(command.Process.Pid, unix.RLIMIT_AS, &unix.Rlimit{Cur: most, Max: most}, nil)
	}
	return command.Wait()
}
