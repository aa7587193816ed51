package frontend_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelc/modelc/backends"
	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/random"
	"github.com/modelc/modelc/ir"
)

func FuzzMiniC(f *testing.F)    { fuzzLanguage(f, "minic", "*.c") }
func FuzzPDL(f *testing.F)      { fuzzLanguage(f, "pdl", "*.pdl", random.Contract(1)) }
func FuzzSmacco(f *testing.F)   { fuzzLanguage(f, "smacco", "treasury.json", random.Account(1, 3, 4)) }
func FuzzServices(f *testing.F) { fuzzLanguage(f, "services", "[ls]*.json") }
func FuzzWCGS(f *testing.F)     { fuzzLanguage(f, "wcgs", "*.wcgs", random.Wallets(1), random.Wallets(2)) }
func FuzzVitamin(f *testing.F)  { fuzzLanguage(f, "vitamin", "*.txt") }
func FuzzSRML(f *testing.F)     { fuzzLanguage(f, "srml", "*.srml", random.SRML(1, 3)) }
func FuzzIBG(f *testing.F)      { fuzzLanguage(f, "ibg", "*.ibg") }
func FuzzSMV(f *testing.F) {
	fuzzLanguage(f, "smv", "*.smv", random.SMV(1), random.SMV(2), random.SMV(3))
}
func FuzzISPL(f *testing.F) { fuzzLanguage(f, "ispl", "*.ispl", random.ISPL(1), random.ISPL(2)) }
func FuzzIR(f *testing.F)   { fuzzLanguage(f, "ir", "*.ir", random.Game(1).String()) }

func FuzzRM(f *testing.F) {
	model, specification := random.Modules(1)
	fuzzLanguage(f, "rm", "*.rm", model+strings.ReplaceAll("\n"+specification, "\n", "\n-- spec: "))
}

func FuzzSpecification(f *testing.F) {
	model := example(f, "gate.rm")
	f.Add(example(f, "gate.spec"))
	f.Add([]byte(`inv "a" (n <= 2) => open; atl "b" [[Guard]] ((n + 1 = 0) W E X open);`))
	f.Fuzz(func(t *testing.T, text []byte) {
		survives(t, "gate.rm", model, frontend.Options{Specification: &frontend.PropertyFile{Name: "gate.spec", Data: text}})
	})
}

func FuzzProperties(f *testing.F) {
	seeds := [][2]string{
		{"token.c", "a: AG forall(n in 1..9 : [transfer(0, _, n); (transfer ++ (SUPPLY > 1)?)*] balance[0] <= old(balance[0]) % 3)"},
		{"treasury.json", "# time\nAG (allow & time < 1893456000 -> signers >= 2 | sig[0])"},
		{"crowdfunding.wcgs", "<<backer[1], fund : wallet(fund, >= 0)>> (G F goal U count(i in 1..2 : pledged[i]) = 1)"},
		{"shop.json", `"a b": ⟨⟨client⟩⟩ F Post = "queued" ∧ E[true R ¬stuck]`},
		{"channel.srml", "enash(F honest) -> anash(G !expired)"},
		{"coin.ispl", "AG (up -> K(Judge, <<guesser>> X won))"},
		{"lift.smv", "G (cab.moving -> O wanted in {1, 2})\nEBF 0..2 cab.level = 1"},
	}
	var models [][]byte
	for i, seed := range seeds {
		models = append(models, example(f, seed[0]))
		f.Add(uint8(i), []byte(seed[1]))
	}
	f.Fuzz(func(t *testing.T, n uint8, text []byte) {
		i := int(n) % len(seeds)
		survives(t, seeds[i][0], models[i], frontend.Options{PropertyFiles: []frontend.PropertyFile{{Name: "properties", Data: text}}})
	})
}

func example(f *testing.F, name string) []byte {
	data, err := os.ReadFile(filepath.Join("../examples", name))
	if err != nil {
		f.Fatal(err)
	}
	return data
}

// fuzzLanguage starts from the examples, the cases and the small golden files that match a pattern.
func fuzzLanguage(f *testing.F, language, pattern string, seeds ...string) {
	const longest = 3000
	for _, folder := range []string{"../examples", "testdata", "../golden/testdata"} {
		paths, _ := filepath.Glob(filepath.Join(folder, pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			seeds = append(seeds, strings.Split(string(data), "\n// ----\n")...)
		}
	}
	if len(seeds) == 0 {
		f.Fatal("no seed matches", pattern)
	}
	for _, seed := range seeds {
		if len(seed) <= longest {
			f.Add([]byte(seed), false)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, otherMeaning bool) {
		options := frontend.Options{Language: language}
		if otherMeaning {
			options.Overflow, options.SmaccoSemantics, options.SRMLSemantics, options.WalletGuard = "revert", "deployed", "eve", "step"
		}
		survives(t, "fuzz", data, options)
	})
}

// survives holds that any text is refused, or gives a valid model that each target writes or refuses.
func survives(t *testing.T, name string, data []byte, options frontend.Options) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second) // reaching it is no fault
	defer cancel()
	succeeded := func(err error) bool {
		if broken, ok := errors.AsType[*limit.Internal](err); ok {
			t.Fatalf("%v\n%s", err, broken.Stack)
		}
		return err == nil
	}
	source, err := frontend.Load(ctx, name, data, options)
	if !succeeded(err) {
		return
	}
	if err := ir.Validate(source.Model); err != nil {
		t.Fatal(err)
	}
	const mostExpressions = 2000
	if source.Model.Builder().Count() > mostExpressions {
		return
	}
	for _, target := range []string{"smv", "ispl", "rm", "ir"} {
		output, err := backends.Emit(ctx, source.Model, backends.Options{Target: target})
		if succeeded(err) && target == "ir" {
			if _, err := ir.Parse("again.ir", output.Files[0].Data); err != nil {
				t.Fatalf("%v\n%s", err, output.Files[0].Data)
			}
		}
	}
}
