// Package terminal adds what only a person at a terminal wants: colour, and a line that tells of slow work.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/modelc/modelc/internal/diag"
)

// A Screen is the two output streams. Writing to either takes the line of progress away first.
type Screen struct {
	Out, Err io.Writer
	Colour   bool // for Out

	lock    sync.Mutex
	status  io.Writer
	work    string
	isShown bool
	midLine bool // the last write ended inside a line, which must not be drawn over
}

func isCapable(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// New starts the clock: progress shows from one second on.
func New(stdout, stderr *os.File) *Screen {
	s := &Screen{Out: stdout, Err: stderr, Colour: isCapable(stdout) && os.Getenv("NO_COLOR") == "", status: stderr}
	if !isCapable(stderr) {
		return s
	}
	s.Out, s.Err = stream{s, stdout, isCapable(stdout)}, stream{s, stderr, true}
	go func() {
		start := time.Now()
		time.Sleep(time.Second)
		for ticks := time.Tick(200 * time.Millisecond); ; <-ticks {
			s.draw(time.Since(start))
		}
	}()
	return s
}

// Progress names the work at hand. The empty text ends it.
func (s *Screen) Progress(work string) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.work = diag.Printable(work); work == "" {
		s.erase()
	}
}

func (s *Screen) draw(elapsed time.Duration) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.work != "" && !s.midLine {
		// Wrapping is off meanwhile, since only one row can be erased.
		fmt.Fprintf(s.status, "\r\x1b[K\x1b[?7l[%v] %s\x1b[?7h", elapsed.Truncate(time.Second), s.work)
		s.isShown = true
	}
}

func (s *Screen) erase() {
	if s.isShown {
		io.WriteString(s.status, "\r\x1b[K")
		s.isShown = false
	}
}

type stream struct {
	screen    *Screen
	file      io.Writer
	isVisible bool
}

func (w stream) Write(data []byte) (int, error) {
	w.screen.lock.Lock()
	defer w.screen.lock.Unlock()
	if w.screen.erase(); w.isVisible && len(data) > 0 {
		w.screen.midLine = data[len(data)-1] != '\n'
	}
	return w.file.Write(data)
}
