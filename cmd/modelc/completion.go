package main

// The library's own completion runs the command line that is being typed, so these scripts list the words instead.

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/options"
)

func (t *tool) completionCommand() *cli.Command {
	return command(cli.Command{
		Name: "completion", Usage: "print a script that completes commands and options in a shell", ArgsUsage: "bash|zsh|fish",
		Description: examples("source <(modelc completion bash)", "modelc completion fish | source"),
		Action: func(c *cli.Context) error {
			script, isKnown := map[string]func([]*cli.Command) string{"bash": bashScript, "zsh": zshScript, "fish": fishScript}[c.Args().First()]
			if !isKnown || c.NArg() > 1 {
				return misuse(c, "name one of bash, zsh and fish")
			}
			_, err := fmt.Fprint(t.stdout, script(c.App.VisibleCommands()))
			return err
		},
	})
}

func commandNames(commands []*cli.Command) string {
	var names []string
	for _, c := range commands {
		names = append(names, c.Name)
	}
	return strings.Join(names, " ")
}

// flagsOf returns a command's flags, or those that its subcommands share.
func flagsOf(c *cli.Command) []cli.Flag {
	if len(c.Subcommands) > 0 {
		return c.Subcommands[0].Flags
	}
	return c.Flags
}

// valuesOf returns the words that a flag takes, if they are few.
func valuesOf(flag cli.Flag) string {
	if flag.Names()[0] == "to" {
		return strings.ReplaceAll(options.FormatNames(), ",", "")
	}
	choice, _ := flag.(choiceFlag)
	return strings.Join(choice.values, " ")
}

func spell(flag cli.Flag) string {
	name := flag.Names()[0]
	return strings.Repeat("-", min(len(name), 2)) + name
}

func bashScript(commands []*cli.Command) string {
	var cases strings.Builder
	offer := func(pattern, words string) {
		if words != "" {
			fmt.Fprintf(&cases, "    %s) words='%s' ;;\n", pattern, words)
		}
	}
	offer("1,*", commandNames(commands)+" --help --version")
	for _, c := range commands {
		offer("2,"+c.Name+",*", commandNames(c.Subcommands))
		flags := "--help"
		for _, flag := range flagsOf(c) {
			offer("*,"+c.Name+","+spell(flag)+",*", valuesOf(flag))
			flags += " " + spell(flag)
		}
		offer("*,"+c.Name+",*,-*", flags)
	}
	return `_modelc() {
  local words= word=${COMP_WORDS[COMP_CWORD]}
  case $COMP_CWORD,${COMP_WORDS[1]},${COMP_WORDS[COMP_CWORD-1]},$word in
` + cases.String() + `  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _modelc modelc
`
}

func zshScript(commands []*cli.Command) string {
	return "autoload -U +X bashcompinit && bashcompinit\n" + bashScript(commands)
}

func fishScript(commands []*cli.Command) string {
	var script strings.Builder
	fmt.Fprintf(&script, "complete -c modelc -n __fish_use_subcommand -f -a '%s'\n", commandNames(commands))
	for _, c := range commands {
		within := fmt.Sprintf("complete -c modelc -n '__fish_seen_subcommand_from %s'", c.Name)
		if len(c.Subcommands) > 0 {
			fmt.Fprintf(&script, "%s -a '%s'\n", within, commandNames(c.Subcommands))
		}
		for _, flag := range flagsOf(c) {
			option := strings.NewReplacer("--", "-l ", "-D", "-s D").Replace(spell(flag))
			if values := valuesOf(flag); values != "" {
				option += " -x -a '" + values + "'"
			}
			fmt.Fprintf(&script, "%s %s\n", within, option)
		}
	}
	return script.String()
}
