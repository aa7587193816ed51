//go:build !linux

package peer

import "os/exec"

func runConfined(command *exec.Cmd, _ int64) error { return command.Run() }
