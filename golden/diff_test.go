package golden

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelc/modelc/internal/random"
)

func TestPatchAppliesTheDiff(t *testing.T) {
	if _, err := exec.LookPath("patch"); err != nil {
		t.Skip("patch is not on the PATH")
	}
	path := filepath.Join(t.TempDir(), "text")
	for seed := range random.Seeds(150) {
		r := random.New(seed)
		var texts [2]string
		for range r.IntN(40) {
			line := fmt.Sprintln("line", r.IntN(12))
			for i := range texts {
				if !r.OneIn(10) {
					texts[i] += line
				}
			}
		}
		before, after := texts[0]+random.Pick(r, "", "", "end"), texts[1]+random.Pick(r, "", "", "end")
		diff := unified("text", before, after)
		if (diff == "") != (before == after) {
			t.Fatalf("seed %d: the diff is %q", seed, diff)
		}
		if err := os.WriteFile(path, []byte(before), 0o666); err != nil {
			t.Fatal(err)
		}
		patch := exec.Command("patch", "--fuzz=0", path)
		patch.Stdin = strings.NewReader(diff)
		out, err := patch.CombinedOutput()
		if patched, _ := os.ReadFile(path); err != nil || string(patched) != after || strings.Contains(string(out), "offset") {
			t.Fatalf("seed %d: %v %s\n%s", seed, err, out, diff)
		}
	}
}
