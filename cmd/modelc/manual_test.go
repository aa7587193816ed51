package main

// This file runs the manual. Each page has a folder with a copy of the examples, and its fenced blocks run there in order:
//
//   - a block whose first line is a comment with just a file's name is that file, and a diff changes the last such file;
//   - in sh, each line must exit with 0, or with the N of a closing "# exit N";
//   - in console, what follows a "$ command" is its output.

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fenced    = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	fileName  = regexp.MustCompile(`^(?://|#) (\S+\.\w+)\n`)
	exitMark  = regexp.MustCompile(`# exit (\d)`)
	otherTool = regexp.MustCompile(`(?m)^(?:\$ )?(NuSMV|mcmas|mocha|parallel) `)
	// Which engine answers first decides which evidence is shown.
	evidenceLine = regexp.MustCompile(`(?m)^ {10}.*\n`)
)

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	paths, _ := filepath.Glob("../../docs/*.md")
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { t.Parallel(); test(t, path, string(text)) })
	}
}

func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("sh is not on the PATH")
	}
	eachPage(t, func(t *testing.T, _, text string) {
		r := &reader{T: t, folder: t.TempDir()}
		if err := os.CopyFS(filepath.Join(r.folder, "examples"), os.DirFS("../../examples")); err != nil {
			t.Fatal(err)
		}
		for _, block := range fenced.FindAllStringSubmatch(text, -1) {
			r.follow(block[1], block[2])
		}
	})
}

// A reader follows one page.
type reader struct {
	*testing.T
	folder, file, content string
}

func (r *reader) follow(kind, text string) {
	if tool := otherTool.FindStringSubmatch(text); tool != nil {
		if _, err := exec.LookPath(tool[1]); err != nil {
			r.Logf("a block is skipped: %s is not on the PATH", tool[1])
			return
		}
	}
	switch name := fileName.FindStringSubmatch(text); {
	case name != nil:
		r.save(name[1], text)
	case kind == "diff":
		side := func(dropped string) string {
			return regexp.MustCompile(`(?m)^(?:`+dropped+`.*\n|.)`).ReplaceAllString(text, "")
		}
		if !strings.Contains(r.content, side(`\+`)) {
			r.Fatalf("this does not apply to %s:\n%s", r.file, text)
		}
		r.save(r.file, strings.Replace(r.content, side(`\+`), side("-"), 1))
	case kind == "sh":
		r.runLines(text)
	case kind == "console":
		for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, want, _ := strings.Cut(strings.TrimSuffix(exchange, "\n")+"\n", "\n")
			if got, _ := r.shell(command); evidenceLine.ReplaceAllString(got, "") != evidenceLine.ReplaceAllString(want, "") {
				r.Errorf("$ %s\n%s\nThe manual has:\n%s", command, got, want)
			}
		}
	}
}

func (r *reader) save(name, content string) {
	r.file, r.content = name, content
	if err := os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o666); err != nil {
		r.Fatal(err)
	}
}

// runLines uses one shell, since a line may set a variable. It leaves out those that build or test modelc itself.
func (r *reader) runLines(text string) {
	var script strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.Replace(line, "go run ./cmd/modelc", "modelc", 1); strings.HasPrefix(strings.TrimPrefix(line, "CGO_ENABLED=0 "), "go ") {
			continue
		}
		status := ""
		if mark := exitMark.FindStringSubmatch(line); mark != nil {
			status = mark[1]
		}
		fmt.Fprintf(&script, "%s[ $? = %s ] || exit 1\n", line, cmp.Or(status, "0"))
	}
	if output, err := r.shell("set -x\n" + script.String()); err != nil {
		r.Errorf("%v\n%s", err, output[max(len(output)-2000, 0):])
	}
}

func (r *reader) shell(script string) (string, error) {
	command := exec.CommandContext(r.Context(), "sh", "-c", script)
	command.Dir = r.folder
	output, err := command.CombinedOutput()
	return string(output), err
}

var (
	link    = regexp.MustCompile(`\]\(([^:)# ]*)(?:#([^)]+))?\)`)
	code    = regexp.MustCompile("`[^`\n]*`|(?m)^    .*")
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	signs   = regexp.MustCompile(`[^\w -]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(fenced.ReplaceAllString(text, ""), ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(found[1], filepath.Base(path)))
			_, err := os.Stat(target)
			page, _ := os.ReadFile(target)
			hasAnchor := found[2] == ""
			for _, title := range heading.FindAllStringSubmatch(string(page), -1) {
				hasAnchor = hasAnchor || strings.ReplaceAll(signs.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == found[2]
			}
			if err != nil || !hasAnchor {
				t.Error(found[0])
			}
		}
	})
}
