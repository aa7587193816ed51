package options

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// HeaderVersion is the number of the header format.
const HeaderVersion = 1

// A Format is a kind of emitted text.
type Format struct {
	Name    string // also its extension
	Comment string // what starts a comment
	IsView  bool   // a stage of the front end, and not a back end's output
}

// Binary is the one format that is no text. Its extension is .aig, and its header is its last line.
const Binary = "aiger"

// TargetOf returns the format that a file's extension stands for.
func TargetOf(path string) string {
	if extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")); extension != "aig" {
		return extension
	}
	return Binary
}

// IsBinary reports whether a file starts as the Binary format does.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte("aig ")) }

// LastLine returns the header of a file in the Binary format.
func LastLine(data []byte) string {
	return string(data[bytes.LastIndexByte(bytes.TrimSuffix(data, []byte("\n")), '\n')+1:])
}

// Attach returns a file's content, given its header and the rest.
func (e Emission) Attach(header string, body []byte) []byte {
	if e.Target == Binary {
		return slices.Concat(body, []byte(header))
	}
	return slices.Concat([]byte(header), body)
}

// Formats lists the values of --to.
var Formats = []Format{
	{"smv", "--", false}, {"ispl", "--", false}, {"rm", "--", false}, {Binary, "//", false}, {"dot", "//", false},
	{"pdl", "//", true}, {"ibg", "--", true}, {"ir", "//", false}, {"ast", "//", true}, {"tokens", "//", true},
}

// FormatNames returns the names of the formats, as a list for a message.
func FormatNames() string {
	var names []string
	for _, f := range Formats {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

// Format returns the format that e asks for.
func (e Emission) Format() (Format, error) {
	for _, f := range Formats {
		if f.Name == e.Target {
			return f, nil
		}
	}
	return Format{}, fmt.Errorf("unknown target %q: expected one of %s", e.Target, FormatNames())
}

// Header returns the first line of the emitted text. The paths in e must be relative to that text.
func (e Emission) Header(format Format) (string, error) {
	var line strings.Builder
	fmt.Fprintf(&line, "%s modelc %d ", format.Comment, HeaderVersion)
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(e)
	// In SMV, /-- opens a comment that does not end with the line.
	return strings.ReplaceAll(line.String(), "/--", `/\u002d-`), err
}

var headerForm = regexp.MustCompile(`^(?:--|//) modelc ([0-9]+) (\{.*)`)

// ErrNoHeader says that a text was not emitted by modelc.
var ErrNoHeader = errors.New("the first line is not a modelc header")

// ParseHeader reads the first line of a text. A header is data: it can name only the fields of an Emission.
func ParseHeader(text string) (e Emission, err error) {
	parts := headerForm.FindStringSubmatch(text)
	if parts == nil {
		return e, ErrNoHeader
	}
	if parts[1] != strconv.Itoa(HeaderVersion) {
		return e, fmt.Errorf("the header has format %s, but this modelc reads format %d", parts[1], HeaderVersion)
	}
	decoder := json.NewDecoder(strings.NewReader(parts[2]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&e); err != nil {
		return e, fmt.Errorf("the header is damaged: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	if e.Source == "" || strings.TrimSpace(parts[2][decoder.InputOffset():]) != "" {
		return e, errors.New("the header is damaged: expected one JSON object with a source")
	}
	return e, nil
}
