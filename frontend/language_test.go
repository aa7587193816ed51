package frontend_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
)

var (
	refusalMark = regexp.MustCompile(`// refused: (.*)`)
	optionMark  = regexp.MustCompile(`// overflow: (\w+)`)
)

// Each file under testdata holds cases, parted by lines of dashes. In a case, the properties whose
// names start with "not_" must fail, and the others hold; or a comment says which line is refused, and how.
func TestLanguages(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for text := range strings.SplitSeq(string(data), "\n// ----\n") {
			title, _, _ := strings.Cut(strings.TrimPrefix(text, "// "), "\n")
			t.Run(filepath.Base(path)+"/"+title, func(t *testing.T) {
				for _, saved := range asSaved(text) {
					runCase(t, path, text, saved)
				}
			})
		}
	}
}

func asSaved(text string) [][]byte {
	windows := "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(windows)))
	return [][]byte{[]byte(text), []byte(windows), wide}
}

func runCase(t *testing.T, path, text string, saved []byte) {
	var options frontend.Options
	if mark := optionMark.FindStringSubmatch(text); mark != nil {
		options.Overflow = mark[1]
	}
	source, err := frontend.Load(t.Context(), path, saved, options)
	if mark := refusalMark.FindStringSubmatchIndex(text); mark != nil {
		line := strconv.Itoa(1 + strings.Count(text[:mark[0]], "\n"))
		if want := text[mark[2]:mark[3]]; err == nil || !strings.HasPrefix(err.Error(), path+":"+line+":") || !strings.Contains(err.Error(), want) {
			t.Fatalf("got %v, want %q on line %s", err, want, line)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	report, err := checker.Check(t.Context(), source.Model, checker.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range source.Model.Properties {
		want := checker.Holds
		if strings.HasPrefix(p.Name, "not_") || p.Name == "safe" && strings.Contains(text, "// unsafe") {
			want = checker.Fails
		}
		if result := report.Results[i]; result.Verdict != want {
			t.Fatalf("%s: %s %s %s", p.Name, p.Text, result.Verdict, result.Reason)
		}
	}
}
