package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

type entry struct{ path, flags string }

// A series is the instances of one rival.
type series struct {
	rival
	instances []entry
}

// readList reads lines of a rival, a path relative to the list, and flags, with tabs between them.
func readList(path string) (all []*series, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimRight(string(text), "\r\n"), "\n") {
		fields := strings.Split(strings.TrimSuffix(line, "\r"), "\t")
		r, known := rivals[fields[0]]
		if !known || len(fields) != 3 {
			return nil, fmt.Errorf("%s:%d: expected nusmv, mcmas, vitamin or eve, a tab, a file, a tab, and flags", path, i+1)
		}
		if len(all) == 0 || all[len(all)-1].name != r.name {
			all = append(all, &series{rival: r})
		}
		last := all[len(all)-1]
		last.instances = append(last.instances, entry{filepath.Join(folder, fields[1]), fields[2]})
	}
	return all, nil
}

// peerSpeed prints a table for each rival of a list, and may plot them all.
func peerSpeed(b bench) error {
	if len(b.operands) == 0 {
		return errors.New("bench peers needs a list of instances")
	}
	all, err := readList(b.operands[0])
	if err != nil {
		return err
	}
	var curves []curve
	for i, s := range all {
		fmt.Printf("| model | modelc | memory | %s | memory | modelc / %[1]s | in memory |\n|---|---|---|---|---|---|---|\n", s.name)
		var ratios, sizes, ours, theirs []float64
		for _, in := range s.instances {
			our, their, err := b.compare(s.rival, in)
			if err != nil {
				return fmt.Errorf("%s: %w", in.path, err)
			}
			ratio := our.time.Seconds() / their.time.Seconds()
			size := float64(our.megabytes) / float64(max(their.megabytes, 1))
			fmt.Printf("| %s | %s | %s | %.3f | %.2f |\n", diag.Stem(in.path), our.cells(), their.cells(), ratio, size)
			ratios, sizes, ours, theirs = append(ratios, ratio), append(sizes, size), our.addTo(ours), their.addTo(theirs)
		}
		fmt.Printf("| geometric mean | | | | | %.4f | %.2f |\n\n", geometricMean(ratios), geometricMean(sizes))
		colour := colours[i%len(colours)]
		curves = append(curves, curve{s.name, colour, true, theirs}, curve{"modelc on its files", colour, false, ours})
	}
	if len(b.operands) < 2 {
		return nil
	}
	return os.WriteFile(b.operands[1], cactus(curves...), 0o644)
}

// compare runs both tools on an instance. If both finish, they must agree.
func (b bench) compare(r rival, in entry) (our, their cost, err error) {
	if our, err = b.measure("", timeLimit, slices.Concat([]string{b.modelc, "check", "--format", "json", in.path}, r.ourFlags(in.flags))...); err != nil {
		return our, their, err
	}
	their, err = b.measure(r.folder, timeLimit, r.command(in.path, in.flags)...)
	if err != nil || our.status == timedOut || their.status == timedOut {
		return our, their, err
	}
	verdicts, err := verdictsIn(our.output)
	if err == nil && !r.agrees(their.output, verdicts, in.flags) {
		err = fmt.Errorf("modelc says %v, and %s:\n%s", verdicts, r.name, their.output)
	}
	return our, their, err
}

func (c cost) cells() string {
	if c.status == timedOut {
		return fmt.Sprintf("> %.0f s | %d MB", timeLimit.Seconds(), c.megabytes)
	}
	return fmt.Sprintf("%.3f s | %d MB", c.time.Seconds(), c.megabytes)
}

func (c cost) addTo(finished []float64) []float64 {
	if c.status == timedOut {
		return finished
	}
	return append(finished, c.time.Seconds())
}
