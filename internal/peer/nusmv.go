package peer

import (
	"context"
	"fmt"
	"regexp"
)

// NuSMVCommand is the name under which NuSMV is looked for on the PATH.
const NuSMVCommand = "NuSMV"

const nusmvScript = "set on_failure_script_quits\ngo\ncheck_property\nshow_property -F xml\nquit\n"

var nusmvVerdict = regexp.MustCompile(`(?s)<name>(.*?)</name>.*?<status>(.*?)</status>`)

// NuSMV returns whether each property of a model holds, by its name.
func NuSMV(ctx context.Context, model []byte) (map[string]bool, error) {
	out, err := run(ctx, map[string][]byte{"model.smv": model, "script": []byte(nusmvScript)}, NuSMVCommand, "-s", "-dcx", "-source", "script", "model.smv")
	if err != nil {
		return nil, err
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
