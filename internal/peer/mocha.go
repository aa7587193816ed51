package peer

import (
	"context"
	"fmt"
	"regexp"
)

// MochaCommand is the name under which Mocha is looked for on the PATH.
const MochaCommand = "mocha"

var (
	mochaEntry   = regexp.MustCompile(`(?m)^(inv|atl) "(\w+)"`)
	mochaVerdict = regexp.MustCompile(`(?m)^(?:Invariant (\w+)|ATL_CHECK: formula "(\w+)") (passed|failed)`)
)

// Mocha returns whether each property of an emitted specification holds of the module Main, by its name.
func Mocha(ctx context.Context, model, specification []byte) (map[string]bool, error) {
	script := []byte("read_module -p model.rm\nread_spec model.spec\n")
	for _, entry := range mochaEntry.FindAllSubmatch(specification, -1) {
		script = fmt.Appendf(script, "%s_check Main %s\n", entry[1], entry[2])
	}
	out, err := run(ctx, map[string][]byte{"model.rm": model, "model.spec": specification, "script.tcl": append(script, "exit\n"...)}, MochaCommand, "script.tcl")
	if err != nil {
		return nil, err
	}
	holds := map[string]bool{}
	for _, match := range mochaVerdict.FindAllSubmatch(out, -1) {
		holds[string(match[1])+string(match[2])] = string(match[3]) == "passed"
	}
	return holds, nil
}
