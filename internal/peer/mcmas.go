package peer

// This file drives MCMAS and MCMAS-SLK.

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/limit"
)

var (
	mcmasVerdict = regexp.MustCompile(`(?m)^ *Formula number (\d+): .*, is (TRUE|FALSE) in the model$`)
	mcmasDone    = regexp.MustCompile(`(?m)^done, (\d+) formulae successfully read and checked$`)
	mcmasPath    = regexp.MustCompile(`(?m)^ *< ((?:\d+ )+)> *$`)
	mcmasState   = regexp.MustCompile(`(?m)^-+ State: (\d+) -+\n((?:[^-].*\n)*)`)
	mcmasValue   = regexp.MustCompile(`(?m)^ +(\w+) = (\S+)$`)
)

func driveSLK(s *session) error { return s.askMCMAS() }

func driveMCMAS(s *session) error {
	flags := []string{"-atlk", "1"} // or it crashes on a coalition's U
	if !s.Cached {
		flags = append(flags, "-nobddcache")
	}
	if err := s.askMCMAS(flags...); err != nil || !s.Traces || !s.anyFails() {
		return err
	}
	// It can crash while it looks for a trace, which must cost no verdict.
	out, _ := s.run(append(flags, "-c", "1", "model.ispl")...)
	verdicts := mcmasVerdict.FindAllSubmatchIndex(out, -1)
	for i, at := range verdicts {
		end := len(out)
		if i+1 < len(verdicts) {
			end = verdicts[i+1][0]
		} else if !mcmasDone.Match(out) {
			break
		}
		if string(out[at[4]:at[5]]) == "FALSE" {
			s.record(string(out[at[2]:at[3]]), Answer{Run: mcmasRun(string(out[at[1]:end]))})
		}
	}
	return nil
}

func (s *session) askMCMAS(flags ...string) error {
	if err := s.write("model.ispl", s.Texts[0]); err != nil {
		return err
	}
	out, err := s.run(append(flags, "model.ispl")...)
	for _, match := range mcmasVerdict.FindAllSubmatch(out, -1) {
		s.record(string(match[1]), Answer{Holds: string(match[2]) == "TRUE"})
	}
	// It can crash after its last verdict, and exit 0 with none.
	if done := mcmasDone.FindSubmatch(out); !limit.IsReached(err) && done != nil && string(done[1]) == strconv.Itoa(len(s.Answers)) {
		return nil
	}
	return cmp.Or(err, s.complaint("gave no verdicts that could be read"))
}

// mcmasRun takes one path through a counterexample, which is a tree: the first, and each that goes on where that ends.
func mcmasRun(text string) *Run {
	states := map[string]map[string]string{}
	for _, state := range mcmasState.FindAllStringSubmatch(text, -1) {
		states[state[1]] = valuesIn(mcmasValue, state[2])
	}
	run, path := &Run{}, []string{"0"}
	for _, match := range mcmasPath.FindAllStringSubmatch(text, -1) {
		if part := strings.Fields(match[1]); part[0] == path[len(path)-1] && !run.Lasso {
			path = append(path, part[1:]...)
			run.Loop = slices.Index(path, path[len(path)-1])
			run.Lasso = run.Loop < len(path)-1
		}
	}
	for _, id := range path {
		if run.States = append(run.States, states[id]); states[id] == nil {
			return nil
		}
	}
	return run
}

// valuesIn collects the matches of a pattern for a name and its value.
func valuesIn(pattern *regexp.Regexp, text string) map[string]string {
	values := map[string]string{}
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		values[match[1]] = match[2]
	}
	return values
}
