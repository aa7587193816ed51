package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// A Shard is the part of a batch that has every Count-th model, from the Index-th on. The zero value is the whole.
type Shard struct {
	Index  int `json:"index"` // from 1
	Count  int `json:"count"`
	Models int `json:"models"` // in the whole batch
	// Batch is the digest of the paths of the whole batch, in their order.
	Batch string `json:"batch,omitempty"`
}

// Has reports whether the shard has the batch's nth model, counted from 0.
func (s Shard) Has(n int) bool { return s.Count == 0 || n%s.Count == s.Index-1 }

type jsonWriter struct{ models list }

// NewJSON returns a writer of one JSON document.
func NewJSON(out io.Writer, shard Shard) Writer {
	w := &jsonWriter{list{out: bufio.NewWriter(out), indent: "  "}}
	fmt.Fprintf(w.models.out, "{\n  \"schema\": %d,\n", Schema)
	if shard.Count > 0 {
		fmt.Fprintf(w.models.out, "  \"shard\": %s,\n", marshal(shard, "  "))
	}
	w.models.out.WriteString(`  "models": [`)
	return w
}

func (w *jsonWriter) Add(m *Model) error {
	listed := *m
	listed.Properties = make([]Property, len(m.Properties))
	for i, p := range m.Properties {
		listed.Properties[i] = p.listed()
	}
	return w.models.add(&listed)
}

func (w *jsonWriter) Close() error { return w.models.close("\n}\n") }

// A list writes the items of a JSON array as they come.
type list struct {
	out       *bufio.Writer
	indent    string // of the line that opens it
	separator string
}

func (l *list) add(item any) error {
	fmt.Fprintf(l.out, "%s\n%s  %s", l.separator, l.indent, marshal(item, l.indent+"  "))
	l.separator = ","
	return l.out.Flush()
}

// close ends the array, and then the document.
func (l *list) close(rest string) error {
	if l.separator != "" {
		l.out.WriteString("\n" + l.indent)
	}
	l.out.WriteString("]" + rest)
	return l.out.Flush()
}

// marshal returns a value's JSON, for a line that has the given indent.
func marshal(value any, indent string) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, "  ")
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("report: %T has no JSON form: %v", value, err))
	}
	return bytes.TrimSuffix(text.Bytes(), []byte("\n"))
}
