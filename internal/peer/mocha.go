package peer

// This file drives cMocha. Its script is Tcl, so the names in it are ours, or plain words.

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/limit"
)

var (
	mochaEntry   = regexp.MustCompile(`(?m)^(inv|atl) "(\w+)"`)
	mochaVerdict = regexp.MustCompile(`(?m)^(?:Invariant (\w+)|ATL_CHECK: formula "(\w+)") (passed|failed)\b`)
	mochaTrace   = regexp.MustCompile(`(?m)^Counterexample for invariant (\w+)\n((?:(?:\w+=\w+ ?)+\n)+)`)
	mochaValue   = regexp.MustCompile(`(\w+)=(\w+)`)
)

func driveMocha(s *session) error {
	script := "read_module -p model.rm\nread_spec model.spec\n"
	for _, entry := range mochaEntry.FindAllStringSubmatch(string(s.Texts[1]), -1) {
		script += entry[1] + "_check Main " + entry[2] + "\n"
	}
	if err := cmp.Or(s.write("model.rm", s.Texts[0]), s.write("model.spec", s.Texts[1]), s.writeScript("script.tcl", script+"exit\n")); err != nil {
		return err
	}
	out, err := s.run("script.tcl")
	var runs map[string]*Run
	if s.Traces && !limit.IsReached(err) { // else one may be cut short
		runs = mochaRuns(string(out))
	}
	for _, match := range mochaVerdict.FindAllStringSubmatch(string(out), -1) {
		s.record(match[1]+match[2], Answer{Holds: match[3] == "passed", Run: runs[match[1]]})
	}
	if err == nil && len(s.Answers) == 0 {
		return s.complaint("gave no verdicts that could be read")
	}
	return err
}

func mochaRuns(output string) map[string]*Run {
	runs := map[string]*Run{}
	for _, trace := range mochaTrace.FindAllStringSubmatch(output, -1) {
		run := &Run{}
		for line := range strings.Lines(trace[2]) {
			run.States = append(run.States, valuesIn(mochaValue, line))
		}
		runs[trace[1]] = run
	}
	return runs
}
