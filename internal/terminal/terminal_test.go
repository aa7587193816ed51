package terminal

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestProgressNeverMixesWithOutput(t *testing.T) {
	var shown strings.Builder
	s := &Screen{status: &shown}
	out := stream{s, &shown, true}
	s.Progress("a\x1b.c")
	s.draw(1500 * time.Millisecond)
	io.WriteString(out, "half ")
	s.draw(2 * time.Second)
	io.WriteString(out, "a line\n")
	s.draw(3 * time.Second)
	s.Progress("")
	s.draw(4 * time.Second)
	got := strings.NewReplacer("\r\x1b[K", "|", "\x1b[?7l", "", "\x1b[?7h", "").Replace(shown.String())
	if want := "|[1s] a\uFFFD.c|half a line\n|[3s] a\uFFFD.c|"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
