// Package frontend reads a file in any of modelc's languages, with its properties, into a model.
package frontend

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/evidence"
	"github.com/modelc/modelc/internal/jsontree"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/story"
	"github.com/modelc/modelc/ir"
)

// Options say how to read a file. An option of another language is ignored; Defines then give a warning.
type Options struct {
	// Language is one of Languages. If it is empty, the file's extension decides.
	Language string
	// Properties, each "[name:] formula", and then those of PropertyFiles replace the file's own.
	Properties    []string
	PropertyFiles []PropertyFile
	// Only keeps just the properties with these names.
	Only []string
	// Defines are the macros of Mini-C, or the constants of a wallet game.
	Defines map[string]string
	// Overflow is what overflow does in Mini-C: "wrap", which is the default, "error" or "revert".
	Overflow string
	// Reentry is how deeply Mini-C's external_call() nests. The default is 1.
	Reentry *int
	// SmaccoSemantics is "intended", which is the default, or "deployed".
	SmaccoSemantics string
	// Encoding is the game of a service composition: "lean", which is the default, or "paper".
	// For SRML it is "polynomial", which is the default, "naive" or, in the view "ibg", "nonempty".
	Encoding string
	// SRMLSemantics is "paper", which is the default, or "eve".
	SRMLSemantics string
	// WalletGuard says when the guard of a coalition must hold: at its "entry", which is the default, or before each "step".
	WalletGuard string
	// Module is the top one of Reactive Modules. The default is Main, or else the last.
	Module string
	// Specification is the .spec file beside Reactive Modules, if there is one. It holds their own properties.
	Specification *PropertyFile
	// Chain, if it is not nil, puts the model on a ledger: "nodes=N,forks=F,confirmations=K", with any key left out.
	Chain *string
}

// A PropertyFile has one property on each line. Blank lines and comments (# or //) are skipped.
type PropertyFile struct {
	Name string
	Data []byte
}

// A Source is a model, and what only its language knows about it.
type Source struct {
	Model    *ir.Model
	Warnings []string // about what is legal, but may not be what was meant
	// Reentry is the depth to which calls re-enter, beyond which verdicts say nothing. It is nil if none can.
	Reentry *int
	// Chain describes the ledger, with every key. It is "" if there is none.
	Chain string

	explain   func(int, *ir.Trace) *story.Story
	play      func(int, *ir.Trace, evidence.Budget, *limit.Meter) (story.Evidence, error) // for a trace with strategies
	summarize func(int, bool, *story.Story) string
}

// ExplainOptions say how much to explain.
type ExplainOptions struct {
	// MaxNodes bounds a strategy, and in proportion the work of reading it. Zero is no bound.
	MaxNodes int
}

// ErrTooLarge says that a strategy is beyond ExplainOptions.MaxNodes.
var ErrTooLarge = evidence.ErrTooLarge

// Explain tells a trace for the model's nth property in source lines, calls and the user's names. If the trace
// ends in a game or is an equilibrium, it reads the strategies too, and validates them. Only that can give an error.
// The property of a run that is evidence for none is -1.
func (s *Source) Explain(ctx context.Context, property int, trace *ir.Trace, options ExplainOptions) (told ir.Evidence, err error) {
	const stepsPerNode = 50
	defer limit.Catch(&err)
	if trace == nil {
		return nil, errors.New("there is no trace to explain")
	}
	if trace.Strategies == nil {
		return s.explain(property, trace), nil
	}
	return s.play(property, trace, evidence.Budget{Nodes: options.MaxNodes, Steps: stepsPerNode * options.MaxNodes}, limit.NewMeter(ctx, 0))
}

// Summarize puts the verdict of the nth property into a sentence, or returns "" if the language has none for it.
// The evidence may be nil.
func (s *Source) Summarize(property int, holds bool, told ir.Evidence) string {
	if s.summarize == nil {
		return ""
	}
	trace, _ := told.(*story.Story)
	return s.summarize(property, holds, trace)
}

// An input is one file to be read.
type input struct {
	ctx  context.Context
	name string
	data []byte
	Options
}

