// Command modelc verifies smart contracts and programs, and emits them for other model checkers.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
	"github.com/modelc/modelc/internal/report"
	"github.com/modelc/modelc/internal/terminal"
)

func main() {
	// Trees as deep as the limits on input allow are walked by recursion.
	debug.SetMaxStack(1<<31 - 1)
	ctx, cancel := context.WithCancelCause(context.Background())
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(interrupts, syscall.SIGHUP)
	}
	go func() {
		<-interrupts
		signal.Stop(interrupts) // a second one ends the process
		cancel(limit.ErrInterrupted)
	}()
	screen := terminal.New(os.Stdout, os.Stderr)
	t := &tool{stdin: os.Stdin, stdout: screen.Out, stderr: screen.Err, colour: screen.Colour, progress: screen.Progress}
	os.Exit(int(t.run(ctx, os.Args)))
}

// A tool is one run of the command.
type tool struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	colour         bool
	progress       func(string)
	status         report.Status
}

func (t *tool) run(ctx context.Context, args []string) report.Status {
	app := &cli.App{
		Name:     "modelc",
		Usage:    "verify contracts, programs and games, and emit them for nuXmv, MCMAS and Mocha",
		Commands: []*cli.Command{t.checkCommand(), t.crosscheckCommand(), t.simulateCommand(), t.emitCommand(), t.reportCommand(), t.goldenCommand(), t.completionCommand(), t.workerCommand()},
		Description: "Exit status: 0 all hold, agree or match, 1 one fails, disagrees or differs, 2 bad input or usage, 3 unknown.\n" +
			"For the options of a command, run modelc COMMAND --help.\n\n" +
			examples("modelc check escrow.c", "modelc simulate escrow.c --interactive", "modelc emit escrow.c -o escrow.smv"),
		Action: needCommand, Version: version(),
		Reader: t.stdin, Writer: t.stdout, ErrWriter: t.stderr,
	}
	defer t.progress("")
	if err := runApp(ctx, app, args); err != nil {
		t.fail(err)
	}
	return t.status
}

// runApp keeps the library from exiting, and from splitting a formula at its commas.
func runApp(ctx context.Context, app *cli.App, args []string) error {
	app.OnUsageError, app.ExitErrHandler, app.DisableSliceFlagSeparator = usageError, func(*cli.Context, error) {}, true
	return app.RunContext(ctx, append(args[:1:1], flagsFirst(app.Commands, args[1:])...))
}

// version is the module's, which go build takes from the tag or the commit.
func version() string {
	info, _ := debug.ReadBuildInfo()
	return info.Main.Version
}

func examples(lines ...string) string { return "Examples:\n  " + strings.Join(lines, "\n  ") }

func (t *tool) fail(err error) {
	fmt.Fprint(t.stderr, report.Diagnostic(err))
	t.status = t.status.Worst(report.StatusOf(err))
}

func usageError(c *cli.Context, err error, _ bool) error { return misuse(c, "%v", err) }

func misuse(c *cli.Context, format string, args ...any) *diag.Error {
	name := c.Command.HelpName
	return diag.Errorf(diag.Pos{}, "%s: %s", name, fmt.Sprintf(format, args...)).WithHint("run %s --help", name)
}

func needCommand(c *cli.Context) error {
	if !c.Args().Present() {
		return misuse(c, "a command is missing")
	}
	return misuse(c, "unknown command %q", c.Args().First()).Suggest(c.Args().First(), func(yield func(string) bool) {
		for _, command := range c.Command.Subcommands {
			if !command.Hidden && !yield(command.Name) {
				return
			}
		}
	})
}

// command repairs the library's defaults, which print usage errors on standard output and take a file called help for a command.
func command(c cli.Command) *cli.Command {
	c.OnUsageError, c.HideHelpCommand = usageError, true
	return &c
}
