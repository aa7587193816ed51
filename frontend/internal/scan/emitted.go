package scan

// This file reads the comments in which modelc records what a target's own syntax cannot hold.

import (
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

var header = regexp.MustCompile(`^ modelc [0-9]+ \{`)

// IsEmitted reports whether the text starts with modelc's header.
func (s *Scanner) IsEmitted() bool {
	return len(s.Comments) > 0 && s.Comments[0].Pos.Line() == 1 && header.MatchString(s.Comments[0].Text)
}

// Caption returns the name from a comment "-- PREFIXname: text" on the line above the token, or "".
func (s *Scanner) Caption(prefix string) string {
	if len(s.Comments) == 0 {
		return ""
	}
	last := s.Comments[len(s.Comments)-1]
	rest, hasPrefix := strings.CutPrefix(strings.TrimSpace(last.Text), prefix)
	name, _, hasColon := strings.Cut(rest+" ", ": ")
	if !hasPrefix || !hasColon || last.Pos.Line() != s.Pos.Line()-1 {
		return ""
	}
	return diag.Printable(name)
}