// A language's functions report bad input by an error, or by a panic that limit.Catch turns into one.
type language struct {
	name, extension string
	field           string // that marks a JSON file as being in this language
	load            func(input) (*Source, error)
	views           views
}

func (l language) claims(file string) bool {
	return l.extension != "" && strings.EqualFold(filepath.Ext(file), l.extension)
}

type views map[string]func(input) (string, error)

var languages = []language{
	{"minic", ".c", "", fromC.load, views{"tokens": dumpC("tokens"), "ast": dumpC("ast"), "pdl": fromC.print}},
	{"pdl", ".pdl", "", fromPDL.load, views{"pdl": fromPDL.print}},
	{"services", ".json", "target", loadServices, nil},
	{"smacco", ".json", "standard", fromSmacco.load, views{"pdl": fromSmacco.print}},
	{"wcgs", ".wcgs", "", loadWCGS, nil},
	{"vitamin", "", "", loadVitamin, nil},
	{"srml", ".srml", "", fromSRML.load, views{"ibg": fromSRML.printIBG}},
	{"ibg", ".ibg", "", fromIBG.load, views{"ibg": fromIBG.printIBG}},
	{"ispl", ".ispl", "", loadISPL, nil},
	{"rm", ".rm", "", loadRM, nil},
	{"smv", ".smv", "", loadSMV, nil},
	{"ir", ".ir", "", loadIR, nil},
}

// Languages returns the names of the input languages.
func Languages() []string {
	var names []string
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

// LanguageOf returns the language that a file is meant to be in, or "". A JSON file says so by its fields, if at all.
func LanguageOf(name string, data []byte) string {
	for _, l := range languages {
		if l.claims(name) && (l.field == "" || jsontree.HasField(data, l.field)) {
			return l.name
		}
	}
	return ""
}

// HasModelExtension reports whether a file is worth reading, to ask for its LanguageOf.
func HasModelExtension(name string) bool {
	return slices.ContainsFunc(languages, func(l language) bool { return l.claims(name) })
}

func (in input) language() (language, error) {
	name := in.Language
	if name == "" {
		name = LanguageOf(in.name, in.data)
	}
	if name == "" && HasModelExtension(in.name) {
		name = "smacco" // which will say what is missing
	}
	known := strings.Join(Languages(), ", ")
	switch i := slices.Index(Languages(), name); {
	case i >= 0:
		return languages[i], nil
	case name == "" && filepath.Ext(in.name) == ".rml":
		return language{}, diag.Errorf(diag.Pos{}, "%s: the name does not tell how to read this SRML", in.name).
			WithHint("give --from srml, and for a file of EVE's also --srml-semantics eve")
	case name == "":
		return language{}, diag.Errorf(diag.Pos{}, "%s: the name does not tell the language", in.name).WithHint("give --from with one of %s", known)
	}
	return language{}, fmt.Errorf("unknown language %q: expected one of %s", name, known)
}

// Load reads a file. The name is used in positions and names the model; nothing is read from disk.
func Load(ctx context.Context, name string, data []byte, options Options) (source *Source, err error) {
	defer limit.Catch(&err)
	in := input{ctx, name, data, options}
	l, err := in.language()
	if err != nil {
		return nil, err
	}
	if source, err = l.load(in); err == nil && l.name != "minic" && l.name != "wcgs" {
		for _, macro := range slices.Sorted(maps.Keys(options.Defines)) {
			source.Warnings = append(source.Warnings, "-D "+macro+" has no effect: only Mini-C and .wcgs files have names to set")
		}
	}
	return source, err
}

// View shows a stage on the way to the model: "tokens", "ast", "pdl" or "ibg".
func View(ctx context.Context, name string, data []byte, options Options, view string) (text string, err error) {
	defer limit.Catch(&err)
	in := input{ctx, name, data, options}
	l, err := in.language()
	if err != nil {
		return "", err
	}
	if l.views[view] == nil {
		return "", fmt.Errorf("%s: the language %s has no %s form", name, l.name, view)
	}
	return l.views[view](in)
}
