package peer

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
)

// MCMASCommand is the name under which MCMAS is looked for on the PATH.
const MCMASCommand = "mcmas"

var (
	mcmasVerdict = regexp.MustCompile(`(?m)^ *Formula number (\d+): .*, is (TRUE|FALSE) in the model$`)
	mcmasDone    = regexp.MustCompile(`(?m)^done, \d+ formulae successfully read and checked$`)
)

// MCMAS returns whether each formula of a model holds, by its number. With no flags it uses those that give the right verdicts.
func MCMAS(ctx context.Context, model []byte, flags ...string) (map[string]bool, error) {
	if len(flags) == 0 {
		flags = []string{"-atlk", "1", "-nobddcache"}
	}
	// It can crash after its last verdict, and exit 0 with none, so only its words count.
	out, err := run(ctx, map[string][]byte{"model.ispl": model}, MCMASCommand, append(flags, "model.ispl")...)
	if !mcmasDone.Match(out) {
		return nil, cmp.Or(err, fmt.Errorf("MCMAS gave no verdicts: %s", tail(out)))
	}
	holds := map[string]bool{}
	for _, match := range mcmasVerdict.FindAllSubmatch(out, -1) {
		holds[string(match[1])] = string(match[2]) == "TRUE"
	}
	return holds, nil
}
