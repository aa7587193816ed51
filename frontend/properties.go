package frontend

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/syntax"
)

// replacesProperties reports whether the file's own properties are to be left unread.
func (in input) replacesProperties() bool { return len(in.Properties)+len(in.PropertyFiles) > 0 }

// beforeComment leaves alone a # between quotes, or inside a name of SMV's.
var beforeComment = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|\w#+|[^#])*`)

// givenProperties parses the properties that come from outside the file.
func (in input) givenProperties(parse func(*diag.File, string, diag.Pos) *syntax.Property) ([]*syntax.Property, error) {
	var properties []*syntax.Property
	for i, text := range in.Properties {
		source := diag.NewFile("<property "+strconv.Itoa(i+1)+">", text)
		properties = append(properties, parse(source, source.Text, source.Start()))
	}
	for _, file := range in.PropertyFiles {
		source, err := diag.Decode(file.Name, file.Data)
		if err != nil {
			return nil, err
		}
		before := len(properties)
		for i, line := range strings.Split(source.Text, "\n") {
			if line = beforeComment.FindString(line); strings.TrimSpace(line) != "" && !strings.HasPrefix(strings.TrimSpace(line), "//") {
				properties = append(properties, parse(source, line, source.At(i+1, 1)))
			}
		}
		if len(properties) == before {
			return nil, diag.Errorf(source.Start(), "the file has no property")
		}
	}
	return properties, nil
}

// nameProperties calls the nth property pn if it has no name, and refuses a name that is used twice.
func nameProperties(properties []*syntax.Property) (taken map[string]bool) {
	taken = map[string]bool{}
	for _, p := range properties {
		if p.Name != "" && taken[p.Name] {
			diag.Fail(p.Pos, "there is already a property called %s", p.Name)
		}
		taken[p.Name] = true
	}
	for i, p := range properties {
		if p.Name == "" {
			p.Name = freshName("p"+strconv.Itoa(i+1), taken)
		}
	}
	return taken
}

func freshName(name string, taken map[string]bool) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}

// keepOnly applies Options.Only.
func keepOnly[P any](in input, properties []P, nameOf func(P) string) []P {
	if len(in.Only) == 0 {
		return properties
	}
	known := map[string]bool{}
	for _, p := range properties {
		known[nameOf(p)] = true
	}
	for _, name := range in.Only {
		if !known[name] {
			panic(diag.Errorf(diag.Pos{}, "%s: there is no property called %s", in.name, name).Suggest(name, maps.Keys(known)))
		}
	}
	return slices.DeleteFunc(properties, func(p P) bool { return !slices.Contains(in.Only, nameOf(p)) })
}
