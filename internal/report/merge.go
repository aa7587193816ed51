package report

// This file reads JSON reports back, and puts shards together.

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/diag"
	"github.com/modelc/modelc/internal/limit"
)

// MaxShards is the most parts that a batch can be cut into.
const MaxShards = 100_000

// A Document is one JSON report.
type Document struct {
	Schema int      `json:"schema"`
	Shard  Shard    `json:"shard"`
	Models []*Model `json:"models"`
}

// Read returns the reports in a stream, which may have several, one after the other. With an error, it returns those before it.
func Read(name string, in io.Reader) (all []Document, err error) {
	for decoder := json.NewDecoder(diag.DecodeStream(in)); ; {
		var d Document
		switch err = decoder.Decode(&d); {
		case d.Schema > Schema: // whatever else did not fit
			return all, diag.OtherFormat(diag.Pos{}, name+": the report", d.Schema, Schema)
		case err == io.EOF && len(all) > 0:
			return all, nil
		case err == io.EOF:
			err = errors.New("it is empty")
		case err == nil:
			err = d.validate()
		}
		if err != nil {
			return all, diag.Errorf(diag.Pos{}, "%s: not a whole report: %v", name, err).WithHint("make one with modelc check --format json")
		}
		all = append(all, d)
	}
}

func (d Document) validate() error {
	if d.Schema != Schema || d.Models == nil {
		return fmt.Errorf("expected schema %d and a list of models", Schema)
	}
	if s := d.Shard; s != (Shard{}) && (s.Index < 1 || s.Index > s.Count || s.Count > MaxShards) {
		return fmt.Errorf("there is no shard %d/%d", s.Index, s.Count)
	}
	for i, m := range d.Models {
		if m == nil || m.Properties == nil || !m.isSound() {
			return fmt.Errorf("model %d is damaged", i+1)
		}
	}
	return nil
}

// isSound tries out what the writers do with evidence, since they trust its indices.
func (m *Model) isSound() (ok bool) {
	defer limit.Catch(new(error))
	for _, p := range m.Properties {
		if !slices.Contains([]checker.Verdict{checker.Holds, checker.Fails, checker.Unknown}, p.Verdict) {
			return false
		}
		if c := p.Crosscheck; c != nil && !slices.Contains(agreementKinds, c.Agreement) {
			return false
		}
		if p.Evidence != nil {
			p.Evidence.Lines()
			momentsOf(p.Evidence)
			g := p.Evidence.Graph()
			for _, e := range g.Edges {
				_, _ = g.Nodes[e.From], g.Nodes[e.To]
			}
		}
	}
	return true
}

// Merge returns the models of some reports, with those of shards in the order of their batch.
// A shard that is missing becomes a model whose answer is unknown, so that no format shows a part as the whole.
func Merge(documents []Document) (merged []*Model) {
	type batch struct {
		Shard  // with no Index
		shards map[int][]*Model
	}
	var batches []batch
	for _, d := range documents {
		whole := d.Shard
		whole.Index = 0
		i := slices.IndexFunc(batches, func(b batch) bool { return b.Shard == whole && b.shards[d.Shard.Index] == nil })
		if i < 0 {
			i, batches = len(batches), append(batches, batch{whole, map[int][]*Model{}})
		}
		batches[i].shards[d.Shard.Index] = d.Models
	}
	for _, b := range batches {
		present := slices.Sorted(maps.Keys(b.shards))
		for round := 0; len(present) > 0; round++ {
			present = slices.DeleteFunc(present, func(index int) bool { return round >= len(b.shards[index]) })
			for _, index := range present {
				merged = append(merged, b.shards[index][round])
			}
		}
		for index := 1; index <= b.Count; index++ {
			if b.shards[index] == nil {
				merged = append(merged, Failed(fmt.Sprintf("shard %d/%d", index, b.Count), &limit.Reached{Cause: errors.New("its report is missing, or is of other operands")}))
			}
		}
	}
	return merged
}
