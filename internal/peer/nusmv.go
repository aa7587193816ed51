// Package peer runs the real checkers on emitted text.
package peer

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// NuSMVCommand is the name under which NuSMV is looked for on the PATH.
const NuSMVCommand = "NuSMV"

const nusmvScript = "set on_failure_script_quits\ngo\ncheck_property\nshow_property -F xml\nquit\n"

var nusmvVerdict = regexp.MustCompile(`(?s)<name>(.*?)</name>.*?<status>(.*?)</status>`)

// NuSMV returns whether each property of a model holds, by its name.
func NuSMV(ctx context.Context, model []byte) (map[string]bool, error) {
	folder, err := os.MkdirTemp("", "modelc")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	for name, data := range map[string][]byte{"model.smv": model, "script": []byte(nusmvScript)} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			return nil, err
		}
	}
	var complaints bytes.Buffer
	command := exec.CommandContext(ctx, NuSMVCommand, "-s", "-dcx", "-source", "script", "model.smv")
	command.Dir, command.Stderr = folder, &complaints
	out, err := command.Output()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("NuSMV: %w: %s", err, bytes.TrimSpace(complaints.Bytes()))
	}
	holds := map[string]bool{}
	for _, match := range nusmvVerdict.FindAllSubmatch(out, -1) {
		status := string(match[2])
		if status != "TRUE" && status != "FALSE" {
			return nil, fmt.Errorf("NuSMV says %s of %s", status, match[1])
		}
		holds[string(match[1])] = status == "TRUE"
	}
	return holds, nil
}
