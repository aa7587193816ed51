// Package project tests the rules that hold for the repository as a whole.
package project

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/modelc/modelc/"

var update = flag.Bool("update", false, "rewrite api.txt")

// dependencies returns for each of our packages all that it imports, directly or not.
func dependencies(t *testing.T) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		all[strings.Fields(line)[0]] = strings.Fields(line)[1:]
	}
	return all
}

func TestImportRules(t *testing.T) {
	const (
		languages = `frontend|minic|smacco|pdl|internal/syntax`
		engines   = `checker|internal/engine`
	)
	rules := []struct{ packages, mayNotImport string }{
		{languages, `backends|` + engines},
		{`backends`, languages + `|` + engines},
		{`internal/engine`, languages + `|backends`},
		{`ir$`, `internal/(pass|control|aig|bdd)|backends|` + languages + `|` + engines},
		{`internal/engine/explicit`, `internal/(aig|sat|control|pass|engine/symbolic)`},
		{`internal/evidence`, `internal/(aig|bdd|control|engine|automata|parity)`},
		{`cmd/`, `internal/random|testing|runtime/cgo`},
	}
	all := dependencies(t)
	for _, rule := range rules {
		governed, forbidden, matched := regexp.MustCompile(`^(`+rule.packages+`)`), regexp.MustCompile(`^(`+rule.mayNotImport+`)`), false
		for name, imports := range all {
			if !governed.MatchString(name) {
				continue
			}
			if matched = true; slices.ContainsFunc(imports, forbidden.MatchString) {
				t.Errorf("%s imports %s", name, imports[slices.IndexFunc(imports, forbidden.MatchString)])
			}
		}
		if !matched {
			t.Errorf("no package is called %s", rule.packages)
		}
	}
}

func describe(object types.Object) []string {
	short := func(p *types.Package) string { return p.Name() }
	name := object.Pkg().Name() + "." + object.Name()
	if constant, ok := object.(*types.Const); ok {
		return []string{types.ObjectString(object, short) + " = " + constant.Val().String()}
	}
	if _, isType := object.(*types.TypeName); !isType {
		return []string{types.ObjectString(object, short)}
	}
	lines := []string{"type " + name}
	if fields, ok := object.Type().Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("field %s.%s %s", name, field.Name(), types.TypeString(field.Type(), short)))
			}
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("method %s.%s %s", name, method.Obj().Name(), types.TypeString(method.Type(), short)))
		}
	}
	return lines
}

// What can be imported stays supported, so adding to it must be a decision.
func TestExportedAPIIsListed(t *testing.T) {
	var lines []string
	sources := importer.ForCompiler(token.NewFileSet(), "source", nil)
	for name := range dependencies(t) {
		if strings.Contains(name, "internal") || strings.HasPrefix(name, "cmd/") {
			continue
		}
		p, err := sources.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range p.Scope().Names() {
			if token.IsExported(id) {
				lines = append(lines, describe(p.Scope().Lookup(id))...)
			}
		}
	}
	slices.Sort(lines)
	if *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range slices.Concat(lines, listed) {
		if !slices.Contains(lines, line) {
			t.Errorf("gone from the API: %s", line)
		} else if !slices.Contains(listed, line) {
			t.Errorf("not in api.txt (add it with -update): %s", line)
		}
	}
}
