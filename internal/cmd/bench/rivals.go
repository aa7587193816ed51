package main

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/peer"
)

// A rival is a checker that reads the same files as modelc. Its functions take an instance's flags.
type rival struct {
	name      string
	folder    string // in which it must run
	command   func(path, flags string) []string
	ourFlags  func(flags string) []string
	verdict   *regexp.Regexp // its first group matches if a property holds
	unordered bool           // it sorts the properties by their kind
	// asked, if it is not nil, picks those of modelc's verdicts that the rival gives.
	asked func(verdicts []string, flags string) []string
}

const vitaminScript = `import sys
from model_checker.algorithms.explicit.Wallet_ATL.Wallet_ATL import model_checking
print(model_checking(sys.argv[1], sys.argv[2])["initial_state"])`

var rivals = map[string]rival{
	"nusmv": {
		name: "NuSMV", command: plainCommand(peer.NuSMV.Command), ourFlags: fixedFlags("--from", "smv"), unordered: true,
		verdict: regexp.MustCompile(`(?m)^-- (?:specification|invariant) .* is (?:(true)|false)$`),
	},
	"mcmas": {
		name: "MCMAS", command: plainCommand(peer.MCMAS.Command), ourFlags: fixedFlags("--from", "ispl"),
		verdict: regexp.MustCompile(`(?m), is (?:(TRUE)|FALSE) in the model$`),
	},
	"vitamin": {
		name:     "VITAMIN",
		command:  func(path, formula string) []string { return []string{"python3", "-c", vitaminScript, formula, path} },
		ourFlags: func(formula string) []string { return []string{"--from", "vitamin", "-p", formula} },
		verdict:  regexp.MustCompile(`(?m): (?:(True)|False)$`),
	},
	"eve": {
		name: "EVE", folder: os.Getenv("EVE"), command: plainCommand("python3", "main.py"), ourFlags: fixedFlags("--from", "srml", "--srml-semantics", "eve"),
		verdict: regexp.MustCompile(`>>> (?:(YES)|NO)`),
		asked: func(verdicts []string, mode string) []string {
			if mode == "a" { // a file's property is asked under enash, and then under anash
				return verdicts[len(verdicts)-1:]
			}
			return verdicts[:1]
		},
	},
}

func plainCommand(start ...string) func(path, flags string) []string {
	return func(path, flags string) []string { return slices.Concat(start, strings.Fields(flags), []string{path}) }
}

func fixedFlags(flags ...string) func(string) []string { return func(string) []string { return flags } }

// agrees reports whether the rival's output has modelc's verdicts.
func (r rival) agrees(output []byte, ours []string, flags string) bool {
	var theirs []string
	for _, match := range r.verdict.FindAllSubmatch(output, -1) {
		theirs = append(theirs, map[bool]string{true: "holds", false: "fails"}[match[1] != nil])
	}
	if r.asked != nil {
		ours = r.asked(ours, flags)
	}
	if r.unordered {
		ours, theirs = slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs))
	}
	return slices.Equal(ours, theirs)
}
