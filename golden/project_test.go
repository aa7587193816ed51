package golden

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/peer"
)

var record = flag.Bool("record", false, "run the real checkers on the golden files, and store their answers")

func TestOwnGoldenFilesMatch(t *testing.T) {
	paths, err := Find("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		if result, err := Check(t.Context(), path, Options{Root: ".."}); err != nil || result.Diff != "" {
			t.Errorf("%s: %v\n%s\nIf that is meant: go run ./cmd/modelc golden update golden/testdata", path, err, result.Diff)
		}
	}
}

// answers gives the hash of an emitted model, and a verdict for each of its properties, from us and from the tool.
func answers(t *testing.T, tool peer.Tool, path string, live bool) (ours, theirs string) {
	must := func(err error) {
		if err != nil {
			t.Fatal(path, ": ", err)
		}
	}
	text, err := os.ReadFile(path)
	must(err)
	header, err := options.ParseHeader(string(text))
	must(err)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(path), header.Source))
	must(err)
	source, err := frontend.Load(t.Context(), header.Source, data, frontend.Options{
		Properties: header.Properties, Only: header.Only, Chain: header.Chain, Encoding: header.Encoding,
	})
	must(err)
	output, err := backends.Emit(t.Context(), source.Model, backends.Options{Target: tool.Target})
	must(err)
	var texts [][]byte
	for _, file := range output.Files {
		text, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + file.Extension)
		must(err)
		texts = append(texts, text)
	}
	report, err := checker.Check(t.Context(), source.Model, checker.Options{})
	must(err)
	var said peer.Outcome
	if live {
		said, err = tool.Ask(t.Context(), peer.Job{Texts: texts})
		must(err)
	}
	ours = fmt.Sprintf("%s %x", filepath.Base(path), sha256.Sum256(slices.Concat(texts...)))
	theirs = ours
	for i, name := range output.Properties {
		ours += fmt.Sprintf(" %s=%s", name, report.Results[i].Verdict)
		if answer, answered := said.Answers[name]; answered {
			theirs += fmt.Sprintf(" %s=%s", name, map[bool]checker.Verdict{true: checker.Holds, false: checker.Fails}[answer.Holds])
		}
	}
	return ours + "\n", theirs + "\n"
}

func TestPeersAgreeOnTheGoldenFiles(t *testing.T) {
	for _, tool := range []peer.Tool{peer.NuSMV, peer.MCMAS, peer.Mocha} {
		t.Run(tool.Command, func(t *testing.T) { compareAnswers(t, tool) })
	}
}

func compareAnswers(t *testing.T, tool peer.Tool) {
	t.Parallel()
	answersFile := "testdata/" + strings.ToLower(tool.Command) + ".txt"
	_, missing := exec.LookPath(tool.Command)
	paths, _ := filepath.Glob("testdata/*." + tool.Target)
	if len(paths) == 0 {
		t.Fatal("there is no golden file for this tool")
	}
	var ours, theirs strings.Builder
	for _, path := range paths {
		our, their := answers(t, tool, path, missing == nil || *record)
		ours.WriteString(our)
		theirs.WriteString(their)
	}
	if *record {
		if err := os.WriteFile(answersFile, []byte(theirs.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	t.Run("recorded", func(t *testing.T) {
		if recorded, err := os.ReadFile(answersFile); err != nil || string(recorded) != ours.String() {
			t.Errorf("%v\n%s\nIf a golden file has changed, run go test ./golden -record with the checkers on the PATH.", err, unified(answersFile, string(recorded), ours.String()))
		}
	})
	t.Run("live", func(t *testing.T) {
		if missing != nil {
			t.Skip(tool.Command, " is not on the PATH")
		}
		if diff := unified(tool.Command+"'s answers", theirs.String(), ours.String()); diff != "" {
			t.Error(diff)
		}
	})
}
