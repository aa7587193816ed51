package checker

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func loadModel(t *testing.T, name, text string, options frontend.Options) *ir.Model {
	t.Helper()
	source, err := frontend.Load(t.Context(), name, []byte(text), options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return source.Model
}

// A sourceKind makes random models from text in one language.
type sourceKind struct {
	language string
	seeds    int
	generate func(t *testing.T, seed int) (string, frontend.Options)
}

func plain(generate func(seed int) string) func(*testing.T, int) (string, frontend.Options) {
	return func(_ *testing.T, seed int) (string, frontend.Options) { return generate(seed), frontend.Options{} }
}

var sourceKinds = []sourceKind{
	{"ir", 150, plain(func(seed int) string {
		return []func(int) *ir.Model{random.Model, random.Game, random.Observed, random.Model, random.Model}[seed%5](seed).String()
	})},
	{"pdl", 10, plain(random.Contract)},
	{"wcgs", 8, plain(random.Wallets)},
	{"smv", 20, plain(random.SMV)},
	{"ispl", 20, plain(random.ISPL)},
	{"minic", 4, func(_ *testing.T, seed int) (string, frontend.Options) {
		program, options := random.C(seed, 6), frontend.Options{}
		for _, name := range program.Globals[:2] {
			options.Properties = append(options.Properties, "AG "+name+" % 3 != 1", "<main> "+name+" > 5")
		}
		return program.Text, options
	}},
	{"smacco", 6, func(t *testing.T, seed int) (string, frontend.Options) {
		account, options := random.Account(seed, 3, 2), frontend.Options{SmaccoSemantics: "deployed"}
		if _, err := frontend.Load(t.Context(), "random.json", []byte(account), options); err != nil || seed%2 == 0 { // not every account can be deployed
			options.SmaccoSemantics = "intended"
		}
		if seed%3 == 0 {
			options.Chain = new("nodes=2,forks=1,confirmations=1")
		}
		return account, options
	}},
	{"services", 10, func(_ *testing.T, seed int) (string, frontend.Options) {
		return random.Composition(seed, seed%2 == 1), frontend.Options{Encoding: []string{"lean", "paper"}[seed%2]}
	}},
	{"vitamin", 10, func(_ *testing.T, seed int) (string, frontend.Options) {
		game, properties := random.Vitamin(seed)
		return game, frontend.Options{Properties: properties, WalletGuard: []string{"entry", "step"}[seed%2]}
	}},
	{"srml", 20, func(_ *testing.T, seed int) (string, frontend.Options) {
		return random.SRML(seed/2, 2), frontend.Options{Encoding: []string{"polynomial", "naive"}[seed%2], Properties: [][]string{nil, {"AG EF x0", "G F x1"}}[seed%5/4]}
	}},
	{"ibg", 4, func(t *testing.T, seed int) (string, frontend.Options) {
		text, err := frontend.View(t.Context(), "random.srml", []byte(random.SRML(seed, 2)), frontend.Options{}, "ibg")
		if err != nil {
			t.Fatal(err)
		}
		return text, frontend.Options{}
	}},
	{"rm", 10, func(_ *testing.T, seed int) (string, frontend.Options) {
		model, specification := random.Modules(seed)
		return model, frontend.Options{Specification: &frontend.PropertyFile{Name: "random.spec", Data: []byte(specification)}}
	}},
}

// eachRandomModel returns once all have been tried.
func eachRandomModel(t *testing.T, share int, try func(t *testing.T, m *ir.Model, seed int)) {
	t.Run("random", func(t *testing.T) {
		for _, kind := range sourceKinds {
			for seed := range random.Seeds(kind.seeds) / share {
				t.Run(fmt.Sprint(kind.language, "/", seed), func(t *testing.T) {
					t.Parallel()
					text, options := kind.generate(t, seed)
					options.Language = kind.language
					if try(t, loadModel(t, "random", text, options), seed); t.Failed() {
						t.Log(text)
					}
				})
			}
		}
	})
}

func TestEveryLanguageHasRandomSources(t *testing.T) {
	for _, language := range frontend.Languages() {
		if !slices.ContainsFunc(sourceKinds, func(kind sourceKind) bool { return kind.language == language }) {
			t.Error(language, " has none")
		}
	}
}

// With -v, it tells on how many models each judge gave a verdict.
func TestAllJudgesAgreeOnRandomSources(t *testing.T) {
	var mutex sync.Mutex
	models := map[string]int{}
	eachRandomModel(t, 1, func(t *testing.T, m *ir.Model, seed int) {
		// A few random models have wide products, whose circuits take minutes to write.
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		report, err := Crosscheck(ctx, m, CrossOptions{Optimize: seed%4 == 3})
		if err != nil {
			t.Fatal(err)
		}
		heard := map[string]bool{}
		for i, c := range report.Comparisons {
			if c.Agreement == Disagree || slices.ContainsFunc(c.Answers, Answer.isError) {
				t.Errorf("%s: %s: %v", m.Properties[i].Name, m.Properties[i].Text, c)
			}
			for _, a := range c.Answers {
				heard[a.Judge] = heard[a.Judge] || a.Verdict == Holds || a.Verdict == Fails
			}
		}
		mutex.Lock()
		defer mutex.Unlock()
		for name, hasVerdict := range heard {
			if hasVerdict {
				models[name]++
			}
		}
	})
	t.Log(models)
	for _, name := range Judges() {
		t.Run(name, func(t *testing.T) {
			if skipIfMissing(t, name); models[name] == 0 {
				t.Error("it gave no verdict")
			}
		})
	}
}

func skipIfMissing(t *testing.T, judge string) {
	if tool, isTool := externalEngine(judge); isTool {
		if _, err := tool.Find(""); err != nil {
			t.Skip(err)
		}
	}
}

func TestTracesOfTheRealCheckersComeBack(t *testing.T) {
	for _, tool := range externalEngines {
		t.Run(tool.Name, func(t *testing.T) {
			skipIfMissing(t, tool.Name)
			var failures, traces atomic.Int32
			eachRandomModel(t, 2, func(t *testing.T, m *ir.Model, _ int) {
				ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
				defer cancel()
				for _, part := range translate(ctx, backends.Emit, m, backends.Options{Target: tool.Target}) {
					if part.err != nil || part.isStrategic {
						continue
					}
					report, err := Check(ctx, withProperties(m, part.properties), Options{Engine: tool.Name, onlyVerdicts: true})
					if err != nil {
						t.Fatal(err)
					}
					for k, result := range report.Results {
						switch {
						case result.Verdict == Unknown && ctx.Err() == nil:
							t.Errorf("%s: %s", m.Properties[part.properties[k]].Name, result.Reason)
						case result.Trace != nil:
							traces.Add(1)
							fallthrough
						case result.Verdict == Fails:
							failures.Add(1)
						}
					}
				}
			})
			if t.Logf("%d traces for %d failures", traces.Load(), failures.Load()); traces.Load() == 0 {
				t.Error("no trace came back")
			}
		})
	}
}
