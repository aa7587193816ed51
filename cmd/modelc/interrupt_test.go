package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnInterruptKeepsWhatIsKnown(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	// That a prime of 63 bits has no factor is beyond every engine.
	hard := filepath.Join(folderWith(t, "hard.c", `int main(void) {
		unsigned long long a = __VERIFIER_nondet_uint(), b = __VERIFIER_nondet_uint();
		assert(a * b != 9223372036854775783ull);
	}`), "hard.c")
	command := exec.CommandContext(t.Context(), "modelc", "check", "../../examples/turnstile.pdl", hard, "../../examples/token.c", "--jobs", "1")
	pipe, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	out.Peek(1) // the first model is done
	command.Process.Signal(os.Interrupt)
	text, _ := io.ReadAll(out)
	if command.Wait(); command.ProcessState.ExitCode() != 3 || !strings.Contains(string(text), "holds: 4, fails: 0") || !strings.Contains(string(text), "files not checked") {
		t.Errorf("%v\n%s", command.ProcessState, text)
	}
}
