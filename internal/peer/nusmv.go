package peer

// This file drives NuSMV and nuXmv. Their plain output has neither the names of properties nor their order, so it asks for XML.

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type nusmvProperty struct {
	Name   string `xml:"name"`
	Status string `xml:"status"`
	Trace  int    `xml:"trace"`
}

type nusmvTrace struct {
	ID    int `xml:"id,attr"`
	Nodes []struct {
		State []nusmvValue `xml:"state>value"`
		Input []nusmvValue `xml:"input>value"`
	} `xml:"node"`
	Loops string `xml:"loops"` // the earlier states, from 1, that equal the last
}

type nusmvValue struct {
	Variable string `xml:"variable,attr"`
	Text     string `xml:",chardata"`
}

func driveNuSMV(s *session) error {
	const script = "set on_failure_script_quits\nset default_trace_plugin 4\ngo\ncheck_property\nshow_property -F xml\nquit\n"
	if err := cmp.Or(s.write("model.smv", s.Texts[0]), s.writeScript("script", script)); err != nil {
		return err
	}
	args := []string{"-s", "-source", "script", "model.smv"}
	if !s.Traces {
		args = slices.Insert(args, 1, "-dcx")
	}
	out, err := s.run(args...)
	if err != nil {
		return err
	}
	properties, errProperties := elements[nusmvProperty](out, "<property>")
	traces, errTraces := elements[nusmvTrace](out, traceOpening)
	if errProperties != nil || errTraces != nil || len(properties) == 0 {
		return s.complaint("gave no verdicts that could be read")
	}
	for _, p := range properties {
		if p.Status != "TRUE" && p.Status != "FALSE" {
			continue
		}
		answer := Answer{Holds: p.Status == "TRUE"}
		if i := slices.IndexFunc(traces, func(t nusmvTrace) bool { return t.ID == p.Trace }); i >= 0 {
			answer.Run = traces[i].run()
		}
		s.record(p.Name, answer)
	}
	return nil
}

const traceOpening = "<counter-example"

// NuSMVRuns returns the traces that "show_traces -p 4" prints. The text may hold NuSMV's other output too.
func NuSMVRuns(text []byte) (runs []*Run, err error) {
	traces, err := elements[nusmvTrace](text, traceOpening)
	if err != nil {
		return nil, fmt.Errorf("trace %d is damaged: %w", len(traces)+1, err)
	}
	for _, t := range traces {
		runs = append(runs, t.run())
	}
	return runs, nil
}

// elements cuts the XML elements of one kind out of a text. With an error, it returns those before the damaged one.
func elements[T any](text []byte, opening string) (all []T, err error) {
	for {
		start := bytes.Index(text, []byte(opening))
		if start < 0 {
			return all, nil
		}
		var element T
		decoder := xml.NewDecoder(bytes.NewReader(text[start:]))
		if err := decoder.Decode(&element); err != nil {
			return all, err
		}
		all, text = append(all, element), text[start+int(decoder.InputOffset()):]
	}
}

func (t nusmvTrace) run() *Run {
	byName := func(values []nusmvValue) map[string]string {
		texts := map[string]string{}
		for _, v := range values {
			texts[v.Variable] = strings.TrimSpace(v.Text)
		}
		return texts
	}
	run := &Run{}
	for _, node := range t.Nodes {
		run.States, run.Inputs = append(run.States, byName(node.State)), append(run.Inputs, byName(node.Input))
	}
	// The first of the loops is the longest, so it is the fair one.
	if loops := strings.Fields(strings.ReplaceAll(t.Loops, ",", " ")); len(loops) > 0 {
		start, _ := strconv.Atoi(loops[0]) // 0 is no state
		run.Lasso, run.Loop = true, start-1
	}
	return run
}
