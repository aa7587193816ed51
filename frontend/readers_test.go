package frontend_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/peer"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

// loadTexts reads a model, and the specification beside it if there is one.
func loadTexts(t *testing.T, name string, texts ...string) *ir.Model {
	t.Helper()
	var options frontend.Options
	if len(texts) > 1 {
		options.Specification = &frontend.PropertyFile{Name: "model.spec", Data: []byte(texts[1])}
	}
	source, err := frontend.Load(t.Context(), name, []byte(texts[0]), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, texts)
	}
	return source.Model
}

func whichHold(t *testing.T, m *ir.Model, engine string) (holds []bool) {
	t.Helper()
	report, err := checker.Check(t.Context(), m, checker.Options{Engine: engine})
	if err != nil {
		t.Fatalf("%v\n%s", err, m)
	}
	for _, result := range report.Results {
		if result.Verdict == checker.Unknown {
			t.Fatalf("%s does not know: %s\n%s", engine, result.Reason, m)
		}
		holds = append(holds, result.Verdict == checker.Holds)
	}
	return holds
}

// agreeWith compares the explicit engine with the BDD engine, and then with a tool that calls the nth property prefix+n.
func agreeWith(t *testing.T, tool peer.Tool, prefix string, texts ...string) {
	m := loadTexts(t, "random."+tool.Target, texts...)
	want := whichHold(t, m, "explicit")
	if got := whichHold(t, m, "bdd"); !slices.Equal(got, want) {
		t.Fatalf("bdd says %v, and explicit %v\n%s", got, want, texts)
	}
	if _, err := exec.LookPath(tool.Command); err != nil {
		t.Skip(tool.Command, " is not on the PATH")
	}
	var files [][]byte
	for _, text := range texts {
		files = append(files, []byte(text))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	said, err := tool.Ask(ctx, peer.Job{Texts: files})
	if errors.Is(err, context.DeadlineExceeded) {
		t.Skip(tool.Command, " did not finish")
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, texts)
	}
	for i, p := range m.Properties {
		if got, answered := said.Answers[prefix+strconv.Itoa(i+1)]; !answered || got.Holds != want[i] {
			t.Errorf("%s disagrees on %s: %s, of which modelc says %v", tool.Command, p.Name, p.Text, want[i])
		}
	}
	if t.Failed() {
		t.Log(texts)
	}
}

func TestSMVMeansWhatNuSMVSays(t *testing.T) {
	for seed := range random.Seeds(50) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { agreeWith(t, peer.NuSMV, "p", random.SMV(seed)) })
	}
}

func TestISPLMeansWhatMCMASSays(t *testing.T) {
	for seed := range random.Seeds(50) {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { agreeWith(t, peer.MCMAS, "", random.ISPL(seed)) })
	}
}

func TestModulesMeanWhatMochaSays(t *testing.T) {
	for seed := range random.Seeds(20) {
		model, specification := random.Modules(seed)
		t.Run(strconv.Itoa(seed), func(t *testing.T) { agreeWith(t, peer.Mocha, "p", model, specification) })
	}
}

var (
	roughToken = regexp.MustCompile(`\s*(\w+|:=|->|\[\]|\.\.|\S)`)
	positioned = regexp.MustCompile(`^bad\.\w+:\d+:\d+: `)
)

// mistype drops, repeats or replaces one token.
func mistype(r random.Source, text string) string {
	tokens := roughToken.FindAllString(text, -1)
	i, other := r.IntN(len(tokens)), random.Pick(r, tokens...)
	tokens[i] = random.Pick(r, "", tokens[i]+other, other, other)
	return strings.Join(tokens, "")
}

func TestMistypedISPLAndModulesAreReadOrRefused(t *testing.T) {
	for seed := range random.Seeds(500) {
		r := random.New(seed)
		model, specification := random.Modules(seed)
		for _, c := range []struct{ name, text, specification string }{
			{"bad.ispl", mistype(r, random.ISPL(seed)), ""},
			{"bad.rm", mistype(r, model), specification},
			{"bad.rm", model, mistype(r, specification)},
		} {
			beside := &frontend.PropertyFile{Name: "bad.spec", Data: []byte(c.specification)}
			source, err := frontend.Load(t.Context(), c.name, []byte(c.text), frontend.Options{Specification: beside})
			if err == nil {
				err = ir.Validate(source.Model)
			}
			if err != nil && !positioned.MatchString(err.Error()) {
				t.Fatalf("%v\n%s%s", err, c.text, c.specification)
			}
		}
	}
}

func TestISPLConditionsMayBeWideButNotTall(t *testing.T) {
	chain := func(operators int) string { return "(P.x = true" + strings.Repeat(" or P.x = true", operators) + ")" }
	half := chain(diag.MaxChain / 3)
	for condition, want := range map[string]string{
		half + " and " + half:                        "",
		strings.Replace(half, "P.x = true", half, 1): "a chain of more than",
		strings.Repeat("(", diag.MaxNesting+1):       "nesting is deeper",
	} {
		text := `Agent P Vars: x : boolean; end Vars Actions = {a}; Protocol: Other : {a}; end Protocol
			Evolution: x = true if x = true; end Evolution end Agent
			Evaluation p if ` + condition + `; end Evaluation InitStates P.x = true; end InitStates Formulae p; end Formulae`
		_, err := frontend.Load(t.Context(), "large.ispl", []byte(text), frontend.Options{})
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %.200v, want %q", err, want)
		}
	}
}
