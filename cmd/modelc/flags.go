package main

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/frontend"
	"github.com/modelc/modelc/internal/options"
	"github.com/modelc/modelc/internal/run"
)

// The library's help repeats the names of a repeatable flag in brackets, which doubles the width of every line.
func init() {
	describe, repetition := cli.FlagStringer, regexp.MustCompile(` \[ -.* \]\t`)
	cli.FlagStringer = func(f cli.Flag) string { return repetition.ReplaceAllString(describe(f), " ...\t") }
}

// oneOf returns a flag with a fixed set of values, of which the first may be the default.
func oneOf(name, usage string, hasDefault bool, values ...string) cli.Flag {
	flag := &cli.StringFlag{Name: name, Usage: usage + ": " + strings.Join(values, ", ")}
	if hasDefault {
		flag.Value = values[0]
	}
	flag.Action = func(c *cli.Context, value string) error {
		if !slices.Contains(values, value) {
			return misuse(c, "--%s must be one of %s, not %q", name, strings.Join(values, ", "), value)
		}
		return nil
	}
	return choiceFlag{flag, values}
}

// A choiceFlag keeps its values for the shell's completion.
type choiceFlag struct {
	*cli.StringFlag
	values []string
}

func readingFlags() []cli.Flag {
	return []cli.Flag{
		oneOf("from", "the input `LANGUAGE`, if the extension does not tell", false, frontend.Languages()...),
		&cli.StringSliceFlag{Name: "property", Aliases: []string{"p"}, Usage: "use the `FORMULA`, or 'NAME: FORMULA', in place of the file's own properties", KeepSpace: true},
		&cli.StringSliceFlag{Name: "properties", Usage: "the same, from a `FILE` with one on each line", KeepSpace: true},
		&cli.StringSliceFlag{Name: "only", Usage: "keep just the properties called `NAME,...`"},
		&cli.StringSliceFlag{Name: "D", Usage: "set a macro of Mini-C, or a constant of a wallet game: `NAME=VALUE`"},
		oneOf("overflow", "the `EFFECT` of overflow in Mini-C", true, "wrap", "error", "revert"),
		&cli.IntFlag{Name: "reentry", Usage: "let external_call() nest to a `DEPTH`", Value: 1, Base: 10},
		oneOf("smacco-semantics", "the `MEANING` of a Smacco account", true, "intended", "deployed"),
		oneOf("encoding", "the `GAME` of a service composition (the first two) or of SRML", false, "lean", "paper", "polynomial", "naive", "nonempty"),
		oneOf("srml-semantics", "the `MEANING` of an SRML file", true, "paper", "eve"),
		oneOf("wallet-guard", "`WHEN` the guard of a coalition must hold", true, "entry", "step"),
		&cli.StringFlag{Name: "module", Usage: "the `NAME` of the top module of Reactive Modules", DefaultText: "Main, or else the last"},
		&cli.StringSliceFlag{Name: "chain", KeepSpace: true, Usage: "put the model on a ledger with `nodes=N,forks=F,confirmations=K`"},
	}
}

func reading(c *cli.Context) options.Reading {
	r := options.Reading{
		Language: c.String("from"), Properties: c.StringSlice("property"), PropertyFiles: c.StringSlice("properties"),
		Only: names(c, "only"), Defines: map[string]string{}, Module: c.String("module"),
	}
	if c.IsSet("overflow") {
		r.Overflow = c.String("overflow")
	}
	if c.IsSet("reentry") {
		r.Reentry = new(c.Int("reentry"))
	}
	if c.IsSet("smacco-semantics") {
		r.SmaccoSemantics = c.String("smacco-semantics")
	}
	if c.IsSet("encoding") {
		r.Encoding = c.String("encoding")
	}
	if c.IsSet("srml-semantics") {
		r.SRMLSemantics = c.String("srml-semantics")
	}
	if c.IsSet("wallet-guard") {
		r.WalletGuard = c.String("wallet-guard")
	}
	if c.IsSet("chain") {
		r.Chain = new(strings.Join(c.StringSlice("chain"), ","))
	}
	for _, definition := range c.StringSlice("D") {
		name, value, hasValue := strings.Cut(definition, "=")
		if r.Defines[name] = value; !hasValue {
			r.Defines[name] = "1"
		}
	}
	return r
}

func names(c *cli.Context, flag string) (all []string) {
	for _, list := range c.StringSlice(flag) {
		for name := range strings.SplitSeq(list, ",") {
			all = append(all, strings.TrimSpace(name))
		}
	}
	return all
}

func timeoutFlag() cli.Flag {
	return &cli.StringFlag{Name: "timeout", Usage: "give up on a model after a `DURATION` such as 30s", DefaultText: "none"}
}

func limitFlags() []cli.Flag {
	return []cli.Flag{
		timeoutFlag(),
		&cli.StringFlag{Name: "max-memory", Usage: "give up on a model that needs more than a `SIZE` such as 4G", DefaultText: "half of the machine's or container's, shared among jobs"},
	}
}

func limits(c *cli.Context) (l run.Limits, err error) {
	if c.IsSet("timeout") {
		if l.Timeout, err = time.ParseDuration(c.String("timeout")); err != nil || l.Timeout < 0 {
			return l, misuse(c, "--timeout: %q is not a duration: write it like 30s or 5m", c.String("timeout"))
		}
	}
	if l.MaxMemory = int64(availableMemory() / 2); c.IsSet("max-memory") {
		if l.MaxMemory, err = options.ParseSize(c.String("max-memory")); err != nil {
			return l, misuse(c, "--max-memory: %v", err)
		}
	}
	return l, nil
}
