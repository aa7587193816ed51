// Package peer runs the real checkers on emitted text.
package peer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A Tool is a checker for one of our targets.
type Tool struct {
	Command string // on the PATH
	Target  string
	// Run takes the texts of the emitted files, and returns whether each property holds, by its emitted name.
	Run func(ctx context.Context, texts [][]byte) (map[string]bool, error)
}

var Tools = []Tool{
	{NuSMVCommand, "smv", func(ctx context.Context, texts [][]byte) (map[string]bool, error) { return NuSMV(ctx, texts[0]) }},
	{MCMASCommand, "ispl", func(ctx context.Context, texts [][]byte) (map[string]bool, error) { return MCMAS(ctx, texts[0]) }},
	{MochaCommand, "rm", func(ctx context.Context, texts [][]byte) (map[string]bool, error) {
		return Mocha(ctx, texts[0], texts[1])
	}},
}

// run starts a tool in a new folder that holds some files, and returns what it prints.
// A tool that fails has its last words in the error.
func run(ctx context.Context, files map[string][]byte, tool string, args ...string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "modelc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	var out, complaints bytes.Buffer
	command := exec.CommandContext(ctx, tool, args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = folder, &out, &complaints, time.Second
	// Mocha leaves files there, and on exit passes the path unquoted to rm, so it must be a plain one.
	command.Env = append(os.Environ(), "TMPDIR=.")
	if err = command.Run(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %s %s", tool, err, tail(out.Bytes()), tail(complaints.Bytes()))
	}
	return out.Bytes(), err
}

func tail(output []byte) []byte {
	const most = 600
	output = bytes.TrimSpace(output)
	return output[max(len(output)-most, 0):]
}
