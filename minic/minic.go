// Package minic lowers Mini-C, the integer subset of C, to PDL programs.
// A file means what gcc -m32 -fwrapv makes of it; docs/minic.md has the details.
package minic

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/num"
	"github.com/modelc/modelc/internal/syntax"
	"github.com/modelc/modelc/minic/internal/cc"
	"github.com/modelc/modelc/minic/internal/cpp"
	"github.com/modelc/modelc/pdl"
)

// Options say how to read a file.
type Options struct {
	// Defines are macros that outrank the file's own definitions.
	Defines map[string]string
	// Overflow is "wrap", the default; "error", for signed overflow in + - * to be an error;
	// or "revert", for any overflow in + - *, and any store that loses value, to revert.
	Overflow string
	// Reentry is how deeply external_call() nests. The default is 1.
	Reentry *int
	// SkipProperties leaves the property comments unread.
	SkipProperties bool
}

// Lower translates a file and its property comments. The name is used in positions and names the model.
func Lower(ctx context.Context, name string, data []byte, options Options) (unit pdl.Unit, err error) {
	defer limit.Catch(&err)
	overflow, known := overflowRules[options.Overflow]
	if !known {
		return unit, fmt.Errorf("overflow must be wrap, error or revert, not %q", options.Overflow)
	}
	reentry := *cmp.Or(options.Reentry, new(1))
	if reentry < 0 || reentry > maxReentry {
		return unit, fmt.Errorf("the depth of re-entry must be from 0 to %d, not %d", maxReentry, reentry)
	}
	meter := limit.NewMeter(ctx, 0)
	source, text := preprocess(name, data, options, meter)
	parsed := cc.Parse(text, meter)
	if len(parsed.Functions) == 0 {
		return unit, diag.Errorf(source.Start(), "the file has no function")
	}
	file := lowerFile(parsed.File, overflow, reentry, meter)
	file.Source, file.Warnings = source, text.Warnings
	for _, name := range slices.Sorted(maps.Keys(options.Defines)) {
		if !strings.Contains(source.Text, name) && !options.SkipProperties {
			file.Warnings = append(file.Warnings, "-D "+name+" has no effect: the file never uses that name")
		}
	}
	for i := 0; i < len(text.Properties) && !options.SkipProperties; i++ {
		file.Properties = append(file.Properties, syntax.ParseProperty(source, text.Properties[i].Text, text.Properties[i].Pos))
	}
	file.Adopt = func(file *syntax.File) {
		for _, p := range file.Properties {
			p.Formula.FreeNames(func(name *syntax.Expr) {
				if name.IsSink() {
					return
				}
				if value, ok := constantNamed(name.Name, name.Pos, text, parsed); ok {
					*name = syntax.Expr{Op: syntax.Number, Pos: name.Pos, Value: value}
				}
			})
		}
	}
	return syntax.Seal(file), nil
}

// Dump shows an early stage of the translation: "tokens", after preprocessing, or "ast".
func Dump(ctx context.Context, name string, data []byte, options Options, stage string) (dump string, err error) {
	defer limit.Catch(&err)
	meter := limit.NewMeter(ctx, 0)
	_, text := preprocess(name, data, options, meter)
	switch stage {
	case "ast":
		return cc.Parse(text, meter).Dump(), nil
	case "tokens":
		var out strings.Builder
		for _, t := range text.Tokens[:len(text.Tokens)-1] {
			if t.Kind == cpp.Invalid {
				return "", diag.Errorf(t.Pos, "%s", t.Text)
			}
			fmt.Fprintf(&out, "%d:%d\t%s\t%s\n", t.Pos.Line(), t.Pos.Column(), t.Kind, diag.Printable(t.Text))
		}
		return out.String(), nil
	}
	return "", fmt.Errorf("the stage must be tokens or ast, not %q", stage)
}

func preprocess(name string, data []byte, options Options, meter *limit.Meter) (*diag.File, *cpp.Result) {
	source, err := diag.Decode(name, data)
	if err != nil {
		panic(diag.Errorf(diag.Pos{}, "%v", err))
	}
	condition := func(tokens []cpp.Token) bool { return cc.Condition(tokens, meter) }
	return source, cpp.Preprocess(source, cpp.Config{Defines: options.Defines, Condition: condition, Meter: meter})
}

// constantNamed gives properties the integer macros and enumeration constants that no variable hides.
func constantNamed(name string, pos diag.Pos, text *cpp.Result, parsed cc.Parsed) (num.Int, bool) {
	if parsed.IsVariable(name) {
		return num.Int{}, false
	}
	if tokens := text.Expand(name, pos); !tokens[0].Is(name) {
		return parsed.Constant(tokens, "the macro "+name), true
	}
	value, ok := parsed.Constants[name]
	return value, ok
}
