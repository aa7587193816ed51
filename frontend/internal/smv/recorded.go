package smv

// This file gives the properties of an emitted file the names that they had in its source.
// A name that SMV does not allow survives only in the comment above the property:
//
//	-- time: AG x < 9
//	INVARSPEC NAME time_1 := x < 9;

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/modelc/modelc/internal/diag"
)

var emittedHeader = regexp.MustCompile(`^-- modelc [0-9]+ \{`)

// restoreNames leaves a name alone if the comment is about something else, and all of them if two would become one.
func (r *Reader) restoreNames(source *diag.File) {
	if !emittedHeader.MatchString(source.Text) {
		return
	}
	names, taken := make([]string, len(r.Properties)), map[string]bool{}
	for i, p := range r.Properties {
		if names[i] = p.Name; p.Pos.Column() == 1 {
			names[i] = cmp.Or(recordedName(source.At(p.Pos.Line()-1, 1).SourceLine(), p.Name), p.Name)
		}
		if taken[names[i]] {
			return
		}
		taken[names[i]] = names[i] != ""
	}
	for i, p := range r.Properties {
		p.Name = names[i]
	}
}

var distinguisher = regexp.MustCompile(`^(_[0-9]+)?$`)

// recordedName returns the name with which a comment starts, if id is how SMV has to spell that. Else it returns "".
func recordedName(line, id string) string {
	comment, isComment := strings.CutPrefix(line, "-- ")
	if !isComment || id == "" {
		return ""
	}
	for i, c := range comment {
		if (comment[i:] == ":" || strings.HasPrefix(comment[i:], ": ")) && distinguisher.MatchString(id) {
			return comment[:i]
		}
		spelling := "_"
		switch isDigit := c >= '0' && c <= '9'; {
		case isDigit && i == 0:
			spelling += string(c)
		case isDigit || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z':
			spelling = string(c)
		case c > '~':
			spelling = fmt.Sprintf("u%04x", c)
		case c == ']' || c == '$' && i == 0:
			spelling = ""
		}
		if !strings.HasPrefix(id, spelling) {
			break
		}
		id = id[len(spelling):]
	}
	return ""
}
