package main

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/modelc/modelc/frontend"
)

// A sample is an example of a language, with a text after which brackets may open.
type sample struct {
	language, example, opening string
	options                    []string
}

var samples = []sample{
	{"minic", "token.c", "int x = ", nil},
	{"pdl", "turnstile.pdl", "program main {", nil},
	{"services", "library.json", `{"target": `, nil},
	{"smacco", "treasury.json", `{"rules": `, nil},
	{"wcgs", "crowdfunding.wcgs", "agent a wallet ", nil},
	{"vitamin", "sale.txt", "Transition\n", []string{"-p", "<<1>> F paid", "-p", "AF paid"}},
	{"srml", "channel.srml", "module m controls x goal :: ", nil},
	{"ibg", "pennies.ibg", "module m controls x property :: ", nil},
	{"ispl", "coin.ispl", "Agent P Vars: x : boolean; end Vars Actions = {a}; Protocol: ", nil},
	{"rm", "gate.rm", "Main := ", []string{"-p", "<<Guard>> G !open", "-p", "AF n = 1"}},
	{"smv", "lift.smv", "MODULE main INIT ", nil},
	{"ir", "counter.ir", "ir 1; fair not", nil},
}

func TestEveryLanguageHasASample(t *testing.T) {
	for _, language := range frontend.Languages() {
		if !slices.ContainsFunc(samples, func(s sample) bool { return s.language == language }) {
			t.Error(language)
		}
	}
}

type outcome struct {
	status         int
	stdout, stderr string
}

