package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags before its operands, where the library wants them, and gives each its main name.
func flagsFirst(commands []*cli.Command, args []string) []string {
	i := slices.IndexFunc(commands, func(c *cli.Command) bool { return len(args) > 0 && c.HasName(args[0]) })
	if i < 0 {
		return args
	}
	if len(commands[i].Subcommands) > 0 {
		return append(args[:1:1], flagsFirst(commands[i].Subcommands, args[1:])...)
	}
	flags, operands := []string{args[0]}, []string{"--"}
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		if rest[0] == "--" {
			operands = append(operands, rest[1:]...)
			break
		}
		if rest[0] == "-" || !strings.HasPrefix(rest[0], "-") {
			operands = append(operands, rest[0])
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(rest[0], "-"), "=")
		if strings.HasPrefix(rest[0], "-D") && len(name) > 1 { // as C compilers take it
			name, value, hasValue = "D", rest[0][2:], true
		}
		j := slices.IndexFunc(commands[i].Flags, func(f cli.Flag) bool { return slices.Contains(f.Names(), name) })
		if j < 0 {
			return []string{args[0], rest[0]} // --help, or for the library to complain of
		}
		flag := commands[i].Flags[j]
		if !hasValue && flag.(cli.DocGenerationFlag).TakesValue() {
			if len(rest) == 1 {
				return []string{args[0], rest[0]}
			}
			rest, value, hasValue = rest[1:], rest[1], true
		}
		if flags = append(flags, "--"+flag.Names()[0]); hasValue {
			flags[len(flags)-1] += "=" + value
		}
	}
	return append(flags, operands...)
}
