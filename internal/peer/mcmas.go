package peer

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
)

// The names under which MCMAS and MCMAS-SLK are looked for on the PATH.
const (
	MCMASCommand = "mcmas"
	SLKCommand   = "mcmas-slk"
)

var (
	mcmasVerdict = regexp.MustCompile(`(?m)^ *Formula number (\d+): .*, is (TRUE|FALSE) in the model$`)
	mcmasDone    = regexp.MustCompile(`(?m)^done, \d+ formulae successfully read and checked$`)
)

// MCMAS returns whether each formula of a model holds, by its number. With no flags it uses those that give the right verdicts.
func MCMAS(ctx context.Context, model []byte, flags ...string) (map[string]bool, error) {
	if len(flags) == 0 {
		flags = []string{"-atlk", "1", "-nobddcache"}
	}
	return runMCMAS(ctx, MCMASCommand, model, flags)
}

// SLK is MCMAS for a model with Strategy Logic.
func SLK(ctx context.Context, model []byte) (map[string]bool, error) {
	return runMCMAS(ctx, SLKCommand, model, nil)
}

func runMCMAS(ctx context.Context, command string, model []byte, flags []string) (map[string]bool, error) {
	// It can crash after its last verdict, and exit 0 with none, so only its words count.
	out, err := run(ctx, map[string][]byte{"model.ispl": model}, command, append(flags, "model.ispl")...)
	if !mcmasDone.Match(out) {
		return nil, cmp.Or(err, fmt.Errorf("MCMAS gave no verdicts: %s", tail(out)))
	}
	holds := map[string]bool{}
	for _, match := range mcmasVerdict.FindAllSubmatch(out, -1) {
		holds[string(match[1])] = string(match[2]) == "TRUE"
	}
	return holds, nil
}