// modelc runs the command in a folder. On Linux it has 2 GB of address space, of which the runtime takes more than half.
func modelc(t *testing.T, folder string, args ...string) outcome {
	t.Helper()
	command := exec.CommandContext(t.Context(), "modelc", args...)
	if runtime.GOOS == "linux" {
		command = exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -v 2097152; exec modelc "$@"`, "sh"}, args...)...)
	}
	var stdout, stderr strings.Builder
	command.Dir, command.Stdout, command.Stderr = folder, &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil || strings.Contains(stderr.String(), "goroutine ") {
		t.Fatalf("modelc %s: %v\n%.500s", args, err, &stderr)
	}
	return outcome{command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// folderWith returns a new folder that holds one file.
func folderWith(t *testing.T, name, text string) string {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return folder
}

func (s sample) text(t *testing.T) string {
	data, err := os.ReadFile(filepath.Join("../../examples", s.example))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func (s sample) command(name string, more ...string) []string {
	return slices.Concat([]string{name, s.example, "--from", s.language}, s.options, more)
}

func eachSample(t *testing.T, test func(*testing.T, sample)) {
	for _, s := range samples {
		t.Run(s.language, func(t *testing.T) { t.Parallel(); test(t, s) })
	}
}

func inUTF16(text string, order binary.ByteOrder) string {
	data, _ := binary.Append(nil, order, utf16.Encode([]rune("\ufeff"+text)))
	return string(data)
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		clean := s.text(t)
		command := s.command("check", "--jobs", "1")
		want, crlf := modelc(t, folderWith(t, s.example, clean), command...), strings.ReplaceAll(clean, "\n", "\r\n")
		if want.status > 1 {
			t.Fatal(want)
		}
		for name, text := range map[string]string{
			"CRLF": crlf, "BOM": "\ufeff" + clean, "UTF-16LE": inUTF16(crlf, binary.LittleEndian), "UTF-16BE": inUTF16(clean, binary.BigEndian),
		} {
			if got := modelc(t, folderWith(t, s.example, text), command...); got != want {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
	})
}

func TestAReportMayBeSavedByPowerShell(t *testing.T) {
	report := modelc(t, "../../examples", "check", "token.c", "--format", "json").stdout
	got := modelc(t, folderWith(t, "r.json", inUTF16(report, binary.LittleEndian)), "report", "r.json")
	if want := modelc(t, folderWith(t, "r.json", report), "report", "r.json"); got != want || got.status != 1 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWhatIsNoModelIsRefusedAtAPosition(t *testing.T) {
	noise := make([]byte, 100_000)
	rand.NewChaCha8([32]byte{}).Read(noise)
	eachSample(t, func(t *testing.T, s sample) {
		for name, text := range map[string]string{
			"empty": "", "random": string(noise), "round": s.opening + strings.Repeat("(", 1e6), "square": s.opening + strings.Repeat("[", 1e6),
		} {
			if got := modelc(t, folderWith(t, s.example, text), s.command("check")...); got.status != 2 || !strings.HasPrefix(got.stderr, s.example+":") {
				t.Errorf("%s: %.500v", name, got)
			}
		}
	})
}

// forty writes a pattern out for each level, with the level for # and the one below it for ~.
func forty(pattern string) (text string) {
	for level := 1; level <= 40; level++ {
		text += strings.NewReplacer("#", fmt.Sprint(level), "~", fmt.Sprint(level-1), "%", "#").Replace(pattern) + "\n"
	}
	return text
}

func TestHugeModelsGetAVerdictOrARefusal(t *testing.T) {
	const (
		holds   = ""
		counter = "unsigned char x; void up(void) { x++; }\n//@ property "
		module  = "module M interface x : bool atom controls x init [] true -> update [] true -> endatom endmodule\n"
	)
	for _, c := range []struct{ file, text, refusal string }{
		{"macros.c", "#define A0 1\n" + forty("%define A# A~+A~") + "int x = A40;", "more than 10000000 tokens"},
		{"arguments.c", "#define D(x) x+x\nint x = " + strings.Repeat("D(", 40) + "1" + strings.Repeat(")", 40), "more than 10000000 tokens"},
		{"structs.c", "struct s0 { int a; };" + forty("struct s# { struct s~ a, b; };") + "struct s40 x;", "more than 1000000 variables"},
		{"array.c", "int a[2000000000];", "length must be from 1 to 1000000"},
		{"define.c", "int a[N];", "length must be from 1 to 1000000"},
		{"forall.c", counter + "AG forall(i in 0..10000000000 : x != i + 256)", holds},
		{"exists.c", counter + "F exists(i in 0..10000000000 : G x != i)", "more than 1000000 operators"},
		{"long.pdl", strings.Repeat(";", 10_000_001), "more than 10000000 tokens"},
		{"array.pdl", "var a[1000000][1000000] : bool; program main { skip }", "more than 1000000 variables"},
		{"sum.wcgs", "const N = 1; agent a wallet sum(i in 0..10000000000 : i);", "more than 1000000 copies"},
		{"agents.wcgs", "const N = 1; agent a[1..N] wallet 1;", "more than 1000000 copies"},
		{"money.wcgs", "const N = 1; agent a wallet N; agent b wallet 0; action a.give(n : 0..N) pays n to b; property p : <<a>> F wallet(b) = N;", holds},
		{"loops.wcgs", "const N = 1; agent a wallet 1; tick {" + forty("for i# in 0..1 {") + strings.Repeat("}", 41), "more than 1000000 copies"},
		{"squares.wcgs", "const N = 1; const c0 = 3;" + forty("const c# = c~ * c~;"), "more than 1024 bits"},
		{"modules.smv", "MODULE m0 " + forty("MODULE m# VAR a : m~; b : m~;") + "MODULE main VAR a : m40;", "more than 1000000 instances"},
		{"defines.smv", "MODULE main VAR x : boolean; y : boolean; DEFINE d0 := x;" + forty("d# := d~ & y | !d~ & !y;") + "SPEC AG d40 = x", holds},
		{"array.smv", "MODULE main VAR a : array 0..2000000000 of boolean;", "more than 1000000 variables"},
		{"modules.rm", module + "M0 := hide x in M endhide\n" + forty("M# := M~ || M~"), "more than 1000000 variables"},
		{"array.rm", strings.Replace(module, "bool", "array (0..2000000000) of bool", 1), "more than 1000000 elements"},
		{"squares.ir", "ir 1; var x0 : u8; let %0 = x0;" + strings.ReplaceAll(forty("let $# = mul($~, $~);"), "$", "%"), "more than 1024 bits"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			got := modelc(t, folderWith(t, c.file, c.text), "check", c.file, "-D", "N=1000000000", "--timeout", "2m")
			if c.refusal == holds && got.status != 0 || c.refusal != holds && (got.status != 2 || !strings.Contains(got.stderr, c.refusal)) {
				t.Errorf("want %q, got %.500v", c.refusal, got)
			}
		})
	}
}

func TestAFoldOverTenBillionValuesIsNotWrittenOut(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		got := modelc(t, "../../examples", s.command("check", "-p", "huge: AG exists(i in 0..10000000000 : i = 7)", "--only", "huge", "--timeout", "2m")...)
		if got.status != 0 && (got.status != 2 || !strings.Contains(got.stderr, "more than 1000000 copies")) {
			t.Error(got)
		}
	})
}

func TestNoOutputDamagesAFile(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		folder := folderWith(t, s.example, s.text(t))
		if got := modelc(t, folder, s.command("emit", "--to", "ir", "-o", "./"+s.example)...); got.status != 2 {
			t.Error(got)
		}
		if got := modelc(t, folder, s.command("check", "-p", `"../../x": false`, "--only", "../../x", "--evidence", "out")...); got.status != 1 {
			t.Error(got)
		}
		outside, _ := filepath.Glob(filepath.Join(folder, "*"))
		saved, _ := filepath.Glob(filepath.Join(folder, "out", "*", "*.json"))
		if after, _ := os.ReadFile(filepath.Join(folder, s.example)); string(after) != s.text(t) || len(outside) != 2 || len(saved) != 1 {
			t.Errorf("the folder holds %s and %s, and the source is\n%s", outside, saved, after)
		}
	})
}

func TestEveryLanguageIsSimulatedAndReplayed(t *testing.T) {
	eachSample(t, func(t *testing.T, s sample) {
		folder := folderWith(t, s.example, s.text(t))
		shown := modelc(t, folder, s.command("simulate", "--steps", "5")...)
		saved := modelc(t, folder, s.command("simulate", "--steps", "5", "--format", "json")...).stdout
		run := filepath.Join(folderWith(t, "run.json", saved), "run.json")
		if got := modelc(t, folder, "simulate", s.example, "--replay", run); got.status != 0 || got.stdout != shown.stdout || !strings.Contains(got.stdout, " 1  ") {
			t.Errorf("got %v, want %v", got, shown)
		}
		modelc(t, folder, s.command("check", "-p", "AX false", "--evidence", "out")...)
		modelc(t, folder, s.command("check", "--evidence", "out")...)
		evidence, _ := filepath.Glob(filepath.Join(folder, "out", "*", "*.json"))
		if len(evidence) == 0 {
			t.Fatal("no evidence was saved")
		}
		for _, path := range evidence {
			if got := modelc(t, folder, "simulate", s.example, "--replay", path); got.status != 0 || strings.Contains(got.stderr, "no longer") {
				t.Errorf("%s: %v", path, got)
			}
		}
	})
}
