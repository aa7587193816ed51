package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A cost is the shortest wall time and the highest peak memory of some runs of a command.
type cost struct {
	time      time.Duration
	megabytes int
	status    int
	output    []byte
}

// timedOut is the status that timeout(1) gives.
const timedOut = 124

// measure runs a command in a folder up to three times, and no more once it has had half of its time limit.
// GNU time gives the memory.
func (b bench) measure(folder string, limit time.Duration, command ...string) (best cost, err error) {
	record, begun := filepath.Join(b.folder, "memory"), time.Now()
	for run := 0; run < 3 && time.Since(begun) < limit/2; run++ {
		process := exec.Command("time", append([]string{"-q", "-f", "%M", "-o", record, "timeout", fmt.Sprint(limit.Seconds())}, command...)...)
		process.Dir = folder
		start := time.Now()
		best.output, err = process.Output()
		if elapsed := time.Since(start); run == 0 || elapsed < best.time {
			best.time = elapsed
		}
		var exit *exec.ExitError
		if errors.As(err, &exit) {
			if best.status = exit.ExitCode(); len(bytes.TrimSpace(best.output)) == 0 {
				best.output = exit.Stderr
			}
		} else if err != nil {
			return best, err
		}
		text, err := os.ReadFile(record)
		if err != nil {
			return best, err
		}
		kilobytes, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			return best, err
		}
		best.megabytes = max(best.megabytes, kilobytes/1024)
	}
	return best, nil
}

// mustMeasure is for a command that has to succeed.
func (b bench) mustMeasure(command ...string) (cost, error) {
	c, err := b.measure("", 10*timeLimit, command...)
	if err == nil && c.status != 0 {
		err = fmt.Errorf("%s: exit status %d: %s", command[0], c.status, c.output)
	}
	return c, err
}
