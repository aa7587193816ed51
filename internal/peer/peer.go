// Package peer drives the real checkers. It believes only what they say in so many words: never an exit status, or silence.
package peer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

// A Tool is a checker for one of our targets.
type Tool struct {
	Name    string // in options
	Title   string // in messages
	Target  string
	Command string // a name on the PATH, or a path

	home  string
	drive func(*session) error
}

var (
	NuSMV = Tool{"nusmv", "NuSMV", "smv", "NuSMV", "https://nusmv.fbk.eu", driveNuSMV}
	NuXmv = Tool{"nuxmv", "nuXmv", "smv", "nuXmv", "https://nuxmv.fbk.eu", driveNuSMV}
	MCMAS = Tool{"mcmas", "MCMAS", "ispl", "mcmas", "https://sail.doc.ic.ac.uk/software/mcmas/", driveMCMAS}
	Mocha = Tool{"mocha", "Mocha", "rm", "mocha", "https://ptolemy.berkeley.edu/projects/embedded/research/mocha/", driveMocha}
	// SLK takes the place of MCMAS for a text with Strategy Logic.
	SLK = Tool{"mcmas-slk", "MCMAS-SLK", "ispl", "mcmas-slk", "https://sail.doc.ic.ac.uk/software/extensions/", driveSLK}

	Tools = []Tool{NuSMV, NuXmv, MCMAS, Mocha, SLK}
)

// Names returns the name of each tool.
func Names(tools []Tool) (names []string) {
	for _, t := range tools {
		names = append(names, t.Name)
	}
	return names
}

// Find returns the tool with the absolute path of its program, which is the given one or else on the PATH.
func (t Tool) Find(path string) (Tool, error) {
	found, err := exec.LookPath(cmp.Or(path, t.Command))
	if err == nil {
		t.Command, err = filepath.Abs(found)
		return t, err
	}
	if path != "" {
		return t, diag.Errorf(diag.Pos{}, "%s: there is no program to run as %s", path, t.Title).WithHint("get it from %s", t.home)
	}
	return t, diag.Errorf(diag.Pos{}, "%s is not on the PATH", t.Command).WithHint("get %s from %s, or give --tool %s=PATH", t.Title, t.home, t.Name)
}

// A Job is some questions for a tool.
type Job struct {
	// Texts holds the model and, for Mocha, its specification.
	Texts [][]byte
	// Traces asks for a run of each property that fails, if the tool has one.
	Traces bool
	// Cached lets MCMAS use its cache, which is faster, but can be wrong under fairness.
	Cached bool
	// MaxMemory bounds the tool's address space, on Linux. Zero is no bound.
	MaxMemory int64
}

// An Answer is what a tool says of one property.
type Answer struct {
	Holds bool
	Run   *Run
}

// A Run is a path as a tool prints it: values by identifier.
type Run struct {
	States []map[string]string
	Inputs []map[string]string // with which each state is left; nil if the tool does not tell
	Lasso  bool
	Loop   int // the earlier state that equals the last
}

// An Outcome is what a tool said.
type Outcome struct {
	// Answers goes by the emitted name of a property, which in ISPL is its number.
	Answers map[string]Answer
	// Transcript has the scripts, the command lines and the output.
	Transcript []byte
	// LastWords is the end of the output, on one line.
	LastWords string
}

// Ask runs the tool in a folder of its own. With a *limit.Reached, the answers are those that came before the limit.
// With any other error there are none.
func (t Tool) Ask(ctx context.Context, job Job) (Outcome, error) {
	folder, err := os.MkdirTemp("", "modelc")
	if err != nil {
		return Outcome{}, err
	}
	defer os.RemoveAll(folder)
	s := &session{Job: job, Outcome: Outcome{Answers: map[string]Answer{}}, ctx: ctx, tool: t, folder: folder}
	if err = t.drive(s); s.isContradicted {
		err = s.complaint("gave two verdicts for one property")
	}
	if err != nil && !limit.IsReached(err) {
		s.Answers = nil
	}
	return s.Outcome, err
}

// A session is one tool at work on one job.
type session struct {
	Job
	Outcome
	ctx            context.Context
	tool           Tool
	folder         string
	isContradicted bool
}

func (s *session) record(name string, answer Answer) {
	if earlier, has := s.Answers[name]; has && earlier.Holds != answer.Holds {
		s.isContradicted = true
	}
	s.Answers[name] = answer
}

func (s *session) anyFails() bool {
	for _, answer := range s.Answers {
		if !answer.Holds {
			return true
		}
	}
	return false
}

func (s *session) write(name string, data []byte) error {
	return os.WriteFile(filepath.Join(s.folder, name), data, 0o600)
}

func (s *session) writeScript(name, text string) error {
	s.Transcript = fmt.Appendf(s.Transcript, "$ cat %s\n%s", name, text)
	return s.write(name, []byte(text))
}

// run returns the tool's standard output, also with an error.
func (s *session) run(args ...string) ([]byte, error) {
	var out, complaints bytes.Buffer
	command := exec.CommandContext(s.ctx, s.tool.Command, args...)
	command.Dir, command.Stdout, command.Stderr, command.WaitDelay = s.folder, &out, &complaints, time.Second
	// Mocha leaves files there, and on exit passes the path unquoted to rm, so it must be a plain one.
	command.Env = append(os.Environ(), "TMPDIR=.")
	err := runConfined(command, s.MaxMemory)
	s.Transcript = fmt.Appendf(s.Transcript, "$ %s %s\n%s%s", filepath.Base(s.tool.Command), strings.Join(args, " "), &out, &complaints)
	s.LastWords = cmp.Or(lastWords(slices.Concat(out.Bytes(), complaints.Bytes())), "nothing")
	switch {
	case err != nil && s.ctx.Err() != nil:
		err = &limit.Reached{Cause: context.Cause(s.ctx)}
	case errors.Is(err, exec.ErrWaitDelay): // it ended well, but left a child behind
		err = nil
	case err != nil:
		err = s.complaint("stopped (" + err.Error() + ")")
	}
	return bytes.ReplaceAll(out.Bytes(), []byte("\r\n"), []byte("\n")), err
}

func (s *session) complaint(what string) error {
	return fmt.Errorf("%s %s, and said: %s", s.tool.Title, what, s.LastWords)
}

// lastWords returns the end of some output on one line, without the banner that all the tools write in stars.
func lastWords(output []byte) string {
	const most = 400
	var words []string
	for line := range bytes.Lines(output[max(len(output)-10*most, 0):]) {
		if !bytes.HasPrefix(line, []byte("***")) || bytes.HasSuffix(bytes.TrimSpace(line), []byte("***")) {
			words = append(words, strings.Fields(strings.Trim(string(line), "*\r\n"))...)
		}
	}
	text := []rune(strings.Join(words, " "))
	return diag.Printable(string(text[max(len(text)-most, 0):]))
}
