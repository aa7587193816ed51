package report

// This file saves evidence as FOLDER/MODEL/PROPERTY.json and .dot.

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/files"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/replay"
	"github.com/modelc/modelc/internal/story"
)

// FileNames makes users' names into distinct names of files, also where the file system ignores case.
type FileNames map[string]int

// Claim returns a name that it has not returned before.
func (claims FileNames) Claim(name string) string {
	const longest = 100
	if name = strings.Map(safeInName, strings.ToValidUTF8(name[:min(len(name), longest)], "")); strings.HasPrefix(name, ".") {
		name = "_" + name[1:]
	}
	for name = cmp.Or(name, "_"); ; {
		key := strings.ToLower(name)
		if claims[key]++; claims[key] == 1 {
			return name
		}
		name += "-" + strconv.Itoa(claims[key])
	}
}

// safeInName keeps letters, digits and a few signs.
func safeInName(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("._-", r) {
		return r
	}
	return '_'
}

// A Label says what saved evidence is for, and how to run it again. A simulated run has no property.
type Label struct {
	Schema  int               `json:"schema"`
	File    string            `json:"file"`
	Name    string            `json:"name,omitempty"`
	Formula string            `json:"formula,omitempty"`
	Verdict checker.Verdict   `json:"verdict,omitempty"`
	Options options.Reading   `json:"options"`
	Run     *replay.Recording `json:"run"`
}

// Text returns one JSON object: the label's fields, and then those of the evidence.
func (l Label) Text(told story.Evidence) []byte {
	l.Schema = Schema
	return slices.Concat(bytes.TrimSuffix(marshal(l, ""), []byte("\n}")), []byte(","), bytes.TrimPrefix(marshal(told, ""), []byte("{")), []byte("\n"))
}

// Save writes stem.json and stem.dot. The user did not name them, so they replace only earlier evidence.
func (l Label) Save(stem string, told story.Evidence) error {
	graph := told.Graph()
	graph.Name = l.Name
	outputs := []files.File{{Path: stem + ".json", Data: l.Text(told)}, {Path: stem + ".dot", Data: graph.Text()}}
	for _, output := range outputs {
		if _, err := os.Lstat(output.Path); err == nil && !isEvidence(outputs[0].Path) {
			return diag.Errorf(diag.Pos{}, "%s: modelc did not write this file, so it does not replace it", output.Path).WithHint("give --evidence another folder")
		}
	}
	if err := os.MkdirAll(filepath.Dir(stem), 0o777); err != nil {
		return files.Plain(filepath.Dir(stem), err)
	}
	return files.WriteAll(outputs...)
}

func isEvidence(path string) bool {
	if files.IsSpecial(path) {
		return false
	}
	start, _ := files.Start(path)
	return bytes.HasPrefix(start, fmt.Appendf(nil, "{\n  \"schema\": %d,\n  \"file\": ", Schema))
}
