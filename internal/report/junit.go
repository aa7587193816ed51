package report

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/modelc/modelc/checker"
)

// A suite is a model. Its cases are its properties, and whatever else bears on its exit status.
type suite struct {
	XMLName  xml.Name   `xml:"testsuite"`
	Name     string     `xml:"name,attr"`
	Tests    int        `xml:"tests,attr"`
	Failures int        `xml:"failures,attr"`
	Errors   int        `xml:"errors,attr"`
	Time     seconds    `xml:"time,attr"`
	Cases    []testCase `xml:"testcase"`
	Warnings string     `xml:"system-err,omitempty"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	File    string   `xml:"file,attr"`
	Line    int      `xml:"line,attr,omitempty"`
	Time    seconds  `xml:"time,attr"`
	Failure *problem `xml:"failure"`
	Error   *problem `xml:"error"`
	Output  string   `xml:"system-out,omitempty"`
}

type problem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// seconds are written without an exponent, which the format's decimals lack.
type seconds float64

func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", s), nil }

func (s *suite) add(c testCase) {
	c.Class, c.File = s.Name, s.Name
	s.Cases, s.Tests, s.Time = append(s.Cases, c), s.Tests+1, s.Time+c.Time
	if c.Failure != nil {
		s.Failures++
	}
	if c.Error != nil {
		s.Errors++
	}
}

type junitWriter struct {
	out  io.Writer
	head string // until it is written
}

// NewJUnit returns a writer of JUnit's XML. An unknown verdict is an error, since a skipped test would pass.
func NewJUnit(out io.Writer) Writer {
	return &junitWriter{out, xml.Header + `<testsuites name="modelc">` + "\n"}
}

func (w *junitWriter) write(text string) error {
	_, err := io.WriteString(w.out, w.head+text+"\n")
	w.head = ""
	return err
}

func (w *junitWriter) Add(m *Model) error {
	s := suite{Name: m.File, Warnings: strings.Join(m.Warnings, "\n")}
	for _, p := range m.Properties {
		c := testCase{Name: p.Name, Line: p.Line, Time: seconds(p.Seconds)}
		switch told := (&problem{p.outcome(), propertyText(p, m)}); {
		case p.status() == Differs:
			c.Failure = told
		case p.status() == Unknown:
			c.Error = told
		case p.Verdict == checker.Fails:
			c.Output = told.Text
		}
		s.add(c)
	}
	if m.Error != nil || m.Incomplete {
		s.add(testCase{Name: "(model)", Error: &problem{m.trouble(), cmp.Or(m.Diagnostic, s.Warnings)}})
	}
	if m.Strict && len(m.Warnings) > 0 {
		s.add(testCase{Name: "(warnings)", Failure: &problem{m.Warnings[0], s.Warnings}})
	}
	text, err := xml.MarshalIndent(s, "  ", "  ")
	return errors.Join(err, w.write(string(text)))
}

func (w *junitWriter) Close() error { return w.write("</testsuites>") }
